package tablefile

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/xuri/excelize/v2"

	"ocrsweep/table"
)

// The library pads every row out to its last cell, and compares every merged range with every other.
const (
	maxPaddedCells = 2 * table.MaxCells
	maxMerges      = 20_000
)

// checkSheets refuses a small file that would take the library a great deal of memory or time, and a formula that
// it would read as an empty cell.
func checkSheets(book *excelize.File) (err error) {
	book.Pkg.Range(func(name, part any) bool {
		if data, ok := part.([]byte); ok && strings.Contains(fmt.Sprint(name), "worksheets/") {
			err = checkSheet(xml.NewDecoder(bytes.NewReader(data)))
		}
		return err == nil
	})
	return err
}

// storedCell is a c element. A script that writes a formula stores no result, or an empty one that is not text.
type storedCell struct {
	Name    string  `xml:"r,attr"`
	Type    string  `xml:"t,attr"`
	Formula *string `xml:"f"`
	Value   *string `xml:"v"`
}

func (c storedCell) lacksResult() bool {
	return c.Formula != nil && c.Type != "inlineStr" && (c.Value == nil || *c.Value == "" && c.Type != "str")
}

func checkSheet(sheet *xml.Decoder) error {
	padded, width, merges := 0, 0, 0
	// Broken XML ends the check, and is left for the library to report.
	for token, _ := sheet.Token(); token != nil; token, _ = sheet.Token() {
		element, _ := token.(xml.StartElement)
		switch element.Name.Local {
		case "row":
			padded, width = padded+width, 0
		case "mergeCell":
			merges++
		case "c":
			var cell storedCell
			if sheet.DecodeElement(&cell, &element) == nil && cell.lacksResult() {
				return fmt.Errorf("the formula in %.10s has no stored result: open the workbook in a spreadsheet and save it", cell.Name)
			}
			col, _, _ := excelize.CellNameToCoordinates(cell.Name) // A cell without a name follows the last.
			width = max(width+1, col)
		}
		if padded+width > maxPaddedCells {
			return fmt.Errorf("a sheet's filled or formatted rows pass the limit of %d cells", maxPaddedCells)
		} else if merges > maxMerges {
			return fmt.Errorf("a sheet passes the limit of %d merged ranges", maxMerges)
		}
	}
	return nil
}
