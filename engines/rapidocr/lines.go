package rapidocr

import (
	"cmp"
	"slices"

	"gocv.io/x/gocv"

	"ocrsweep/table"
)

// unclipRatio lies between PaddleOCR's 1.4 and RapidOCR's 1.6.
const unclipRatio = 1.5

// The box around a line's ink, in heights of a capital.
const lineHeight, minMargin, sideMargin = 1.5, 0.15, 0.25

// line is a piece of the image that holds one line of text.
type line struct {
	box table.Box
	// glyphs are the line's pieces of ink from the left, those above each other joined. Nil if they are not known.
	glyphs []table.Box
	// guessed says that the detector did not find the line, so that it may not be text at all.
	guessed bool
	// turn sets upright a line that runs up or down the page.
	turn *gocv.RotateFlag
	// reading is filled by the recogniser, unless the shape of the ink has told already.
	reading reading
	// doubt is the probability of the likeliest other reading.
	doubt float64
}

// layout gives the marks to lines.
type layout struct {
	ink
	taken []bool
}

// layOut turns blobs into lines, in reading order.
func layOut(blobs []blob, toLevel table.Transform, ink ink, withLeftovers bool) []line {
	l := layout{ink, make([]bool, len(ink.marks))}
	var lines []line
	var bands []table.Box
	for _, b := range blobs {
		band := b.band(toLevel)
		if withLeftovers && l.isStack(unclip(band)) {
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
		lines = append(lines, l.leftovers()...)
	}
	for i := range lines {
		lines[i].box = table.BoxOf(toRectangle(lines[i].box).Intersect(ink.page))
	}
	lines = slices.DeleteFunc(lines, func(l line) bool { return l.box.Empty() })
	sortLines(lines)
	return lines
}

// unclip undoes DB's shrinking of a line to a band, which goes by area over perimeter.
func unclip(band table.Box) table.Box {
	return band.Grow(unclipRatio * band.Area() / (2 * (band.Width() + band.Height())))
}

func (l layout) isTall(box table.Box) bool {
	return box.Height() > 1.5*box.Width() && box.Height() > 2.5*l.textHeight
}

// isStack recognises a column of short cells that was detected as one upright line. The letters of a line that runs
// up the page lie much closer together.
func (l layout) isStack(box table.Box) bool {
	if !l.isTall(box) || !l.isDarkOnLight(box) {
		return false
	}
	wide, narrow, inside := 0, 0, l.within(box)
	for i := 1; i < len(inside); i++ {
		if gap := l.marks[inside[i]].Y0 - l.marks[inside[i-1]].Y1; gap > 0.3*l.textHeight {
			wide++
		} else if gap >= 0 {
			narrow++
		}
	}
	return wide > narrow
}

// detected makes the line of a band. The detector's box is loose by a varying amount, may take in a rule and may
// leave out a minus sign, so it is fitted to the ink wherever the two agree.
func (l layout) detected(band table.Box) line {
	box := unclip(band)
	if l.isTall(box) {
		return line{box: box, turn: new(gocv.Rotate90Clockwise)}
	}
	var marks []table.Box
	for _, i := range l.within(box) {
		marks = append(marks, l.marks[i].Box)
	}
	var body table.Box
	for _, m := range marks {
		if m.Y1 > band.Y0 && m.Y0 < band.Y1 {
			body = body.Union(m)
		}
	}
	if body.Empty() || !l.isDarkOnLight(box) || body.Height() > 1.2*box.Height() {
		return line{box: box}
	}
	marks = slices.DeleteFunc(marks, func(m table.Box) bool { return m.Y1 < body.Y0-0.4*l.textHeight || m.Y0 > body.Y1+0.1*l.textHeight })
	marks = l.gather(marks, body)
	fitted := l.fit(marks)
	if fitted.reading != nil && (l.fadesOn(body, -1) || l.fadesOn(body, 1)) {
		return line{}
	}
	if fitted.reading == nil && body.Height() < 0.4*box.Height() {
		return line{box: box}
	}
	// Ink too faint to be a mark is still inside the band.
	if margin := 0.2 * l.textHeight; band.X0 < fitted.box.X0-margin || band.X1 > fitted.box.X1+margin {
		if fitted.reading == nil || band.Width() > 2*l.textHeight {
			return line{box: box}
		}
	}
	return fitted
}

// gather adds the free marks that continue a line to either side. Dots are left, as they may be a leader.
func (l layout) gather(marks []table.Box, body table.Box) []table.Box {
	for grown := true; grown; {
		grown = false
		reach := 0.6 * l.textHeight
		for _, i := range l.within(table.Box{X0: body.X0 - 3*l.textHeight, Y0: body.Y0, X1: body.X1 + 3*l.textHeight, Y1: body.Y1}) {
			m := l.marks[i]
			if l.taken[i] || m.onRule || l.isDot(m.Box) || m.X0 > body.X1+reach || m.X1 < body.X0-reach || m.Height() > 1.5*body.Height() ||
				l.fadesOn(m.Box, m.X0-body.X0) {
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
		all, tallest = all.Union(m), max(tallest, m.Height())
		if last := len(glyphs) - 1; last >= 0 && min(glyphs[last].X1, m.X1)-m.X0 > min(glyphs[last].Width(), m.Width())/2 {
			glyphs[last] = glyphs[last].Union(m)
		} else {
			glyphs = append(glyphs, m)
		}
	}
	if text := l.symbol(marks); text != "" {
		_, middle := all.Centre()
		box := table.Box{X0: all.X0, Y0: middle - l.textHeight/2, X1: all.X1, Y1: middle + l.textHeight/2}
		return line{box: box, reading: reading{{text, all.X0, all.X1, 1}}}
	}
	// Small letters stay small, or "x" would be read as "X".
	size := min(l.textHeight, 1.4*tallest)
	above := max(minMargin*size, (lineHeight*size-all.Height())/2)
	beside := sideMargin * size
	return line{box: table.Box{X0: all.X0 - beside, Y0: all.Y0 - above, X1: all.X1 + beside, Y1: all.Y1 + above}, glyphs: glyphs}
}

// sortLines orders by rows, each from the left. A row takes the lines whose middles lie within its first.
func sortLines(lines []line) {
	middle := func(l line) float64 { return (l.box.Y0 + l.box.Y1) / 2 }
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(middle(a), middle(b)) })
	for len(lines) > 0 {
		count := 1
		for count < len(lines) && middle(lines[count])-middle(lines[0]) < min(lines[0].box.Height(), lines[count].box.Height())/2 {
			count++
		}
		slices.SortStableFunc(lines[:count], func(a, b line) int { return cmp.Compare(a.box.X0, b.box.X0) })
		lines = lines[count:]
	}
}
