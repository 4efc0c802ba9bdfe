package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"ocrsweep/analysis/inference"
	"ocrsweep/profiles"
	"ocrsweep/results"
)

// Cost is a quote, with the interval that the spread of the times gives it.
type Cost struct {
	profiles.Quote
	// USD is dollars per 1,000 pages. It is nil without a price, and a list price has no interval.
	USD *inference.Estimate `json:"usd_per_1000_pages_estimate,omitempty"`
}

// Rented reports whether the price is that of a machine's time.
func (c Cost) Rented() bool { return c.HourlyUSD > 0 }

// pricer quotes a run's arms on one instance, at one rate, or with neither at the catalogue's default.
type pricer struct {
	catalogue profiles.Catalogue
	instance  *profiles.Item
	rate      float64
	pages     profiles.Pages
	// countedTables is Pricing.CountedTables.
	countedTables *inference.Estimate
	// askedSeconds is the part of pages.OtherSeconds that is the user's own, and not the time to find the tables.
	askedSeconds float64
	// unavailable says that the run names a price file or an instance that is not to be had here.
	unavailable bool
}

// CheckPricing fails if an experiment's price file is bad or its instance unknown.
func CheckPricing(pricing results.Pricing) error {
	_, err := newPricer(pricing)
	return err
}

func newPricer(pricing results.Pricing) (p pricer, err error) {
	p.rate = pricing.Rate
	if p.catalogue, err = profiles.LoadCatalogue(pricing.Prices); err != nil || pricing.Instance == "" {
		return p, err
	}
	instance, err := p.catalogue.Instance(pricing.Instance)
	p.instance = &instance
	return p, err
}

// pricers returns one for each way in which the index'th run is to be priced.
func (p Pricing) pricers(run *results.Run, index int) (all []pricer, err error) {
	prices := cmp.Or(p.Prices, run.Experiment.Prices)
	var pricings []results.Pricing
	for _, name := range p.Instances {
		pricings = append(pricings, results.Pricing{Instance: name, Prices: prices})
	}
	if len(p.Rates) > 0 {
		pricings = append(pricings, results.Pricing{Rate: p.Rates[min(index, len(p.Rates)-1)], Prices: prices})
	}
	asked := len(pricings) > 0 || p.Prices != ""
	if len(pricings) == 0 {
		pricings = []results.Pricing{{Instance: run.Experiment.Instance, Rate: run.Experiment.Rate, Prices: prices}}
	}
	for _, pricing := range pricings {
		one, err := newPricer(pricing)
		switch {
		case asked && errors.Is(err, profiles.ErrUnlisted):
			return nil, OptionError{err}
		case p.Prices != "" && err != nil:
			return nil, err
		}
		// A run made elsewhere still has its scores. Its error is dropped, since it could quote any file that the run names.
		one.unavailable, one.askedSeconds, one.countedTables = err != nil, p.Pages.OtherSeconds, p.CountedTables
		one.pages = profiles.Pages{
			TablesPerPage: cmp.Or(p.Pages.TablesPerPage, run.Dataset.TablesPerPage()),
			OtherSeconds:  cmp.Or(p.Pages.OtherSeconds, run.Dataset.PageSeconds, run.Experiment.PageSeconds),
		}
		all = append(all, one)
	}
	return all, nil
}

// cost prices an arm at one of its speeds, which is nil where nothing was timed.
func (p pricer) cost(arm *Arm, s *Speed) Cost {
	switch {
	case p.unavailable:
		return noPrice("the run's own price file or instance is not available here: give --prices")
	case len(arm.units()) == 0 && arm.Error != "":
		return noPrice("the arm could not start: " + arm.Error)
	case arm.Facts.Service != nil:
		return p.listPrice(arm, s)
	case s == nil:
		return noPrice("no time was measured")
	case arm.timedApart:
		return noPrice("the arms were timed on different models of CPU, so their prices would not compare: repeat the run with `sweep RUN --out NEW`")
	case s.Partial && arm.Unfinished():
		return noPrice(unfinished)
	case s.Partial:
		return noPrice("only some of the tables were timed this way, and they need not be like the rest")
	}
	cost := Cost{Quote: p.quote(arm, s, s.msPerTable.Value)}
	if cost.Priced() {
		cost.USD = new(p.widened(s.msPerTable).Map(func(ms float64) float64 { return p.quote(arm, s, ms).USDPer1000Pages }))
	}
	return cost
}

