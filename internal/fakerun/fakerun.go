// Package fakerun writes run folders for tests, with real scores of made-up readings.
package fakerun

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"path/filepath"
	"strings"
	"testing"

	"ocrsweep/metrics"
	"ocrsweep/profiles"
	"ocrsweep/results"
	"ocrsweep/table"
)

// Columns is the width of every table. Table i has 2, 8, 15 or 25 rows, and so falls in each bucket in turn.
const Columns = 5

// Arm describes how one arm reads.
type Arm struct {
	results.Arm
	// Wrong is how many cells of a table it misreads, as Text or else as "x".
	Wrong int
	Text  string
	// MS is its time for a table of 100 cells. Zero means no timing.
	MS float64
	// Edit changes the record of table i, or drops it by returning false.
	Edit func(i int, record *results.Record) bool
}

// Named is an arm on the true grid that takes 100 ms for 100 cells. Its name may set one option.
func Named(name string, wrong int) Arm {
	engine, option, _ := strings.Cut(name, ":")
	options := map[string]string{}
	if key, value, found := strings.Cut(option, "="); found {
		options[key] = value
	}
	settings := results.Settings{Engine: engine, Options: options, Finder: results.Truth, Crop: map[string]string{"dpi": "150", "scale": "1"}, Grid: "truth", Threads: 1}
	return Arm{Name: name, Settings: settings, Wrong: wrong, MS: 100}
}

// Scoring is an arm that takes ms for 100 cells, and whose TEDS on table i is scores[i], going round.
func Scoring(name string, ms float64, scores ...float64) Arm {
	arm := Named(name, 0)
	arm.MS = ms
	return arm.With(func(i int, r *results.Record) {
		if r.TEDS != nil {
			r.TEDS = &scores[i%len(scores)]
		}
	})
}

// With adds a change to each record.
func (a Arm) With(change func(i int, record *results.Record)) Arm {
	earlier := a.Edit
	a.Edit = func(i int, r *results.Record) bool {
		kept := earlier == nil || earlier(i, r)
		change(i, r)
		return kept
	}
	return a
}

// Only keeps the arm's first records.
func (a Arm) Only(tables int) Arm {
	earlier := a.Edit
	a.Edit = func(i int, r *results.Record) bool { return (earlier == nil || earlier(i, r)) && i < tables }
	return a
}

// Of is a run of so many tables.
func Of(tables int, arms ...Arm) Run { return Run{Tables: tables, Arms: arms} }

// Run describes a run folder. Each table is a document of its own, and a page, and an hour of its one CPU costs $1.
type Run struct {
	Name     string
	Tables   int
	Arms     []Arm
	Sample   func(i int, sample *table.Sample)
	Manifest func(*results.Manifest)
}

// WriteAll makes the folders of several runs.
func WriteAll(t testing.TB, runs ...Run) (folders []*results.Run) {
	t.Helper()
	for _, run := range runs {
		folders = append(folders, run.Write(t))
	}
	return folders
}

// Write makes the folder and opens it.
func (r Run) Write(t testing.TB) *results.Run {
	t.Helper()
	dir := filepath.Join(t.TempDir(), cmp.Or(r.Name, "run"))
	w, err := results.Lock(dir)
	must(t, err)
	must(t, w.Create(r.manifest(), results.Input{Samples: func(add func(table.Sample) error) error {
		for i := range r.Tables {
			must(t, add(r.sample(i)))
		}
		return nil
	}}))
	for a, arm := range r.Arms {
		for i := 0; i < r.Tables && arm.Error == ""; i++ {
			if record, detail := arm.read(i, r.sample(i), a+1); arm.Edit == nil || arm.Edit(i, &record) {
				must(t, w.Append(record, detail))
			}
		}
	}
	for i := range 4 {
		var crop bytes.Buffer
		must(t, png.Encode(&crop, image.NewAlpha(image.Rect(0, 0, 60*Columns, 20*truth(i).Rows))))
		must(t, w.StoreCrop(hash(i), crop.Bytes()))
	}
	must(t, w.Close())
	run, err := results.Open(dir)
	must(t, err)
	return run
}

