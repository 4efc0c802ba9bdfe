package summary

import (
	"maps"
	"slices"
	"strings"

	"ocrsweep/results"
)

// Difference is one thing that the runs do not share, with a value for each run.
type Difference struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
	// OfArms says that the values are gathered from the settings, models and versions of a run's arms.
	OfArms bool `json:"-"`
}

// factSet gathers the values that each fact has taken.
type factSet map[string][]string

func (f factSet) add(prefix string, value any) {
	for _, leaf := range results.Diff(prefix, nil, value) {
		if !slices.Contains(f[leaf.Name], leaf.B) {
			f[leaf.Name] = append(f[leaf.Name], leaf.B)
		}
	}
}

func (f factSet) joined() map[string]string {
	facts := map[string]string{}
	for name, values := range f {
		facts[name] = strings.Join(slices.Sorted(slices.Values(values)), ", ")
	}
	return facts
}

func runFacts(run *results.Run) map[string]string {
	facts, e, d := factSet{}, run.Experiment, run.Dataset
	facts.add("", map[string]any{
		"limit": e.Limit, "seed": e.Seed, "teds": e.TEDS, "timeout": e.Timeout.String(), "decision": e.Decision,
		"pricing": e.Pricing, "profile": run.Profile, "rescored": run.Rescored, "versions": run.Versions,
		"dataset": map[string]any{
			"format": d.Format, "hash": d.Hash, "tables": d.Tables, "pages": d.Pages, "selected": d.Selected,
			"left out": len(d.LeftOut()),
		},
	})
	if run.Shard.Count > 0 {
		facts.add("shard", run.Shard)
	}
	for _, pass := range run.Passes {
		facts.add("hardware", pass.Hardware)
		facts.add("workers", pass.Workers)
		facts.add("timed by ocrsweep", pass.Version)
	}
	return facts.joined()
}

// ArmFacts gathers the settings, models and versions of the run's arms.
func (r *Run) ArmFacts() map[string]string {
	facts := factSet{}
	for _, arm := range r.arms {
		facts.add("arms", arm.NameInRun)
		facts.add("", arm.Settings)
		facts.add(arm.Settings.Engine, arm.Facts)
	}
	return facts.joined()
}

func differences(runs []*Run) []Difference {
	return append(differing(runs, true, (*Run).ArmFacts), differing(runs, false, func(r *Run) map[string]string { return r.Facts })...)
}

func differing(runs []*Run, ofArms bool, facts func(*Run) map[string]string) (found []Difference) {
	values := map[string][]string{}
	for i, run := range runs {
		for name, value := range facts(run) {
			if values[name] == nil {
				values[name] = slices.Repeat([]string{"unset"}, len(runs))
			}
			values[name][i] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if slices.Min(values[name]) != slices.Max(values[name]) {
			found = append(found, Difference{name, values[name], ofArms})
		}
	}
	return found
}
