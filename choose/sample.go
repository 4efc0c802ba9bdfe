package choose

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ocrsweep/analysis"
	"ocrsweep/analysis/inference"
	"ocrsweep/datasets"
	"ocrsweep/finder"
	"ocrsweep/internal/progress"
	"ocrsweep/internal/staging"
	"ocrsweep/pages"
	"ocrsweep/report"
	"ocrsweep/sweep"
	"ocrsweep/table"
)

const (
	pageFinder = "layout"
	// No more documents are opened, and no more tables kept, however many there are.
	mostDocuments, mostTables = 400, 1000
	// The search takes findShare of the budget, or up to patientFindShare while it has fewer than enoughTables.
	findShare, patientFindShare = 0.2, 0.5
	enoughTables                = 40
	// leastPages are searched whatever the budget, and are enough to time the finder.
	leastPages = 12
	findStep   = "find"
)

// shuffled orders things by a hash of their names, so that the place of one does not depend on the others.
func shuffled[T any](all []T, seed uint64, name func(T) string) []T {
	type ticket struct {
		number [sha256.Size]byte
		thing  T
	}
	tickets := make([]ticket, len(all))
	for i, one := range all {
		tickets[i] = ticket{sha256.Sum256(fmt.Appendf(nil, "choose %d %s", seed, name(one))), one}
	}
	slices.SortStableFunc(tickets, func(a, b ticket) int { return bytes.Compare(a.number[:], b.number[:]) })
	ordered := make([]T, len(all))
	for i, t := range tickets {
		ordered[i] = t.thing
	}
	return ordered
}

func first[T any](all []T, count int) []T { return all[:min(max(count, 0), len(all))] }

// dataset returns the path of the tables to measure on. From plain documents it makes them, once.
func (f *folder) dataset(ctx context.Context) (string, error) {
	if plain, err := datasets.IsPlain(f.Input); err != nil || !plain && f.ledger.Sample == nil {
		return f.Input, err
	}
	base, files, problems, err := datasets.Documents(f.Input)
	if err != nil {
		return "", err
	}
	listing := sha256.New()
	for _, file := range files {
		if info, err := os.Stat(filepath.Join(base, file)); err == nil {
			fmt.Fprintln(listing, file, info.Size())
		}
	}
	dir, now := f.path(tablesFolder), fmt.Sprintf("%x", listing.Sum(nil))
	if _, err := os.Stat(filepath.Join(dir, manifestName)); err != nil || f.ledger.Sample == nil {
		s := sampler{folder: f, base: base, Files: len(files), Problems: problems}
		f.ledger.Listing = now
		if err := s.write(ctx, files, dir); err != nil {
			return "", err
		}
	}
	f.stale, f.spent = now != f.ledger.Listing, f.ledger.Steps[findStep].Seconds
	return dir, nil
}

const manifestName = "tables.jsonl"

// sampler searches pages that are drawn at random, so that their tables and their times stand for the whole job.
type sampler struct {
	*folder
	analysis.Sample
	base     string
	tables   []table.Sample
	searched []table.Source
	seconds  float64
	counted  inference.Tally
}

func (s *sampler) write(ctx context.Context, files []string, dir string) error {
	start := time.Now()
	s.say("Sampling %s", report.Count(len(files), "document"))
	files = first(shuffled(files, s.Experiment.Seed, func(file string) string { return file }), mostDocuments)
	names, ids := finder.StoredNames(files)
	all := s.pagesOf(ctx, files, ids)
	if len(all) == 0 {
		return fmt.Errorf("%s has no readable pages (%s)%s", s.Input, strings.Join(pages.Extensions, ", "), s.firstProblem())
	}
	if err := s.search(ctx, all, start); err != nil {
		return err
	}
	if len(s.tables) == 0 {
		return fmt.Errorf("no table was found on the %d pages of %s that were searched%s. If there are some, give a longer --budget, or their boxes in a %s",
			s.PagesSearched, s.Input, s.firstProblem(), manifestName)
	}
	s.TablesPerPage = new(inference.Ratio(s.counted.Clusters, inference.Options{}))
	s.ledger.Sample, s.ledger.Steps[findStep] = &s.Sample, step{time.Since(start).Seconds(), true}
	if err := s.saveLedger(); err != nil {
		return err
	}
	slices.SortFunc(s.tables, func(a, b table.Sample) int {
		return cmp.Or(cmp.Compare(a.Source.File, b.Source.File), cmp.Compare(a.Source.Page, b.Source.Page), cmp.Compare(a.ID, b.ID))
	})
	return staging.Write(dir, manifestName, func(stage string) error {
		w, err := datasets.Create(stage)
		if err != nil {
			return err
		}
		// The documents without tables are kept too, since label asks whether any were missed.
		stored := map[string]string{}
		slices.SortFunc(s.searched, func(a, b table.Source) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Page-b.Page) })
		for i := 0; i < len(s.searched) && err == nil; i++ {
			file := s.searched[i].File
			if stored[file] == "" {
				stored[file] = names[slices.Index(files, file)]
				err = cmp.Or(copyInto(w, stored[file], filepath.Join(s.base, file)), ctx.Err())
			}
			s.searched[i].File = stored[file]
		}
		for _, sample := range s.tables {
			sample.Source.File = stored[sample.Source.File]
			err = cmp.Or(err, w.Add(sample))
		}
		err = cmp.Or(err, w.ListSearched(s.searched))
		return errors.Join(err, w.Close(datasets.Info{Pages: s.PagesSearched, PageSeconds: s.seconds / float64(s.PagesSearched), Sampled: true}))
	})
}

