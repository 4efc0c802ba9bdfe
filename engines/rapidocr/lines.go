package rapidocr

import (
	"cmp"
	"math"
	"slices"

	"gocv.io/x/gocv"

	"ocrsweep/table"
)

// unclipRatio lies between PaddleOCR's 1.4 and RapidOCR's 1.6.
const unclipRatio = 1.5

// The box around a line's ink: its height, the least margin above and below, and the margin at each end.
const lineHeight, minMargin, sideMargin = 1.7, 0.15, 0.25

// searchWidth is how far to each side the middle of a neighbouring mark is looked for.
const searchWidth = 3

// line is a piece of the image that holds one line of text.
type line struct {
	box table.Box
	// glyphs are the line's pieces of ink from the left, those above each other joined. Nil if they are not known.
	glyphs []table.Box
	// guessed says that the detector did not find the line, so that it may not be text at all.
	guessed bool
	// turn is the rotation that makes a vertical line horizontal. It is nil for a horizontal line.
	turn *gocv.RotateFlag
	// coarse says that the text is so small that the recogniser loses its faintest marks.
	coarse bool
	// narrow says that the print is crisp enough to be read narrower.
	narrow bool
	// reading is filled by the recogniser, unless the line is a symbol that was named by its shape.
	reading reading
	// withCommas is the reading with its doubtful points as commas, or nil if it has none.
	withCommas reading
	// doubt is the probability of the likeliest other reading.
	doubt float64
}

// layout assigns marks to lines.
type layout struct {
	ink
	// taken says for each mark whether a line has it.
	taken []bool
}

// layOut turns blobs into lines, in reading order.
func layOut(blobs []blob, toLevel table.Transform, ink ink, withLeftovers bool) []line {
	l := layout{ink, make([]bool, len(ink.marks))}
	var lines []line
	var bands []table.Box
	for _, b := range blobs {
		band := b.band(toLevel)
		if withLeftovers && l.isColumnOfCells(unclip(band)) {
			continue
		}
		bands = append(bands, band)
		for _, i := range l.within(unclip(band)) {
			l.taken[i] = true
		}
	}
	for _, band := range bands {
		lines = append(lines, l.detected(band))
	}
	if withLeftovers {
		missed, _ := l.leftovers()
		lines = append(lines, missed...)
	}
	return l.finish(lines)
}

func (l layout) finish(lines []line) []line {
	for i := range lines {
		lines[i].coarse = l.textHeight <= maxCoarseTextPx
	}
	return onPage(lines, l.ink)
}

// onPage cuts lines at the image's edges, and puts them in reading order.
func onPage(lines []line, ink ink) []line {
	for i := range lines {
		lines[i].box = table.BoxOf(toRectangle(lines[i].box).Intersect(ink.page))
	}
	lines = slices.DeleteFunc(lines, func(l line) bool { return l.box.Empty() })
	sortLines(lines)
	return lines
}

// unclip undoes DB's shrinking of a line to a band, by a margin proportional to area over perimeter.
func unclip(band table.Box) table.Box {
	return band.Grow(unclipRatio * band.Area() / (2 * (band.Width() + band.Height())))
}

func (l layout) isTall(box table.Box) bool {
	const minHeightOverWidth, minHeight = 1.5, 2.5
	return box.Height() > minHeightOverWidth*box.Width() && box.Height() > minHeight*l.textHeight
}

// isColumnOfCells recognises a column of short cells that was detected as one vertical line. The letters of a
// vertical line lie much closer together, and on their sides.
func (l layout) isColumnOfCells(box table.Box) bool {
	const maxLetterGap = 0.3
	// An upright digit's height, and the most that its width is of that.
	const shortestDigit, tallestDigit, widestDigit = 0.8, 1.25, 0.85
	if !l.isTall(box) || !l.isDarkOnLight(box) {
		return false
	}
	wide, narrow, inside := 0, 0, l.within(box)
	for i := 1; i < len(inside); i++ {
		if gap := l.marks[inside[i]].Y0 - l.marks[inside[i-1]].Y1; gap > maxLetterGap*l.textHeight {
			wide++
		} else if gap >= 0 {
			narrow++
		}
	}
	upright := 0
	for _, i := range inside {
		if m := l.marks[i]; m.Height() > shortestDigit*l.textHeight && m.Height() < tallestDigit*l.textHeight && m.Width() < widestDigit*m.Height() {
			upright++
		}
	}
	return wide > narrow || 3*upright > 2*len(inside)
}

