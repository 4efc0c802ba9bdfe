package rapidocr

import (
	"image"
	"image/color"
	"slices"
	"testing"

	"gocv.io/x/gocv"

	"ocrsweep/table"
)

func TestOnlyAPictureThatItsInkExplainsGoesWithoutTheDetector(t *testing.T) {
	rows := []string{"Depot|Crates|Trace", "Quay|0|-", "Mill|1,204|"}
	lastCell := image.Rect(2*cellWidth+2, 2*cellHeight+2, 3*cellWidth-2, 3*cellHeight-2)
	write := func(page *gocv.Mat, level uint8) {
		_ = gocv.PutTextWithParams(page, "417", lastCell.Min.Add(image.Pt(12, 22)), gocv.FontHersheySimplex, 0.6, color.RGBA{level, level, level, 0}, 1, gocv.LineAA, false)
	}
	e := mustOpen(t)
	for name, c := range map[string]struct {
		spoil func(*gocv.Mat)
		lines int
		reads bool
	}{
		"clean":      {func(*gocv.Mat) {}, 8, false},
		"faint text": {func(page *gocv.Mat) { write(page, 205) }, 0, true},
		"white text": {func(page *gocv.Mat) {
			_ = gocv.Rectangle(page, lastCell, color.RGBA{60, 60, 60, 0}, -1)
			write(page, 255)
		}, 0, true},
		"faint sign": {func(page *gocv.Mat) {
			_ = gocv.Line(page, image.Pt(cellWidth+4, 2*cellHeight+17), image.Pt(cellWidth+11, 2*cellHeight+17), color.RGBA{215, 215, 215, 0}, 1)
		}, 0, false},
		"lone bar": {func(page *gocv.Mat) {
			_ = gocv.Line(page, lastCell.Min.Add(image.Pt(50, 10)), lastCell.Min.Add(image.Pt(50, 19)), color.RGBA{}, 1)
		}, 0, false},
		"ruling through a line": {func(page *gocv.Mat) {
			_ = gocv.Line(page, image.Pt(cellWidth+31, 2*cellHeight-8), image.Pt(cellWidth+31, 3*cellHeight), color.RGBA{215, 215, 215, 0}, 1)
		}, 0, false},
		"skew": {func(page *gocv.Mat) { _, _, _ = level(page.Clone(), page, 0.03) }, 0, false},
		"dust": {func(page *gocv.Mat) { _ = gocv.Circle(page, lastCell.Min.Add(image.Pt(50, 14)), 1, color.RGBA{}, -1) }, 0, false},
	} {
		page := drawTable(t, rows, true)
		c.spoil(&page)
		k, err := findInk(page, testDPI)
		if err != nil {
			t.Fatal(err)
		}
		if lines, err := crispLines(k); len(lines) != c.lines || err != nil {
			t.Errorf("%s: got %d lines, want %d: %v", name, len(lines), c.lines, err)
		}
		if words := mustRead(t, e, page); slices.ContainsFunc(words, func(w table.Word) bool { return w.Text == "417" }) != c.reads {
			t.Errorf("%s: read %v", name, words)
		}
	}
}
