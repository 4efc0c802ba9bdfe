package preprocess

import (
	"errors"
	"image"
	"math"

	"gocv.io/x/gocv"

	"ocrsweep/internal/imaging"
	"ocrsweep/pages"
)

// A ruling's measures, in inches. The lengths exceed an em dash and a bracket in 14-point type.
const (
	shortestHorizontal = 0.35
	shortestVertical   = 0.22
	thickestRuling     = 0.045
	// Word processors draw a ruling cell by cell, and leave hairline breaks between the pieces. Below
	// about 220 dpi those blur shut.
	halfWidestBreak = 0.0045
)

// removeRulings paints long thin dark lines over with the colour beside them, so that shading stays as it is.
func removeRulings(img *pages.Image) error {
	return withGray(img, func(gray gocv.Mat) error {
		slope := math.Tan(imaging.Skew(gray))
		thickness := oddPixels(thickestRuling, img.DPI)
		bridge := 2*int(halfWidestBreak*img.DPI) + 1
		horizontal, vertical := stroke(oddPixels(shortestHorizontal, img.DPI), slope), stroke(oddPixels(shortestVertical, img.DPI), -slope)
		defer horizontal.Close()
		defer vertical.Close()
		mask, beside := gocv.NewMatWithSize(gray.Rows(), gray.Cols(), gocv.MatTypeCV8U), gocv.NewMat()
		defer mask.Close()
		defer beside.Close()
		return errors.Join(
			gocv.Transpose(vertical, &vertical),
			// Side by side, letters lie too close for breaks to be bridged.
			markLines(gray, &mask, horizontal, image.Pt(1, thickness), 1),
			markLines(gray, &mask, vertical, image.Pt(thickness, 1), bridge),
			imaging.Morph(mask, &mask, gocv.MorphDilate, 3, 3), // Takes in a line's soft edges.
			imaging.Morph(img.Mat, &beside, gocv.MorphClose, thickness+2, thickness+2),
			beside.CopyToWithMask(&img.Mat, mask),
		)
	})
}

// markLines adds to mask whatever passes two tests along the kernel. It is a thin dark stroke, with no break as high as bridge,
// which the gaps between white letters are not. And on average it is darker than both its sides, which the blurred feet of a
// line of text are not.
func markLines(gray gocv.Mat, mask *gocv.Mat, along gocv.Mat, across image.Point, bridge int) error {
	const contrast = 30
	unbroken, ridge, mean := gocv.NewMat(), gocv.NewMat(), gocv.NewMat()
	defer unbroken.Close()
	defer ridge.Close()
	defer mean.Close()
	side := max(across.X, across.Y) + 2
	err := errors.Join(
		imaging.Morph(gray, &unbroken, gocv.MorphBlackhat, side, side),
		imaging.Morph(unbroken, &unbroken, gocv.MorphClose, 1, bridge),
		gocv.MorphologyEx(unbroken, &unbroken, gocv.MorphOpen, along),
		along.ConvertToWithParams(&mean, gocv.MatTypeCV32F, 1/float32(gocv.CountNonZero(along)), 0),
		gocv.Filter2D(gray, &ridge, -1, mean, image.Pt(-1, -1), 0, gocv.BorderReplicate),
		imaging.Morph(ridge, &ridge, gocv.MorphBlackhat, across.X, across.Y),
		gocv.Min(unbroken, ridge, &ridge),
	)
	if err != nil {
		return err
	}
	gocv.Threshold(ridge, &ridge, contrast, 255, gocv.ThresholdBinary)
	return gocv.BitwiseOr(*mask, ridge, mask)
}

// stroke is a kernel that holds one sloping line.
func stroke(length int, slope float64) gocv.Mat {
	drop := func(x int) int { return int(math.Round(slope * float64(x-length/2))) }
	rise := max(drop(0), -drop(0))
	kernel := gocv.NewMatWithSize(2*rise+1, length, gocv.MatTypeCV8U)
	for x := range length {
		kernel.SetUCharAt(rise+drop(x), x, 1)
	}
	return kernel
}
