package rapidocr

import (
	"cmp"
	"slices"

	"ocrsweep/table"
)

// line is a piece of the image that holds one line of text.
type line struct {
	box table.Box
	// guessed says that the detector did not find it, so that it may not be text at all.
	guessed bool
	// reading is filled by the recogniser, unless the shape of the ink has told already.
	reading reading
}

// layOut turns blobs into lines, in reading order.
func layOut(blobs []blob, toLevel table.Transform, ink ink, withLeftovers bool, page table.Box) []line {
	var lines []line
	for _, b := range blobs {
		lines = append(lines, line{box: b.box(toLevel)})
	}
	if withLeftovers {
		lines = addLeftovers(lines, ink)
	}
	for i := range lines {
		lines[i].box = toBox(toRectangle(lines[i].box.Intersect(page)))
	}
	lines = slices.DeleteFunc(lines, func(l line) bool { return l.box.Empty() })
	sortLines(lines)
	return lines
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