// detected makes the line of a band. The detector's box is loose by a varying amount, may take in a ruling and may
// leave out a minus sign, so it is fitted to the ink wherever the two agree.
func (l layout) detected(band table.Box) line {
	const (
		// The ink is taken for the detected text if its height is between these shares of the box's.
		minInkShare, maxInkShare = 0.4, 1.2
		// The detector's box around a short line can be so loose that ink of the usual height is less than that.
		minUsualHeight, maxLooseBox = 0.8, 3
		// How far above and below the letters a mark, such as an accent, may lie.
		maxGapAbove, maxGapBelow = 0.4, 0.1
		// How far the band may stick out beyond the ink, and how wide a symbol's band may be regardless.
		maxOverhang, maxSymbolBand = 0.2, 2
	)
	box := unclip(band)
	if l.isTall(box) {
		return line{box: box, turn: new(gocv.Rotate90Clockwise)}
	}
	var marks []table.Box
	for _, i := range l.within(box) {
		marks = append(marks, l.marks[i].Box)
	}
	var body table.Box // The marks that touch the band.
	for _, m := range marks {
		if m.Y1 > band.Y0 && m.Y0 < band.Y1 {
			body = body.Union(m)
		}
	}
	if body.Empty() || !l.isDarkOnLight(box) || body.Height() > maxInkShare*box.Height() {
		return line{box: box}
	}
	marks = slices.DeleteFunc(marks, func(m table.Box) bool {
		return m.Y1 < body.Y0-maxGapAbove*l.textHeight || m.Y0 > body.Y1+maxGapBelow*l.textHeight
	})
	fitted := l.fit(l.extendSideways(marks, body))
	isSymbol := fitted.reading != nil
	// Ink that is too faint to be a mark still lies inside the band.
	missesInk := band.X0 < fitted.box.X0-maxOverhang*l.textHeight || band.X1 > fitted.box.X1+maxOverhang*l.textHeight
	isUsual := body.Height() >= minUsualHeight*l.textHeight && box.Height() <= maxLooseBox*l.textHeight
	switch {
	case isSymbol && l.isRulingPiece(body):
		return line{}
	case !isSymbol && !isUsual && body.Height() < minInkShare*box.Height(),
		missesInk && (!isSymbol || band.Width() > maxSymbolBand*l.textHeight):
		return line{box: box}
	}
	return fitted
}

// extendSideways adds the free marks that continue a line at either end. It skips dots, as they may be a leader.
func (l layout) extendSideways(marks []table.Box, body table.Box) []table.Box {
	const (
		maxGap = 0.6
		// maxMarkHeight is a multiple of the line's height.
		maxMarkHeight = 1.5
	)
	search, gap := searchWidth*l.textHeight, maxGap*l.textHeight
	for grown := true; grown; {
		grown = false
		for _, i := range l.within(table.Box{X0: body.X0 - search, Y0: body.Y0, X1: body.X1 + search, Y1: body.Y1}) {
			m := l.marks[i]
			adjoins := m.X0 <= body.X1+gap && m.X1 >= body.X0-gap && m.Height() <= maxMarkHeight*body.Height()
			if l.taken[i] || !adjoins || m.onRuling || l.isDot(m.Box) || l.continuesFaintly(m.Box, m.X0 < body.X0) {
				continue
			}
			l.taken[i], grown, marks = true, true, append(marks, m.Box)
			body.X0, body.X1 = min(body.X0, m.X0), max(body.X1, m.X1)
		}
	}
	return marks
}

// fit makes the line that holds exactly these marks, with the margins that the recogniser reads best.
func (l layout) fit(marks []table.Box) line {
	slices.SortFunc(marks, func(a, b table.Box) int { return cmp.Or(cmp.Compare(a.X0, b.X0), cmp.Compare(a.Y0, b.Y0)) })
	var glyphs []table.Box
	var all table.Box
	tallest := 0.0
	for _, m := range marks {
		all = all.Union(m)
		if last := len(glyphs) - 1; last >= 0 && areStacked(glyphs[last], m) {
			glyphs[last] = glyphs[last].Union(m)
		} else {
			glyphs = append(glyphs, m)
		}
		tallest = max(tallest, glyphs[len(glyphs)-1].Height())
	}
	if text := l.symbol(marks); text != "" {
		_, middle := all.Centre()
		box := table.Box{X0: all.X0, Y0: middle - l.textHeight/2, X1: all.X1, Y1: middle + l.textHeight/2}
		return line{box: box, reading: reading{{text, all.X0, all.X1, 1}}}
	}
	// Small letters stay small, or "x" would be read as "X".
	const capitalOverLowerCase = 1.4
	size := min(l.textHeight, capitalOverLowerCase*tallest)
	above := max(minMargin*size, (lineHeight*size-all.Height())/2)
	beside := sideMargin * size
	return line{box: table.Box{X0: all.X0 - beside, Y0: all.Y0 - above, X1: all.X1 + beside, Y1: all.Y1 + above}, glyphs: glyphs}
}

// areStacked reports whether two marks share over half of the narrower one's width, as the parts of an "i" do.
func areStacked(a, b table.Box) bool { return a.Intersect(b).Width() > min(a.Width(), b.Width())/2 }

func (l line) middle() float64 { return (l.box.Y0 + l.box.Y1) / 2 }

func inOneRow(a, b line) bool {
	return math.Abs(b.middle()-a.middle()) < min(a.box.Height(), b.box.Height())/2
}

// sortLines orders by rows, each from the left. A row takes the lines whose middles lie within its first.
func sortLines(lines []line) {
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(a.middle(), b.middle()) })
	for len(lines) > 0 {
		count := 1
		for count < len(lines) && inOneRow(lines[0], lines[count]) {
			count++
		}
		slices.SortStableFunc(lines[:count], func(a, b line) int { return cmp.Compare(a.box.X0, b.box.X0) })
		lines = lines[count:]
	}
}
