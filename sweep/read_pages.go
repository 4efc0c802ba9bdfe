package sweep

import (
	"cmp"
	"context"
	"io"

	"ocrsweep/engines"
	"ocrsweep/engines/catalogue"
	"ocrsweep/matcher/grid"
	"ocrsweep/metrics"
	"ocrsweep/pages/preprocess"
	"ocrsweep/profiles/meter"
	"ocrsweep/results"
	"ocrsweep/table"
)

// PageRead is what an arm made of one page.
type PageRead struct {
	results.PageRecord
	// Tables and Details have an entry for each of Found. A table that failed has no cells.
	Tables  []table.Table
	Details []results.Detail
	// Unreadable blames Error on the page's file, and not on the arm.
	Unreadable bool
}

// PageReader takes pages through an arm that has a finder, on the workers of a sweep, and keeps no run folder.
type PageReader struct {
	// Root is the folder that the pages' files are relative to.
	Root string
	// Arm's Facts, if it has any, must be what the workers say. Otherwise Read gives a ChangedError.
	Arm results.Arm
	// Experiment gives the time limit, the model folder, the seed and the number of workers.
	Experiment results.Experiment
	// Pages is the size of the whole job. A worker beyond that would multiply the throughput without adding to it.
	Pages int
	// AnyPDF is one of the files, if any is a PDF, with which to start the renderer before the clock does.
	AnyPDF string
	// WorkerLog gets whatever the workers print. It may be nil.
	WorkerLog io.Writer
	// Started, if set, is called with the arm's Facts and its pass before the first page.
	Started func(results.EngineFacts, results.Pass) error
}

// Read calls visit from several goroutines, once for each page that feed sends, unless ctx ends or the arm's service
// is unavailable first. The pass has the ID 1.
func (r PageReader) Read(ctx context.Context, feed func(send func(table.Page) error) error, visit func(PageRead) error) (pass results.Pass, err error) {
	e := r.Experiment
	p := &pool{arm: r.Arm, log: cmp.Or(r.WorkerLog, io.Discard), job: assignment{
		Cropper: Cropper{Root: r.Root, Settings: r.Arm.Settings, Seed: e.Seed}, ModelFolder: e.Models, Timeout: e.Timeout, AnyPDF: r.AnyPDF,
	}}
	if p.hardware, err = meter.Hardware(); err != nil {
		return pass, err
	}
	p.size = min(workersFor(e, r.Arm.Settings, int(p.hardware.CPUAllowance)), max(1, r.Pages))
	p.started = func(entry results.Pass) (id int, err error) {
		if pass, pass.ID = entry, 1; r.Started != nil {
			err = r.Started(p.arm.Facts, pass)
		}
		return pass.ID, err
	}
	p.feed = func(send func(unit) error) error {
		return feed(func(page table.Page) error { return send(pageUnit(page, nil)) })
	}
	p.store = func(done unit, out outcome) error { return visit(p.pageOf(done.page, out)) }
	load, err := p.run(ctx)
	pass.Load = load
	return pass, err
}

// pageOf leaves the found tables unpaired.
func (p *pool) pageOf(page table.Page, out outcome) PageRead {
	read := PageRead{Unreadable: out.Unreadable,
		Arm: p.arm.Name, Page: page, Status: out.status, Error: out.Error, Timing: p.timingOf(out), Usage: out.Usage, Found: []results.Found{}}
	if p.arm.Facts.TakesPages {
		if read.Text = metrics.ScorePage(page.Blocks, out.Blocks); read.Text == nil {
			read.TextLeftOut = metrics.ScoreBlankPage(page.Blocks)
		}
	}
	for _, f := range out.Found {
		found := results.Found{Box: f.Box, Status: results.OK, Route: f.Read.Route, Lacks: f.Read.Lacks, CropHash: f.Fixed.CropHash, GridHash: f.Fixed.GridHash}
		if found.Error = f.Read.Error; found.Error != "" {
			found.Status, read.Status, read.Error = results.Error, results.Error, cmp.Or(read.Error, found.Error)
		} else {
			found.HTML = f.Read.Table.HTML()
		}
		read.Found, read.Tables = append(read.Found, found), append(read.Tables, f.Read.Table)
		read.Details = append(read.Details, detailOf(f.Fixed, f.Read, p.arm.Facts))
	}
	return read
}

// ForDocuments makes an arm fit to read real documents, which have no truth and need no simulated wear. It returns the
// settings that it changed.
func ForDocuments(arm results.Arm) (results.Arm, results.Differences, error) {
	s := arm.Settings
	var err error
	replace := func(name, value string) {
		setting, _ := SettingNamed(name)
		err = cmp.Or(err, setting.set(&s, value))
	}
	if arm.Settings.Grid == "" {
		replace("grid", string(grid.Default))
		arm.Settings.Grid = s.Grid
	} else if s.Grid == results.Truth {
		replace("grid", string(grid.Default))
	}
	if !s.ByPage() {
		replace("finder", catalogue.Finders.All[0].Name)
	}
	if preprocess.Settings(s.Crop).SimulatesScan() {
		replace("degrade", preprocess.None)
	}
	return results.Arm{Name: arm.Name, Settings: s}, results.Diff("", arm.Settings, s), err
}

// PlanOfArm plans the experiment with one arm, all of whose settings it spells out.
func PlanOfArm(arm results.Settings, experiment results.Experiment) (Plan, error) {
	experiment.Variable = results.Variable{Engine: results.Values{engines.Spec(arm.Engine, arm.Options)}}
	for _, setting := range Settings {
		if value := setting.of(arm); value != "" {
			setting.SetValues(&experiment.Variable, results.Values{value})
		}
	}
	return NewPlan(experiment)
}
