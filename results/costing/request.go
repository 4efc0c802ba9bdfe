package costing

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"ocrsweep/profiles"
	"ocrsweep/results"
)

// Request is a question about cost. A number is above zero, or zero where it was not given.
type Request struct {
	// Instances are each tried for every arm. Rates has one rate for all the runs, or one for each. With neither,
	// a run is priced as its experiment says.
	Instances []string
	Rates     []float64
	Prices    string
	// PagesPerHour stands in for runs.
	PagesPerHour float64
	Pages        profiles.Pages

	// Arms names those that may be the answer. Without it, any may whose TEDS is Within this of the best. With
	// neither, the Ruling decides, or else the experiment's margin.
	Arms   []string
	Within *float64
	Ruling *Ruling

	// JobPages or MonthlyPages is the work. A month's comes in Batches, and Deadline is for the job or a batch.
	JobPages, MonthlyPages, Batches float64
	Deadline                        time.Duration
	// Boot is the time before an instance can start its workers, and Idle the time that it stays up when done.
	Boot, Idle time.Duration
}

// Ruling is what came of an experiment's rule.
type Ruling struct {
	// Statement is the rule in words, and Result what came of it.
	Statement, Result string
	// Allowed has the arms that may be the answer, by run folder.
	Allowed map[string][]string
}

// Check finds what is wrong with asking this of these runs.
func (r Request) Check(runs []*results.Run) error {
	switch {
	case len(runs) == 0 && (r.PagesPerHour == 0 || len(r.Instances)+len(r.Rates) != 1):
		return errors.New("name a run, or give --pages-per-hour with one --rate or one --instance")
	case len(runs) == 0 && r.Pages.OtherSeconds > 0:
		return errors.New("--page-seconds needs a run: count the rest of the pipeline in --pages-per-hour")
	case len(runs) > 0 && r.PagesPerHour > 0:
		return errors.New("give a run or --pages-per-hour, not both")
	case len(r.Rates) > 1 && len(r.Rates) != len(runs):
		return fmt.Errorf("%d rates for %s: give one for all, or one for each", len(r.Rates), profiles.Count(float64(len(runs)), "run"))
	case len(r.Rates) == 1 && len(runs) > 1 && len(machines(runs...)) > 1:
		return errors.New("the runs are from different machines: give --rate once for each run, in their order")
	case r.Deadline > 0 && r.JobPages+r.MonthlyPages == 0:
		return errors.New("--deadline needs --pages or --monthly-pages")
	case r.Boot < 0 || r.Idle < 0:
		return errors.New("--boot and --idle cannot be negative")
	case r.Within != nil && !(*r.Within >= 0 && *r.Within <= 1):
		return fmt.Errorf("--within %g is not between 0 and 1", *r.Within)
	}
	for _, name := range r.Arms {
		if !slices.ContainsFunc(runs, func(run *results.Run) bool { return run.Arm(name) != nil }) {
			return fmt.Errorf("no run has an arm %q", name)
		}
	}
	return nil
}

// pricers returns one Pricer for each way in which the index'th run is to be priced.
func (r Request) pricers(stored results.Pricing, index int) ([]Pricer, error) {
	stored.Prices = cmp.Or(r.Prices, stored.Prices)
	var pricings []results.Pricing
	for _, name := range r.Instances {
		pricings = append(pricings, results.Pricing{Instance: name, Prices: stored.Prices})
	}
	if len(r.Rates) > 0 {
		pricings = append(pricings, results.Pricing{Rate: r.Rates[min(index, len(r.Rates)-1)], Prices: stored.Prices})
	}
	if len(pricings) == 0 {
		pricings = append(pricings, stored)
	}
	var pricers []Pricer
	for _, pricing := range pricings {
		pricer, err := New(pricing)
		if err != nil {
			return nil, err
		}
		pricer.Pages = r.Pages
		pricers = append(pricers, pricer)
	}
	return pricers, nil
}
