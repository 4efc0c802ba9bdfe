// Package imaging holds the image operations that the engines, the grid, the finder and preprocessing share.
package imaging

import (
	"image"

	"gocv.io/x/gocv"
)

// Morph applies a morphological operation with a rectangular kernel. The target may be the source.
func Morph(source gocv.Mat, target *gocv.Mat, op gocv.MorphType, width, height int) error {
	kernel := gocv.GetStructuringElement(gocv.MorphRect, image.Pt(width, height))
	defer kernel.Close()
	return gocv.MorphologyEx(source, target, op, kernel)
}

// InkMask makes mask 255 where a BGR image is darker than Otsu's threshold, and 0 elsewhere.
func InkMask(bgr gocv.Mat, mask *gocv.Mat) error {
	if err := gocv.CvtColor(bgr, mask, gocv.ColorBGRToGray); err != nil {
		return err
	}
	gocv.Threshold(*mask, mask, 0, 255, gocv.ThresholdBinaryInv|gocv.ThresholdOtsu)
	return nil
}

// halfPixel converts OpenCV's coordinates, which start at the middle of the first pixel, to those of boxes, which
// start at its corner.
const halfPixel = 0.5

// Histogram counts the pixels at each grey level.
type Histogram [256]int

// Count returns the number of pixels from one level to another, both included.
func (h *Histogram) Count(from, to int) (sum int) {
	for level := max(from, 0); level <= min(to, 255); level++ {
		sum += h[level]
	}
	return sum
}

// Quantile ignores the levels below from, and returns from if there are no others.
func (h *Histogram) Quantile(from int, share float64) int {
	left := int(share * float64(h.Count(from, 255)))
	for level := from; level < len(h); level++ {
		if left -= h[level]; left < 0 {
			return level
		}
	}
	return from
}
