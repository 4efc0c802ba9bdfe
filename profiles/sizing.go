package profiles

import "math"

// HoursPerMonth is a twelfth of a year, as clouds count it.
const HoursPerMonth = 730

// Machine is something to rent by the second.
type Machine struct {
	HourlyUSD, PagesPerHour float64
	// StartHours is paid for before the first page, and IdleHours after the last.
	StartHours, IdleHours float64
}

// Plan is how some pages get done, and the bill.
type Plan struct {
	Instances float64 `json:"instances"`
	// Hours runs from starting the instances to the last page.
	Hours float64 `json:"hours"`
	USD   float64 `json:"usd"`
	// OverheadUSD is the part of USD that buys starting and standing idle.
	OverheadUSD float64 `json:"overhead_usd"`
}

// Job plans pages on the fewest instances that meet the deadline, or on one if that is zero. It returns false if
// an instance could not start and finish a page in time.
func (m Machine) Job(pages, deadlineHours float64) (Plan, bool) {
	work, instances := pages/m.PagesPerHour, 1.0
	if deadlineHours > 0 {
		working := deadlineHours - m.StartHours
		if working < 1/m.PagesPerHour {
			return Plan{}, false
		}
		instances = roundUp(work / working)
	}
	overhead := instances * m.overheadUSD()
	return Plan{Instances: instances, Hours: m.StartHours + work/instances, USD: work*m.HourlyUSD + overhead, OverheadUSD: overhead}, true
}

// Month plans a month's pages as equal batches, for each of which instances start and stop. The plan's Hours are
// those of one batch, which must end by the deadline and before the next begins.
func (m Machine) Month(pages, batches, deadlineHours float64) (Plan, bool) {
	period := HoursPerMonth / batches
	if deadlineHours == 0 || deadlineHours > period {
		deadlineHours = period
	}
	plan, inTime := m.Job(pages/batches, deadlineHours)
	// An instance that is still up when the next batch comes is not paid for twice.
	overlap := max(0, plan.Hours+m.IdleHours-period) * plan.Instances * m.HourlyUSD
	plan.USD, plan.OverheadUSD = (plan.USD-overlap)*batches, (plan.OverheadUSD-overlap)*batches
	return plan, inTime
}

// AlwaysOn plans a month's pages, arriving evenly, on instances that never stop.
func (m Machine) AlwaysOn(pages float64) Plan {
	work := pages / m.PagesPerHour
	instances := roundUp(work / HoursPerMonth)
	usd := instances * HoursPerMonth * m.HourlyUSD
	return Plan{Instances: instances, Hours: HoursPerMonth, USD: usd, OverheadUSD: max(0, usd-work*m.HourlyUSD)}
}

// BreakEvenSpeed is the pages an hour at which a machine at another rate costs the same per page.
func (m Machine) BreakEvenSpeed(hourlyUSD float64) float64 { return hourlyUSD / m.pageUSD() }

// BreakEvenJob is the size of job above which one rival is cheaper than one m, starts and idle time included. It
// returns false if the rival's pages cost no less.
func (m Machine) BreakEvenJob(rival Machine) (float64, bool) {
	saved := m.pageUSD() - rival.pageUSD()
	if saved <= 0 {
		return 0, false
	}
	return max(0, (rival.overheadUSD()-m.overheadUSD())/saved), true
}

// BreakEvenMonth is the monthly volume up to which always-on instances of m cost no more than one always-on
// machine at another rate, however fast that is.
func (m Machine) BreakEvenMonth(hourlyUSD float64) float64 {
	return math.Floor(hourlyUSD/m.HourlyUSD+slack) * m.PagesPerHour * HoursPerMonth
}

func (m Machine) pageUSD() float64     { return m.HourlyUSD / m.PagesPerHour }
func (m Machine) overheadUSD() float64 { return (m.StartHours + m.IdleHours) * m.HourlyUSD }

// slack keeps rounding error in an exact fit from adding an instance.
const slack = 1e-9

func roundUp(instances float64) float64 { return max(1, math.Ceil(instances-slack)) }
