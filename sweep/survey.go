package sweep

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"sync"

	"ocrsweep/engines/pdftext"
	"ocrsweep/pages"
	"ocrsweep/profiles/meter"
	"ocrsweep/results"
	"ocrsweep/table"
)

// witnessArm spot-checks text layers. A survey uses none of its other stages.
const witnessArm = "tesseract:psm=6@dpi=220@grid=image"

// Survey looks at pages and tables before any arm does. It has a sweep's workers, with their time limit and metering.
type Survey struct {
	// Root is the folder that the files are relative to.
	Root string
	// Experiment gives the time limit, the model folder and the number of workers.
	Experiment results.Experiment
	// WorkerLog may be nil.
	WorkerLog io.Writer
}

// Searched is what a finder made of one page.
type Searched struct {
	// Boxes are in the page's units.
	Boxes []table.Box
	// Seconds is a worker's time to render and search the page.
	Seconds float64
	// Error is empty if the page was searched.
	Error string
}

// FindTables searches the pages in order for as long as more, if there is one, says so. It calls visit for one page
// at a time.
func (s Survey) FindTables(ctx context.Context, finderSpec string, all []table.Page, more func() bool, visit func(table.Page, Searched)) error {
	units := make([]unit, len(all))
	for i, page := range all {
		units[i] = pageUnit(page, nil)
	}
	return s.run(ctx, finderSpec, units, more, func(done unit, out outcome) error {
		searched := Searched{Seconds: out.timing.PaidMS() / 1000, Error: out.Error}
		for _, found := range out.Found {
			searched.Boxes = append(searched.Boxes, found.Box)
		}
		visit(done.page, searched)
		return nil
	})
}

func (s Survey) run(ctx context.Context, finderSpec string, units []unit, more func() bool, visit func(unit, outcome) error) (err error) {
	if len(units) == 0 {
		return nil
	}
	p := &pool{log: cmp.Or(s.WorkerLog, io.Discard), started: func(results.Pass) (int, error) { return 1, nil }}
	if p.arm, err = splitArm("the survey=" + witnessArm).resolve(results.Variable{Finder: results.Values{finderSpec}}); err != nil {
		return err
	}
	if p.hardware, err = meter.Hardware(); err != nil {
		return err
	}
	p.size = min(len(units), workersFor(s.Experiment, p.arm.Settings, int(p.hardware.CPUAllowance)))
	p.job = assignment{Root: s.Root, Settings: p.arm.Settings, ModelFolder: s.Experiment.Models, Timeout: s.Experiment.Timeout, Survey: true}
	for _, one := range units {
		if pages.IsPDF(one.Source.File) {
			p.job.AnyPDF = one.Source.File
		}
	}
	var oneAtATime sync.Mutex
	wanted := func() bool {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		return more == nil || more()
	}
	p.feed = func(send func(unit) error) (err error) {
		for i := 0; i < len(units) && err == nil && wanted(); i++ {
			err = send(units[i])
		}
		return err
	}
	p.store = func(done unit, out outcome) error {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		return visit(done, out)
	}
	_, err = p.run(ctx)
	return err
}

// survey is a worker's side: it finds a page's tables, or gives a table's text layer if that can be its truth.
func (p *pipeline) survey(sample table.Sample) *done {
	result := &done{}
	if p.Settings.ByPage() {
		picture, err := p.wholePage(sample.Source, newStopwatch())
		if err != nil {
			return p.fail(result, err)
		}
		defer picture.Close()
		boxes, err := p.locate(picture, sample)
		if err != nil {
			return p.fail(result, err)
		}
		for _, box := range boxes {
			result.Found = append(result.Found, foundTable{Box: box})
		}
		return result
	}
	crop, err := p.frame(sample, newStopwatch())
	if err != nil {
		return p.fail(result, err)
	}
	defer crop.Close()
	if result.Words, err = pdftext.TrueWords(crop.View(filepath.Join(p.Root, sample.Source.File), sample.Source), p.engine); err != nil {
		return p.fail(result, fmt.Errorf("text layer: %w", err))
	}
	return result
}
