package rapidocr

import (
	"image"
	"image/color"
	"image/draw"
	"strings"
	"testing"

	"gocv.io/x/gocv"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"ocrsweep/engines"
	"ocrsweep/table"
)

const cellWidth, cellHeight, testDPI = 170, 34, 150

// drawTable sets rows such as "a|b" in 10-point type.
func drawTable(t *testing.T, rows []string, ruled bool) gocv.Mat {
	t.Helper()
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: 10, DPI: testDPI})
	if err != nil {
		t.Fatal(err)
	}
	page := image.NewRGBA(image.Rect(0, 0, cellWidth*(strings.Count(rows[0], "|")+1), cellHeight*len(rows)))
	fill := func(area image.Rectangle, c color.Color) {
		draw.Draw(page, area, image.NewUniform(c), image.Point{}, draw.Src)
	}
	fill(page.Bounds(), color.White)
	for r, row := range rows {
		for c, text := range strings.Split(row, "|") {
			x, y := c*cellWidth, r*cellHeight
			(&font.Drawer{Dst: page, Src: image.Black, Face: face, Dot: fixed.P(x+14, y+24)}).DrawString(text)
			if ruled {
				fill(image.Rect(x, y, x+cellWidth, y+1), color.Black)
				fill(image.Rect(x, y, x+1, y+cellHeight), color.Black)
			}
		}
	}
	mat, err := gocv.ImageToMatRGB(page)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { mat.Close() })
	return mat
}

// asRows undoes drawTable.
func asRows(words []table.Word, like []string) []string {
	cells := make([][]string, len(like))
	for r := range cells {
		cells[r] = make([]string, strings.Count(like[0], "|")+1)
	}
	for _, word := range words {
		x, y := word.Box.Centre()
		cell := &cells[int(y)/cellHeight][int(x)/cellWidth]
		if *cell != "" && !word.Joined {
			*cell += " "
		}
		// In this typeface the hyphen is as long as an en dash.
		*cell += strings.ReplaceAll(word.Text, "–", "-")
	}
	rows := make([]string, len(like))
	for r := range rows {
		rows[r] = strings.Join(cells[r], "|")
	}
	return rows
}

// tryOpen takes options such as "height=48".
func tryOpen(folder string, options ...string) (engines.Engine, error) {
	given := map[string]string{}
	for _, option := range options {
		name, value, _ := strings.Cut(option, "=")
		given[name] = value
	}
	resolved, err := Kind.Resolve(given)
	if err != nil {
		return nil, err
	}
	e, _, err := Kind.Open(engines.Config{Options: resolved, Threads: 1, ModelFolder: folder})
	return e, err
}

func mustOpen(t *testing.T, options ...string) engines.Engine {
	t.Helper()
	e, err := tryOpen("", options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { e.Close() })
	return e
}

func mustRead(t *testing.T, e engines.Engine, page gocv.Mat) []table.Word {
	t.Helper()
	output, err := e.Read(engines.Input{Image: page, DPI: testDPI})
	if err != nil {
		t.Fatal(err)
	}
	return output.Words
}

func blank(t *testing.T, width, height int, grey float64) gocv.Mat {
	page := gocv.NewMatWithSizeFromScalar(gocv.NewScalar(grey, grey, grey, 0), height, width, gocv.MatTypeCV8UC3)
	t.Cleanup(func() { page.Close() })
	return page
}
