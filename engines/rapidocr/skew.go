package rapidocr

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"

	"gocv.io/x/gocv"

	"ocrsweep/table"
)

// minSkew, in radians, is about a third of a degree. Less is not worth the blur of turning the image.
const minSkew = 0.006

// slope returns the direction of the long axis of the scores in area, and its width. Both are zero for an area too
// stubby to have a direction.
func slope(scores []float32, stride int, area image.Rectangle) (angle, length float64) {
	if area.Dx() < 3*area.Dy() {
		return 0, 0
	}
	var sum, sumX, sumY, sumXX, sumXY, sumYY float64
	for row := range area.Dy() {
		for column, score := range scores[(area.Min.Y+row)*stride:][area.Min.X:area.Max.X] {
			weight, x, y := float64(score), float64(column), float64(row)
			sum, sumX, sumY = sum+weight, sumX+weight*x, sumY+weight*y
			sumXX, sumXY, sumYY = sumXX+weight*x*x, sumXY+weight*x*y, sumYY+weight*y*y
		}
	}
	return math.Atan2(2*(sumXY-sumX*sumY/sum), (sumXX-sumX*sumX/sum)-(sumYY-sumY*sumY/sum)) / 2, float64(area.Dx())
}

// skew is the median angle of the blobs, in which long ones count for more, or zero if it is slight.
func skew(blobs []blob) float64 {
	blobs = slices.SortedFunc(slices.Values(blobs), func(a, b blob) int { return cmp.Compare(a.angle, b.angle) })
	total, sum := 0.0, 0.0
	for _, b := range blobs {
		total += b.length * b.length
	}
	for _, b := range blobs {
		if sum += b.length * b.length; sum > total/2 {
			if math.Abs(b.angle) < minSkew {
				break
			}
			return b.angle
		}
	}
	return 0
}

// level turns source so that text at the angle lies flat, onto a target large enough to lose no corner.
func level(source gocv.Mat, target *gocv.Mat, angle float64) (there, back table.Transform, err error) {
	sin, cos := math.Sincos(angle)
	width, height := float64(source.Cols()), float64(source.Rows())
	newWidth, newHeight := math.Ceil(width*cos+height*math.Abs(sin)), math.Ceil(height*cos+width*math.Abs(sin))
	shift := func(x, y float64) table.Transform { return table.Transform{1, 0, x, 0, 1, y} }
	there = shift(-width/2, -height/2).Then(table.Transform{cos, sin, 0, -sin, cos, 0}).Then(shift(newWidth/2, newHeight/2))
	back = shift(-newWidth/2, -newHeight/2).Then(table.Transform{cos, -sin, 0, sin, cos, 0}).Then(shift(width/2, height/2))

	matrix := gocv.NewMatWithSize(2, 3, gocv.MatTypeCV64F)
	defer matrix.Close()
	for i, value := range there {
		matrix.SetDoubleAt(i/3, i%3, value)
	}
	size := image.Pt(int(newWidth), int(newHeight))
	return there, back, gocv.WarpAffineWithParams(source, target, matrix, size, gocv.InterpolationCubic, gocv.BorderReplicate, color.RGBA{})
}
