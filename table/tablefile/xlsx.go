package tablefile

import (
	"bytes"
	"fmt"

	"github.com/xuri/excelize/v2"

	"ocrsweep/table"
)

// parseXLSX reads the workbook's one visible sheet that has text, as the spreadsheet shows it.
func parseXLSX(data []byte) (table.Table, error) {
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: table.MaxBytes, UnzipXMLSizeLimit: table.MaxBytes, ShortDatePattern: "m/d/yyyy"})
	if err != nil {
		return table.Table{}, fmt.Errorf("not a readable XLSX workbook of at most %d MB unpacked: %w", table.MaxBytes>>20, err)
	}
	defer book.Close()
	if err := checkSheets(book); err != nil {
		return table.Table{}, err
	}
	var cells []table.Cell
	var chosen string
	for _, sheet := range book.GetSheetList() {
		if visible, err := book.GetSheetVisible(sheet); err != nil {
			return table.Table{}, err
		} else if !visible {
			continue
		}
		found, err := sheetCells(book, sheet)
		switch {
		case err != nil:
			return table.Table{}, fmt.Errorf("sheet %q: %w", sheet, err)
		case len(found) > 0 && len(cells) > 0:
			return table.Table{}, fmt.Errorf("sheets %q and %q both have text: keep one table to a file, or hide the other sheets", chosen, sheet)
		case len(found) > 0:
			cells, chosen = found, sheet
		}
	}
	return fromCells(cells)
}

// sheetCells lists the shown cells that have text or are merged.
func sheetCells(book *excelize.File, sheet string) (cells []table.Cell, err error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	hiddenRows := map[int]bool{}
	for row := 0; rows.Next(); row++ {
		if rows.GetRowOpts().Hidden {
			hiddenRows[row] = true
		}
		texts, err := rows.Columns()
		if err != nil {
			return nil, err
		}
		for col, text := range texts {
			if text != "" {
				if text, err = withZeroSection(book, sheet, row, col, text); err != nil {
					return nil, err
				}
			}
			if text = cleanText(text); text != "" {
				cells = append(cells, table.Cell{Row: row, Col: col, Text: text})
			}
		}
	}
	if err := rows.Error(); err != nil || len(cells) == 0 {
		return nil, err
	}
	if cells, err = applyMerges(book, sheet, cells); err != nil {
		return nil, err
	}
	return withoutHidden(book, sheet, cells, hiddenRows)
}

// applyMerges turns each merged range into one cell with the text of its first place.
func applyMerges(book *excelize.File, sheet string, cells []table.Cell) ([]table.Cell, error) {
	merges, err := book.GetMergeCells(sheet, true)
	if err != nil {
		return nil, err
	}
	var merged []table.Cell
	covered := map[[2]int]int{}
	for i, merge := range merges {
		left, top, err := excelize.CellNameToCoordinates(merge.GetStartAxis())
		if err != nil {
			return nil, err
		}
		right, bottom, err := excelize.CellNameToCoordinates(merge.GetEndAxis())
		if err != nil {
			return nil, err
		}
		cell := table.Cell{Row: top - 1, Col: left - 1, RowSpan: bottom - top + 1, ColSpan: right - left + 1}
		if len(covered)+cell.RowSpan*cell.ColSpan > table.MaxCells {
			return nil, table.ErrTooManyCells
		}
		for row := cell.Row; row < bottom; row++ {
			for col := cell.Col; col < right; col++ {
				covered[[2]int{row, col}] = i
			}
		}
		merged = append(merged, cell)
	}
	for _, cell := range cells {
		if i, inMerge := covered[[2]int{cell.Row, cell.Col}]; !inMerge {
			merged = append(merged, cell)
		} else if merged[i].Row == cell.Row && merged[i].Col == cell.Col {
			merged[i].Text = cell.Text
		}
	}
	return merged, nil
}
