// Package results defines experiments and records, and keeps them in a run folder. Every figure is computed from
// the records.
package results

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"ocrsweep/table"
)

// Experiment is what the user asked for: fixed settings, and at most one setting with several values.
type Experiment struct {
	// Dataset is a folder or file. Empty means the generated set.
	Dataset  string `json:"dataset,omitempty" yaml:"dataset"`
	Variable `json:"settings" yaml:",inline"`

	// Truth is TextLayer, or empty for the dataset's labels.
	Truth string `json:"truth,omitempty" yaml:"truth"`
	// Only keeps the tables with these ids or, with a finder, the pages. Empty means all.
	Only Values `json:"only,omitempty" yaml:"only"`
	// Limit draws a sample of this many tables or, with a finder, pages. Zero means all.
	Limit int `json:"limit,omitempty" yaml:"limit"`
	// Seed drives the sample and simulated scans.
	Seed    uint64        `json:"seed" yaml:"seed"`
	TEDS    string        `json:"teds" yaml:"teds"`
	Timeout time.Duration `json:"timeout_ns" yaml:"timeout"`
	// Workers is zero for as many as fill the CPU allowance.
	Workers int `json:"workers,omitempty" yaml:"workers"`
	// Models is the model folder. Empty means the default one.
	Models string `json:"models,omitempty" yaml:"models"`

	Decision `json:"decision" yaml:",inline"`
	Pricing  `json:"pricing" yaml:",inline"`
}

// Variable holds the settings that an experiment may vary, as typed. An empty one takes its default.
type Variable struct {
	Engine Values `json:"engine,omitempty" yaml:"engine"`
	// Options are added to every engine's SPEC.
	Options map[string]Values `json:"options,omitempty" yaml:"options"`
	// Arm gives arms whole, each as [NAME=]SPEC[@setting=value]...
	Arm    Values `json:"arm,omitempty" yaml:"arm"`
	Finder Values `json:"finder,omitempty" yaml:"finder"`
	// Crop holds dpi, scale and the like. In files they stand beside the other settings.
	Crop    map[string]Values `json:"-" yaml:"crop,omitempty"`
	Grid    Values            `json:"grid,omitempty" yaml:"grid"`
	Matcher Values            `json:"matcher,omitempty" yaml:"matcher"`
	Threads Values            `json:"threads,omitempty" yaml:"threads"`
}

// Decision says, before any result is seen, how arms are to be compared.
type Decision struct {
	// Baseline names the arm that the others are paired with. Empty means the first.
	Baseline string `json:"baseline,omitempty" yaml:"baseline"`
	// Margin is the largest gap in TEDS that counts as a tie.
	Margin float64 `json:"margin" yaml:"margin"`
	Rule   *Rule   `json:"rule,omitempty" yaml:"rule"`
}

// Rule picks an arm: the cheapest, or the fastest, of those shown to be within a gap of the best TEDS.
type Rule struct {
	Choose string  `json:"choose" yaml:"choose"`
	Within float64 `json:"within" yaml:"within"`
	// Bucket and Tags narrow the tables that the TEDS is judged on.
	Bucket table.Bucket      `json:"bucket,omitempty" yaml:"bucket"`
	Tags   map[string]string `json:"tags,omitempty" yaml:"tags"`
}

// What a Rule can choose by.
const (
	Cheapest = "cheapest"
	Fastest  = "fastest"
)

// Pricing says what an hour of the machine costs. With neither Instance nor Rate, a default is assumed and named.
type Pricing struct {
	Instance string  `json:"instance,omitempty" yaml:"instance"`
	Rate     float64 `json:"rate,omitempty" yaml:"rate"`
	// Prices is the user's own price file.
	Prices string `json:"prices,omitempty" yaml:"prices"`
	// PageSeconds is a worker's time to render and search a page, where the dataset does not record it.
	PageSeconds float64 `json:"page_seconds,omitempty" yaml:"page_seconds"`
}

// DefaultExperiment returns the values that hold until a file or a flag says otherwise.
func DefaultExperiment() Experiment {
	return Experiment{Seed: 1, TEDS: "plain", Timeout: 2 * time.Minute, Margin: 0.01}
}

// Validate checks all but the variable settings, whose meaning lies with the pipeline.
func (e Experiment) Validate() error {
	switch {
	case e.Truth != "" && e.Truth != Labels && e.Truth != TextLayer:
		return fmt.Errorf("truth is %q, want %s or %s", e.Truth, Labels, TextLayer)
	case e.Limit < 0:
		return fmt.Errorf("limit %d is negative", e.Limit)
	case e.Workers < 0:
		return fmt.Errorf("workers %d is negative", e.Workers)
	case e.Timeout <= 0:
		return fmt.Errorf("timeout %s is not above zero", e.Timeout)
	case !isShare(e.Margin):
		return fmt.Errorf("margin %g is not between 0 and 1", e.Margin)
	case !(e.Rate >= 0 && e.Rate < 1e6):
		return fmt.Errorf("rate %g is not a price in dollars an hour", e.Rate)
	case !(e.PageSeconds >= 0 && e.PageSeconds < 1e6):
		return fmt.Errorf("page_seconds %g is not a time", e.PageSeconds)
	case e.Rate > 0 && e.Instance != "":
		return errors.New("give an instance or a rate, not both")
	case e.Rule == nil:
		return nil
	case e.Rule.Choose != Cheapest && e.Rule.Choose != Fastest:
		return fmt.Errorf("rule: choose is %q, want %s or %s", e.Rule.Choose, Cheapest, Fastest)
	case !isShare(e.Rule.Within):
		return fmt.Errorf("rule: within %g is not between 0 and 1", e.Rule.Within)
	case e.Rule.Bucket != "" && !slices.Contains(table.Buckets, e.Rule.Bucket):
		return fmt.Errorf("rule: bucket is %q, want one of %q", e.Rule.Bucket, table.Buckets)
	}
	return nil
}

func isShare(x float64) bool { return x >= 0 && x <= 1 }
