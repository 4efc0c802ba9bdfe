package grid

import (
	"math"
	"slices"
)

// continuesHeading is false where a heading stands over several others.
func (f rowFinder) continuesHeading(r, rest row) bool {
	return !slices.ContainsFunc(rest[0].phrases, func(p *phrase) bool {
		above := r.above(p)
		return above != nil && (above.last-above.first > p.last-p.first || p.middle-above.middle > 2.5*f.size)
	})
}

// continuesRow reports whether the first of the remaining lines belongs to the row above it.
func (f rowFinder) continuesRow(r, rest row) bool {
	l, previous := rest[0], r[len(r)-1]
	var fresh, wrapped, tight, broken, apart int
	for _, p := range l.phrases {
		above := r.above(p)
		if above == nil {
			fresh++
			continue
		}
		gap := p.middle - above.middle
		switch {
		case gap > widestLeading*f.size && gap > 0.75*f.pitch, above.last-above.first > p.last-p.first && f.fills(l) > 1:
			return false
		case gap < 0.86*f.pitch && f.fills(l) > 1 && gap > 1.25*f.size && f.fits(above, p):
			broken++
		case gap < 0.86*f.pitch:
			tight++
		case f.wraps(above, p):
			wrapped++
		default:
			apart++
		}
	}
	overlaps := func(a, b line) bool { return b.middle-a.middle < 1.25*f.size }
	switch {
	case apart > 0, broken > tight+wrapped:
		return false
	case overlaps(previous, l):
		return true
	case len(rest) > 1 && overlaps(l, rest[1]) && !f.continuesRow(r, rest[1:2]) && wrapped+tight <= f.count()/2 && f.fills(rest[1]) > f.fills(l):
		// The line is the top of a cell that is centred on the next row.
		return false
	case wrapped+tight == 0:
		return l.middle-previous.middle < 0.86*f.pitch
	case wrapped == 0:
		return true
	}
	// The spacing says nothing, so the shape of the text must.
	first := l.phrases[0]
	if first.first > 0 {
		return fresh == 0
	}
	above := r.above(first)
	if above == nil || fresh > 0 && f.fills(previous) > 1 {
		return false
	}
	if f.isFull(l) && f.isFull(previous) && f.fills(l) >= f.fills(r[0]) {
		return false
	}
	return f.startsLow(first) || fresh == 0 && (first.X0 > above.X0+0.4*f.size || f.fills(l) > 1 || len(rest) == 1 || math.Abs(rest[1].phrases[0].X0-above.X0) < 0.4*f.size && above.Width() > 12*f.size)
}

// wraps reports whether p could be the rest of the text above it: its first word would not have fitted there.
func (f rowFinder) wraps(above, p *phrase) bool {
	if p.middle-above.middle > widestLeading*f.size || f.fits(above, p) {
		return false
	}
	// Numbers fill their column too, but are all of one height.
	return f.room(above) > 5*f.size && (f.isProse(above) || f.isProse(p) && above.Width() > 5*f.size)
}

func (f rowFinder) room(p *phrase) float64 { return f.text[p.last].X1 - f.text[p.first].X0 }

func (f rowFinder) fits(above, p *phrase) bool {
	return above.Width()+0.5*f.size+f.words(p)[0].Width() < 0.92*f.room(above)
}

// isProse reports whether a phrase has small letters.
func (f rowFinder) isProse(p *phrase) bool {
	var tallest, small, all float64
	for _, glyph := range p.glyphs {
		tallest = max(tallest, min(glyph.Height(), f.size))
	}
	for _, glyph := range p.glyphs {
		if glyph.Height() > 0.5*f.size {
			small, all = small+float64(count(glyph.Height() < 0.87*tallest)), all+1
		}
	}
	return small > 0.2*all || p.Width() > 14*f.size
}

// startsLow reports whether a phrase starts with a small letter.
func (f rowFinder) startsLow(p *phrase) bool {
	return p.glyphs[0].Y0 > p.Y0+0.15*f.size && p.glyphs[0].Height() > 0.5*f.size && p.glyphs[0].Height() < 0.87*f.size
}

// above returns the row's lowest phrase in p's columns, or nil.
func (r row) above(p *phrase) *phrase {
	for _, l := range slices.Backward(r) {
		for _, other := range l.phrases {
			if other.first <= p.last && p.first <= other.last {
				return other
			}
		}
	}
	return nil
}
