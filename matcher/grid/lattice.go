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
