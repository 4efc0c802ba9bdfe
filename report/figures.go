package report

import (
	"cmp"
	"encoding/csv"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ocrsweep/analysis"
)

// sheet has one figure a line, which suits a pivot table or a data frame.
type sheet [][]string

// writeFigures is the CSV of runs. Unlike a Document's, it names each figure by its key.
func writeFigures(w io.Writer, a *analysis.Analysis) error {
	lines := sheet{{"arm", "metric", "group", "value", "low", "high", "tables", "documents", "note"}}
	for _, arm := range a.Arms {
		lines.addQuality(arm, a.Breakdowns)
		lines.addPages(arm)
		lines.addSpeed(arm)
	}
	for _, c := range a.Comparisons {
		if c.Tables > 0 {
			lines.add(c.Arm, "teds_gap", "against="+c.Against, &analysis.Mean{Estimate: c.Estimate, Tables: c.Tables}, result(c))
		}
	}
	for _, run := range a.Runs {
		if run.Agreement == nil {
			continue
		}
		lines.add("", "all_agree", "run="+run.Label, run.Agreement.AllAgree, "")
		for _, pair := range run.Agreement.Pairs {
			lines.add(pair.Arms[0], "agreement_teds", "with="+pair.Arms[1], pair.TEDS, "")
			lines.add(pair.Arms[0], "agreement_cer", "with="+pair.Arms[1], pair.CER, "")
			lines.add(pair.Arms[0], "agreement_triples", "with="+pair.Arms[1], pair.Triples, "")
		}
	}
	brief(a).eachSentence(func(kind, text string) {
		lines = append(lines, []string{"", kind, "", "", "", "", "", "", csvText(text)})
	})
	return csv.NewWriter(w).WriteAll(lines)
}

func (s *sheet) add(arm, metric, group string, m *analysis.Mean, note string) {
	if m == nil {
		return
	}
	documents := ""
	if m.Documents > 0 {
		documents = strconv.Itoa(m.Documents)
	}
	if m.TooFew {
		note = cmp.Or(note, "too few documents for an interval")
	}
	*s = append(*s, []string{
		csvText(arm), metric, csvText(group), unrounded(&m.Value), unrounded(m.Low), unrounded(m.High), strconv.Itoa(m.Tables), documents, csvText(note),
	})
}

func exact(value float64, tables int) *analysis.Mean {
	return &analysis.Mean{Value: value, Tables: tables}
}

func (s *sheet) addQuality(arm *analysis.Arm, breakdowns []analysis.Breakdown) {
	s.add(arm.Name, "teds", "all", arm.TEDS, map[bool]string{true: "whole system"}[arm.Facts.WholeSystem])
	for _, breakdown := range breakdowns {
		for _, group := range breakdown.Groups {
			s.add(arm.Name, "teds", groupName(breakdown, group), group.TEDS[arm.Name], "")
		}
	}
	s.add(arm.Name, "floor", "all", arm.Floor, "")
	s.add(arm.Name, "ceiling", "all", arm.Ceiling, "")
	for _, metric := range analysis.Metrics {
		s.add(arm.Name, metric.Key, "all", arm.Metrics[metric.Key], "")
	}
	for _, status := range statuses {
		s.add(arm.Name, "status_"+string(status), "all", exact(float64(arm.Statuses[status]), arm.Tables), "")
	}
	s.add(arm.Name, "phantom_grids", "all", exact(float64(arm.Phantoms), arm.Tables), "")
	for _, route := range slices.Sorted(maps.Keys(arm.Routes)) {
		s.add(arm.Name, "routed_share", "route="+route, exact(arm.Routes[route], arm.Tables), "")
	}
}

func (s *sheet) addPages(arm *analysis.Arm) {
	if arm.Loss != nil {
		for i, part := range arm.Loss.Parts() {
			s.add(arm.Name, "loss_"+strings.ToLower(lossColumns[i]), "all", part, "")
		}
	}
	if arm.Pages == nil {
		return
	}
	s.add(arm.Name, "recall", "all", arm.Pages.Recall, "")
	s.add(arm.Name, "found_tables", "all", exact(float64(arm.Pages.Found), arm.Pages.Pages), "")
	s.add(arm.Name, "failed_pages", "all", exact(float64(arm.Pages.Failed), arm.Pages.Pages), "")
	for _, metric := range analysis.PageMetrics {
		s.add(arm.Name, metric.Key, "all", arm.Pages.Metrics[metric.Key], "")
		for _, group := range slices.Sorted(maps.Keys(arm.Pages.ByTag)) {
			s.add(arm.Name, metric.Key, group, arm.Pages.ByTag[group][metric.Key], "")
		}
	}
}

func (s *sheet) addSpeed(arm *analysis.Arm) {
	addCost := func(group string, cost analysis.Cost, tables int) {
		if cost.USD != nil {
			s.add(arm.Name, "usd_per_1000_pages", group, &analysis.Mean{Estimate: *cost.USD, Tables: tables}, string(cost.Basis)+"; "+cost.Scope+"; "+cost.Assumption)
		}
	}
	if len(arm.Speeds) == 0 {
		addCost("all", arm.Cost, arm.Tables)
	}
	for _, t := range arm.Speeds {
		group := Sprintf("workers=%d threads=%d on %s", t.Workers, t.Threads, machine(t))
		note := map[bool]string{true: "disturbed by other programs"}[t.Disturbed]
		figures := map[string]float64{
			"median_ms": t.MedianMS, "p95_ms": t.P95MS, "cpu_ms": t.CPUMS, "engine_cpu_ms": t.EngineCPUMS, "cold_start_ms": t.ColdStartMS,
			"busy_share": t.BusyShare, "cpu_share": t.CPUShare, "peak_memory_mib": t.PeakMemoryMB,
		}
		for _, name := range slices.Sorted(maps.Keys(figures)) {
			s.add(arm.Name, name, group, exact(figures[name], t.Tables), note)
		}
		s.add(arm.Name, "pages_per_hour", group, &analysis.Mean{Estimate: t.Pages, Tables: t.Tables}, note)
		addCost(group, t.Cost, t.Tables)
	}
}
