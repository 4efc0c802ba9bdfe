package imaging

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"gocv.io/x/gocv"

	"ocrsweep/table"
)

func TestComponentsAreThoseOfOpenCVsOwnStatistics(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 2))
	for _, inkShare := range []float64{0, 0.02, 0.3, 1} {
		whole := gocv.Zeros(40, 67, gocv.MatTypeCV8U)
		defer whole.Close()
		for i := range whole.Total() {
			if chance.Float64() < inkShare {
				whole.SetUCharAt(i/67, i%67, uint8(1+chance.IntN(255)))
			}
		}
		part := whole.Region(image.Rect(3, 2, 50, 31))
		defer part.Close()
		for _, mask := range []gocv.Mat{whole, part} {
			labels, stats, centres := gocv.NewMat(), gocv.NewMat(), gocv.NewMat()
			defer labels.Close()
			defer stats.Close()
			defer centres.Close()
			got, count := Components(mask), gocv.ConnectedComponentsWithStats(mask, &labels, &stats, &centres)
			if len(got) != count-1 {
				t.Fatalf("got %d components, want %d", len(got), count-1)
			}
			for i, c := range got {
				stat := func(column int) float64 { return float64(stats.GetIntAt(i+1, column)) }
				offset := math.Hypot(c.X-halfPixel-centres.GetDoubleAt(i+1, 0), c.Y-halfPixel-centres.GetDoubleAt(i+1, 1))
				if want := (table.Box{X0: stat(0), Y0: stat(1), X1: stat(0) + stat(2), Y1: stat(1) + stat(3)}); c.Box != want || c.Pixels != stat(4) || offset > 1e-9 {
					t.Fatalf("component %d: got %+v, want %v of %g pixels", i, c, want, stat(4))
				}
			}
		}
	}
}
