package preprocess

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"strings"
	"testing"

	"gocv.io/x/gocv"

	"ocrsweep/internal/imaging"
	"ocrsweep/pages"
	"ocrsweep/table"
)

var (
	spot     = table.Box{X0: 540, Y0: 20, X1: 552, Y1: 32}
	ruling   = table.Box{X0: 20, Y0: 99, X1: 580, Y1: 102}
	upright  = table.Box{X0: 299, Y0: 60, X1: 302, Y1: 280}
	lettered = table.Box{X0: 35, Y0: 112, X1: 280, Y1: 135}
)

func rectangle(b table.Box) image.Rectangle {
	return image.Rect(int(math.Round(b.X0)), int(math.Round(b.Y0)), int(math.Round(b.X1)), int(math.Round(b.Y1)))
}

func blank(t *testing.T, width, height int) *pages.Image {
	img := &pages.Image{Mat: gocv.NewMatWithSizeFromScalar(gocv.NewScalar(255, 255, 255, 0), height, width, gocv.MatTypeCV8UC3), DPI: 200, Transform: table.Identity}
	t.Cleanup(func() { img.Mat.Close() })
	return img
}

func page(t *testing.T) *pages.Image {
	img := blank(t, 600, 300)
	for _, b := range []table.Box{spot, ruling, upright} {
		region := img.Mat.Region(rectangle(b))
		region.SetTo(gocv.Scalar{})
		region.Close()
	}
	for y := 130; y < 290; y += 40 {
		for _, x := range []int{40, 330} {
			must(t, gocv.PutText(&img.Mat, "Total - 1,204.75 net", image.Pt(x, y), gocv.FontHersheySimplex, 0.7, color.RGBA{}, 2))
		}
	}
	return img
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// brightness is the mean level inside a box of the original page.
func brightness(img *pages.Image, b table.Box) float64 {
	region := img.Mat.Region(rectangle(img.Transform.Box(b)))
	defer region.Close()
	return region.Mean().Val1
}

func skewOf(t *testing.T, img *pages.Image) (degrees float64) {
	must(t, withGray(img, func(gray gocv.Mat) error { degrees = imaging.Skew(gray) / imaging.Degree; return nil }))
	return degrees
}

func TestNothingToDoKeepsTheSameMat(t *testing.T) {
	img := page(t)
	before := img.Mat.Ptr()
	must(t, Degrade(img, None, 1))
	must(t, applyAll(img, Settings{"scale": "1", "binarize": None, "deskew": "true"}))
	if img.Mat.Ptr() != before || img.Transform != table.Identity {
		t.Error("the image was replaced")
	}
}

func TestBoxesFollowThePixels(t *testing.T) {
	for seed, s := range []Settings{{}, {"scale": "2.5"}, {"scale": "0.7", "deskew": "true"}, {"scale": "2", "deskew": "true", "binarize": "otsu"}} {
		img := page(t)
		must(t, Degrade(img, "heavy", uint64(seed)))
		must(t, applyAll(img, s))
		if got := brightness(img, spot.Grow(-1)); got > 70 {
			t.Errorf("%+v: the black spot's box has level %.0f", s, got)
		}
		if scale := s.Number("scale"); scale != 0 && img.DPI != 200*scale {
			t.Errorf("%+v: DPI %v", s, img.DPI)
		}
	}
}

func TestSkewIsFoundAndUndone(t *testing.T) {
	for _, want := range []float64{-4.5, -1.3, -0.3, 0, 0.5, 2} {
		img := page(t)
		must(t, rotate(img, want*imaging.Degree))
		if got := skewOf(t, img); math.Abs(got-want) > 0.1 {
			t.Errorf("got %.2f degrees, want %v", got, want)
		}
		must(t, applyAll(img, Settings{"deskew": "true"}))
		if got := skewOf(t, img); got != 0 {
			t.Errorf("%.2f of %v degrees remain", got, want)
		}
	}
}

func TestDegradeDependsOnTheSeedAlone(t *testing.T) {
	scan := func(seed uint64) []byte {
		img := page(t)
		must(t, Degrade(img, "light", seed))
		return img.Mat.ToBytes()
	}
	if first := scan(1); !bytes.Equal(first, scan(1)) || bytes.Equal(first, scan(2)) {
		t.Error("want equal pixels for equal seeds only")
	}
}

func TestRulingsGoAndTextStays(t *testing.T) {
	for _, degrees := range []float64{0, 2, -3} {
		img := page(t)
		must(t, rotate(img, degrees*imaging.Degree))
		text := brightness(img, lettered)
		must(t, applyAll(img, Settings{"remove_rulings": "true"}))
		for _, line := range []table.Box{ruling, upright} {
			if got := brightness(img, line); got < 250 {
				t.Errorf("%v degrees: %v is left at level %.0f", degrees, line, got)
			}
		}
		if got := brightness(img, lettered); got != text {
			t.Errorf("%v degrees: the text went from level %.1f to %.1f", degrees, text, got)
		}
	}
}

func TestWhiteLettersOnABandAreNoRulings(t *testing.T) {
	img := blank(t, 400, 120)
	band := img.Mat.Region(image.Rect(10, 20, 390, 100))
	band.SetTo(gocv.Scalar{})
	band.Close()
	must(t, gocv.PutText(&img.Mat, "Million units filled", image.Pt(30, 68), gocv.FontHersheySimplex, 0.7, color.RGBA{255, 255, 255, 0}, 2))
	before := img.Mat.ToBytes()
	must(t, applyAll(img, Settings{"remove_rulings": "true"}))
	if !bytes.Equal(before, img.Mat.ToBytes()) {
		t.Error("the pixels changed")
	}
}

func TestOnlySauvolaSeesThroughAShadow(t *testing.T) {
	for method, want := range map[string]float64{"otsu": 0, "sauvola": 255} {
		img := page(t)
		shadow := img.Mat.Region(image.Rect(0, 0, 290, 300))
		shadow.MultiplyFloat(0.4)
		shadow.Close()
		must(t, applyAll(img, Settings{"binarize": method}))
		if got := brightness(img, table.Box{X0: 10, Y0: 10, X1: 200, Y1: 60}); got != want {
			t.Errorf("%s: shaded paper has level %v, want %v", method, got, want)
		}
		if got := brightness(img, ruling); got != 0 {
			t.Errorf("%s: ink has level %v", method, got)
		}
	}
}

func TestOnePixelImage(t *testing.T) {
	img := blank(t, 1, 1)
	must(t, Degrade(img, "heavy", 1))
	must(t, applyAll(img, Settings{"scale": "0.1", "deskew": "true", "remove_rulings": "true", "binarize": "sauvola"}))
	if img.Mat.Total() != 1 || img.Mat.Type() != gocv.MatTypeCV8UC3 {
		t.Errorf("got %v of type %v", img.Mat.Size(), img.Mat.Type())
	}
}

func TestRefusals(t *testing.T) {
	for want, s := range map[string]Settings{
		"scale -1": {"scale": "-1"}, "scale NaN": {"scale": "NaN"}, "over the limit": {"scale": "8"},
		`binarize adaptive`: {"binarize": "adaptive"},
	} {
		if err := applyAll(blank(t, 2000, 2000), s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := Degrade(blank(t, 2000, 2000), "awful", 1); err == nil || !strings.Contains(err.Error(), `degrade "awful"`) {
		t.Errorf("got %v for an unknown level", err)
	}
}

func applyAll(img *pages.Image, s Settings) error { return Apply(img, s, BeforeGrid, AfterGrid) }

func TestWornPagesAreMeasuredAsWhatTheyImitate(t *testing.T) {
	for _, want := range []Likeness{{DPI: 150, Bits: 1, Skew: 1}, {DPI: 150, Bits: 8, Noise: 8, Skew: 1}} {
		img := blank(t, 900, 400)
		for y := 40; y < 400; y += 40 {
			must(t, gocv.PutText(&img.Mat, "Revenue 1,204 and costs of 977 in the year", image.Pt(20, y), gocv.FontHersheySimplex, 0.9, color.RGBA{}, 2))
		}
		must(t, Settings{"degrade": want.String()}.Wear(img, 3))
		got, err := LikenessOf(img)
		if err != nil || got.Bits != want.Bits || math.Abs(got.Noise-want.Noise) > 3 || got.Skew == 0 || got.Skew > 2*want.Skew {
			t.Errorf("%s is measured as %s (%v)", want, got, err)
		}
	}
}

func TestARulingDrawnCellByCellGoesToo(t *testing.T) {
	img := blank(t, 200, 400)
	img.DPI = 300
	for top := 20; top < 330; top += 56 {
		piece := img.Mat.Region(image.Rect(100, top, 103, top+55))
		piece.SetTo(gocv.Scalar{})
		piece.Close()
	}
	must(t, applyAll(img, Settings{"remove_rulings": "true"}))
	if got := brightness(img, table.Box{X0: 100, Y0: 20, X1: 103, Y1: 355}); got < 250 {
		t.Errorf("the ruling is left at level %.0f", got)
	}
}
