package grid

import (
	"image"
	"math"
	"slices"

	"ocrsweep/table"
)

// lattice is the rows crossed with the columns, whose places are merged into spanning cells.
type lattice struct {
	*sheet
	columns columns
	rows    rows
	// xs and ys are the borders, the outer ones included.
	xs, ys []float64
	// cell gives each place the places that it is merged with, and text the phrases that start in it.
	cell [][]image.Rectangle
	text [][][]*phrase
}

func findLattice(s *sheet) (*lattice, error) {
	c := findColumns(s)
	r := findRows(s, c)
	if len(r.list)*c.count() > table.MaxCells {
		return nil, table.ErrTooManyCells
	}
	l := newLattice(s, c, r)
	l.spanText()
	l.spanUnruledSides()
	l.spanHeadings()
	l.spanUnruledFloors()
	l.spanHeaderDown()
	l.spanSections()
	l.spanGroupLabels()
	return l, nil
}

func (l *lattice) cells() (cells []table.Cell) {
	for place, cell := range l.places {
		if place == cell.Min {
			cells = append(cells, cellAt(cell, l.xs, l.ys))
		}
	}
	return cells
}

func cellAt(places image.Rectangle, xs, ys []float64) table.Cell {
	return table.Cell{
		Row: places.Min.Y, Col: places.Min.X, RowSpan: places.Dy(), ColSpan: places.Dx(),
		Area: table.Box{X0: xs[places.Min.X], Y0: ys[places.Min.Y], X1: xs[places.Max.X], Y1: ys[places.Max.Y]},
	}
}

func newLattice(s *sheet, c columns, r rows) *lattice {
	l := &lattice{sheet: s, columns: c, rows: r, xs: []float64{0}, ys: []float64{0}}
	for _, g := range c.gutters {
		l.xs = append(l.xs, g.at)
	}
	for y, lines := range r.list {
		if y > 0 {
			l.ys = append(l.ys, l.border(r.list[y-1], lines))
		}
		l.cell, l.text = append(l.cell, make([]image.Rectangle, c.count())), append(l.text, make([][]*phrase, c.count()))
		for x := range l.cell[y] {
			l.cell[y][x] = image.Rect(x, y, x+1, y+1)
		}
		for _, p := range lines.phrases() {
			l.text[y][p.first] = append(l.text[y][p.first], p)
		}
	}
	l.xs, l.ys = closedAt(l.xs, s.bounds().X1), closedAt(l.ys, s.bounds().Y1)
	return l
}

// closedAt adds the last border, and moves any others that would leave a cell without an area.
func closedAt(borders []float64, end float64) []float64 {
	const thinnest = 0.1
	borders = append(borders, end)
	for i := 1; i < len(borders); i++ {
		borders[i] = max(min(borders[i], end-thinnest*float64(len(borders)-1-i)), borders[i-1]+thinnest)
	}
	return borders
}

// border runs along a ruling, or else halfway between two rows.
func (l *lattice) border(above, below row) float64 {
	if between := l.rulingsBetween(above[len(above)-1], below[0]); len(between) > 0 {
		return between.position()
	}
	// Only text that has other text across the border places it: the rest may span both rows.
	top, bottom := math.Inf(-1), math.Inf(1)
	for _, p := range below.phrases() {
		if over := above.above(p); over != nil {
			top, bottom = max(top, over.middle), min(bottom, p.middle)
		}
	}
	if last, first := above[len(above)-1].middle, below[0].middle; math.IsInf(top, 0) || first-last > 1.4*l.size {
		top, bottom = last, first
	}
	return (top + bottom) / 2
}

// places yields each place with its cell, in reading order.
func (l *lattice) places(yield func(image.Point, image.Rectangle) bool) {
	for y := range l.cell {
		for x := range l.cell[y] {
			if !yield(image.Pt(x, y), l.cell[y][x]) {
				return
			}
		}
	}
}

// merge makes one cell of the places, unless that would tear another.
func (l *lattice) merge(places image.Rectangle) {
	for y := places.Min.Y; y < places.Max.Y; y++ {
		if slices.ContainsFunc(l.cell[y][places.Min.X:places.Max.X], func(cell image.Rectangle) bool { return !cell.In(places) }) {
			return
		}
	}
	for y := places.Min.Y; y < places.Max.Y; y++ {
		for x := places.Min.X; x < places.Max.X; x++ {
			l.cell[y][x] = places
		}
	}
}

// ink bounds the text of some places. It is the zero Box if they are empty.
func (l *lattice) ink(places image.Rectangle) (box table.Box) {
	for y := places.Min.Y; y < places.Max.Y; y++ {
		for _, phrases := range l.text[y][places.Min.X:places.Max.X] {
			box = box.Union(boundsOf(phrases))
		}
	}
	return box
}

// vacant reports whether the cell at a place has no text.
func (l *lattice) vacant(x, y int) bool { return l.ink(l.cell[y][x]).Empty() }

// floor returns the rulings under a row.
func (l *lattice) floor(y int) rulings {
	above := l.rows.list[y]
	return l.rulingsBetween(above[len(above)-1], l.rows.list[y+1][0])
}

// hasFloor reports whether a ruling runs under a place.
func (l *lattice) hasFloor(x, y int) bool {
	return l.floor(y).cover(l.columns.text[x].X0, l.columns.text[x].X1) > 0.5
}

// hasWall reports whether a ruling runs to the right of a place.
func (l *lattice) hasWall(x, y int) bool {
	text := boundsOf(l.rows.list[y].phrases())
	return l.vertical.between(l.xs[x+1]-0.7*l.size, l.xs[x+1]+0.7*l.size).cover(text.Y0, text.Y1) > 0.5
}

// centre returns the middle of the text in a range of columns.
func (l *lattice) centre(first, last int) float64 {
	return (l.columns.text[first].X0 + l.columns.text[last].X1) / 2
}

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
