package rapidocr

import (
	"math"

	"ocrsweep/table"
)

// The least widths of dashes. A text height is about 0.7 em; a hyphen is 0.3 em wide, an en dash 0.5
// and an em dash 1.
const enDashWidth, emDashWidth = 0.62, 1.1

const maxDotSide, minLetterHeight = 0.3, 0.5

// leftovers makes lines of the marks that no detected line took. Detectors miss most lone dashes and dots, and some
// lone digits. unexplained says that some marks make no line, and are neither accents nor bits of a ruling.
func (l layout) leftovers() (lines []line, unexplained bool) {
	const maxLineHeight = 1.7
	for i := range l.marks {
		if l.taken[i] {
			continue
		}
		marks, onRuling := l.cluster(i)
		var all table.Box
		tallest := 0.0
		for _, m := range marks {
			all, tallest = all.Union(m), max(tallest, m.Height())
		}
		found := l.fit(marks)
		found.guessed = true
		plausible := tallest >= minLetterHeight*l.textHeight && all.Height() <= maxLineHeight*l.textHeight
		standsAlone := func() bool { return !onRuling && !l.isNearText(all) && !l.isRulingPiece(all) }
		if found.reading != nil {
			plausible = standsAlone()
		}
		cutOff := all.Y0 == 0 || all.Y1 == float64(l.page.Dy())
		if plausible && !cutOff && l.isDarkOnLight(all.Grow(l.textHeight/2)) {
			lines = append(lines, found)
		} else if tallest >= minLetterHeight*l.textHeight || standsAlone() {
			unexplained = true
		}
	}
	return lines, unexplained
}

// cluster takes the free marks that form one line with the first.
func (l layout) cluster(first int) (marks []table.Box, onRuling bool) {
	const maxGap, maxMiddleOffset = 0.8, 0.7
	search, gap, offset := searchWidth*l.textHeight, maxGap*l.textHeight, maxMiddleOffset*l.textHeight
	l.taken[first] = true
	for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
		m := l.marks[queue[0]]
		marks, onRuling = append(marks, m.Box), onRuling || m.onRuling
		for _, i := range l.within(table.Box{X0: m.X0 - search, Y0: m.middle() - offset, X1: m.X1 + search, Y1: m.middle() + offset}) {
			if other := l.marks[i]; !l.taken[i] && other.X0 < m.X1+gap && other.X1 > m.X0-gap {
				l.taken[i], queue = true, append(queue, i)
			}
		}
	}
	return marks, onRuling
}

// isNearText reports whether other ink lies so close that the box is more likely an accent or an underline.
func (l layout) isNearText(box table.Box) bool {
	const searchMargin, maxGap = 2, 0.3
	for _, i := range l.within(box.Grow(searchMargin * l.textHeight)) {
		if m := l.marks[i]; !box.Contains(m.Centre()) && !m.Intersect(box.Grow(maxGap*l.textHeight)).Empty() {
			return true
		}
	}
	return false
}

// isRulingPiece reports whether a flat mark is part of a faint or dashed ruling. To read it as a dash would make up a
// minus sign.
func (k ink) isRulingPiece(m table.Box) bool {
	return k.continuesFaintly(m, true) || k.continuesFaintly(m, false)
}

// continuesFaintly reports whether a flat mark goes on to one side, fainter or in dashes.
func (k ink) continuesFaintly(m table.Box, leftwards bool) bool {
	const (
		maxHeight, probeLength = 0.35, 1.5
		// softEdgePx keeps the probes clear of the mark's blurred edge.
		softEdgePx = 2
		// minDarkness is a share of the mark's own.
		minDarkness = 0.25
	)
	if m.Height() > maxHeight*k.textHeight {
		return false
	}
	darkness := func(b table.Box) float64 {
		above, below, offset := b, b, b.Height()+softEdgePx
		above.Y0, above.Y1, below.Y0, below.Y1 = b.Y0-offset, b.Y1-offset, b.Y0+offset, b.Y1+offset
		return min(k.brightness(above), k.brightness(below)) - k.brightness(b)
	}
	probe := table.Box{X0: m.X1 + softEdgePx, Y0: m.Y0, X1: m.X1 + softEdgePx + probeLength*k.textHeight, Y1: m.Y1}
	if leftwards {
		probe.X0, probe.X1 = m.X0-softEdgePx-probeLength*k.textHeight, m.X0-softEdgePx
	}
	return darkness(probe) > minDarkness*darkness(m)
}

// brightness is the mean grey of the part of a box that lies on the page.
func (k ink) brightness(box table.Box) float64 {
	area, sum := toRectangle(box).Intersect(k.page), 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for _, value := range k.grey[y*k.page.Dx():][area.Min.X:area.Max.X] {
			sum += int(value)
		}
	}
	return float64(sum) / float64(max(1, area.Dx()*area.Dy()))
}

func (k ink) isDot(m table.Box) bool {
	return max(m.Width(), m.Height()) <= maxDotSide*k.textHeight && !k.isDash(m)
}

func (k ink) isDash(m table.Box) bool {
	const strokeWidth, minStrokeWidthPx, maxLength, minWidthOverHeight = 0.25, 2, 2, 1.5
	stroke := max(minStrokeWidthPx, strokeWidth*k.textHeight)
	return m.Height() <= stroke && m.Width() >= max(stroke, minWidthOverHeight*m.Height()) && m.Width() <= maxLength*k.textHeight
}

// symbol names the placeholders of empty cells by their shape, or returns "". With no letters beside them for scale, a
// recogniser takes them for anything, often the Chinese numerals one and two. The marks are sorted from the left.
func (k ink) symbol(marks []table.Box) string {
	const (
		maxMarks = 3
		// minDotArea, in square text heights, leaves out specks.
		minDotArea = 0.01
		// Edges count as aligned within this distance.
		alignedPx = 1
	)
	dots, dashes, inRow := 0, 0, true
	for _, m := range marks {
		if k.isDash(m) {
			dashes++
		} else if k.isDot(m) && m.Area() >= minDotArea*k.textHeight*k.textHeight {
			dots++
		}
		inRow = inRow && math.Abs(m.Y1-marks[0].Y1) <= alignedPx
	}
	count, width := len(marks), marks[0].Width()/k.textHeight
	switch {
	case count > maxMarks || max(dots, dashes) < count:
		return ""
	case dashes == 1 && width > emDashWidth:
		return "—"
	case dashes == 1 && width > enDashWidth:
		return "–"
	case dashes > 0 && inRow:
		return "---"[:count]
	case dots > 1 && inRow:
		return "..."[:count]
	case dots == 2 && math.Abs(marks[0].X0-marks[1].X0) <= alignedPx:
		return ":"
	}
	return ""
}
