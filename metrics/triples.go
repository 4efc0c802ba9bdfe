package metrics

// triple holds the hashes of a row label, a column label and a value.
type triple [3]uint64

// triples lists both tables' triples. The truth says which rows and columns are labels, and the alignment carries
// that over, so an extracted table need not mark its header.
func (a alignment) triples() (truth, pred []triple) {
	rows, cols := a.truth.labelLines()
	return a.truth.triples(rows, cols), a.pred.triples(predLinesBefore(a.rows, rows), predLinesBefore(a.cols, cols))
}

// labelLines counts the leading rows and columns that hold labels. An unmarked header is the first row and
// whatever hangs from it: the rows that its cells span, and the row that divides a cell which spans columns.
// The row labels are the columns under the corner cell.
func (s *sheet) labelLines() (rows, cols int) {
	if len(s.Cells) == 0 {
		return 0, 0
	}
	if rows = s.HeaderRows; rows == 0 || rows >= s.Rows {
		rows = 1
		for _, cell := range s.Cells {
			if cell.Row >= rows {
				break
			}
			below := cell.Row + cell.RowSpan
			rows = max(rows, below)
			if isCorner := cell.Col == 0 && cell.ColSpan < s.Cols; cell.ColSpan > 1 && !isCorner && below+1 < s.Rows {
				rows = max(rows, below+1)
			}
		}
		rows = min(rows, s.Rows-1)
	}
	cols = 1
	if corner := s.owner(rows-1, 0); corner >= 0 && s.Cells[corner].ColSpan < s.Cols {
		cols = s.Cells[corner].ColSpan
	}
	return rows, min(cols, s.Cols-1)
}

// triples has one entry for each cell with text that begins outside the labels.
func (s *sheet) triples(labelRows, labelCols int) (triples []triple) {
	rowLabels, colLabels := make([]uint64, s.Rows), make([]uint64, s.Cols)
	for row := range rowLabels {
		rowLabels[row] = s.label(row*s.Cols, 1, labelCols)
	}
	for col := range colLabels {
		colLabels[col] = s.label(col, s.Cols, labelRows)
	}
	for i, cell := range s.Cells {
		if cell.Row >= labelRows && cell.Col >= labelCols && s.texts[i] != "" {
			triples = append(triples, triple{rowLabels[cell.Row], colLabels[cell.Col], s.prints[cell.Row*s.Cols+cell.Col].hash})
		}
	}
	return triples
}

// label hashes the texts of count places, joined by spaces, with a spanning cell once.
func (s *sheet) label(place, step, count int) (hash uint64) {
	previous := int32(-1)
	for range count {
		if mark := s.prints[place]; s.owners[place] != previous && mark.pairs != 0 {
			hash = hash*mark.scale + mark.hash
		}
		previous, place = s.owners[place], place+step
	}
	return hash
}
