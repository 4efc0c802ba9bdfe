package grid

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"ocrsweep/table"
)

// gutter is the space between two columns.
type gutter struct {
	from, to float64
	// at is where the border runs.
	at    float64
	ruled bool
}

// columns is a table's division from left to right.
type columns struct {
	gutters []gutter
	// text bounds the phrases that lie in each column alone.
	text []table.Box
}

func (c columns) count() int { return len(c.gutters) + 1 }

func (c columns) at(x float64) int {
	return sort.Search(len(c.gutters), func(i int) bool { return c.gutters[i].at > x })
}

// ruled reports whether lines divide most of the columns.
func (c columns) ruled() bool { return 2*c.walls() > len(c.gutters) }

func (c columns) walls() (walls int) {
	for _, g := range c.gutters {
		walls += count(g.ruled)
	}
	return walls
}

// findColumns also tells each phrase its columns.
func findColumns(s *sheet) columns {
	cover := make([]int, s.gray.Cols()+1)
	for _, p := range s.phrases {
		for x := int(p.X0); x < int(p.X1); x++ {
			cover[x]++
		}
	}
	c := columns{gutters: s.withRulings(valleys(cover, s.size))}
	s.splitAt(c.gutters)
	for c.place(s); ; c.place(s) {
		needless := c.needless(s)
		if needless < 0 {
			return c
		}
		c.gutters = slices.Delete(c.gutters, needless, needless+1)
	}
}

// valleys returns the stretches where far fewer lines have text than on either side. Spanning cells keep them from
// being empty.
func valleys(cover []int, size float64) (found []gutter) {
	for from, to := 0, 0; from < len(cover); from = to {
		floor := cover[from]
		for to < len(cover) && cover[to] == floor {
			to++
		}
		// The peak on a side is the most cover before a deeper valley. Of two equal ones, both may stand if a real
		// peak parts them, and the right one stands otherwise.
		left, right := floor, floor
		for x := from - 1; x >= 0 && (cover[x] > floor || cover[x] == floor && left < 2*floor); x-- {
			left = max(left, cover[x])
		}
		for x := to; x < len(cover) && cover[x] > floor; x++ {
			right = max(right, cover[x])
		}
		if peak := min(left, right); peak > floor && peak >= 2*floor {
			// A ragged column's end says less about the border than the next column's start.
			found = append(found, gutter{from: float64(from), to: float64(to), at: max(float64(from+to)/2, float64(to)-3*size)})
		}
	}
	return found
}

// withRulings adds a gutter for each vertical ruling that has text on both sides, in place of the valley it runs in.
func (s *sheet) withRulings(gutters []gutter) []gutter {
	lines := s.lines()
	for rest := s.vertical; len(rest) > 0; {
		group := rest.between(rest[0].at, rest[0].at+0.6*s.size)
		rest = rest[len(group):]
		at := group.position()
		left, right, crossing, passed := math.Inf(-1), math.Inf(1), 0, 0
		for _, l := range lines {
			passed += count(group.passes(l.middle, 0))
		}
		for _, p := range s.phrases {
			switch {
			case p.X0 < at-1 && p.X1 > at+1:
				crossing++
			case !group.passes(p.middle, 0):
			case p.X0 < at-1:
				left = max(left, p.X1)
			default:
				right = min(right, p.X0)
			}
		}
		if math.IsInf(right-left, 0) || crossing > passed || 3*passed < len(lines)-crossing {
			continue
		}
		gutters = slices.DeleteFunc(gutters, func(g gutter) bool { return !g.ruled && g.from <= at+1 && at-1 <= g.to })
		gutters = append(gutters, gutter{min(left, at), max(right, at), at, true})
	}
	slices.SortStableFunc(gutters, func(a, b gutter) int { return cmp.Compare(a.at, b.at) })
	return gutters
}

// splitAt parts the phrases that only a narrow gutter had run together.
func (s *sheet) splitAt(gutters []gutter) {
	var parts []*phrase
	for _, p := range s.phrases {
		parts = append(parts, p.split(func(left, right float64) bool {
			return right-left > 0.7*s.size && slices.ContainsFunc(gutters, func(g gutter) bool { return left <= g.to && g.from <= right })
		})...)
	}
	slices.SortStableFunc(parts, func(a, b *phrase) int { return cmp.Compare(a.middle, b.middle) })
	s.phrases = parts
}

func (c *columns) place(s *sheet) {
	c.text = make([]table.Box, c.count())
	for _, p := range s.phrases {
		slack := min(0.3*s.size, p.Width()/2)
		p.first, p.last = c.at(p.X0+slack), c.at(p.X1-slack)
		if p.first == p.last {
			c.text[p.first] = c.text[p.first].Union(p.Box)
		}
	}
}

// needless returns a gutter that does not part two real columns, or -1.
func (c columns) needless(s *sheet) int {
	lines, ruled := s.lines(), c.ruled()
	worst, narrowest := -1, math.Inf(1)
	for i, g := range c.gutters {
		var left, right, both, crossing int
		for _, l := range lines {
			var hasLeft, hasRight bool
			for _, p := range l.phrases {
				hasLeft, hasRight = hasLeft || p.last == i, hasRight || p.first == i+1
				crossing += count(p.first <= i && i < p.last)
			}
			left, right, both = left+count(hasLeft), right+count(hasRight), both+count(hasLeft && hasRight)
		}
		width := g.to - g.from
		var needless bool
		switch {
		case left == 0 || right == 0:
			needless = true
			width -= float64(s.gray.Cols() * count(!g.ruled))
		case g.ruled:
		case c.text[i].Width() < 0.8*s.size && width < 4*s.size && c.onlyMarks(s, i):
			needless = true
		case ruled:
			needless = both < 2 || 2*both < len(lines) || crossing > both/4
		case c.walls() >= 2 && (4*both < len(lines) || both <= 2*crossing && both < 4):
			// Justified text leaves holes in a ruled column.
			needless = true
		default:
			// A heading that is not aligned with its own column stands alone, or nearly.
			needless = both == 0 && (min(left, right) <= 2 || width < 2*s.size) || both < crossing && both < 3 || both == 1 && crossing == 1 && min(left, right) == 1 ||
				both == 1 && len(lines) > 3 && width < 1.5*s.size && min(left, right) == 1
		}
		if needless && width < narrowest {
			worst, narrowest = i, width
		}
	}
	return worst
}

// onlyMarks reports whether a column holds nothing but bullets.
func (c columns) onlyMarks(s *sheet, column int) bool {
	return !slices.ContainsFunc(s.phrases, func(p *phrase) bool {
		return p.first == column && p.last == column && p.Height() > 0.75*s.size
	})
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
