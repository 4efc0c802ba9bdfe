package grid

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// ruling is a horizontal or vertical line. It lies at one coordinate, and runs from and to others.
type ruling struct{ at, from, to float64 }

// rulings run in one direction and are sorted by at.
type rulings []ruling

func (r rulings) between(low, high float64) rulings {
	r = r[sort.Search(len(r), func(i int) bool { return r[i].at >= low }):]
	return r[:sort.Search(len(r), func(i int) bool { return r[i].at > high })]
}

// cover returns the share of the stretch from..to along which there is a ruling.
func (r rulings) cover(from, to float64) float64 {
	covered, reached := 0.0, from
	for _, line := range slices.SortedFunc(slices.Values(r), func(a, b ruling) int { return cmp.Compare(a.from, b.from) }) {
		if end := min(line.to, to); end > max(line.from, reached) {
			covered, reached = covered+end-max(line.from, reached), end
		}
	}
	return covered / max(to-from, 1)
}

// passes reports whether a ruling reaches a place along its direction.
func (r rulings) passes(place, slack float64) bool {
	return slices.ContainsFunc(r, func(line ruling) bool { return line.from-slack <= place && place <= line.to+slack })
}

// position is the mean of at, by length.
func (r rulings) position() float64 {
	var sum, length float64
	for _, line := range r {
		sum, length = sum+line.at*(line.to-line.from), length+line.to-line.from
	}
	return sum / length
}

func (r rulings) sorted() rulings {
	slices.SortStableFunc(r, func(a, b ruling) int { return cmp.Compare(a.at, b.at) })
	return r
}

// direction walks a plane by rows or by columns.
type direction struct{ lines, length, lineStep, step int }

// findRulings lists the lines and the edges of shading, and rubs the lines out of ink.
func (s *sheet) findRulings(ink, ground, gray plane, faint int) {
	across := direction{ink.height, ink.width, ink.width, 1}
	down := direction{ink.width, ink.height, 1, ink.width}
	horizontal := across.runs(ink.pixels, faint, s.pixels(3))
	s.horizontal = slices.Concat(horizontal, across.runs(across.steps(ground.pixels, gray.pixels), faint*2/3, s.pixels(3))).sorted()

	// A short upright stroke may be a letter, unless it joins two rulings.
	loose := func(r ruling) bool {
		meets := func(y float64) bool { return s.horizontal.between(y-2.5, y+2.5).passes(r.at, 2) }
		return r.to-r.from < 3*s.size && (!meets(r.from) || !meets(r.to))
	}
	vertical := slices.DeleteFunc(down.runs(ink.pixels, faint, s.pixels(1.45)), loose)
	edges := slices.DeleteFunc(down.runs(down.steps(ground.pixels, gray.pixels), faint*2/3, s.pixels(1.45)), loose)
	s.vertical = slices.Concat(vertical, edges).sorted()

	across.erase(ink.pixels, horizontal)
	down.erase(ink.pixels, vertical)
}

// runs finds the even stretches above level, one pixel thick each. Small print blurs into stretches too, but rough ones.
func (d direction) runs(pixels []uint8, level, shortest int) (found rulings) {
	for line := range d.lines {
		at := func(i int) int { return int(pixels[line*d.lineStep+i*d.step]) }
		// No stretch that is long enough can lie between two probes.
		for probe := shortest - 1; probe < d.length; probe += shortest {
			if at(probe) <= level {
				continue
			}
			from, to := probe, probe+1
			for from > 0 && at(from-1) > level {
				from--
			}
			for to < d.length && at(to) > level {
				to++
			}
			probe = to
			if to-from < shortest {
				continue
			}
			sum, change := 0, 0
			for i := from + 3; i < to-2; i++ {
				sum, change = sum+at(i), change+max(at(i)-at(i-1), at(i-1)-at(i))
			}
			if 5*change < sum || to-from > 5*shortest {
				found = append(found, ruling{float64(line) + 0.5, float64(from), float64(to)})
			}
		}
	}
	return found
}

// steps returns how much the shade changes across each line. The image itself must show the change too, since
// painting out text leaves blocks wherever JPEG has put a halo round it.
func (d direction) steps(ground, gray []uint8) []uint8 {
	steps := make([]uint8, len(ground))
	for i := d.lineStep; i < len(ground)-d.lineStep; i++ {
		before, after := i-d.lineStep, i+d.lineStep
		if ground[before] > ground[after] {
			before, after = after, before
		}
		if gray[after] > gray[before] {
			steps[i] = min(ground[after]-ground[before], gray[after]-gray[before])
		}
	}
	return steps
}

// erase takes the soft pixel on each side as well.
func (d direction) erase(pixels []uint8, lines rulings) {
	for _, r := range lines {
		middle := int(math.Floor(r.at))
		for line := max(middle-1, 0); line <= min(middle+1, d.lines-1); line++ {
			for i := int(r.from); i < int(r.to); i++ {
				pixels[line*d.lineStep+i*d.step] = 0
			}
		}
	}
}
