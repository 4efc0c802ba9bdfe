package grid

import (
	"image"
	"math"
)

// spanText merges the places that one phrase runs through.
func (l *lattice) spanText() {
	for y, r := range l.rows.list {
		for _, p := range r.phrases() {
			l.merge(l.cell[y][p.first].Union(l.cell[y][p.last]))
		}
	}
}

// spanUnruledSides merges across the gaps in a vertical ruling.
func (l *lattice) spanUnruledSides() {
	for x, g := range l.columns.gutters {
		if !g.ruled {
			continue
		}
		for y := range l.cell {
			if !l.hasWall(x, y) && (l.vacant(x, y) || l.vacant(x+1, y)) && (l.columns.ruled() || y < l.rows.header) {
				l.merge(l.cell[y][x].Union(l.cell[y][x+1]))
			}
		}
	}
}

// spanHeadings widens a heading over the columns that a short ruling under it marks, or that it is centred on.
func (l *lattice) spanHeadings() {
	for place, cell := range l.places {
		text, y := l.ink(cell), place.Y
		if place != cell.Min || text.Empty() || y+1 == len(l.cell) || cell.Dx() == 1 && y+1 >= max(l.rows.header, 2) {
			continue
		}
		first, last := cell.Min.X, cell.Max.X-1
		left, right := first, last
		for left > 0 && l.vacant(left-1, y) && !l.hasWall(left-1, y) {
			left--
		}
		for right < len(l.columns.gutters) && l.vacant(right+1, y) && !l.hasWall(right, y) {
			right++
		}
		x, _ := text.Centre()
		from, to := first, last
		if under, ok := l.underline(x, y); ok {
			for from > left && l.centre(from-1, from-1) > under.from {
				from--
			}
			for to < right && l.centre(to+1, to+1) < under.to {
				to++
			}
			// One ruling may serve several headings.
			if (from == 0 || l.centre(from-1, from-1) < under.from) && (to == len(l.columns.gutters) || l.centre(to+1, to+1) > under.to) {
				l.merge(image.Rect(from, y, to+1, y+1))
				continue
			}
		}
		if first == 0 || cell.Dx() == 1 && l.rows.header < 2 {
			continue
		}
		from, to = first, last
		best := math.Abs(l.centre(first, last) - x)
		for a := first; a >= max(left, 1); a-- {
			for b := last; b <= right; b++ {
				// The widest range that fits about as well is the likeliest.
				if off := math.Abs(l.centre(a, b)-x) - 0.4*l.size*float64(b-a-last+first); off < best && l.allFilled(a, b, y+1) {
					from, to, best = a, b, off
				}
			}
		}
		l.merge(image.Rect(from, y, to+1, y+1))
	}
}

func (l *lattice) allFilled(first, last, y int) bool {
	for x := first; x <= last; x++ {
		if l.vacant(x, y) && l.cell[y][x].Dx() == 1 && y+1 >= l.rows.header {
			return false
		}
	}
	return true
}

// underline returns the ruling under a row at x, if it stops short of the table's width.
func (l *lattice) underline(x float64, y int) (longest ruling, ok bool) {
	for _, r := range l.floor(y) {
		if r.from <= x && x <= r.to && r.to-r.from > longest.to-longest.from {
			longest, ok = r, true
		}
	}
	last := len(l.columns.gutters)
	return longest, ok && (longest.from > l.centre(0, 0) || longest.to < l.centre(last, last))
}

// spanUnruledFloors merges across the gaps in a horizontal ruling.
func (l *lattice) spanUnruledFloors() {
	for y := range len(l.cell) - 1 {
		floors := 0
		for x := range l.cell[y] {
			floors += count(l.hasFloor(x, y))
		}
		if floors == 0 || !l.rows.ruled && !l.columns.ruled() {
			continue
		}
		for x := range l.cell[y] {
			if !l.hasFloor(x, y) && (l.columns.ruled() || l.vacant(x, y) || l.vacant(x, y+1)) {
				l.mergeDown(x, y)
			}
		}
	}
}

// mergeDown joins a cell to the one below if they are equally wide.
func (l *lattice) mergeDown(x, y int) {
	if a, b := l.cell[y][x], l.cell[y+1][x]; a.Min.X == b.Min.X && a.Max.X == b.Max.X {
		l.merge(a.Union(b))
	}
}

// spanHeaderDown gives a heading that has no subheadings the header's whole height.
func (l *lattice) spanHeaderDown() {
	for y := range l.rows.header - 1 {
		for x := range l.cell[y] {
			above, below := l.ink(l.cell[y][x]), l.ink(l.cell[y+1][x])
			if !l.hasFloor(x, y) && (above.Empty() || below.Empty() || below.Y0-above.Y1 < 1.2*l.size) {
				l.mergeDown(x, y)
			}
		}
	}
}

// spanSections widens a label that is alone in its row.
func (l *lattice) spanSections() {
	width := l.columns.count()
	for y := l.rows.header; y < len(l.cell)-1 && width > 1; y++ {
		if !l.vacant(0, y) && l.ink(image.Rect(1, y, width, y+1)).Empty() && !l.hasWall(0, y) {
			l.merge(image.Rect(0, y, width, y+1))
		}
	}
}

// spanGroupLabels extends a label in the leading columns over the rows of its group. It stands at the group's top,
// unless the column starts with a blank: then it stands in the middle.
func (l *lattice) spanGroupLabels() {
	start := max(l.rows.header, 1)
	for x := 0; x < l.columns.count()-1 && start < len(l.cell); x++ {
		centred, merged := l.vacant(x, start), false
		joins := func(y int) bool {
			return y < len(l.cell) && l.cell[y][x].Dx() == 1 && l.vacant(x, y) && !l.hasFloor(x, y-1) && (x == 0 || l.cell[y][x-1].Min.Y < y)
		}
		for top, y := start, start; y < len(l.cell); y++ {
			if l.vacant(x, y) || y < top {
				continue
			}
			end := y + 1
			for joins(end) {
				end++
			}
			if _, middle := l.ink(l.cell[y][x]).Centre(); centred && x == 0 {
				for end > y+1 && (l.ys[top]+l.ys[end-1])/2 > middle-0.6*l.size && end < len(l.cell) {
					end--
				}
			} else {
				top = y
			}
			if l.cell[y][x].Dx() == 1 && end > top+1 {
				l.merge(image.Rect(x, top, x+1, end))
				merged = true
			}
			top = end
		}
		if !merged {
			return
		}
	}
}
