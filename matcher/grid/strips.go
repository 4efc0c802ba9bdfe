package grid

import (
	"errors"
	"math"

	"ocrsweep/matcher"
	"ocrsweep/table"
)

// stripReader returns the cells of a strip with a TextBox each, and whether it got to the strip's end.
type stripReader func(strip table.Box) (cells []table.Cell, complete bool, err error)

// mostTokens is how many cells and row tags are asked of the model at once. It stops at 500, and loses count of the
// rows well before that.
const mostTokens = 250

var errRowTooLong = errors.New("SLANet-plus ran out of tokens within one row of the table: use the image grid")

// readInStrips reads a long table in strips that are cut between rows, and stacks their cells.
func readInStrips(s *sheet, read stripReader) ([]table.Cell, error) {
	columns := findColumns(s)
	borders := newLattice(s, columns, findRows(s, columns)).ys
	var cells []table.Cell
	nextRow := 0
	var readRows func(from, to int) error
	readRows = func(from, to int) error {
		strip := table.Box{Y0: math.Floor(borders[from]), X1: s.bounds().X1, Y1: math.Floor(borders[to])}
		if to-from == 1 || (to-from)*(columns.count()+2) <= mostTokens {
			found, complete, err := read(strip)
			if err != nil {
				return err
			}
			if complete {
				part, err := withAreas(found, strip)
				for _, cell := range part.Cells {
					cell.Row += nextRow
					cells = append(cells, cell)
				}
				nextRow += part.Rows
				return err
			}
			if to-from == 1 {
				return errRowTooLong
			}
		}
		if err := readRows(from, (from+to)/2); err != nil {
			return err
		}
		return readRows((from+to)/2, to)
	}
	if err := readRows(0, len(borders)-1); err != nil {
		return nil, err
	}
	return widenShortRows(cells), nil
}

// withAreas turns the model's loose boxes into areas that fill the strip.
func withAreas(cells []table.Cell, strip table.Box) (table.Table, error) {
	t, err := table.New(widenShortRows(cells))
	if err != nil {
		return t, err
	}
	if !t.HasBoxes() {
		return table.New([]table.Cell{{Area: strip}})
	}
	return matcher.TruthGrid(t, strip)
}

// widenShortRows stretches the last cell of a row to the table's right edge, where no other cell is in the way.
func widenShortRows(cells []table.Cell) []table.Cell {
	ends, width := map[int]int{}, 0
	for _, cell := range cells {
		for row := cell.Row; row < cell.Row+cell.RowSpan; row++ {
			ends[row] = max(ends[row], cell.Col+cell.ColSpan)
		}
		width = max(width, cell.Col+cell.ColSpan)
	}
	for i, cell := range cells {
		last := true
		for row := cell.Row; row < cell.Row+cell.RowSpan; row++ {
			last = last && ends[row] == cell.Col+cell.ColSpan
		}
		if last {
			cells[i].ColSpan = width - cell.Col
		}
	}
	return cells
}
