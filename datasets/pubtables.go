package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"ocrsweep/table"
)

// pubTables is PubTables-1M's structure task: a folder of PASCAL VOC files beside images/ and words/. It labels rows,
// columns and spans, so a cell's text is the words that lie in it.
var pubTables = format{"pubtables-1m", isPubTables, readPubTables}

const (
	wordsSuffix = "_words.json"
	// pubTablesMargin, in pixels, is less than the space above a table, so that its caption stays out.
	pubTablesMargin = 2
	// maxPubTablesBoxes bounds a table's objects and its words, since each is held against every row or cell.
	maxPubTablesBoxes = 20_000
)

type vocFile struct {
	Filename string `xml:"filename"`
	Objects  []struct {
		Name string  `xml:"name"`
		X0   float64 `xml:"bndbox>xmin"`
		Y0   float64 `xml:"bndbox>ymin"`
		X1   float64 `xml:"bndbox>xmax"`
		Y1   float64 `xml:"bndbox>ymax"`
	} `xml:"object"`
}

type pubTablesWord struct {
	BBox  table.Box
	Text  string
	Span  int `json:"span_num"`
	Line  int `json:"line_num"`
	Block int `json:"block_num"`
}

func isPubTables(r *reader, file string) bool {
	return hasSuffix(file, ".xml") && !isICDARCells(r, file) && r.holds(file, "<annotation", "table row")
}

func readPubTables(r *reader) error {
	r.climbTo("images")
	for _, file := range r.given {
		if !hasSuffix(file, ".xml") {
			continue
		}
		name, top := stem(path.Base(file)), path.Dir(path.Dir(file))
		var labels vocFile
		if err := r.decodeXML(file, &labels); err != nil {
			r.leaveOut(file, name, err)
			continue
		}
		var words []pubTablesWord
		wordsFile, _ := r.find(path.Join(top, "words", name+wordsSuffix))
		if err := r.decodeJSON(wordsFile, &words); err != nil {
			r.leaveOut(wordsFile, name, err)
			continue
		}
		image, _ := r.find(path.Join(top, "images", path.Base(cmp.Or(labels.Filename, name+".jpg"))))
		sample := articleSample("pubtables-1m", image)
		if max(len(labels.Objects), len(words)) > maxPubTablesBoxes {
			r.leaveOut(file, sample.ID, fmt.Errorf("the objects or the words pass the limit of %d", maxPubTablesBoxes))
			continue
		}
		truth, err := labels.grid()
		if err != nil {
			r.leaveOut(file, sample.ID, err)
			continue
		}
		sample.Words, sample.Truth = fillCells(truth.Cells, words), &truth
		sample.Source.Region = textHull(truth.Cells).Union(union(labels.boxes("table")))
		if split := path.Base(path.Dir(file)); slices.Contains([]string{"train", "val", "test"}, split) {
			sample.Tags["split"] = split
		}
		if err := r.add(sample, pubTablesMargin); err != nil {
			return err
		}
	}
	return nil
}

func (f vocFile) boxes(names ...string) (boxes []table.Box) {
	for _, o := range f.Objects {
		if box := (table.Box{X0: o.X0, Y0: o.Y0, X1: o.X1, Y1: o.Y1}); slices.Contains(names, o.Name) && box.Area() > 0 {
			boxes = append(boxes, box)
		}
	}
	return boxes
}

// grid crosses the rows with the columns, and merges what lies under a span.
func (f vocFile) grid() (table.Table, error) {
	rows, cols := f.boxes("table row"), f.boxes("table column")
	if len(rows) == 0 || len(cols) == 0 {
		return table.Table{}, errors.New("no rows or no columns are labelled")
	}
	if len(rows)*len(cols) > table.MaxCells {
		return table.Table{}, table.ErrTooManyCells
	}
	slices.SortFunc(rows, func(a, b table.Box) int { return cmp.Compare(a.Y0+a.Y1, b.Y0+b.Y1) })
	slices.SortFunc(cols, func(a, b table.Box) int { return cmp.Compare(a.X0+a.X1, b.X0+b.X1) })
	rowsIn := func(box table.Box) (first, count int) {
		return under(rows, func(row table.Box) bool { return box.Intersect(row).Height() > row.Height()/2 })
	}
	var spans []table.Cell
	for _, box := range f.boxes("table spanning cell", "table projected row header") {
		var cell table.Cell
		cell.Row, cell.RowSpan = rowsIn(box)
		cell.Col, cell.ColSpan = under(cols, func(col table.Box) bool { return box.Intersect(col).Width() > col.Width()/2 })
		if cell.RowSpan*cell.ColSpan > 0 && !slices.Contains(spans, cell) {
			spans = append(spans, cell)
		}
	}
	// The last cell makes the grid reach its last row and column.
	if !slices.ContainsFunc(spans, func(c table.Cell) bool { return c.Row+c.RowSpan == len(rows) && c.Col+c.ColSpan == len(cols) }) {
		spans = append(spans, table.Cell{Row: len(rows) - 1, Col: len(cols) - 1})
	}
	grid, err := table.New(spans)
	for i, cell := range grid.Cells {
		grid.Cells[i].Area = table.Box{
			X0: cols[cell.Col].X0, Y0: rows[cell.Row].Y0,
			X1: cols[cell.Col+cell.ColSpan-1].X1, Y1: rows[cell.Row+cell.RowSpan-1].Y1,
		}.Rounded()
	}
	for _, box := range f.boxes("table column header") {
		if first, count := rowsIn(box); first == 0 {
			grid.HeaderRows = count
		}
	}
	return grid, err
}

// under returns the first run of lanes that are covered.
func under(lanes []table.Box, covered func(table.Box) bool) (first, count int) {
	first = slices.IndexFunc(lanes, covered)
	for first >= 0 && first+count < len(lanes) && covered(lanes[first+count]) {
		count++
	}
	return first, count
}

// fillCells gives each word to the cell that holds its centre, and returns the words that found one. The order is
// the PDF's own, so that the truth owes nothing to the matcher that it is used to judge.
func fillCells(cells []table.Cell, words []pubTablesWord) (kept []table.Word) {
	slices.SortStableFunc(words, func(a, b pubTablesWord) int { return cmp.Or(a.Block-b.Block, a.Line-b.Line, a.Span-b.Span) })
	previous := -1
	for _, word := range words {
		text, box := strings.TrimSpace(word.Text), word.BBox.Rounded()
		i := slices.IndexFunc(cells, func(cell table.Cell) bool { return cell.Area.Contains(box.Centre()) })
		if i < 0 || text == "" {
			continue
		}
		// The files do not number their lines, so a line is a run of words side by side in one cell.
		line := 1
		if len(kept) > 0 {
			last := kept[len(kept)-1]
			if line = last.Line; i != previous || last.Box.Intersect(box).Height() < min(last.Box.Height(), box.Height())/2 {
				line++
			}
		}
		kept, previous = append(kept, table.Word{Text: text, Box: box, Line: line}), i
		cells[i].Text = strings.TrimPrefix(cells[i].Text+" "+text, " ")
		cells[i].TextBox = cells[i].TextBox.Union(box)
	}
	return kept
}