// widened adds the doubt about how many tables a page has to that about their time, since the work is their product.
func (p pricer) widened(ms inference.Estimate) inference.Estimate {
	// leastShare keeps a price above zero.
	const leastShare = 0.01
	tables := p.countedTables
	if tables == nil || tables.Value <= 0 || ms.Low == nil || ms.Value <= 0 {
		return ms
	}
	reach := func(msLimit, tablesLimit float64) float64 {
		return math.Hypot(msLimit/ms.Value-1, tablesLimit/tables.Value-1)
	}
	ms.Low, ms.High = new(ms.Value*max(1-reach(*ms.Low, tables.Lower()), leastShare)), new(ms.Value*(1+reach(*ms.High, tables.Upper())))
	return ms
}

const unfinished = "the arm is unfinished, and the tables so far need not be like the rest: resume the run"

func (p pricer) quote(arm *Arm, s *Speed, msPerTable float64) (quote profiles.Quote) {
	workload := s.workload(msPerTable)
	workload.Pages = p.pages
	workload.FullWasTimed = slices.ContainsFunc(arm.Speeds, func(other *Speed) bool {
		return !other.Partial && other.Hardware.Kind() == s.Hardware.Kind() && other.workload(msPerTable).Full()
	})
	switch {
	case p.instance != nil:
		quote = workload.On(*p.instance)
	case p.rate > 0 && s.Hardware.Kind() != ratedMachine(arm.folder):
		quote = workload.AtRate(p.rate).Assuming("the run spans several kinds of machine, and the rate is assumed to hold for each")
	case p.rate > 0:
		quote = workload.AtRate(p.rate)
	default:
		quote = p.catalogue.Assume(workload)
	}
	if s.Converted > 0 {
		return quote.Assuming("tables timed with other workers or CPUs are converted to these, assuming cores of equal speed")
	}
	return quote
}

// listPrice is the price of a service, by the page or by the token.
func (p pricer) listPrice(arm *Arm, s *Speed) Cost {
	service := arm.Facts.Service
	var quote profiles.Quote
	switch {
	case service.PriceItem != "":
		item, err := p.catalogue.Service(service.PriceItem)
		if err != nil {
			return noPrice(err.Error())
		}
		quote = profiles.ByThePage(item, p.pages)
	case service.USDPerMillionInputTokens <= 0 && service.USDPerMillionOutputTokens <= 0:
		return noPrice("someone else runs this engine, and no price was given for it")
	case arm.Unfinished():
		return noPrice(unfinished)
	default:
		if quote = p.byTheToken(arm, s); !quote.Priced() {
			return noPrice("the service reported no tokens")
		}
	}
	return Cost{quote, &inference.Estimate{Value: quote.USDPer1000Pages}}
}

func (p pricer) byTheToken(arm *Arm, s *Speed) profiles.Quote {
	// A request that timed out is still billed, so a unit without a count is taken to cost as the others do, unless
	// it is a page that had no crop to send.
	counted := Keep(arm.units(), func(r *record) bool {
		return r.Usage != results.Usage{} || r.page != nil && !r.failed() && r.page.found == 0 && !arm.Facts.TakesPages
	})
	if len(counted) == 0 {
		return profiles.Quote{}
	}
	mean := func(tokens func(results.Usage) int) float64 {
		return meanOf(counted, func(r *record) (_, _ float64) { return float64(tokens(r.Usage)), 1 }, inference.Options{}).Value
	}
	service := arm.Facts.Service
	input, output := mean(func(u results.Usage) int { return u.InputTokens }), mean(func(u results.Usage) int { return u.OutputTokens })
	perThousand := (input*service.USDPerMillionInputTokens + output*service.USDPerMillionOutputTokens) / 1e6 * 1000
	sent := p.pages
	sent.OtherSeconds = 0
	quote := profiles.Quote{
		USDPer1000Pages: perThousand * sent.UnitsPerPage(), Instance: service.Model, Basis: profiles.ListPrice, Scope: sent.Scope(),
		Assumption: fmt.Sprintf("%.0f input and %.0f output tokens each, as reported for %d of %d, at %s and %s a million",
			input, output, len(counted), len(arm.units()), profiles.Dollars(service.USDPerMillionInputTokens), profiles.Dollars(service.USDPerMillionOutputTokens)),
	}
	// Where the service is sent crops, finding them takes a machine of the user's own.
	if s != nil && quote.Priced() {
		if finding := p.quote(arm, s, s.StagesMS["find"]); finding.Priced() {
			quote.USDPer1000Pages, quote.Scope = quote.USDPer1000Pages+finding.USDPer1000Pages, finding.Scope
			quote.Assumption += fmt.Sprintf("; and %s for the rest, on %s", profiles.Dollars(finding.USDPer1000Pages), finding.Instance)
		}
	}
	quote.USDPer1000Tables = sent.PerThousandTables(quote.USDPer1000Pages)
	return quote
}

func noPrice(why string) Cost {
	return Cost{Basis: profiles.NoPrice, Assumption: why}
}
