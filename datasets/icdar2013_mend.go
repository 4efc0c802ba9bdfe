package datasets

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"ocrsweep/table"
)

// renumber makes rows or columns count from 0, and drops the numbers that no cell uses.
func renumber(cells []table.Cell, place func(*table.Cell) (start *int, span int)) {
	startOf := func(cell table.Cell) int {
		start, _ := place(&cell)
		return *start
	}
	slices.SortStableFunc(cells, func(a, b table.Cell) int { return cmp.Compare(startOf(a), startOf(b)) })
	var unused, end int
	for i := range cells {
		start, span := place(&cells[i])
		if i == 0 || *start > end {
			unused, end = unused+*start-end, *start
		}
		end = max(end, *start+span)
		*start -= unused
	}
}

// mendBoxes replaces a mistyped axis of a text box by the extent of the other text in its columns or rows.
func mendBoxes(t table.Table) {
	rows, cols := make([]table.Box, t.Rows), make([]table.Box, t.Cols)
	for i, cell := range t.Cells {
		if cell.Text == "" || !cell.TextBox.Empty() && tooShort(cell) {
			t.Cells[i].TextBox = table.Box{}
			continue
		}
		if cell.RowSpan == 1 && !cell.TextBox.Empty() {
			rows[cell.Row] = rows[cell.Row].Union(cell.TextBox)
		}
		if cell.ColSpan == 1 && !cell.TextBox.Empty() {
			cols[cell.Col] = cols[cell.Col].Union(cell.TextBox)
		}
	}
	for i, cell := range t.Cells {
		if cell.Text == "" {
			continue
		}
		box := &t.Cells[i].TextBox
		if box.Width() == 0 {
			extent := union(cols[cell.Col : cell.Col+cell.ColSpan])
			box.X0, box.X1 = extent.X0, extent.X1
		}
		if box.Height() == 0 {
			extent := union(rows[cell.Row : cell.Row+cell.RowSpan])
			box.Y0, box.Y1 = extent.Y0, extent.Y1
		}
		if box.Empty() {
			*box = table.Box{}
		}
	}
}

func union(boxes []table.Box) (all table.Box) {
	for _, box := range boxes {
		all = all.Union(box)
	}
	return all
}

// tooShort reports whether a word of the cell fits its box neither across nor upright, even in the smallest type.
func tooShort(cell table.Cell) bool {
	const narrowestLetter = 1.2 // points
	room := max(cell.TextBox.Width(), cell.TextBox.Height())
	return slices.ContainsFunc(strings.Fields(cell.Text), func(word string) bool {
		return narrowestLetter*float64(utf8.RuneCountInString(word)) > room
	})
}
