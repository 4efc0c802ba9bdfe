package rapidocr

import (
	"slices"
	"strings"

	"ocrsweep/table"
)

// aligned is a reading that has exactly one glyph for each printed character, so that the ink can correct it where
// size and position tell more than shape.
type aligned struct {
	reading reading
	// printed are the indices in reading of the characters other than spaces, one for each glyph.
	printed    []int
	glyphs     []table.Box
	textHeight float64
}

// mend returns the line's reading, corrected if it can be aligned with the glyphs.
func (l line) mend(textHeight float64) reading {
	a := aligned{slices.Clone(l.reading), l.reading.printed(), l.glyphs, textHeight}
	a.lengthenDashes()
	if len(a.printed) != len(a.glyphs) {
		return a.reading
	}
	// One broken letter and one pair that touch would make the counts agree by chance.
	for i, index := range a.printed {
		if !a.reading[index].isNear(a.glyphs[i], textHeight/4) {
			return a.reading
		}
	}
	for i, index := range a.printed {
		a.reading[index].text = a.lookAlike(i)
		a.reading[index].x0, a.reading[index].x1 = a.glyphs[i].X0, a.glyphs[i].X1
	}
	mended := slices.Clone(a.reading)
	for i := len(a.printed) - 1; i > 0; i-- {
		if a.follows(i) && (a.startsThousands(i) || a.bordersSign(i)) {
			mended = slices.Insert(mended, a.printed[i], character{" ", a.glyphs[i-1].X1, a.glyphs[i].X0, 1})
		}
	}
	return mended
}

// lookAlike picks among characters that differ only in size or position.
func (a aligned) lookAlike(i int) string {
	text, glyph, alone := a.reading[a.printed[i]].text, a.glyphs[i], len(a.glyphs) == 1
	switch {
	case alone && a.isOneOf(i, "CSVWXZ") && glyph.Height() < 0.8*a.textHeight:
		return strings.ToLower(text)
	case alone && a.isOneOf(i, "Oo〇。") && glyph.Width() < 0.8*glyph.Height() && glyph.Height() > 0.75*a.textHeight:
		return "0"
	case !a.isDigit(i-1) || !a.isDigit(i+1):
		return text
	}
	digit := a.glyphs[i+1]
	drop := glyph.Y1 - max(a.glyphs[i-1].Y1, digit.Y1)
	if text == "." && drop >= max(2, 0.12*digit.Height()) && glyph.Height() > glyph.Width() {
		return ","
	}
	return text
}

// lengthenDashes turns a hyphen between digits into the en dash of a range where its glyph is that long. A dash is
// found by its flatness, so the rest of the line need not align.
func (a aligned) lengthenDashes() {
	for i, index := range a.printed {
		if !a.isOneOf(i, "-") || !a.isDigit(i-1) || !a.isDigit(i+1) {
			continue
		}
		for g := 1; g < len(a.glyphs); g++ {
			glyph, digit := a.glyphs[g], a.glyphs[g-1].Height()
			if a.reading[index].isNear(glyph, digit/4) && glyph.Height() < digit/3 && glyph.Width() > enDashWidth*digit {
				a.reading[index].text = "–"
			}
		}
	}
}

func (c character) isNear(glyph table.Box, slack float64) bool {
	return c.x0 <= glyph.X1+slack && c.x1 >= glyph.X0-slack
}

// startsThousands finds the space that groups digits, which the recogniser drops. Digits have one pitch, and that
// space breaks it.
func (a aligned) startsThousands(i int) bool {
	if !a.isDigit(i-1) || !a.isDigit(i) || !a.isDigit(i+1) || !a.isDigit(i+2) {
		return false
	}
	pitch := (a.step(i+1) + a.step(i+2)) / 2
	ends := !a.isDigit(i+3) || a.step(i+3) > 1.3*pitch
	return ends && a.step(i) > 1.3*pitch && a.gap(i) > 0.4*pitch
}

// bordersSign finds the spaces around a sign such as ±, which the recogniser often drops too.
func (a aligned) bordersSign(i int) bool {
	const signs = "±=&×<>≤≥–"
	for _, sign := range []int{i - 1, i} {
		if sign > 0 && sign+1 < len(a.glyphs) && a.isOneOf(sign, signs) && min(a.gap(sign), a.gap(sign+1)) > 0.33*a.textHeight {
			return true
		}
	}
	return false
}

// follows reports that no space was read before the i'th glyph.
func (a aligned) follows(i int) bool { return a.printed[i] == a.printed[i-1]+1 }

func (a aligned) gap(i int) float64 { return a.glyphs[i].X0 - a.glyphs[i-1].X1 }

// step is the distance from the previous glyph's middle.
func (a aligned) step(i int) float64 { return a.gap(i) + (a.glyphs[i].Width()+a.glyphs[i-1].Width())/2 }

func (a aligned) isDigit(i int) bool { return a.isOneOf(i, "0123456789") }

func (a aligned) isOneOf(i int, set string) bool {
	return i >= 0 && i < len(a.printed) && slices.Contains(strings.Split(set, ""), a.reading[a.printed[i]].text)
}

// printed returns the indices of the characters other than spaces.
func (r reading) printed() (indices []int) {
	for i, c := range r {
		if !c.isSpace() {
			indices = append(indices, i)
		}
	}
	return indices
}
