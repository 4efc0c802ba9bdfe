package scaling

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"ocrsweep/profiles"
	"ocrsweep/results"
	"ocrsweep/table"
)

var fourCores = profiles.Hardware{LogicalCPUs: 4, PhysicalCores: 4, CPUAllowance: 4, MemoryGiB: 16, Arch: "amd64"}

// round is one pass over all tables, each of which takes ms.
type round struct {
	workers, threads int
	ms, cpuMS        float64
	load             results.Load
}

func profileOf(t *testing.T, gpu bool, rounds ...round) *Profile {
	t.Helper()
	const tables = 4
	manifest := results.Manifest{
		Profile: true, Arms: []results.Arm{{Name: "a", Facts: results.EngineFacts{GPU: gpu}}},
		Dataset: results.Dataset{Tables: tables, Held: tables, Pages: tables},
	}
	var records []results.Record
	for i, r := range rounds {
		manifest.Passes = append(manifest.Passes, results.Pass{ID: i + 1, Hardware: fourCores, Workers: r.workers, Threads: r.threads, Load: &r.load})
		for id := range tables {
			timing := &results.Timing{Pass: i + 1, Worker: id % r.workers, StartMS: float64(id/r.workers) * r.ms, WallMS: r.ms, CPUMS: r.cpuMS}
			records = append(records, results.Record{Arm: "a", Table: fmt.Sprint(id), Status: results.OK, Timing: timing})
		}
	}
	w, err := results.Lock(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	err = w.Create(manifest, func(func(table.Sample) error) error { return nil })
	for i := 0; err == nil && i < len(records); i++ {
		err = w.Append(records[i], results.Detail{})
	}
	if err != nil {
		t.Fatal(err)
	}
	profile, err := Of(w.Run)
	if err != nil {
		t.Fatal(err)
	}
	return profile
}

func wantReasons(t *testing.T, profile *Profile, reasons ...string) {
	t.Helper()
	for i, want := range reasons {
		if p := profile.Points[i]; p.Best != (want == "") || !strings.HasPrefix(p.Why, want) {
			t.Errorf("%dx%d: best is %v because %q, want %q", p.Workers, p.Threads, p.Best, p.Why, want)
		}
	}
}

func TestEachLosingPointGetsItsOwnReason(t *testing.T) {
	wantReasons(t,
		profileOf(t, false,
			round{workers: 1, threads: 1, ms: 100, cpuMS: 100},
			round{workers: 4, threads: 1, ms: 100, cpuMS: 100},
			// A hair faster, but not worth twice the memory.
			round{workers: 8, threads: 1, ms: 199, cpuMS: 99},
			round{workers: 1, threads: 4, ms: 50, cpuMS: 100},
			round{workers: 2, threads: 2, ms: 65, cpuMS: 130},
		),
		"idle cores: it uses 1.0 of 4 CPUs", "", "workers fight: 8 threads share 4 CPUs, and a table takes 2.0 times",
		"idle cores: it uses 2.0 of 4 CPUs, as its threads run only 50%", "a table costs it 1.30 times the CPU",
	)
}

func TestStarvedAndCrowdedGPU(t *testing.T) {
	wantReasons(t,
		profileOf(t, true,
			round{workers: 1, threads: 1, ms: 100, cpuMS: 80, load: results.Load{GPUShare: 0.4}},
			round{workers: 2, threads: 1, ms: 100, cpuMS: 80, load: results.Load{GPUShare: 0.9}},
			round{workers: 4, threads: 1, ms: 220, cpuMS: 80, load: results.Load{GPUShare: 1}},
		),
		"the GPU is not fed: it works 40%", "", "workers queue for the GPU: a table takes 2.2 times",
	)
}

func TestFewerWorkersDoNotQueueForABusyGPU(t *testing.T) {
	// NVML calls a card busy whenever any kernel runs, however little of it that fills.
	wantReasons(t,
		profileOf(t, true,
			round{workers: 1, threads: 1, ms: 100, load: results.Load{GPUShare: 0.9}},
			round{workers: 2, threads: 1, ms: 120, load: results.Load{GPUShare: 1}},
		),
		"the GPU is not fed: it has room", "",
	)
}

func TestIntervalIsOverRoundsAndOneDisturbedRoundIsNoticed(t *testing.T) {
	p := profileOf(t, false,
		round{workers: 1, threads: 1, ms: 1000},
		round{workers: 1, threads: 1, ms: 900},
		round{workers: 1, threads: 1, ms: 1200, load: results.Load{OtherCores: 0.4}},
	).Points[0]
	// The rounds gave 3600, 4000 and 3000 pages an hour: a deviation of 503.32, times t(2) = 4.3027, over root 3.
	if half := *p.High - p.PagesPerHour; math.Abs(half-1250.3) > 0.1 || p.DisturbedBy != 0.4 {
		t.Errorf("half the interval is %g, and the disturbance %g", half, p.DisturbedBy)
	}
}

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
		point := &Point{RoundsPagesPerHour: []float64{1, 1}, tables: map[string]*timedTable{}}
		point.Arm, point.Workers, point.BusyShare, point.PagesPerHour, point.ColdStartMS = "a", 2, 0.8, 1, 1000
		known, wanted, seconds := map[string]Workload{}, map[string]Workload{}, 1.0
		documents(22, 1, func(id, document string, work Workload, ms float64) {
			known[id], point.tables[id] = work, &timedTable{document, 1, []float64{ms}}
		})
		documents(45, 1.5, func(id, _ string, work Workload, ms float64) {
			wanted[id], seconds = work, seconds+ms/2/0.8/1000
		})
		if err := (&Profile{Points: []*Point{point}}).Forecast("a", known, wanted); err != nil {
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
