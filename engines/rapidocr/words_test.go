package rapidocr

import (
	"bytes"
	"fmt"
	"image"
	"slices"
	"testing"

	"ocrsweep/table"
)

var testAlphabet = []string{"", "1", "2", ".", " "}

func sure(classes ...int) (columns []column) {
	for _, class := range classes {
		columns = append(columns, column{guess: guess{class, 1}, runnerUp: guess{3, 0}})
	}
	return columns
}

func TestWordsPartAtSpacesAndAtWideGaps(t *testing.T) {
	l := line{box: table.Box{X0: 100, X1: 175, Y1: 20}}
	l.reading = decode(sure(1, 1, 0, 1, 4, 2, 0, 0, 0, 0, 0, 0, 2, 1, 0), testAlphabet, l.box, 5)
	var got []string
	for _, word := range numbered([]*Line{{}, {Words: l.words()}}) {
		got = append(got, fmt.Sprint(word.Text, " ", word.Box.X0, word.Box.X1, word.Line, word.Joined))
	}
	if want := []string{"11 100 122 1 false", "2 123 132 1 false", "21 158 172 1 true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDoubtSeesALostPointButNotAShiftedDigit(t *testing.T) {
	for rival, want := range map[int]float64{3: 0.4, 1: 0, 4: 0} {
		columns := sure(1, 0, 2)
		columns[1] = column{guess{0, 0.6}, guess{rival, 0.4}}
		if got := doubt(columns, testAlphabet); got != want {
			t.Errorf("with %q as the runner-up: got %g, want %g", testAlphabet[rival], got, want)
		}
	}
}

func TestCorrectionNeedsGlyphsThatLineUp(t *testing.T) {
	digit := func(x float64) table.Box { return table.Box{X0: x, X1: x + 8, Y1: 14} }
	for want, test := range map[string]struct {
		read   string
		glyphs []table.Box
	}{
		"1 234": {"1234", []table.Box{digit(-2), digit(13), digit(23), digit(33)}},
		"1234":  {"1234", []table.Box{digit(0), digit(10), digit(20), digit(30)}},
		"1,2":   {"1.2", []table.Box{digit(0), {X0: 12, Y0: 12, X1: 14, Y1: 17}, digit(20)}},
		"3.4":   {"3.4", []table.Box{digit(0), {X0: 12, Y0: 12, X1: 14, Y1: 14}, digit(20)}},
		"5.6":   {"5.6", []table.Box{digit(0), {X0: 26, Y0: 12, X1: 28, Y1: 17}, digit(28)}},
		"1–2":   {"1-2", []table.Box{digit(0), {X0: 9, Y0: 7, X1: 19, Y1: 8}, digit(20)}},
		"0":     {"O", []table.Box{digit(0)}},
		"O":     {"O", []table.Box{{X1: 13, Y1: 14}}},
	} {
		l := line{glyphs: test.glyphs}
		for i, c := range test.read {
			l.reading = append(l.reading, character{string(c), float64(10 * i), float64(10*i + 8), 1})
		}
		if got := l.corrected(14).text(); got != want {
			t.Errorf("%s became %s, want %s", test.read, got, want)
		}
	}
}

func TestDashesGoByTheirLength(t *testing.T) {
	for width, want := range map[float64]string{2: "", 6: "-", 11: "–", 20: "—", 40: ""} {
		if got := (ink{textHeight: 14}).symbol([]table.Box{{X1: width, Y1: 2}}); got != want {
			t.Errorf("%g pixels: got %q, want %q", width, got, want)
		}
	}
}

func TestCloselyStackedDigitsAreNoVerticalLine(t *testing.T) {
	for size, want := range map[[2]float64]bool{{12, 20}: true, {20, 14}: false} {
		l := layout{textHeight: 20, page: image.Rect(0, 0, 30, 130), grey: bytes.Repeat([]byte{255, 255, 0}, 1300)}
		for i := range 5 {
			top := float64(i) * (size[1] + 4)
			l.marks = append(l.marks, mark{X0: 5, Y0: top, X1: 5 + size[0], Y1: top + size[1]})
		}
		if got := l.isColumnOfCells(table.Box{X1: 30, Y1: 130}); got != want {
			t.Errorf("marks of %v: got %t", size, got)
		}
	}
}

func TestWordsPartWhereTheInkHasAGutterThoughNoSpaceWasRead(t *testing.T) {
	for start, want := range map[float64]int{22: 1, 28: 2} {
		l := line{box: table.Box{X1: 50, Y1: 20}, glyphs: []table.Box{{X1: 9, Y1: 12}, {X0: 11, X1: 20, Y1: 12}, {X0: start, X1: start + 9, Y1: 12}}}
		l.reading = reading{{"1", 2, 7, 1}, {"2", 13, 18, 1}, {"3", start, start + 5, 1}}
		if words := l.words(); len(words) != want || want == 2 && (words[0].Text != "12" || !words[1].Joined) {
			t.Errorf("with the third digit at %g: got %+v", start, words)
		}
	}
}
