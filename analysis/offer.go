package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ocrsweep/analysis/inference"
	"ocrsweep/profiles"
	"ocrsweep/results"
)

// Offer is one way to buy the work: an arm, as timed on one kind of machine, at one price.
type Offer struct {
	Arm *Arm
	// Speed is nil where no time was measured.
	Speed *Speed
	Cost
	// PageSeconds is the time that the price includes for the rest of the pipeline, and TableStage the price without it.
	PageSeconds, TableStage float64

	// Bill is for the job or the month, and AlwaysOn for a month on instances that never stop.
	Bill     *Bill
	AlwaysOn *profiles.Plan
	// PassedOver says why a priced offer cannot be the answer.
	PassedOver Reason

	pricer pricer
}

// Bill is a plan, with its cost at either end of the throughput's interval.
type Bill struct {
	profiles.Plan
	Low  *float64 `json:"usd_low,omitempty"`
	High *float64 `json:"usd_high,omitempty"`
	// SafeInstances meet the deadline at the slow end.
	SafeInstances float64 `json:"instances_at_slow_end,omitzero"`
}

// price lists the arm's offers. The cheapest gives the arm and its speeds their costs.
func (a *Arm) price(pricers []pricer) (offers []*Offer) {
	if len(a.Speeds) == 0 || a.Facts.Service != nil {
		pricers = pricers[:1]
	}
	for _, p := range pricers {
		for _, speed := range a.bestSpeeds(p) {
			offer := &Offer{Arm: a, Speed: speed, Cost: p.cost(a, speed), pricer: p}
			if alone := p; offer.Rented() && p.pages.OtherSeconds > 0 && !p.pages.TimedWhole {
				alone.pages.OtherSeconds = 0
				offer.PageSeconds, offer.TableStage = p.pages.OtherSeconds, alone.cost(a, speed).USDPer1000Pages
			}
			offers = append(offers, offer)
		}
	}
	main := cmp.Or(cheapest(Keep(offers, (*Offer).Priced)), offers[0])
	a.Speed, a.Cost = main.Speed, main.Cost
	for _, speed := range a.Speeds {
		speed.Cost = main.pricer.cost(a, speed)
	}
	return offers
}

// OfThroughput prices pages an hour that the user measured some other way.
func OfThroughput(pagesPerHour float64, options Options) (*Analysis, error) {
	switch pricing := options.Pricing; {
	case pagesPerHour == 0 || len(pricing.Instances)+len(pricing.Rates) != 1:
		return nil, OptionError{errors.New("name a run, or give --pages-per-hour with one --rate or one --instance")}
	case pricing.Pages.OtherSeconds > 0:
		return nil, OptionError{errors.New("--page-seconds needs a run: count the rest of the pipeline in --pages-per-hour")}
	}
	if err := options.check(nil); err != nil {
		return nil, OptionError{err}
	}
	noRun := &results.Run{}
	pricers, err := options.Pricing.pricers(noRun, 0)
	if err != nil {
		return nil, err
	}
	p := pricers[0]
	quote, source := profiles.Quote{HourlyUSD: p.rate}, "your rate"
	if item := p.instance; item != nil {
		quote = profiles.Quote{HourlyUSD: item.USD, Instance: item.Name, GPU: item.GPU != ""}
		source = fmt.Sprintf("the price of %s (%s)", item.Name, item.Provenance())
	}
	quote.PagesPerHour, quote.USDPer1000Pages = pagesPerHour, profiles.USDPer1000(quote.HourlyUSD, pagesPerHour)
	quote.Basis, quote.Scope = profiles.Given, "whatever work your throughput covers"
	quote.Assumption = fmt.Sprintf("your %s pages an hour, at %s", profiles.Number(pagesPerHour), source)
	quote.USDPer1000Tables = p.pages.PerThousandTables(quote.USDPer1000Pages)
	offer := &Offer{Arm: &Arm{folder: noRun}, Cost: Cost{quote, &inference.Estimate{Value: quote.USDPer1000Pages}}}
	a := &Analysis{Options: options, Catalogue: p.catalogue, Offers: []*Offer{offer}}
	offer.bill(options.Job)
	a.Answer = cheapest(a.open())
	return a, nil
}

// ColdStartHours is the time to load the engine.
func (o *Offer) ColdStartHours() float64 { return cmp.Or(o.Speed, &Speed{}).ColdStartMS / msPerHour }

// Machine is what is rented, at the offer's price.
func (o *Offer) Machine(job Job) profiles.Machine { return o.machineAt(job, o.USDPer1000Pages) }

func (o *Offer) machineAt(job Job, usdPer1000Pages float64) profiles.Machine {
	return profiles.Machine{
		HourlyUSD: o.HourlyUSD, PagesPerHour: o.HourlyUSD / usdPer1000Pages * 1000,
		StartHours: job.Boot.Hours() + o.ColdStartHours(), IdleHours: job.Idle.Hours(),
	}
}

func (o *Offer) bill(job Job) {
	if job.TotalPages() == 0 || !o.Priced() {
		return
	}
	if !o.Rented() {
		o.Bill = &Bill{USD: o.USDPer1000Pages * job.TotalPages() / 1000}
		return
	}
	planAt := func(usd float64) (plan profiles.Plan, inTime bool) {
		if job.MonthlyPages > 0 {
			return o.machineAt(job, usd).Month(job.MonthlyPages, job.Batches, job.Deadline.Hours())
		}
		return o.machineAt(job, usd).Job(job.Pages, job.Deadline.Hours())
	}
	if job.MonthlyPages > 0 {
		o.AlwaysOn = new(o.Machine(job).AlwaysOn(job.MonthlyPages))
	}
	plan, inTime := planAt(o.USDPer1000Pages)
	if !inTime {
		o.PassedOver = MissesDeadline
		return
	}
	if o.Bill = (&Bill{Plan: plan}); o.USD.Low == nil {
		return
	}
	fast, _ := planAt(*o.USD.Low)
	if slow, inTime := planAt(*o.USD.High); inTime {
		o.Bill.Low, o.Bill.High, o.Bill.SafeInstances = &fast.USD, &slow.USD, slow.Instances
	}
}

// Total is what priced offers are ranked by: the bill or, without a job, the price of 1,000 pages.
func (o *Offer) Total() inference.Estimate {
	if o.Bill != nil {
		return inference.Estimate{Value: o.Bill.USD, Low: o.Bill.Low, High: o.Bill.High}
	}
	return *o.USD
}

// cheapest is nil without offers. All must be priced.
func cheapest(offers []*Offer) *Offer {
	if len(offers) == 0 {
		return nil
	}
	return slices.MinFunc(offers, func(a, b *Offer) int { return cmp.Compare(a.Total().Value, b.Total().Value) })
}