func copyInto(w *datasets.Writer, name, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return w.AddFile(name, file)
}

func (s *sampler) pagesOf(ctx context.Context, files, ids []string) (all []table.Page) {
	for i := 0; i < len(files) && ctx.Err() == nil; i++ {
		sizes, err := pages.Sizes(filepath.Join(s.base, files[i]))
		if err != nil {
			s.leaveOut(files[i], err.Error())
			continue
		}
		s.FilesOpened, s.Pages = s.FilesOpened+1, s.Pages+len(sizes)
		for number := 1; number <= len(sizes); number++ {
			all = append(all, table.Page{ID: fmt.Sprintf("%s-p%d", ids[i], number), Document: ids[i], Source: table.Source{File: files[i], Page: number}})
		}
	}
	return shuffled(all, s.Experiment.Seed, func(page table.Page) string { return page.ID })
}

func (s *sampler) search(ctx context.Context, all []table.Page, start time.Time) error {
	bar := progress.Start(s.Messages, "Finding tables", 0, len(all), "pages at most")
	defer bar.Stop()
	more := func() bool {
		share := findShare
		if len(s.tables) < enoughTables {
			share = patientFindShare
		}
		return s.PagesSearched < leastPages || len(s.tables) < mostTables && time.Since(start).Seconds() < s.secondsUntil(share)
	}
	return sweep.Survey{Root: s.base, Experiment: s.Experiment, WorkerLog: s.WorkerLog}.FindTables(ctx, pageFinder, all, more, func(page table.Page, found sweep.Searched) {
		if bar.Step(); found.Error != "" {
			s.leaveOut(page.Source.File, fmt.Sprintf("page %d: %s", page.Source.Page, found.Error))
			return
		}
		s.PagesSearched, s.seconds = s.PagesSearched+1, s.seconds+found.Seconds
		s.counted.Add(page.Document, 1, float64(len(found.Boxes)), 1)
		if s.searched = append(s.searched, page.Source); len(found.Boxes) == 0 {
			return
		}
		page.Tags = map[string]string{datasets.TagOrigin: digitalOrigin}
		if isPicture(s.base, page.Source) {
			page.Tags[datasets.TagOrigin] = "scan"
		}
		s.tables = append(s.tables, sweep.TablesOn(page, found.Boxes)...)
	})
}

func (s *sampler) leaveOut(file, reason string) {
	s.Problems = append(s.Problems, table.Problem{File: table.EscapeName(file), Reason: reason})
}

func (s *sampler) firstProblem() string {
	if len(s.Problems) == 0 {
		return ""
	}
	return fmt.Sprintf("; %d left out, such as %q: %s", len(s.Problems), s.Problems[0].File, s.Problems[0].Reason)
}

// timeFinder lets the price cover the whole job, where a dataset has tables on pages and no time for finding them.
func (f *folder) timeFinder(ctx context.Context, v *inventory) error {
	var some []table.Page
	for _, t := range first(v.tables, leastPages) {
		if page := (table.Source{File: t.Source.File, Page: t.Source.Page, DPI: t.Source.DPI}); !t.Source.Region.Empty() {
			some = append(some, table.Page{ID: t.ID, Source: page})
		}
	}
	// With a table to each image, those are crops, and say nothing of pages.
	if loneCrops := v.info.Pages == v.info.TablesOnPages && !v.mostlyPDFs(); v.info.PageSeconds > 0 || len(some) == 0 || loneCrops {
		return nil
	}
	if f.ledger.PageSeconds == 0 {
		start := time.Now()
		err := sweep.Survey{Root: v.info.Root, Experiment: f.Experiment, WorkerLog: f.WorkerLog}.FindTables(ctx, pageFinder, some, nil, func(_ table.Page, found sweep.Searched) {
			f.ledger.PageSeconds += found.Seconds / float64(len(some))
		})
		if err != nil {
			return err
		}
		f.ledger.Steps[findStep] = step{time.Since(start).Seconds(), true}
	}
	f.Experiment.PageSeconds, f.spent = f.ledger.PageSeconds, f.ledger.Steps[findStep].Seconds
	return nil
}
