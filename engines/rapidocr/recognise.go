package rapidocr

import (
	"fmt"
	"image"
	"maps"
	"math"
	"slices"

	"gocv.io/x/gocv"

	"ocrsweep/internal/onnx"
)

const (
	// fullHeight is the line height, in pixels like the widths below, that the recognisers were exported for.
	fullHeight = 48
	// columnWidth is how many pixels of input make one column of output.
	columnWidth = 8
	minWidth    = 2 * columnWidth
	// maxWidth bounds memory. It holds about 400 characters; a longer line is squeezed.
	maxWidth = 6400
	// unpaddedBatchWidth is the summed width of short lines that share a pass over the weights and still fit the cache.
	unpaddedBatchWidth = 768
	// Lines wider than fullBatchWidth come in smaller batches, since each column has a score for every character.
	fullBatchWidth = 256
)

// widthBuckets are the only widths that batches have, so that a GPU meets few shapes.
var widthBuckets = []int{64, 128, 256, 1024, maxWidth}

var lineNormalisation = onnx.NewNormalisation([3]float32{0.5, 0.5, 0.5}, [3]float32{0.5, 0.5, 0.5})

// recogniser runs a CTC model, which names a character or a blank for each column of a line.
type recogniser struct {
	session  *onnx.Session
	alphabet []string
	shape    lineShape
	// batch is the fixed size of batches that are padded to widthBuckets. Zero pads nothing.
	batch int
	input onnx.Images
}

// lineShape says how a line is scaled for the model. The cost grows with height squared times stretch.
type lineShape struct {
	height  int
	stretch float64
}

func (s lineShape) width(l *line) int {
	aspect := l.box.Width() / l.box.Height()
	if l.turn != nil {
		aspect = 1 / aspect
	}
	width := aspect * float64(s.height) * s.stretch
	if l.narrow {
		width *= crispNarrowing
	}
	return min(max(int(math.Round(width/columnWidth))*columnWidth, minWidth), maxWidth)
}

// slots is how many lines of a width are read at once.
func (r *recogniser) slots(width int) int {
	if r.batch == 0 {
		return max(1, unpaddedBatchWidth/width)
	}
	return max(1, min(r.batch, r.batch*fullBatchWidth/width))
}

// warm runs every shape that batches will have, and checks that the model and the alphabet belong together.
func (r *recogniser) warm() error {
	widths := widthBuckets
	if r.batch == 0 {
		widths = widths[:1]
	}
	for _, width := range widths {
		r.input.Reset(r.slots(width), r.shape.height, width)
		if _, err := r.run(); err != nil {
			return err
		}
	}
	return nil
}

// read fills in the reading and doubt of each line.
func (r *recogniser) read(source gocv.Mat, lines []*line) error {
	byWidth := map[int][]twins{}
	for _, same := range findTwins(source, lines) {
		width := r.shape.width(same[0])
		if r.batch > 0 {
			bucket, _ := slices.BinarySearch(widthBuckets, width)
			width = widthBuckets[bucket]
		}
		byWidth[width] = append(byWidth[width], same)
	}
	for _, width := range slices.Sorted(maps.Keys(byWidth)) {
		for batch := range slices.Chunk(byWidth[width], r.slots(width)) {
			if err := r.readBatch(source, batch, width); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *recogniser) readBatch(source gocv.Mat, lines []twins, width int) error {
	count := len(lines)
	if r.batch > 0 {
		count = r.slots(width)
	}
	r.input.Reset(count, r.shape.height, width)
	for slot, same := range lines {
		if err := r.draw(slot, source, same[0]); err != nil {
			return err
		}
	}
	columns, err := r.run()
	if err != nil {
		return err
	}
	each := len(columns) / count
	for slot, same := range lines {
		for _, l := range same {
			step := l.box.Width() / float64(r.shape.width(l)) * float64(width) / float64(each)
			l.decode(columnsOf{slices.Clone(columns[slot*each:][:each]), r.alphabet}, step)
		}
	}
	return nil
}

func (r *recogniser) draw(slot int, source gocv.Mat, l *line) error {
	crop := source.Region(toRectangle(l.box))
	defer crop.Close()
	size := image.Pt(r.shape.width(l), r.shape.height)
	if l.turn == nil {
		return r.input.Draw(slot, crop, size, lineNormalisation)
	}
	upright := gocv.NewMat()
	defer upright.Close()
	if err := gocv.Rotate(crop, &upright, *l.turn); err != nil {
		return err
	}
	return r.input.Draw(slot, upright, size, lineNormalisation)
}

// run returns the best class of every column of every slot.
func (r *recogniser) run() ([]column, error) {
	outputs, err := r.session.Run(r.input.Tensor())
	if err != nil {
		return nil, err
	}
	first := outputs[0]
	if len(first.Shape) != 3 || len(first.Floats) == 0 {
		return nil, fmt.Errorf("its output has the shape %v, not lines by columns by characters", first.Shape)
	}
	classes := int(first.Shape[2])
	columns := make([]column, len(first.Floats)/classes)
	// A graph rewritten by KeepBest has three outputs: each column's two best scores, their classes, and the shape
	// of the original output.
	rewritten := len(outputs) == 3 && len(outputs[1].Ints) == len(first.Floats) && len(outputs[2].Ints) == 3
	for i := range columns {
		for class, score := range first.Floats[i*classes:][:classes] {
			if rewritten {
				class = int(outputs[1].Ints[i*classes+class])
			}
			columns[i].consider(guess{class, float64(score)})
		}
	}
	if rewritten {
		classes = int(outputs[2].Ints[2])
	}
	const blankAndSpace = 2
	// A model trained without spaces has one class fewer.
	if classes != len(r.alphabet) && classes != len(r.alphabet)-1 {
		return nil, fmt.Errorf("it knows %d characters, but its dictionary has %d", classes-blankAndSpace, len(r.alphabet)-blankAndSpace)
	}
	return columns, nil
}
