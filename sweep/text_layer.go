package sweep

import (
	"context"
	"io"
	"slices"

	"ocrsweep/internal/progress"
	"ocrsweep/pages"
	"ocrsweep/pages/preprocess"
	"ocrsweep/results"
	"ocrsweep/table"
)

// addTextLayers gives each held table its PDF's own words, where those can be its truth. They are stored with the
// run, so every arm, and every later rescore, has the same.
func (s *selection) addTextLayers(ctx context.Context, plan Plan, survey Survey, messages io.Writer) error {
	if err := s.addFoundTables(ctx, plan, survey, messages); err != nil {
		return err
	}
	var units []unit
	places := map[string]int{}
	for i, e := range s.held {
		it, err := s.item(e)
		if err != nil {
			return err
		}
		for _, sample := range it.Samples {
			if e.isPDF() {
				units, places[sample.ID] = append(units, unit{ID: sample.ID, Source: sample.Source}), i
			}
		}
	}
	bar := progress.Start(messages, "checking text layers", 0, len(units), "tables")
	defer bar.Stop()
	return survey.run(ctx, results.Truth, units, nil, func(done unit, out outcome) error {
		defer bar.Step()
		words := asStored(out.Words)
		// A finder may draw another box, and then needs the words around this one.
		if !s.byPage {
			words = pages.Origin{Region: done.Source.Region, Transform: table.Identity}.Place(words)
		}
		return s.change(&s.held[places[done.ID]], func(it *item) {
			it.Samples[slices.IndexFunc(it.Samples, func(sample table.Sample) bool { return sample.ID == done.ID })].TextLayer = words
		})
	})
}

// addFoundTables lets the first arm's finder say where the tables are, on the clean pages of which the dataset does not.
func (s *selection) addFoundTables(ctx context.Context, plan Plan, survey Survey, messages io.Writer) (err error) {
	if !s.byPage {
		return nil
	}
	var unknown []table.Page
	places := map[string]int{}
	for i, e := range s.held {
		it, err := s.item(e)
		if err != nil {
			return err
		}
		if e.isPDF() && e.tables == 0 && !it.Page.TablesKnown {
			unknown, places[e.id] = append(unknown, *it.Page), i
		}
	}
	bar := progress.Start(messages, "finding tables", 0, len(unknown), "pages")
	defer bar.Stop()
	first := plan.Arms[slices.IndexFunc(plan.Arms, func(arm results.Arm) bool { return arm.Settings.ByPage() })]
	found := map[string][]table.Box{}
	err = survey.FindTables(ctx, first.Settings.Finder, unknown, nil, func(page table.Page, searched Searched) {
		found[page.ID] = searched.Boxes
		bar.Step()
	})
	for id, boxes := range found {
		if err == nil {
			err = s.change(&s.held[places[id]], func(it *item) { it.Samples = TablesOn(*it.Page, boxes) })
			s.dataset.Selected, s.dataset.Held = s.dataset.Selected+len(boxes), s.dataset.Held+len(boxes)
		}
	}
	return err
}

// truthOf is what a record is scored against, and nil where there is nothing.
func (s scorer) truthOf(record results.Record, sample table.Sample, detail results.Detail) *table.Table {
	if !s.textLayer {
		return sample.Truth
	}
	// A whole system has no grid to put the words in, and pdftext would be its own judge.
	settings := s.arm.Settings
	readsLayer := settings.Engine == "pdftext" && (settings.Options["fallback"] == "" || !preprocess.Settings(settings.Crop).SimulatesScan())
	if len(sample.TextLayer) == 0 || s.arm.Facts.WholeSystem || readsLayer {
		return nil
	}
	return new(results.TextLayerTruth(sample, record, detail))
}
