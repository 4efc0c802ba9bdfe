package rapidocr

import (
	"fmt"
	"image"
	"maps"
	"math"
	"slices"

	"gocv.io/x/gocv"

	"ocrsweep/engines/onnx"
)

const (
	// fullHeight is the height of line that the recognisers were exported for.
	fullHeight = 48
	// columnWidth is how many pixels of input make one column of output.
	columnWidth = 8
	minWidth    = 2 * columnWidth
	// maxWidth bounds memory. It holds about 400 characters; a longer line is squeezed.
	maxWidth = 6400
)

// widthBuckets are the only widths that batches have, so that a GPU meets few shapes. The last takes one line at a time.
var widthBuckets = []int{64, 128, 256, 512, 1024, 2048, maxWidth}

var recogniserLevels = newLevels([3]float32{0.5, 0.5, 0.5}, [3]float32{0.5, 0.5, 0.5})

// recogniser runs a CTC model, which names a character or a blank for each column of a line.
type recogniser struct {
	session  *onnx.Session
	alphabet []string
	shape    lineShape
	batch    int
	// recheck is the confidence below which a line is read again at fullHeight.
	recheck float64
	input   canvas
}

// lineShape says how a line is scaled for the model. The cost goes with height squared times stretch.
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
	return min(max(int(math.Round(width/columnWidth))*columnWidth, minWidth), maxWidth)
}

// slots is the size of every batch of a width.
func (r *recogniser) slots(width int) int {
	if width == maxWidth {
		return 1
	}
	return r.batch
}

// warm runs every shape that batches will have, and checks that the model and the alphabet belong together.
func (r *recogniser) warm() error {
	widths := widthBuckets
	if r.batch == 1 {
		widths = widths[:1]
	}
	for _, width := range widths {
		r.input.reset(r.slots(width), r.shape.height, width)
		if _, err := r.run(); err != nil {
			return err
		}
	}
	return nil
}

// read fills in the reading of each line that has none.
func (r *recogniser) read(source gocv.Mat, lines []line) error {
	var unread []*line
	for i := range lines {
		if lines[i].reading == nil {
			unread = append(unread, &lines[i])
		}
	}
	if err := r.readAll(source, unread, r.shape); err != nil {
		return err
	}
	var doubtful, again []*line
	for _, l := range unread {
		second := *l
		if l.turn != nil {
			second.turn = new(gocv.Rotate90CounterClockwise)
		} else if l.reading.leastConfidence() >= r.recheck {
			continue
		}
		doubtful, again = append(doubtful, l), append(again, &second)
	}
	if err := r.readAll(source, again, lineShape{fullHeight, 1}); err != nil {
		return err
	}
	for i, l := range doubtful {
		if again[i].reading.meanConfidence() > l.reading.meanConfidence() {
			l.reading = again[i].reading
		}
	}
	return nil
}

func (r *recogniser) readAll(source gocv.Mat, lines []*line, shape lineShape) error {
	byWidth := map[int][]*line{}
	for _, l := range lines {
		width := shape.width(l)
		if r.batch > 1 {
			bucket, _ := slices.BinarySearch(widthBuckets, width)
			width = widthBuckets[bucket]
		}
		byWidth[width] = append(byWidth[width], l)
	}
	for _, width := range slices.Sorted(maps.Keys(byWidth)) {
		for batch := range slices.Chunk(byWidth[width], r.slots(width)) {
			if err := r.readBatch(source, batch, shape, width); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *recogniser) readBatch(source gocv.Mat, lines []*line, shape lineShape, width int) error {
	r.input.reset(r.slots(width), shape.height, width)
	for slot, l := range lines {
		if err := r.draw(slot, source, l, shape); err != nil {
			return err
		}
	}
	columns, err := r.run()
	if err != nil {
		return err
	}
	count := len(columns) / r.input.count
	for slot, l := range lines {
		step := l.box.Width() / float64(shape.width(l)) * float64(width) / float64(count)
		l.reading = decode(columns[slot*count:][:count], r.alphabet, l.box, step)
	}
	return nil
}

func (r *recogniser) draw(slot int, source gocv.Mat, l *line, shape lineShape) error {
	crop := source.Region(toRectangle(l.box))
	defer crop.Close()
	size := image.Pt(shape.width(l), shape.height)
	if l.turn == nil {
		return r.input.draw(slot, crop, size, recogniserLevels)
	}
	upright := gocv.NewMat()
	defer upright.Close()
	if err := gocv.Rotate(crop, &upright, *l.turn); err != nil {
		return err
	}
	return r.input.draw(slot, upright, size, recogniserLevels)
}

// run returns the best class of every column of every slot.
func (r *recogniser) run() ([]column, error) {
	outputs, err := r.session.Run(r.input.tensor())
	if err != nil {
		return nil, err
	}
	first := outputs[0]
	if len(first.Shape) != 3 || first.Shape[1] == 0 {
		return nil, fmt.Errorf("its output has the shape %v, not lines by columns by characters", first.Shape)
	}
	classes := int(first.Shape[2])
	columns := make([]column, first.Shape[0]*first.Shape[1])
	if first.Ints != nil && len(outputs) == 3 {
		// The graph has been rewritten by KeepBest.
		classes = int(outputs[2].Ints[2])
		for i := range columns {
			columns[i] = column{int(first.Ints[i]), float64(outputs[1].Floats[i])}
		}
	} else {
		for i := range len(first.Floats) / classes {
			scores := first.Floats[i*classes:][:classes]
			best := slices.Max(scores)
			columns[i] = column{max(0, slices.Index(scores, best)), float64(best)}
		}
	}
	// A model trained without spaces has one class fewer.
	if classes != len(r.alphabet) && classes != len(r.alphabet)-1 {
		return nil, fmt.Errorf("it knows %d characters, but its dictionary has %d", classes-2, len(r.alphabet)-2)
	}
	return columns, nil
}
