package grid

import (
	"math"
	"slices"
	"sort"

	"ocrsweep/internal/imaging"
)

// layout is what is known of a table once it has columns: its lines, its style, and the rows that the rules give it.
type layout struct {
	rowFinder
	lines   []line
	byRules rows
	// firstBody is the first line with a label and a figure, or else the first with a label.
	firstBody int
	// tightest is one of the smaller distances between lines, in pixels.
	tightest float64
	// style describes the whole table.
	style features
	// plane is the sheet's pixels, strokes each phrase's boldness once it is known, and usualStroke the labels' median.
	plane       plane
	strokes     map[*phrase]float64
	usualStroke float64
}

func newLayout(s *sheet, c columns) *layout {
	const lowerQuartile, wide = 0.25, 0.8
	t := &layout{sheet: s, columns: c, lines: s.lines(), byRules: findRows(s, c)}
	t.plane, t.strokes = planeOf(s.gray), map[*phrase]float64{}
	t.usualStroke = median(measure(t.lines, func(l line) float64 { return t.boldness(l.phrases[0]) }))
	t.pitch = t.usualPitch([]row{t.lines})
	var gaps, covers []float64
	for i := 1; i < len(t.lines); i++ {
		gaps, covers = append(gaps, t.gapAbove(i)), append(covers, t.ruledAbove(i))
	}
	t.tightest = imaging.Quantile(gaps, lowerQuartile)
	t.firstBody = slices.IndexFunc(t.lines, func(l line) bool {
		label, rest := l.parts()
		return label != nil && shareOf(rest, s.isProse) < 0.5
	})
	_, values := line{phrases: s.phrases}.parts()
	whole := boundsOf(s.phrases)
	t.style.count(c.count())
	t.style.flag(t.byRules.ruled)
	t.style.add(
		s.usualSpace(t.lines),
		share(c.ruledGutters(), len(c.gutters)), t.pitch/s.textHeight, t.tightest/s.textHeight,
		shareOf(covers, func(cover float64) bool { return cover > wide }),
		shareOf(covers, func(cover float64) bool { return cover > 0 && cover <= wide }),
		s.horizontal.between(math.Inf(-1), t.lines[0].middle).cover(whole.X0, whole.X1),
		s.horizontal.between(t.lines[len(t.lines)-1].middle, math.Inf(1)).cover(whole.X0, whole.X1),
		shareOf(values, s.isProse), shareOf(t.lines, t.isFull), c.text[0].Width()/s.textHeight,
		shareOf(values, func(p *phrase) bool {
			return c.text[p.last].X1-p.X1 < s.textHeight && p.X0-c.text[p.first].X0 > s.textHeight
		}),
	)
	return t
}

// parts returns a line's text in the first column, or nil, and its other phrases.
func (l line) parts() (label *phrase, rest []*phrase) {
	for _, p := range l.phrases {
		if p.first > 0 {
			rest = append(rest, p)
		} else if label == nil || p.Width() > label.Width() {
			label = p
		}
	}
	return label, rest
}

// gapAbove is the distance to line i from the one before, in pixels. Past either end it is not a number.
func (t *layout) gapAbove(i int) float64 {
	if i < 1 || i >= len(t.lines) {
		return math.NaN()
	}
	return t.lines[i].middle - t.lines[i-1].middle
}

// ruledAbove is the share of the table's width that is ruled between line i and the one before.
func (t *layout) ruledAbove(i int) float64 {
	if i < 1 || i >= len(t.lines) {
		return math.NaN()
	}
	return t.rulingsBetween(t.lines[i-1], t.lines[i]).cover(t.text[0].X0, t.text[len(t.text)-1].X1)
}

// lookBack is how many lines up a phrase is compared with the text above it.
const lookBack = 3

