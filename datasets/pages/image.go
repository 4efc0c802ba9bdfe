package pages

import (
	"errors"
	"os"

	"gocv.io/x/gocv"

	"ocrsweep/table"
)

func cropImage(path string, source table.Source) (Image, error) {
	header, err := readHeader(path)
	if err != nil {
		return Image{}, err
	}
	if err := CheckPage(source.Page, len(header.sizes)); err != nil {
		return Image{}, err
	}
	size := header.sizes[source.Page-1]
	region, err := pixelsOf(source.Region, size, table.Identity)
	if err != nil {
		return Image{}, err
	}
	page, err := decode(path, header, source.Page)
	if err != nil {
		return Image{}, err
	}
	defer page.Close()
	// A region outside the pixels would abort the process.
	if page.Empty() || size != (Size{float64(page.Cols()), float64(page.Rows())}) {
		return Image{}, errors.New("the image's pixels are damaged or cut short")
	}
	view := page.Region(region)
	defer view.Close()
	mat, err := toBGR(view)
	if err != nil {
		return Image{}, err
	}
	crop := Image{Mat: mat, DPI: source.DPI, Transform: shiftTo(region.Min)}
	if crop.DPI <= 0 {
		crop.DPI = estimateDPI(mat)
	}
	return crop, nil
}

// decode returns an upright page with its own depth and channels. The Mat is empty when decoding fails.
func decode(path string, h header, page int) (gocv.Mat, error) {
	if h.format == "tiff" {
		if mats := gocv.IMReadMulti_WithParams(path, page-1, 1, gocv.IMReadUnchanged); len(mats) == 1 {
			return mats[0], nil
		}
		return gocv.NewMat(), nil
	}
	// Given a path, OpenCV would fill the rest of a JPEG that is cut short with grey.
	data, err := os.ReadFile(path)
	if err != nil {
		return gocv.Mat{}, err
	}
	mat, err := gocv.IMDecode(data, gocv.IMReadUnchanged)
	if err != nil || mat.Empty() {
		return mat, err
	}
	if h.exif >= 5 && h.exif <= 8 {
		err = gocv.Transpose(mat, &mat)
	}
	const topBottom, leftRight, both = 0, 1, -1
	flips := map[orientation]int{2: leftRight, 3: both, 4: topBottom, 6: leftRight, 7: both, 8: topBottom}
	if flip, ok := flips[h.exif]; ok {
		err = errors.Join(err, gocv.Flip(mat, &mat, flip))
	}
	return mat, err
}

// toBGR returns a continuous 8-bit copy with three channels.
func toBGR(source gocv.Mat) (gocv.Mat, error) {
	const depthBits = 7
	scale, known := map[gocv.MatType]float32{
		gocv.MatTypeCV8U: 1, gocv.MatTypeCV16U: 1.0 / 257, gocv.MatTypeCV32F: 255,
	}[source.Type()&depthBits]
	if !known || source.Channels() == 2 {
		return gocv.Mat{}, errors.New("this kind of pixel is not supported: save the image with 8 or 16 bits")
	}
	mat := gocv.NewMat()
	err := source.ConvertToWithParams(&mat, gocv.MatTypeCV8U, scale, 0)
	if err == nil && mat.Channels() == 3 {
		return mat, nil
	}
	defer mat.Close()
	if err != nil {
		return gocv.Mat{}, err
	}
	if mat.Channels() == 1 {
		return converted(mat, gocv.ColorGrayToBGR)
	}
	bgra, err := mat.DataPtrUint8()
	if err != nil {
		return gocv.Mat{}, err
	}
	flatten(bgra)
	return converted(mat, gocv.ColorBGRAToBGR)
}

func converted(source gocv.Mat, code gocv.ColorConversionCode) (gocv.Mat, error) {
	mat := gocv.NewMat()
	if err := gocv.CvtColor(source, &mat, code); err != nil {
		return gocv.Mat{}, errors.Join(err, mat.Close())
	}
	return mat, nil
}

// flatten lays BGRA pixels on white. Light text, which would vanish there, is turned dark first.
func flatten(bgra []byte) {
	var invert byte
	if lightOnClear(bgra) {
		invert = 255
	}
	for i := 0; i < len(bgra); i += 4 {
		if alpha := int(bgra[i+3]); alpha < 255 || invert != 0 {
			for c := i; c < i+3; c++ {
				bgra[c] = byte((int(bgra[c]^invert)*alpha + 255*(255-alpha) + 127) / 255)
			}
		}
	}
}

// lightOnClear reports whether the background is clear and what stands on it is light. It counts strokes and not
// pixels, so that a few shaded rows do not outweigh the text.
func lightOnClear(bgra []byte) bool {
	const solid, light = 128, 3 * 170
	var clear, lightLead, strongest int
	for i := 0; i < len(bgra); i += 4 {
		if bgra[i+3] >= solid {
			if strongest == 0 || bgra[i+3] > bgra[strongest] {
				strongest = i + 3
			}
			continue
		}
		clear++
		if strongest == 0 {
			continue
		}
		if int(bgra[strongest-3])+int(bgra[strongest-2])+int(bgra[strongest-1]) > light {
			lightLead++
		} else {
			lightLead--
		}
		strongest = 0
	}
	return lightLead > 0 && clear > len(bgra)/4/2
}
