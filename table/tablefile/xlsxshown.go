package tablefile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"

	"ocrsweep/table"
)

// accountingZeros is what the built-in accounting formats show for zero.
var accountingZeros = map[int]string{41: "-", 42: "$ -", 43: "-", 44: "$ -"}

// withZeroSection corrects the text of a zero, for which the library ignores a format's third section. Accounts use
// that section to show a dash.
func withZeroSection(book *excelize.File, sheet string, row, col int, text string) (string, error) {
	if strings.ContainsAny(text, "123456789") {
		return text, nil
	}
	name, err := excelize.CoordinatesToCellName(col+1, row+1)
	if err != nil {
		return "", err
	}
	raw, err := book.GetCellValue(sheet, name, excelize.Options{RawCellValue: true})
	if value, notNumber := strconv.ParseFloat(raw, 64); err != nil || notNumber != nil || value != 0 {
		return text, err
	}
	kind, err := book.GetCellType(sheet, name)
	if err != nil || kind != excelize.CellTypeUnset && kind != excelize.CellTypeNumber {
		return text, err
	}
	index, err := book.GetCellStyle(sheet, name)
	if err != nil || index == 0 {
		return text, err
	}
	style, err := book.GetStyle(index)
	if err != nil {
		return "", err
	}
	if style.CustomNumFmt != nil {
		return zeroOf(*style.CustomNumFmt, text), nil
	} else if dash, accounting := accountingZeros[style.NumFmt]; accounting {
		return dash, nil
	}
	return text, nil
}

// zeroOf gives the words of a format's zero section, or otherwise if it has none or that section shows a digit.
func zeroOf(format, otherwise string) string {
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(format)
	at := slices.IndexFunc(sections, func(s nfp.Section) bool { return s.Type == nfp.TokenSectionZero })
	if at < 0 {
		return otherwise
	}
	var shown strings.Builder
	for _, token := range sections[at].Items {
		switch token.TType {
		case nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeGeneral:
			return otherwise
		case nfp.TokenTypeLiteral:
			shown.WriteString(token.TValue)
		case nfp.TokenTypeRepeatsChar:
			shown.WriteString(" ")
		case nfp.TokenTypeCurrencyLanguage:
			for _, part := range token.Parts {
				if part.Token.TType == nfp.TokenSubTypeCurrencyString {
					shown.WriteString(part.Token.TValue)
				}
			}
		}
	}
	return strings.Join(strings.Fields(shown.String()), " ")
}

// withoutHidden closes up the hidden rows and columns, which a printed page lacks too.
func withoutHidden(book *excelize.File, sheet string, cells []table.Cell, hiddenRows map[int]bool) ([]table.Cell, error) {
	// Each list gives, for a place, how many shown places come before it.
	rows, cols := []int{0}, []int{0}
	var shown []table.Cell
	for _, cell := range cells {
		bottom, right := cell.Row+max(cell.RowSpan, 1), cell.Col+max(cell.ColSpan, 1)
		for len(rows) <= bottom {
			rows = advance(rows, !hiddenRows[len(rows)-1])
		}
		for len(cols) <= right {
			name, err := excelize.ColumnNumberToName(len(cols))
			if err != nil {
				return nil, err
			}
			visible, err := book.GetColVisible(sheet, name)
			if err != nil {
				return nil, err
			}
			cols = advance(cols, visible)
		}
		cell.Row, cell.Col = rows[cell.Row], cols[cell.Col]
		if cell.RowSpan, cell.ColSpan = rows[bottom]-cell.Row, cols[right]-cell.Col; cell.RowSpan > 0 && cell.ColSpan > 0 {
			shown = append(shown, cell)
		}
	}
	return shown, nil
}

func advance(counts []int, shown bool) []int {
	count := counts[len(counts)-1]
	if shown {
		count++
	}
	return append(counts, count)
}
