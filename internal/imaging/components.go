package imaging

import (
	"encoding/binary"
	"iter"

	"gocv.io/x/gocv"

	"ocrsweep/table"
)

// Component is a connected patch of a mask.
type Component struct {
	table.Box
	// Pixels counts its pixels, and X and Y are their centre of mass.
	Pixels, X, Y float64
}

// Components returns the 8-connected patches of an 8-bit mask's non-zero pixels. OpenCV only labels them: its own
// statistics visit every pixel of the paper, and take several times as long as the labels.
func Components(mask gocv.Mat) []Component {
	const labelBytes = 4
	labels := gocv.NewMat()
	defer labels.Close()
	// Label 0 is the background.
	components := make([]Component, max(0, gocv.ConnectedComponents(mask, &labels)-1))
	if len(components) == 0 {
		return nil
	}
	if !mask.IsContinuous() {
		mask = mask.Clone()
		defer mask.Close()
	}
	// Both are continuous, which is all that can fail.
	pixels, _ := mask.DataPtrUint8()
	labelAt, _ := labels.DataPtrUint8()
	width := mask.Cols()
	for y := range mask.Rows() {
		for from, to := range runs(pixels[y*width:][:width]) {
			c := &components[binary.NativeEndian.Uint32(labelAt[labelBytes*(y*width+from):])-1]
			run := table.Box{X0: float64(from), Y0: float64(y), X1: float64(to), Y1: float64(y + 1)}
			middleX, middleY := run.Centre()
			c.Box, c.Pixels, c.X, c.Y = c.Union(run), c.Pixels+run.Width(), c.X+middleX*run.Width(), c.Y+middleY*run.Width()
		}
	}
	for i := range components {
		c := &components[i]
		c.X, c.Y = c.X/c.Pixels, c.Y/c.Pixels
	}
	return components
}

// runs yields the start and end of each stretch of non-zero bytes.
func runs(row []byte) iter.Seq2[int, int] {
	const word = 8
	return func(yield func(from, to int) bool) {
		for x := 0; x < len(row); {
			switch from := x; {
			case x+word <= len(row) && binary.NativeEndian.Uint64(row[x:]) == 0:
				x += word
			case row[x] == 0:
				x++
			default:
				for x < len(row) && row[x] != 0 {
					x++
				}
				if !yield(from, x) {
					return
				}
			}
		}
	}
}
