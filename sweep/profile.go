package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"ocrsweep/profiles/meter"
	"ocrsweep/results"
)

const (
	// A profile without a limit samples this many tables, or more for many workers.
	profileTables   = 64
	tablesPerWorker = 8
	profileRounds   = 3
)

// NewProfilePlan plans to time each arm at several points, in interleaved rounds. It crosses the worker counts with
// the experiment's thread counts. With neither, it keeps the points of a stored profile, or else tries the ways to
// fill the CPU allowance. Every error is a fault in what was asked.
func NewProfilePlan(experiment results.Experiment, stored *results.Run, workers []int, rounds int) (Plan, error) {
	var threads []int
	for _, text := range experiment.Threads {
		count, err := strconv.Atoi(text)
		if err != nil {
			return Plan{}, fmt.Errorf("threads %q: want a whole number", text)
		}
		threads = append(threads, count)
	}
	if len(workers) == 0 && experiment.Workers > 0 {
		workers = []int{experiment.Workers}
	}
	hardware, err := meter.Hardware()
	if err != nil {
		return Plan{}, err
	}
	tried := points(workers, threads, max(1, int(hardware.CPUAllowance)))
	if stored != nil {
		rounds = cmp.Or(rounds, stored.Rounds)
		if len(stored.Points) > 0 && len(workers)+len(threads) == 0 {
			tried = stored.Points
		}
	}
	for _, point := range tried {
		if point.Workers < 1 || point.Threads < 1 {
			return Plan{}, fmt.Errorf("%d workers of %d threads: both must be at least 1", point.Workers, point.Threads)
		}
	}
	experiment.Limit = cmp.Or(experiment.Limit, max(profileTables, tablesPerWorker*mostWorkers(tried)))
	experiment.Threads, experiment.Workers = nil, 0
	plan, err := NewPlan(experiment)
	plan.Points, plan.Rounds = tried, cmp.Or(rounds, profileRounds)
	return plan, err
}

func mostWorkers(points []results.Point) (most int) {
	for _, point := range points {
		most = max(most, point.Workers)
	}
	return most
}

func points(workers, threads []int, cpus int) (all []results.Point) {
	if len(threads) == 0 && len(workers) == 0 && cpus > 1 {
		threads = []int{1, 2}
	} else if len(threads) == 0 {
		threads = []int{1}
	}
	for _, perWorker := range threads {
		counts := workers
		if len(counts) == 0 {
			full := max(1, cpus/perWorker)
			for n := 1; n < full; n *= 2 {
				counts = append(counts, n)
			}
			counts = append(counts, full)
		}
		for _, n := range counts {
			if point := (results.Point{Workers: n, Threads: perWorker}); !slices.Contains(all, point) {
				all = append(all, point)
			}
		}
	}
	return all
}

// profileSteps goes through every arm and point once a round, in an order that reverses each time, so that a drift in
// the machine's speed favours none.
func profileSteps(run *results.Run) ([]step, error) {
	type armPoint struct {
		arm string
		results.Point
	}
	var order []armPoint
	timed := map[armPoint]map[string]int{}
	for _, arm := range run.Arms {
		for _, point := range run.Points {
			order = append(order, armPoint{arm.Name, point})
			timed[armPoint{arm.Name, point}] = map[string]int{}
		}
	}
	err := run.AllRecords(func(record results.Record) error {
		if record.Timing != nil {
			pass := run.Passes[record.Pass-1]
			if counts, asked := timed[armPoint{record.Arm, results.Point{Workers: pass.Workers, Threads: pass.Threads}}]; asked {
				counts[record.Table]++
			}
		}
		return nil
	})

	var steps []step
	for round := 1; round <= run.Rounds; round++ {
		for _, next := range order {
			finished := map[string]bool{}
			for id, times := range timed[next] {
				if times >= round {
					finished[id] = true
				}
			}
			if len(finished) < run.Dataset.Held {
				label := fmt.Sprintf("%s %dx%d, round %d", next.arm, next.Workers, next.Threads, round)
				steps = append(steps, step{next.arm, label, next.Workers, next.Threads, finished})
			}
		}
		slices.Reverse(order)
	}
	return steps, err
}
