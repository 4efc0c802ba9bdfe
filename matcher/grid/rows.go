package grid

import (
	"math"
	"slices"

	"ocrsweep/table"
)

// row is a run of lines.
type row []line

// rows is a table's division from top to bottom.
type rows struct {
	list []row
	// header counts the rows above the ruling that closes the header.
	header int
	// ruled says that lines divide the rows of the body.
	ruled bool
}

// rowFinder tells the lines that start a row from those that a cell's text wraps onto.
type rowFinder struct {
	*sheet
	columns
	// pitch is the usual distance from a row's last line to the next row's first.
	pitch float64
}

// widestLeading is the most that the lines of one cell lie apart.
const widestLeading = 2.15

func findRows(s *sheet, c columns) rows {
	f := rowFinder{sheet: s, columns: c}
	bands := f.bands()
	header := f.headerBands(bands)
	body := bands[header:]
	f.pitch = f.usualPitch(body)

	var found rows
	for _, band := range bands[:header] {
		found.list = append(found.list, f.divide(band, f.continuesHeading)...)
	}
	found.header = len(found.list)

	var listed, all int
	for _, band := range body {
		listed, all = listed+len(band)*count(f.isList(band)), all+len(band)
	}
	found.ruled = len(body) >= 2 && 2*listed < all
	for _, band := range body {
		if found.ruled && !f.isList(band) {
			found.list = append(found.list, band)
		} else {
			found.list = append(found.list, f.divide(band, f.continuesRow)...)
		}
	}
	// With no ruling to close it, a header is deeper than one row only under headings that span.
	if found.header == 0 && len(found.list) > 2 && slices.ContainsFunc(found.list[0].phrases(), func(p *phrase) bool { return p.first > 0 && p.last > p.first }) {
		found.header = 2
	}
	return found
}

// bands cuts the lines at horizontal rulings.
func (f rowFinder) bands() []row {
	var bands []row
	lines := f.lines()
	for i, l := range lines {
		if i == 0 || f.ruledBetween(lines[i-1], l) {
			bands = append(bands, nil)
		}
		bands[len(bands)-1] = append(bands[len(bands)-1], l)
	}
	return bands
}

func (f rowFinder) ruledBetween(above, below line) bool {
	return slices.ContainsFunc(f.rulingsBetween(above, below), func(r ruling) bool {
		underlines := func(p *phrase) bool {
			return r.at < p.middle+0.85*f.size && r.from > p.X0-0.5*f.size && r.to < p.X1+0.5*f.size
		}
		return !slices.ContainsFunc(above.phrases, underlines)
	})
}

// headerBands counts the bands down to the first ruling across the whole table, unless that lies too low.
func (f rowFinder) headerBands(bands []row) (header int) {
	const mostLines = 9
	whole, lines := boundsOf(f.phrases), 0
	for i, band := range bands[:len(bands)-1] {
		isBody := len(band) > 2 && f.isFull(band[0]) && f.isList(band) && (i > 0 || len(band) > max(3, len(bands[1])))
		if lines += len(band); lines > mostLines || isBody {
			break
		}
		last := band[len(band)-1]
		below := f.rulingsBetween(last, bands[i+1][0])
		if below.cover(whole.X0, f.text[0].X1) <= 0.7 || below.cover(whole.X0, whole.X1) <= 0.8 {
			continue
		}
		// Subheadings may follow a first band whose headings span.
		if header = i + 1; i > 0 || !slices.ContainsFunc(last.phrases, func(p *phrase) bool { return p.last > p.first }) {
			break
		}
	}
	return header
}

// isFull reports whether a line has text in the first column and in most others.
func (f rowFinder) isFull(l line) bool {
	return l.phrases[0].first == 0 && f.fills(l) > max(1, f.count()/2)
}

func (f rowFinder) fills(l line) (columns int) {
	for i, p := range l.phrases {
		columns += count(i == 0 || p.first > l.phrases[i-1].last)
	}
	return columns
}

func (f rowFinder) usualPitch(bands []row) float64 {
	var full, all []float64
	for _, band := range bands {
		for i := 1; i < len(band); i++ {
			gap := band[i].middle - band[i-1].middle
			if all = append(all, gap); f.isFull(band[i]) && gap > 1.25*f.size {
				full = append(full, gap)
			}
		}
	}
	if len(full) == 0 {
		return quantile(all, 0.75)
	}
	return quantile(full, 0.5)
}

// isList reports whether a band between rulings holds several rows of its own.
func (f rowFinder) isList(band row) bool {
	starts := 0
	for i := 1; i < len(band); i++ {
		if f.fills(band[i]) <= max(1, f.count()/2) {
			continue
		}
		var stacked, apart int
		for _, p := range band[i].phrases {
			if above := band[:i].above(p); above != nil {
				// Between walls, or in long lines, words are a paragraph however they are broken and spaced.
				paragraph := f.isProse(above) && f.isProse(p) && (f.ruled() || above.Width() > 16*f.size && !f.fits(above, p))
				stacked, apart = stacked+1, apart+count(!paragraph && !f.wraps(above, p))
			}
		}
		if stacked >= 2 && 2*apart >= stacked {
			starts += 1 + count(apart == stacked && (f.isFull(band[i]) || band[i].middle-band[i-1].middle > widestLeading*f.size))
		}
	}
	return starts >= 2 && 3*starts >= len(band)
}

// divide cuts a band into rows.
func (f rowFinder) divide(band row, continues func(r, rest row) bool) []row {
	found := []row{{band[0]}}
	for i := 1; i < len(band); i++ {
		if last := &found[len(found)-1]; continues(*last, band[i:]) {
			*last = append(*last, band[i])
		} else {
			found = append(found, row{band[i]})
		}
	}
	return found
}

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

func (r row) phrases() (all []*phrase) {
	for _, l := range r {
		all = append(all, l.phrases...)
	}
	return all
}

func boundsOf(phrases []*phrase) (box table.Box) {
	for _, p := range phrases {
		box = box.Union(p.Box)
	}
	return box
}
