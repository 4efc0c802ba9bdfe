package analysis

import (
	"fmt"
	"math"
	"testing"

	"ocrsweep/metrics"
	"ocrsweep/results"
	"ocrsweep/table"
)

func figuresOfPages(pages int, fill func(i int, page *results.PageRecord)) *PageFigures {
	run := &results.Run{}
	arm := newArm(run, results.Arm{}, "")
	for i := range pages {
		page := results.PageRecord{ID: fmt.Sprint(i), Document: fmt.Sprint(i), TablesKnown: true, Status: results.OK}
		fill(i, &page)
		arm.addPage(page)
	}
	arm.estimatePages(nil)
	return arm.Pages
}

func TestNoFalseTableOnAFewPagesProvesLittle(t *testing.T) {
	rate := figuresOfPages(16, func(int, *results.PageRecord) {}).Metrics["false_tables_per_100_pages"]
	// The Clopper-Pearson limit for 0 of 16.
	near(t, "the upper limit", *rate.High, 100*(1-math.Pow(0.025, 1.0/16)))
}

func TestTextLeftOutCountsOnlyAgainstASystemThatGivesText(t *testing.T) {
	blank := &metrics.PageScores{Chars: 300, CharErrors: 300}
	sometimes := figuresOfPages(2, func(i int, page *results.PageRecord) {
		if i == 0 {
			page.Text = &metrics.PageScores{Chars: 100, CharErrors: 4}
		} else {
			page.TextLeftOut = blank
		}
	})
	near(t, "CER", sometimes.Metrics["text_cer"].Value, 304.0/400)
	if cer := figuresOfPages(2, func(_ int, page *results.PageRecord) { page.TextLeftOut = blank }).Metrics["text_cer"]; cer != nil {
		t.Errorf("a system that gives only tables has a CER of %v", cer.Value)
	}
}

func TestLossGoesToTheStageThatItArisesIn(t *testing.T) {
	var records []*record
	for _, r := range []results.Record{
		{Status: results.Missed, TEDS: new(0.0)},
		{Status: results.Timeout, TEDS: new(0.0)},
		{Status: results.OK, TEDS: new(0.6), Ceiling: new(0.7), TEDSStructure: new(0.9)},
		{Status: results.OK, TEDS: new(0.5), TEDSStructure: new(0.6), BoxError: 0.25},
		{Status: results.OK, TEDS: new(0.8), TEDSStructure: new(1.0)},
	} {
		records = append(records, &record{Record: r})
	}
	loss := lossOf(records)
	for i, want := range []float64{1.25, 0.45, 0.4, 1} {
		near(t, fmt.Sprint("part ", i), loss.Parts()[i].Value, want/5)
	}
	if loss.Largest() != 0 {
		t.Errorf("part %d is called the largest", loss.Largest())
	}
}

func TestOnlyCheckedPagesJudgeTheFinder(t *testing.T) {
	arm := newArm(&results.Run{Dataset: results.Dataset{Tables: 3, WeightedLabels: true}}, results.Arm{}, "")
	// The first page has a false table, the second a missed one, and the third was not checked.
	for i, weight := range []float64{2, 8, 0} {
		page := results.PageRecord{ID: fmt.Sprint(i), Source: table.Source{Page: i}, TablesKnown: true, Weight: weight, Status: results.OK}
		found := results.Record{Status: results.OK, Weight: 50}
		if i == 1 {
			found.Status = results.Missed
		} else {
			page.Found = []results.Found{{Table: "true"}, {}}
		}
		arm.addPage(page)
		arm.records = append(arm.records, &record{Record: found, place: placeOf(page.Source)})
	}
	arm.estimatePages(nil)
	near(t, "the share found", arm.Pages.Recall.Value, 0.2)
	near(t, "false tables", arm.Pages.Metrics["false_tables_per_100_pages"].Value, 20)
}