// rowFeatures are the evidence on whether line i, which is not the first, starts a row.
func (t *layout) rowFeatures(i int) features {
	var x features
	h, gap, between := t.textHeight, t.gapAbove(i), t.rulingsBetween(t.lines[i-1], t.lines[i])
	x.flag(slices.ContainsFunc(t.byRules.list, func(r row) bool { return r[0].middle == t.lines[i].middle }))
	x.add(gap/h, gap/t.pitch, gap/t.tightest, t.ruledAbove(i))
	x.add(shareOf(t.lines[i].phrases, func(p *phrase) bool { return between.cover(p.X0, p.X1) > minRuledShare }))
	label, _ := t.lines[i].parts()
	x.flag(!t.byRules.ruled || len(between) > 0, label == nil || !t.startsLowerCase(label))
	x.count(t.figuresUnderFigures(i))

	x.add(t.style...)
	x.count(min(i, 8), min(len(t.lines)-i, 4), max(-4, min(i-t.firstBody, 3)))
	x.add(gap/t.gapAbove(i-1), gap/t.gapAbove(i+1), t.gapAbove(i-1)/h, t.gapAbove(i+1)/h, t.ruledAbove(i-1), t.ruledAbove(i+1))
	t.addBand(&x, i)
	for k := i - 2; k <= i+1; k++ {
		t.addLine(&x, k)
	}
	t.addStacking(&x, i)
	t.addStacking(&x, i+1)
	return x
}

// figuresUnderFigures counts the numbers of line i that stand under another in the table's body. Numbers do not wrap.
func (t *layout) figuresUnderFigures(i int) (n int) {
	for _, p := range t.lines[i].phrases {
		above := row(t.lines[min(max(t.firstBody, i-lookBack, 0), i):i]).above(p)
		n += oneIf(above != nil && !t.isProse(above) && !t.isProse(p))
	}
	return n
}

// addBand describes the run of lines between two wide rulings that line i is in.
func (t *layout) addBand(x *features, i int) {
	const upperQuartile = 0.75
	from, to := i, i+1
	for from > 0 && t.ruledAbove(from) <= minRuledShare {
		from--
	}
	for to < len(t.lines) && t.ruledAbove(to) <= minRuledShare {
		to++
	}
	band := t.lines[from:to]
	x.add(share(len(band), len(t.lines)), shareOf(band, t.isFull), shareOf(row(band).phrases(), t.isProse))
	x.flag(from == 0)
	// The cells of a row share a baseline. The lines of tall cells side by side need not.
	x.add(imaging.Quantile(measure(band, t.unevenness), upperQuartile), t.unevenness(t.lines[i]))
}

// unevenness is how far apart the baselines of a line's phrases lie, in text heights.
func (t *layout) unevenness(l line) float64 {
	baselines := measure(l.phrases, func(p *phrase) float64 {
		return median(measure(p.glyphs, func(glyph imaging.Component) float64 { return glyph.Y1 }))
	})
	return (slices.Max(baselines) - slices.Min(baselines)) / t.textHeight
}

// addLine describes line i by itself. A line past either end has no text.
func (t *layout) addLine(x *features, i int) {
	const labelFeatures = 10
	var l line
	if i >= 0 && i < len(t.lines) {
		l = t.lines[i]
	}
	h := t.textHeight
	label, rest := l.parts()
	if label == nil {
		x.add(slices.Repeat([]float64{missing}, labelFeatures)...)
	} else {
		x.add(label.Width()/h, label.Width()/t.text[0].Width(), (label.X0-t.text[0].X0)/h, label.glyphs[len(label.glyphs)-1].Width()/h)
		x.flag(t.startsLowerCase(label), t.isProse(label))
		// A capital is wider than the tall letters of the lower case.
		first := label.glyphs[0]
		x.add(t.boldness(label)/t.usualStroke, first.Width()/h, first.Height()/h, (first.Y-label.middle)/h)
	}
	x.add(share(len(rest), len(t.gutters)), shareOf(rest, t.isProse), shareOf(rest, (*phrase).spans))
	x.spread(measure(rest, func(p *phrase) float64 { return p.Width() / h }))
	// Units are the same in every column.
	usual := median(measure(rest, func(p *phrase) float64 { return p.mass }))
	x.add(shareOf(rest, func(p *phrase) bool { return math.Abs(p.mass/usual-1) < 0.1 }))
	x.add(median(measure(rest, func(p *phrase) float64 { return float64(len(p.glyphs)) })), t.sameness(rest))
	// Dust and the pieces of a rule are lower than text.
	x.add(boundsOf(l.phrases).Height()/h, median(measure(l.phrases, (*phrase).Height))/h)
}

// sameness is near 1 where the last two phrases are the same text. It compares them where they differ most, since two
// years differ in one digit only.
func (t *layout) sameness(phrases []*phrase) float64 {
	if len(phrases) < 2 {
		return math.NaN()
	}
	a, b := phrases[len(phrases)-2], phrases[len(phrases)-1]
	least := min(a.Width()/b.Width(), b.Width()/a.Width())
	if len(a.glyphs) != len(b.glyphs) {
		return least / 2
	}
	for i, one := range a.glyphs {
		other := b.glyphs[i]
		shift := math.Hypot(one.X-one.X0-other.X+other.X0, one.Y-one.Y0-other.Y+other.Y0) / t.textHeight
		least = min(least, min(one.Pixels/other.Pixels, other.Pixels/one.Pixels)-shift)
	}
	return least
}

