package rapidocr

import (
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"gocv.io/x/gocv"

	"ocrsweep/table"
)

var (
	plain = []string{
		"Country|Net sales|Change",
		"United Kingdom|1,204.75|-3.5",
		"New Zealand|(96.10)|12%",
	}
	sparse = []string{
		"Total 2024|Count 1|Share 2",
		"6|-|1",
		"9||7",
		"0|—|..",
		"x|15 455|:",
	}
)

func expectRows(t *testing.T, words []table.Word, want []string) {
	t.Helper()
	if got := asRows(words, want); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestDefaults(t *testing.T) {
	e := mustOpen(t)
	t.Run("lone digits, dashes and dots are read, and nothing is made up", func(t *testing.T) {
		expectRows(t, mustRead(t, e, drawTable(t, sparse, true)), sparse)
		expectRows(t, mustRead(t, e, drawTable(t, sparse, false)), sparse)
	})
	t.Run("white on black", func(t *testing.T) {
		page := drawTable(t, plain, true)
		_ = gocv.BitwiseNot(page, &page)
		expectRows(t, mustRead(t, e, page), plain)
	})
	t.Run("a dashed rule is no minus sign", func(t *testing.T) {
		rows := []string{plain[0], "||", plain[1]}
		page := drawTable(t, rows, false)
		for x := 0; x < page.Cols(); x += 22 {
			_ = gocv.Line(&page, image.Pt(x, 50), image.Pt(x+8, 50), color.RGBA{}, 1)
		}
		expectRows(t, mustRead(t, e, page), rows)
	})
	t.Run("a skewed page's boxes are in its own pixels", func(t *testing.T) {
		turned := blank(t, 1, 1, 255)
		_, back, err := level(drawTable(t, plain, false), &turned, 0.05)
		if err != nil {
			t.Fatal(err)
		}
		expectRows(t, back.Words(mustRead(t, e, turned)), plain)
	})
	t.Run("headings that run up or down the page", func(t *testing.T) {
		for _, turn := range []gocv.RotateFlag{gocv.Rotate90Clockwise, gocv.Rotate90CounterClockwise} {
			page := blank(t, 500, 200, 255)
			body, heading := page.Region(image.Rect(100, 0, 440, 102)), page.Region(image.Rect(20, 0, 54, 170))
			source := drawTable(t, []string{"Country|Net sales", "Belgium|1,204.75", "Finland|96.10"}, false)
			_ = source.CopyTo(&body)
			_ = gocv.Rotate(drawTable(t, []string{"Population"}, false), &heading, turn)
			body.Close()
			heading.Close()
			if words := mustRead(t, e, page); !slices.ContainsFunc(words, func(w table.Word) bool { return w.Text == "Population" }) {
				t.Errorf("turn %d: got %v", turn, words)
			}
		}
	})
	t.Run("blank and tiny images have no words", func(t *testing.T) {
		for _, page := range []gocv.Mat{blank(t, 300, 100, 255), blank(t, 300, 100, 0), blank(t, 1, 1, 255), blank(t, 3000, 2, 128), blank(t, 2, 900, 255)} {
			if words := mustRead(t, e, page); len(words) > 0 {
				t.Errorf("%v: got %v", page.Size(), words)
			}
		}
	})
	t.Run("neither earlier tables nor the instance change a result", func(t *testing.T) {
		page := drawTable(t, plain, true)
		if used, fresh := mustRead(t, e, page), mustRead(t, mustOpen(t), page); len(used) == 0 || !slices.Equal(used, fresh) {
			t.Errorf("got %v and %v", used, fresh)
		}
	})
}

func TestEveryPathReadsTheSameText(t *testing.T) {
	page := drawTable(t, plain, true)
	for _, options := range []string{"preset=balanced", "preset=accurate", "preset=plain", "batch=2", "crisp=false", "rewrite=false", "int8=false height=40 leftovers=false", "model=v4"} {
		t.Run(options, func(t *testing.T) { expectRows(t, mustRead(t, mustOpen(t, strings.Fields(options)...), page), plain) })
	}
}

func TestThePlainPresetCorrectsNothing(t *testing.T) {
	rows := []string{"Depot|Crates|Share", "Quay..............|15 455|:"}
	page := drawTable(t, rows, false)
	expectRows(t, mustRead(t, mustOpen(t, "preset=accurate"), page), []string{rows[0], "Quay|15 455|:"})
	got := asRows(mustRead(t, mustOpen(t, "preset=plain"), page), rows)
	if got[0] != rows[0] || strings.HasPrefix(got[1], "Quay|") || strings.HasSuffix(got[1], ":") {
		t.Errorf("got %q, want the leader kept and the lone colon missed", got)
	}
}

func TestNoCapOnTheNumberOfLines(t *testing.T) {
	const side = 200
	scores := make([]float32, side*side)
	for i := range scores {
		if i%side%4 < 2 && i/side%4 < 2 {
			scores[i] = 1
		}
	}
	if blobs, err := findBlobs(scores, side, image.Pt(side, side), table.Identity); err != nil || len(blobs) != 2500 {
		t.Errorf("got %d blobs, %v", len(blobs), err)
	}
}

func TestLeadersAreDroppedAndSignsKept(t *testing.T) {
	page := drawTable(t, []string{"Depot|Crates|Trace", "Quay..............|-7|+", "Mill . . . . . . . .|.95|...", "Inc. ............|-12|-"}, false)
	expectRows(t, mustRead(t, mustOpen(t), page), []string{"Depot|Crates|Trace", "Quay|-7|+", "Mill|.95|...", "Inc.|-12|-"})
}

// ONNX Runtime 1.24 multiplied 8-bit integers wrongly on CPUs with AMX, and only in the large products of long lines.
func TestEightBitsReadLongLinesAsFloatingPointDoes(t *testing.T) {
	rows := []string{
		"Gross fixed capital formation in manufacturing rose by 12.75 per cent between 1998 and 2004, to 1,204,967|||||||",
		"Households with two or more children received 38,450 of the 96,127 grants that were paid in the second quarter|||||||",
		"Deferred tax on the revaluation of land and buildings amounted to 7,316 against 5,892 in the year before|||||||",
	}
	page := drawTable(t, rows, false)
	for _, int8 := range []string{"int8=true", "int8=false"} {
		var got []string
		for _, word := range mustRead(t, mustOpen(t, int8, "recheck=1"), page) {
			got = append(got, word.Text)
		}
		if want := strings.Fields(strings.ReplaceAll(strings.Join(rows, ""), "|", " ")); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", int8, got)
		}
	}
}

func TestRepeatedValuesAreReadOnceAndKeepTheirPlaces(t *testing.T) {
	rows := []string{"Depot|Crates|Trace", "Quay|417|417", "Mill|417|471"}
	page := drawTable(t, rows, false)
	words := mustRead(t, mustOpen(t), page)
	expectRows(t, words, rows)
	column, row := float64(page.Cols()/3), float64(page.Rows()/3)
	var lines []*line
	for _, at := range [][2]float64{{1, 1}, {2, 1}, {1, 2}, {2, 2}} {
		lines = append(lines, &line{box: table.Box{X0: at[0] * column, Y0: at[1] * row, X1: (at[0] + 1) * column, Y1: (at[1] + 1) * row}})
	}
	if groups := findTwins(page, lines); len(groups) != 2 || !slices.Equal(groups[0], lines[:3]) {
		t.Errorf("got %v", groups)
	}
}
