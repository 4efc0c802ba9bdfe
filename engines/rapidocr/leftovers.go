package rapidocr

import (
	"math"

	"ocrsweep/table"
)

// The least widths of dashes, in heights of a capital. That is about 0.7 em; a hyphen is 0.3 em wide, an en dash 0.5
// and an em dash 1.
const enDashWidth, emDashWidth = 0.62, 1.1

// leftovers makes lines of the marks that no detected line took. Detectors miss most lone dashes and dots, and some
// lone digits.
func (l layout) leftovers() []line {
	var lines []line
	for i := range l.marks {
		if l.taken[i] {
			continue
		}
		marks, onRule := l.cluster(i)
		var all table.Box
		tallest := 0.0
		for _, m := range marks {
			all, tallest = all.Union(m), max(tallest, m.Height())
		}
		found := l.fit(marks)
		found.guessed = true
		plausible := tallest >= 0.5*l.textHeight && all.Height() <= 1.7*l.textHeight
		if found.reading != nil {
			plausible = !onRule && !l.isNearText(all) && !l.fadesOn(all, -1) && !l.fadesOn(all, 1)
		}
		cutOff := all.Y0 == 0 || all.Y1 == float64(l.page.Dy())
		if plausible && !cutOff && l.isDarkOnLight(all.Grow(l.textHeight/2)) {
			lines = append(lines, found)
		}
	}
	return lines
}

// cluster takes the free marks that hang together with the first.
func (l layout) cluster(first int) (marks []table.Box, onRule bool) {
	l.taken[first] = true
	for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
		m := l.marks[queue[0]]
		marks, onRule = append(marks, m.Box), onRule || m.onRule
		size := l.textHeight
		for _, i := range l.within(table.Box{X0: m.X0 - 3*size, Y0: m.middle() - 0.7*size, X1: m.X1 + 3*size, Y1: m.middle() + 0.7*size}) {
			if other := l.marks[i]; !l.taken[i] && other.X0 < m.X1+0.8*size && other.X1 > m.X0-0.8*size {
				l.taken[i], queue = true, append(queue, i)
			}
		}
	}
	return marks, onRule
}

// isNearText reports whether other ink lies so close that the box is more likely an accent or an underline.
func (l layout) isNearText(box table.Box) bool {
	for _, i := range l.within(box.Grow(2 * l.textHeight)) {
		if m := l.marks[i]; !box.Contains(m.Centre()) && !m.Intersect(box.Grow(0.3*l.textHeight)).Empty() {
			return true
		}
	}
	return false
}

// fadesOn reports whether a flat mark goes on, fainter or in dashes, to its left (a negative side) or right. It is then
// a piece of a rule, and to read it as a dash would make up a minus sign.
func (k ink) fadesOn(m table.Box, side float64) bool {
	if m.Height() > 0.35*k.textHeight {
		return false
	}
	darkness := func(b table.Box) float64 {
		above, below, offset := b, b, b.Height()+2
		above.Y0, above.Y1, below.Y0, below.Y1 = b.Y0-offset, b.Y1-offset, b.Y0+offset, b.Y1+offset
		return min(k.brightness(above), k.brightness(below)) - k.brightness(b)
	}
	beyond := table.Box{X0: m.X1 + 2, Y0: m.Y0, X1: m.X1 + 2 + 1.5*k.textHeight, Y1: m.Y1}
	if side < 0 {
		beyond.X0, beyond.X1 = m.X0-2-1.5*k.textHeight, m.X0-2
	}
	return darkness(beyond) > 0.25*darkness(m)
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
	return m.Width() <= 0.3*k.textHeight && m.Height() <= 0.3*k.textHeight && !k.isDash(m)
}

func (k ink) isDash(m table.Box) bool {
	return m.Height() <= max(2, 0.25*k.textHeight) && m.Width() >= 1.5*m.Height() && m.Width() >= max(2, 0.25*k.textHeight) && m.Width() <= 2*k.textHeight
}

// symbol names the fillers of empty cells by their shape, or returns "". With no letters beside them for scale, a
// recogniser takes them for anything, often the Chinese numerals one and two. The marks are sorted from the left.
func (k ink) symbol(marks []table.Box) string {
	dots, dashes, inRow := 0, 0, true
	for _, m := range marks {
		if k.isDash(m) {
			dashes++
		} else if k.isDot(m) && m.Area() >= 0.01*k.textHeight*k.textHeight {
			dots++
		}
		inRow = inRow && math.Abs(m.Y1-marks[0].Y1) <= 1
	}
	count, width := len(marks), marks[0].Width()/k.textHeight
	switch {
	case count > 3 || max(dots, dashes) < count:
		return ""
	case dashes == 1 && width > emDashWidth:
		return "—"
	case dashes == 1 && width > enDashWidth:
		return "–"
	case dashes > 0 && inRow:
		return "---"[:count]
	case dots > 1 && inRow:
		return "..."[:count]
	case dots == 2 && math.Abs(marks[0].X0-marks[1].X0) <= 1:
		return ":"
	}
	return ""
}
