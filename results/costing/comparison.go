package costing

import (
	"cmp"
	"fmt"
	"slices"

	"ocrsweep/profiles"
	"ocrsweep/results"
)

// Comparison answers a Request.
type Comparison struct {
	Rows []Row
	// Answer is the row with the Advice, or nil if no row will do.
	Answer *Row

	request   Request
	catalogue profiles.Catalogue
	within    float64
}

// Compare prices every arm of the runs and picks the answer. The request must have passed its Check.
func Compare(runs []*results.Run, request Request) (*Comparison, error) {
	c := &Comparison{request: request}
	if len(runs) == 0 {
		pricers, err := request.pricers(results.Pricing{}, 0)
		if err != nil {
			return nil, err
		}
		c.Rows, c.catalogue = []Row{pricers[0].givenRow(request.PagesPerHour)}, pricers[0].catalogue
	}
	for i, run := range runs {
		pricers, err := request.pricers(run.Experiment.Pricing, i)
		if err != nil {
			return nil, err
		}
		rows, err := rowsOf(run, pricers)
		if err != nil {
			return nil, err
		}
		c.Rows = append(c.Rows, rows...)
		if i == 0 {
			c.catalogue, c.within = pricers[0].catalogue, run.Experiment.Margin
		}
	}
	if request.Within != nil {
		c.within = *request.Within
	}
	for i := range c.Rows {
		if row := &c.Rows[i]; row.Priced() {
			row.Price = &row.USDPer1000Pages
			c.bill(row)
		}
	}
	c.narrow()
	if c.Answer = c.cheapest(func(Row) bool { return true }); c.Answer != nil {
		c.Answer.Advice = c.advise()
	}
	return c, nil
}

func (c *Comparison) pages() float64 { return c.request.JobPages + c.request.MonthlyPages }

// machine is the row's, were a thousand pages to cost usd.
func (c *Comparison) machine(row *Row, usd float64) profiles.Machine {
	return profiles.Machine{
		HourlyUSD: row.HourlyUSD, PagesPerHour: row.HourlyUSD / usd * 1000,
		StartHours: c.request.Boot.Hours() + row.coldStartHours, IdleHours: c.request.Idle.Hours(),
	}
}

func (c *Comparison) plan(machine profiles.Machine) (profiles.Plan, bool) {
	if c.request.MonthlyPages > 0 {
		return machine.Month(c.request.MonthlyPages, c.request.Batches, c.request.Deadline.Hours())
	}
	return machine.Job(c.request.JobPages, c.request.Deadline.Hours())
}

func (c *Comparison) bill(row *Row) {
	if c.pages() == 0 {
		return
	}
	if !row.rented() {
		row.Bill = &Bill{Plan: profiles.Plan{USD: row.USDPer1000Pages * c.pages() / 1000}}
		return
	}
	machine := c.machine(row, row.USDPer1000Pages)
	if c.request.MonthlyPages > 0 {
		row.AlwaysOn = new(machine.AlwaysOn(c.request.MonthlyPages))
	}
	plan, inTime := c.plan(machine)
	if !inTime {
		row.PassedOver = fmt.Sprintf("it takes %s to start and do a page, which leaves no time", profiles.Hours(machine.StartHours+1/machine.PagesPerHour))
		return
	}
	row.Bill = &Bill{Plan: plan}
	if row.Low != nil {
		fast, _ := c.plan(c.machine(row, *row.Low))
		if slow, inTime := c.plan(c.machine(row, *row.High)); inTime {
			row.Bill.Low, row.Bill.High, row.Bill.SafeInstances = &fast.USD, &slow.USD, slow.Instances
		}
	}
}

// narrow passes over the rows that should not be the answer, however cheap.
func (c *Comparison) narrow() {
	c.passOver("every table failed", func(row Row) bool { return row.Tables > 0 && row.Failed == row.Tables })
	c.passOver("the same arm was measured on this instance", func(row Row) bool {
		return row.Basis == profiles.Estimate && c.any(func(other Row) bool {
			return other.Basis == profiles.Measured && other.Arm == row.Arm && other.Instance == row.Instance && other.tables == row.tables
		})
	})
	if len(c.request.Arms) > 0 {
		c.passOver("not named by --arm", func(row Row) bool { return !slices.Contains(c.request.Arms, row.Arm) })
		return
	}
	if ruling := c.request.Ruling; ruling != nil {
		c.passOver("the experiment's rule does not choose it", func(row Row) bool { return !slices.Contains(ruling.Allowed[row.Run], row.Arm) })
		return
	}
	c.prefer("a service, whose price has another scope: name it with --arm", Row.rented)
	c.prefer("unfinished", func(row Row) bool { return !row.unfinished })
	open := c.open()
	if len(open) == 0 {
		return
	}
	c.passOver("not run on the same tables and metric as "+open[0].Run+": name it with --arm", func(row Row) bool { return row.tables != open[0].tables })

	failing := func(row Row) float64 { return float64(row.Failed) / float64(max(row.Tables, 1)) }
	bestTEDS, fewestFailing := 0.0, 1.0
	for _, row := range c.open() {
		if row.TEDS != nil {
			bestTEDS = max(bestTEDS, row.TEDS.Value)
		}
		fewestFailing = min(fewestFailing, failing(*row))
	}
	// A failure scores 0, so where there are scores it is already in them.
	c.passOver("it fails more tables", func(row Row) bool { return row.TEDS == nil && failing(row) > fewestFailing+c.within })
	c.passOver(fmt.Sprintf("its TEDS is more than %g below the best", c.within), func(row Row) bool { return row.TEDS != nil && row.TEDS.Value < bestTEDS-c.within })
	c.prefer("it has no score", func(row Row) bool {
		return c.any(func(other Row) bool { return other.Arm == row.Arm && other.TEDS != nil })
	})
}

// open lists the rows that can still be the answer.
func (c *Comparison) open() []*Row {
	var open []*Row
	for i := range c.Rows {
		if row := &c.Rows[i]; row.Priced() && row.PassedOver == "" {
			open = append(open, row)
		}
	}
	return open
}

func (c *Comparison) any(matches func(Row) bool) bool {
	return slices.ContainsFunc(c.open(), func(row *Row) bool { return matches(*row) })
}

func (c *Comparison) passOver(why string, matches func(Row) bool) {
	for _, row := range c.open() {
		if matches(*row) {
			row.PassedOver = why
		}
	}
}

// prefer passes over the other rows, if any row matches.
func (c *Comparison) prefer(whyNot string, matches func(Row) bool) {
	if c.any(matches) {
		c.passOver(whyNot, func(row Row) bool { return !matches(row) })
	}
}

func (c *Comparison) cheapest(matches func(Row) bool) *Row {
	rows := slices.DeleteFunc(c.open(), func(row *Row) bool { return !matches(*row) })
	if len(rows) == 0 {
		return nil
	}
	return slices.MinFunc(rows, func(a, b *Row) int { return cmp.Compare(a.cost(), b.cost()) })
}

// cost is what rows are ranked by.
func (r Row) cost() float64 {
	if r.Bill != nil {
		return r.Bill.USD
	}
	return r.USDPer1000Pages
}
