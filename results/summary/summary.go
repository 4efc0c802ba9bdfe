// Package summary turns the records of one or more runs into estimates, comparisons and a verdict. It decides what
// is true; package report decides how it looks.
package summary

import (
	"cmp"
	"fmt"
	"slices"

	"ocrsweep/results"
)

// Options override what the runs' experiments say. The zero Options override nothing.
type Options struct {
	Pricing  results.Pricing
	Baseline string
	Margin   *float64
	// By names tags to break TEDS down by, beside those with few enough values to be shown unasked.
	By []string
}

// OptionError is a fault in the Options, as opposed to one in a run.
type OptionError struct{ error }

// Summary is everything that a report says. Its names and notes hold users' text, unescaped.
type Summary struct {
	// Verdict is the result in words. Its first sentence can stand alone.
	Verdict []string `json:"verdict"`
	// Warnings say why a figure may mislead, and Limits what the data cannot show.
	Warnings []string `json:"warnings,omitempty"`
	Limits   []string `json:"limits,omitempty"`

	Runs []*Run `json:"runs"`
	// Differences lists all that the runs do not share.
	Differences []Difference `json:"differences,omitempty"`
	// Tables and Documents count those that any arm has reached.
	Tables    int `json:"tables"`
	Documents int `json:"documents"`
	// Arms are those with records, and Absent the others.
	Arms   []*Arm   `json:"arms"`
	Absent []Absent `json:"absent_arms,omitempty"`
	// HeldFixed says whether arms that should have had the same crops and grids had them.
	HeldFixed []Check `json:"held_fixed,omitempty"`

	// Breakdowns starts with the one by size.
	Breakdowns []Breakdown `json:"breakdowns,omitempty"`
	Baseline   string      `json:"baseline,omitempty"`
	Margin     float64     `json:"margin"`
	// Pairs is the number of comparisons that every gap is corrected for.
	Pairs       int           `json:"pairs"`
	Comparisons []Comparison  `json:"comparisons,omitempty"`
	Decision    *Decision     `json:"decision,omitempty"`
	Best        []BestSetting `json:"best_settings,omitempty"`
}

// Absent is an arm without records, and so without figures.
type Absent struct {
	Arm    string `json:"arm"`
	Reason string `json:"reason"`
}

// Of summarises one or more runs, finished or not. The first run's experiment gives the baseline, margin and rule.
func Of(runs []*results.Run, options Options) (Summary, error) {
	decision := runs[0].Experiment.Decision
	s := Summary{Margin: *cmp.Or(options.Margin, &decision.Margin)}
	if !(s.Margin >= 0 && s.Margin <= 1) {
		return s, OptionError{fmt.Errorf("margin %g is not between 0 and 1", s.Margin)}
	}
	for i, label := range labels(runs) {
		run, err := read(runs[i], label, len(runs) > 1)
		if err != nil {
			return s, err
		}
		if err := run.price(options.Pricing); err != nil {
			return s, err
		}
		s.add(run)
	}
	s.Tables, s.Documents = countTables(s.Arms)
	s.Differences = differences(s.Runs)
	s.HeldFixed = heldFixed(s.Arms)

	scored := s.Scored()
	s.Pairs = len(scored) * (len(scored) - 1) / 2
	var err error
	if s.Breakdowns, err = breakdowns(scored, options.By); err != nil {
		return s, err
	}
	if err := s.compareWithBaseline(options.Baseline, decision.Baseline); err != nil {
		return s, err
	}
	markFront(s.contenders())
	s.Decision = s.decide(decision.Rule)
	s.Best = s.bestSettings()
	s.Verdict, s.Warnings, s.Limits = s.verdict(), s.warnings(), s.limits()
	return s, nil
}

func (s *Summary) add(run *Run) {
	s.Runs = append(s.Runs, run)
	for _, arm := range run.arms {
		switch {
		case len(arm.records) > 0:
			arm.estimate()
			s.Arms = append(s.Arms, arm)
		case arm.Error != "":
			s.Absent = append(s.Absent, Absent{arm.Name, "could not start: " + arm.Error})
		default:
			s.Absent = append(s.Absent, Absent{arm.Name, "had not begun"})
		}
	}
}

// Scored lists the arms that have tables with truth.
func (s Summary) Scored() []*Arm {
	return keep(s.Arms, func(arm *Arm) bool { return arm.TEDS != nil })
}

// contenders are the arms that can be ranked by their means: those that share the matcher, if any do, and of them
// the ones scored on the same tables as the most complete.
func (s Summary) contenders() []*Arm {
	arms := s.Scored()
	if sharing := keep(arms, func(arm *Arm) bool { return !arm.Facts.WholeSystem }); len(sharing) > 0 {
		arms = sharing
	}
	if len(arms) == 0 {
		return nil
	}
	fullest := slices.MaxFunc(arms, func(a, b *Arm) int { return cmp.Compare(a.TEDS.Tables, b.TEDS.Tables) })
	return keep(arms, fullest.sameTables)
}

func leader(arms []*Arm) *Arm {
	return slices.MaxFunc(arms, func(a, b *Arm) int { return cmp.Compare(a.TEDS.Value, b.TEDS.Value) })
}

func keep[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !wanted(one) })
}

func countTables(arms []*Arm) (tables, documents int) {
	keys, names := map[tableKey]bool{}, map[string]bool{}
	for _, arm := range arms {
		for _, record := range arm.records {
			keys[record.key], names[record.Document] = true, true
		}
	}
	return len(keys), len(names)
}
