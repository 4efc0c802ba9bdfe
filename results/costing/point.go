package costing

import (
	"cmp"
	"slices"

	"ocrsweep/profiles"
	"ocrsweep/results"
)

// closeEnough is the share of the top throughput within which the point with fewer threads in all is preferred.
const closeEnough = 0.02

// BestPoint gives the index of the one that stands for an arm, among its throughputs in the run's order. It has a
// price if any has. In a profile it then has the fewest failures, since a table that crashes is quickly over, and
// the most pages an hour. A sweep's points are on different tables, so there it is the first, which has the most.
func BestPoint(run *results.Run, points []results.Throughput, quote func(results.Throughput) profiles.Quote) int {
	var priced, all []int
	for i, point := range points {
		if all = append(all, i); quote(point).Priced() {
			priced = append(priced, i)
		}
	}
	if len(priced) > 0 {
		all = priced
	}
	if !run.Profile {
		return all[0]
	}
	best := slices.MaxFunc(all, func(i, j int) int {
		return cmp.Or(cmp.Compare(points[j].FailedShare(), points[i].FailedShare()), cmp.Compare(points[i].PagesPerHour, points[j].PagesPerHour))
	})
	top := points[best]
	for _, i := range all {
		p := points[i]
		if p.FailedShare() <= top.FailedShare() && p.PagesPerHour >= top.PagesPerHour*(1-closeEnough) && p.Workers*p.Threads < points[best].Workers*points[best].Threads {
			best = i
		}
	}
	return best
}

// bestPoints keeps one throughput for each hardware.
func (p Pricer) bestPoints(run *results.Run, points []results.Throughput) (best []results.Throughput) {
	for _, point := range points {
		same := func(other results.Throughput) bool { return other.Hardware == point.Hardware }
		if !slices.ContainsFunc(best, same) {
			rivals := slices.DeleteFunc(slices.Clone(points), func(other results.Throughput) bool { return !same(other) })
			best = append(best, rivals[BestPoint(run, rivals, func(t results.Throughput) profiles.Quote { return p.Quote(run, t) })])
		}
	}
	return best
}
