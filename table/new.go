package table

import (
	"cmp"
	"fmt"
	"slices"
)

// The limits on one table. They lie far above real tables, and leave room to score a phantom grid.
const (
	// MaxBytes bounds a table's file or markup.
	MaxBytes = 16 << 20
	// MaxCells bounds rows x columns, and so any span.
	MaxCells = 250_000
	// MaxCellBytes bounds the text of one cell.
	MaxCellBytes = 100_000
	// MaxInlineTags bounds the tags inside all cells together.
	MaxInlineTags = 250_000
	// MaxNesting bounds the depth of tags inside a cell.
	MaxNesting = 200
)

var (
	// ErrTooManyCells is the error for a table past MaxCells.
	ErrTooManyCells = fmt.Errorf("the table's rows x columns pass the limit of %d cells", MaxCells)
	// ErrTooManyBytes is the error for a table past MaxBytes.
	ErrTooManyBytes = fmt.Errorf("the table passes the limit of %d MB", MaxBytes>>20)
	errLongCell     = fmt.Errorf("a cell's text passes the limit of %d bytes", MaxCellBytes)
)

// New makes a table of cells given in any order. A span of 0 means 1, and every place that no cell covers gets an
// empty one. It refuses cells that overlap or pass a limit, and leaves its argument unchanged.
func New(cells []Cell) (Table, error) {
	t := Table{Cells: slices.Clone(cells)}
	for i := range t.Cells {
		cell := &t.Cells[i]
		switch {
		case min(cell.Row, cell.Col, cell.RowSpan, cell.ColSpan) < 0:
			return Table{}, fmt.Errorf("the cell at row %d, column %d has a negative place or span", cell.Row, cell.Col)
		case max(cell.Row, cell.Col, cell.RowSpan, cell.ColSpan) > MaxCells:
			return Table{}, ErrTooManyCells
		case len(cell.Text) > MaxCellBytes:
			return Table{}, errLongCell
		}
		cell.RowSpan, cell.ColSpan = max(cell.RowSpan, 1), max(cell.ColSpan, 1)
		t.Rows, t.Cols = max(t.Rows, cell.Row+cell.RowSpan), max(t.Cols, cell.Col+cell.ColSpan)
	}
	if t.Rows*t.Cols > MaxCells {
		return Table{}, ErrTooManyCells
	}
	covered := make([]bool, t.Rows*t.Cols)
	for _, cell := range t.Cells {
		for row := cell.Row; row < cell.Row+cell.RowSpan; row++ {
			for col := cell.Col; col < cell.Col+cell.ColSpan; col++ {
				if covered[row*t.Cols+col] {
					return Table{}, fmt.Errorf("two cells overlap at row %d, column %d (counting from 0)", row, col)
				}
				covered[row*t.Cols+col] = true
			}
		}
	}
	for place, taken := range covered {
		if !taken {
			t.Cells = append(t.Cells, Cell{Row: place / t.Cols, Col: place % t.Cols, RowSpan: 1, ColSpan: 1})
		}
	}
	slices.SortFunc(t.Cells, func(a, b Cell) int { return cmp.Or(a.Row-b.Row, a.Col-b.Col) })
	return t, nil
}
