package glyphs

import (
	"errors"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"

	"gocv.io/x/gocv"

	"ocrsweep/internal/imaging"
	"ocrsweep/table"
)

// The networks were trained on patches cut with these numbers, which train.py repeats.
const (
	patchSide = 24
	// A patch covers this multiple of the text's size, or of a lone mark's.
	textWindow, markWindow = 2.2, 1.3
	// Ink is this much darker than the mean of a square of this many pixels a side.
	inkContrast, inkSquare = 20, 31
	minLetterPx            = 3
	sizeQuantile           = 0.6
	// Limits to a letter, or to a word whose letters touch, as multiples of the text's size.
	minLength, maxLength, maxBreadth = 0.6, 12, 2.5
)

// maxPixels is a page at about 200 dpi. A larger image is halved until it fits.
const maxPixels = 4_000_000

// darkPage is the mean grey under which an image is taken for light text on a dark ground.
const darkPage = 90

// text is an image's letters. Nothing in it depends on which way up they are.
type text struct {
	grey gocv.Mat
	// letters are in a shuffled order that is always the same, so that the first few are a fair sample.
	letters []table.Box
	size    float64
	// scale takes the image's pixels to grey's.
	scale float64
}

// findText takes a BGR image. The caller closes the result's grey.
func findText(bgr gocv.Mat) (text, error) {
	t, ink := text{grey: gocv.NewMat(), scale: 1}, gocv.NewMat()
	defer ink.Close()
	err := gocv.CvtColor(bgr, &t.grey, gocv.ColorBGRToGray)
	for ; err == nil && t.grey.Total() > maxPixels && min(t.grey.Rows(), t.grey.Cols()) > patchSide; t.scale /= 2 {
		err = gocv.Resize(t.grey, &t.grey, image.Point{}, 0.5, 0.5, gocv.InterpolationArea)
	}
	if err == nil && t.grey.Mean().Val1 < darkPage {
		err = gocv.BitwiseNot(t.grey, &t.grey)
	}
	if err == nil {
		err = gocv.AdaptiveThreshold(t.grey, &ink, 255, gocv.AdaptiveThresholdMean, gocv.ThresholdBinaryInv, inkSquare, inkContrast)
	}
	if err != nil {
		return text{}, errors.Join(err, t.grey.Close())
	}
	for _, mark := range imaging.Components(ink) {
		if breadth(mark.Box) >= minLetterPx {
			t.letters = append(t.letters, mark.Box)
		}
	}
	t.size = textSize(t.letters)
	t.letters = slices.DeleteFunc(t.letters, func(b table.Box) bool {
		return length(b) < minLength*t.size || length(b) > maxLength*t.size || breadth(b) > maxBreadth*t.size
	})
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(t.letters), func(i, j int) { t.letters[i], t.letters[j] = t.letters[j], t.letters[i] })
	return t, nil
}

func length(b table.Box) float64  { return max(b.Width(), b.Height()) }
func breadth(b table.Box) float64 { return min(b.Width(), b.Height()) }

// textSize is about a letter's height. Each mark is weighted by its size, so that specks count for little.
func textSize(marks []table.Box) float64 {
	// maxWeight keeps a frame of rulings from outweighing the few letters inside it.
	const maxAspect, maxWeight = 1.5, 40
	sizes, total := make([]float64, len(marks)), 0.0
	for i, mark := range marks {
		sizes[i] = min(length(mark), maxAspect*breadth(mark))
		total += min(sizes[i], maxWeight)
	}
	slices.Sort(sizes)
	sum := 0.0
	for _, size := range sizes {
		if sum += min(size, maxWeight); sum >= sizeQuantile*total {
			return size
		}
	}
	return 0
}

// patch cuts a square of about window pixels a side around a box of whole pixels, as a network's input. The box is
// exactly in its middle, since the least offset would tell a network which way is up.
func patch(grey gocv.Mat, around table.Box, window float64) ([]float32, error) {
	margin := image.Pt(int(math.Round((window-around.Width())/2)), int(math.Round((window-around.Height())/2)))
	area := imaging.Covering(around)
	area.Min, area.Max = area.Min.Sub(margin), area.Max.Add(margin)
	inside := area.Intersect(image.Rect(0, 0, grey.Cols(), grey.Rows()))
	region, cut := grey.Region(inside), gocv.NewMat()
	defer region.Close()
	defer cut.Close()
	before, after := inside.Min.Sub(area.Min), area.Max.Sub(inside.Max)
	if err := gocv.CopyMakeBorder(region, &cut, before.Y, after.Y, before.X, after.X, gocv.BorderReplicate, color.RGBA{}); err != nil {
		return nil, err
	}
	method := gocv.InterpolationLinear
	if window > patchSide {
		method = gocv.InterpolationArea
	}
	if err := gocv.Resize(cut, &cut, image.Pt(patchSide, patchSide), 0, 0, method); err != nil {
		return nil, err
	}
	return standardise(cut.ToBytes()), nil
}

func standardise(pixels []byte) []float32 {
	var sum, squares float64
	for _, pixel := range pixels {
		sum, squares = sum+float64(pixel), squares+float64(pixel)*float64(pixel)
	}
	mean := sum / float64(len(pixels))
	deviation := math.Sqrt(max(0, squares/float64(len(pixels))-mean*mean))
	values := make([]float32, len(pixels))
	for i, pixel := range pixels {
		values[i] = float32((float64(pixel) - mean) / (deviation + 1))
	}
	return values
}