func (r Run) manifest() results.Manifest {
	m := results.Manifest{
		Experiment: results.DefaultExperiment(), Varied: "engine", Versions: map[string]string{"ocrsweep": "1"},
		Dataset: results.Dataset{Hash: "d1", Tables: r.Tables, Pages: r.Tables, Selected: r.Tables, Held: r.Tables},
	}
	m.Experiment.Rate = 1
	for i, arm := range r.Arms {
		m.Arms = append(m.Arms, arm.Arm)
		m.Passes = append(m.Passes, results.Pass{
			ID: i + 1, Arm: arm.Name, Workers: 1, Threads: 1, Load: &results.Load{},
			Hardware: profiles.Hardware{CPUModel: "Test CPU", Arch: "amd64", LogicalCPUs: 1, PhysicalCores: 1, CPUAllowance: 1, MemoryGiB: 8},
		})
	}
	if r.Manifest != nil {
		r.Manifest(&m)
	}
	return m
}

func (r Run) sample(i int) table.Sample {
	sample := table.Sample{
		ID: fmt.Sprint("t", i), Document: fmt.Sprint("d", i), Truth: new(truth(i)),
		Source: table.Source{File: fmt.Sprint("d", i, ".pdf"), Page: 1}, Tags: map[string]string{"origin": "digital"},
	}
	if r.Sample != nil {
		r.Sample(i, &sample)
	}
	return sample
}

func hash(i int) string { return fmt.Sprintf("%02x", i%4) }

func truth(i int) table.Table {
	t := table.Table{Rows: []int{2, 8, 15, 25}[i%4], Cols: Columns}
	for n := range t.Rows * Columns {
		row, col := n/Columns, n%Columns
		area := table.Box{X0: float64(60 * col), Y0: float64(20 * row), X1: float64(60 * (col + 1)), Y1: float64(20 * (row + 1))}
		t.Cells = append(t.Cells, table.Cell{Row: row, Col: col, RowSpan: 1, ColSpan: 1, Text: fmt.Sprint(100 + n), Area: area})
	}
	return t
}

func (a Arm) read(i int, sample table.Sample, pass int) (results.Record, results.Detail) {
	read := truth(i)
	detail := results.Detail{Width: 60 * Columns, Height: 20 * read.Rows, Grid: truth(i)}
	for n := range read.Cells {
		if n >= len(read.Cells)-a.Wrong {
			read.Cells[n].Text = cmp.Or(a.Text, "x")
		}
	}
	detail.Words = []table.Word{{Text: read.Cells[0].Text, Box: read.Cells[0].Area.Grow(-3)}}
	record := results.Record{
		Arm: a.Name, Table: sample.ID, Document: sample.Document, Page: sample.Source.Page, Tags: sample.Tags, Weight: sample.Weight,
		Status: results.OK, Cells: len(read.Cells), CropHash: hash(i), GridHash: hash(i), HTML: read.HTML(),
	}
	if sample.Truth != nil {
		scores := metrics.Score(*sample.Truth, read, nil, metrics.Plain)
		record.TEDS, record.TEDSStructure, record.Counts, record.Tau = &scores.TEDS, &scores.TEDSStructure, &scores.Counts, scores.Tau
		record.Floor, record.Ceiling = new(1.0/(Columns+1)), new(1.0)
	}
	if ms := a.MS * float64(record.Cells) / 100; ms > 0 {
		record.Timing = &results.Timing{
			Pass: pass, StartMS: float64(i) * a.MS * 1.25, WallMS: ms, CPUMS: ms, EngineWallMS: ms, EngineCPUMS: ms,
			StagesMS: map[string]float64{"engine": ms}, PeakMemoryMB: 120,
		}
	}
	return record, detail
}
