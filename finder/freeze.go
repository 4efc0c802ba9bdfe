package finder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gocv.io/x/gocv"

	"ocrsweep/datasets"
	"ocrsweep/internal/progress"
	"ocrsweep/pages"
	"ocrsweep/profiles/meter"
	"ocrsweep/table"
)

// Report says what Freeze stored.
type Report struct {
	Documents, Pages, PagesWithTables, Tables, ScannedTables int
	// Searching is the CPU time that it took to render and search those pages, on one thread.
	Searching time.Duration
	// Problems lists the files and pages that were left out.
	Problems []table.Problem
}

// PageSeconds is the mean time to render and search a page.
func (r Report) PageSeconds() float64 { return r.Searching.Seconds() / float64(max(r.Pages, 1)) }

// Freeze copies the documents at or under root to a new dataset in out, with a box on its page for every table.
// If ctx ends first, the documents finished until then make a valid dataset, and the context's error is returned with
// their Report. The same call then carries on with the others.
func (d *Detector) Freeze(ctx context.Context, root, out string, progressTo io.Writer) (Report, error) {
	documents, problems, err := listDocuments(root)
	if err != nil {
		return Report{}, err
	}
	total := 0
	for i := range documents {
		doc := &documents[i]
		if doc.sizes, err = pages.Sizes(doc.path); ctx.Err() != nil {
			return Report{}, ctx.Err()
		} else if err != nil {
			doc.sizes, problems = nil, append(problems, problem(doc.path, err))
		}
		total += len(doc.sizes)
	}
	if total == 0 {
		return Report{Problems: problems}, fmt.Errorf("%s has no readable pages (%s)", root, strings.Join(pages.Extensions, ", "))
	}
	job, err := filepath.Abs(root)
	if err != nil {
		return Report{}, err
	}
	f := freezer{Detector: d, Names: map[string]string{}}
	if f.writer, err = datasets.Resume(out, job, &f.finished); err != nil {
		return Report{}, err
	}
	// The time of a page is priced as one worker's.
	defer gocv.SetNumThreads(gocv.GetNumThreads())
	gocv.SetNumThreads(1)
	f.bar = progress.Start(progressTo, "Finding tables", f.Report.Pages, max(total, f.Report.Pages), "pages")
	defer f.bar.Stop()
	for _, doc := range withNames(documents, f.Names) {
		if err = f.add(ctx, doc); err != nil {
			break
		}
	}
	info := datasets.Info{Pages: f.Report.Pages, PageSeconds: f.Report.PageSeconds()}
	interrupted := err != nil && errors.Is(err, ctx.Err())
	if err == nil && f.Report.Pages == 0 {
		err = fmt.Errorf("no page of %s could be read", root)
	}
	if interrupted || f.Report.Pages == 0 && len(f.unread) > 0 {
		err = errors.Join(err, f.writer.Suspend(info, job, f.finished))
	} else {
		err = errors.Join(err, f.writer.Close(info))
	}
	f.Report.Problems = slices.Concat(problems, f.unread, f.Report.Problems)
	return f.Report, err
}

type freezer struct {
	*Detector
	writer *datasets.Writer
	bar    *progress.Bar
	finished
	// unread has the problems of the documents that gave no page. A later call tries those again.
	unread []table.Problem
}

// finished is the work that an interruption does not lose.
type finished struct {
	Report Report
	// Names maps each finished document's own name to its name in the dataset.
	Names map[string]string
}

// add stores a document whole or not at all, since a reader counts every page of a file that is in the dataset.
func (f *freezer) add(ctx context.Context, doc document) error {
	var samples []table.Sample
	after := f.Report
	for page := 1; page <= len(doc.sizes); page++ {
		start := cpuTime()
		boxes, err := Search(f.Detector, filepath.Dir(doc.path), table.Source{File: filepath.Base(doc.path), Page: page})
		elapsed, scanned := cpuTime()-start, false
		if len(boxes) > 0 {
			scanned, err = pages.IsScan(doc.path, page)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if f.bar.Step(); err != nil {
			after.Problems = append(after.Problems, pageProblem(doc.path, page, err))
			continue
		}
		origin := "digital"
		if scanned {
			origin, after.ScannedTables = "scan", after.ScannedTables+len(boxes)
		}
		after.Pages, after.Searching = after.Pages+1, after.Searching+elapsed
		after.Tables, after.PagesWithTables = after.Tables+len(boxes), after.PagesWithTables+min(len(boxes), 1)
		for i, box := range boxes {
			samples = append(samples, table.Sample{
				ID: fmt.Sprintf("%s-p%d-t%d", doc.id, page, i+1), Document: doc.id,
				Tags:   map[string]string{datasets.TagOrigin: origin},
				Source: table.Source{File: doc.name, Page: page, Region: box},
			})
		}
	}
	if after.Pages == f.Report.Pages {
		f.unread = append(f.unread, after.Problems[len(f.Report.Problems):]...)
		return nil
	}
	if err := f.store(doc, samples); err != nil {
		return err
	}
	after.Documents++
	f.Report, f.Names[doc.ownName] = after, doc.name
	return nil
}

// cpuTime is what this process and its PDF renderer have used. Unlike the clock, it does not run while other programs
// hold the CPU.
func cpuTime() time.Duration { return meter.CPU(meter.Tree(os.Getpid())) }

func pageProblem(file string, page int, err error) table.Problem {
	if prefix := fmt.Sprint("page ", page); !strings.HasPrefix(err.Error(), prefix) {
		err = fmt.Errorf("%s: %w", prefix, err)
	}
	return problem(file, err)
}

func (f *freezer) store(doc document, samples []table.Sample) error {
	file, err := os.Open(doc.path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := f.writer.AddFile(doc.name, file); err != nil {
		return err
	}
	for _, sample := range samples {
		if err := f.writer.Add(sample); err != nil {
			return err
		}
	}
	return nil
}

// WriteText writes the counts, and then each problem.
func (r Report) WriteText(w io.Writer) {
	if r.Pages > 0 {
		fmt.Fprintf(w, "Documents: %d\nPages: %d, of which %d without tables\nTables: %d, of which %d on scans\n",
			r.Documents, r.Pages, r.Pages-r.PagesWithTables, r.Tables, r.ScannedTables)
		fmt.Fprintf(w, "Rendering and searching: %.3f s a page, on one thread\n", r.PageSeconds())
	}
	if len(r.Problems) > 0 {
		fmt.Fprintf(w, "Left out: %d\n", len(r.Problems))
	}
	for _, p := range r.Problems {
		fmt.Fprintf(w, "  %q: %s\n", p.File, p.Reason)
	}
}