// addStacking compares the phrases of line i with the nearest text above each.
func (t *layout) addStacking(x *features, i int) {
	type pair struct{ above, below *phrase }
	var pairs []pair
	var phrases []*phrase
	if i < len(t.lines) {
		phrases = t.lines[i].phrases
	}
	h, label := t.textHeight, features{missing, missing, missing, missing}
	for _, p := range phrases {
		if above := row(t.lines[max(i-lookBack, 0):i]).above(p); above != nil {
			pairs = append(pairs, pair{above, p})
			if p.first == 0 {
				spare := t.columnWidth(above) - above.Width() - t.words(p)[0].Width()
				label = features{(p.X0 - above.X0) / h, (p.middle - above.middle) / h, spare / h, t.boldness(p) / t.boldness(above)}
			}
		}
	}
	x.add(label...)
	x.spread(measure(pairs, func(p pair) float64 { return (p.below.middle - p.above.middle) / h }))
	x.add(
		share(len(pairs), len(phrases)),
		shareOf(pairs, func(p pair) bool { return t.fits(p.above, p.below) }),
		shareOf(pairs, func(p pair) bool { return t.wraps(p.above, p.below) }),
		shareOf(pairs, func(p pair) bool { return t.startsLowerCase(p.below) }),
		shareOf(pairs, func(p pair) bool { return !t.isProse(p.above) && !t.isProse(p.below) }),
		shareOf(pairs, func(p pair) bool { return p.above.spansMoreThan(p.below) }),
		median(measure(pairs, func(p pair) float64 { return p.below.Width() / p.above.Width() })),
	)
}

// boldness is in proportion to the width of a phrase's strokes: its ink over the length of their edges.
func (t *layout) boldness(p *phrase) float64 {
	if known, ok := t.strokes[p]; ok {
		return known
	}
	box := imaging.Covering(p.Grow(1).Intersect(t.bounds()))
	paper, ink, edges := int(t.plane.pixels[box.Min.Y*t.plane.width+box.Min.X]), 0, 0
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row := t.plane.pixels[y*t.plane.width:][box.Min.X:box.Max.X]
		for x := 1; x < len(row); x++ {
			here, before := int(row[x]), int(row[x-1])
			ink, edges = ink+max(paper-here, here-paper), edges+max(here-before, before-here)
		}
	}
	t.strokes[p] = share(ink, edges+1)
	return t.strokes[p]
}

// rowsFrom cuts the lines into rows. The header ends where that of the rules does.
func (t *layout) rowsFrom(starts func(i int) bool) rows {
	found := rows{ruled: t.byRules.ruled}
	for i, l := range t.lines {
		if i == 0 || starts(i) {
			found.list = append(found.list, nil)
			found.header += oneIf(t.byRules.header > 0 && l.middle < t.byRules.list[min(t.byRules.header, len(t.byRules.list)-1)][0].middle)
		}
		found.list[len(found.list)-1] = append(found.list[len(found.list)-1], l)
	}
	return t.withBlankRows(found)
}

// withBlankRows adds a row for each strip that is ruled on all sides and holds no text, as in a form to be filled in.
func (t *layout) withBlankRows(found rows) rows {
	const minHeight, minCover, thickness = 1.3, 0.9, 0.3
	h, whole, top := t.textHeight, boundsOf(t.phrases), math.Inf(1)
	for _, r := range t.horizontal {
		if t.horizontal.between(r.at, r.at+thickness*h).cover(whole.X0, whole.X1) < minCover {
			continue
		}
		middle := (top + r.at) / 2
		isOpen := func(g gutter) bool { return !t.vertical.between(g.from-1, g.to+1).passes(middle, 0) }
		hasText := func(l line) bool { return l.middle > top && l.middle < r.at }
		if r.at-top > minHeight*h && shareOf(t.gutters, isOpen) == 0 && !slices.ContainsFunc(t.lines, hasText) {
			at := sort.Search(len(found.list), func(i int) bool { return found.list[i][0].middle > middle })
			found.list = slices.Insert(found.list, at, row{{middle: middle}})
		}
		top = r.at
	}
	return found
}
