package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"ocrsweep/results"
)

func TestForecastFollowsLargerTablesAndItsIntervalHolds(t *testing.T) {
	const trials = 200
	random, covered, worst := rand.New(rand.NewPCG(1, 1)), 0, 0.0
	// Tables of one document share a quirk that their crops do not show.
	documents := func(count int, size float64, visit func(id, document string, work Workload, ms float64)) {
		for d := range count {
			quirk := 1 + 0.1*random.NormFloat64()
			for i := range 1 + random.IntN(4) {
				work := Workload{Megapixels: size * random.Float64(), Marks: size * 600 * random.ExpFloat64()}
				visit(fmt.Sprint(d, "-", i), fmt.Sprint(d), work, quirk*(20+100*work.Megapixels+0.3*work.Marks))
			}
		}
	}
	for range trials {
		point := &Point{RoundsPagesPerHour: []float64{1, 1}, Speed: &Speed{}}
		point.Arm, point.Workers, point.BusyShare, point.PagesPerHour, point.ColdStartMS = "a", 2, 0.8, 1, 1000
		known, wanted, seconds := map[string]Workload{}, map[string]Workload{}, 1.0
		documents(22, 1, func(id, document string, work Workload, ms float64) {
			known[id] = work
			point.timings = append(point.timings, timing{record: &record{Table: id, Document: document, Timing: &results.Timing{WallMS: ms}}, scale: 1})
		})
		documents(45, 1.5, func(id, _ string, work Workload, ms float64) {
			wanted[id], seconds = work, seconds+ms/2/0.8/1000
		})
		if err := point.Predict(known, wanted); err != nil {
			t.Fatal(err)
		}
		if f := point.Forecast; *f.Low <= seconds && seconds <= *f.High {
			covered++
		}
		worst = max(worst, math.Abs(point.Forecast.Seconds/seconds-1))
	}
	t.Logf("%d of %d intervals held", covered, trials)
	// Scaling by the number of tables would be off by a third.
	if covered < trials*93/100 || covered == trials || worst > 0.2 {
		t.Errorf("%d of %d intervals held, and the worst forecast was off by %.2f", covered, trials, worst)
	}
}

func TestForecastTellsScansFromTextLayers(t *testing.T) {
	digital, scan := Workload{Megapixels: 1, Marks: 500, Found: 1}, Workload{Megapixels: 1, Marks: 500, Found: 1, FallbackMarks: 500}
	forecast := func(profiled ...Workload) *Forecast {
		point, known := &Point{Speed: &Speed{Workers: 1, BusyShare: 1}}, map[string]Workload{}
		for i, work := range profiled {
			id := fmt.Sprint(i)
			known[id] = work
			point.timings = append(point.timings, timing{record: &record{Table: id, Timing: &results.Timing{WallMS: 100 + 2*work.FallbackMarks}}, scale: 1})
		}
		if err := point.Predict(known, map[string]Workload{"a": scan, "b": scan, "c": digital}); err != nil {
			t.Fatal(err)
		}
		return point.Forecast
	}
	if f := forecast(digital, digital, digital, scan); math.Abs(f.Seconds-2.3) > 1e-6 || f.UntimedOCR != 0 {
		t.Errorf("with a scan in the profile: %+v", f)
	}
	if f := forecast(digital, digital); f.UntimedOCR != 2 {
		t.Errorf("without one: %+v", f)
	}
	profiled := []Workload{digital, scan}
	digital.Weight, scan.Weight = 10, 10
	if f := forecast(profiled...); math.Abs(f.Seconds-23) > 1e-6 || f.Tables != 30 {
		t.Errorf("from a tenth of the pages: %+v", f)
	}
}
