package costing

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ocrsweep/profiles"
	"ocrsweep/results"
)

var (
	cpuBox = profiles.Hardware{CPUModel: "AMD EPYC 9R14", Arch: "amd64", LogicalCPUs: 2, PhysicalCores: 2, CPUAllowance: 2, MemoryGiB: 3.8}
	gpuBox = profiles.Hardware{CPUModel: "AMD EPYC 7R13", Arch: "amd64", LogicalCPUs: 4, PhysicalCores: 2, CPUAllowance: 4, MemoryGiB: 15, GPUs: 1, GPUModel: "NVIDIA L4"}
)

// pass is an arm's ten tables, each in a document of its own. Two workers at 720 ms do 10,000 tables an hour,
// which is 20,000 pages.
type pass struct {
	arm      string
	ms, teds float64
	// spread is added to and taken from ms by turns.
	spread          float64
	failed, workers int
	facts           results.EngineFacts
	usage           results.Usage
}

func newRun(t *testing.T, hardware profiles.Hardware, passes ...pass) *results.Run {
	t.Helper()
	run := &results.Run{Dir: t.TempDir(), Manifest: results.Manifest{
		Experiment: results.DefaultExperiment(), Dataset: results.Dataset{Hash: "a", Tables: 10, Pages: 20, Held: 10},
	}}
	var lines bytes.Buffer
	for i, p := range passes {
		if run.Arm(p.arm) == nil {
			run.Arms = append(run.Arms, results.Arm{Name: p.arm, Facts: p.facts})
		}
		run.Passes = append(run.Passes, results.Pass{ID: i + 1, Arm: p.arm, Hardware: hardware, Workers: cmp.Or(p.workers, 2), Threads: 1, ColdStartMS: 36_000})
		for n := range 10 {
			record := results.Record{Arm: p.arm, Table: fmt.Sprint(n), Document: fmt.Sprint(n), Status: results.OK, Usage: p.usage}
			if p.teds > 0 {
				record.TEDS = new(p.teds)
			}
			if n < p.failed {
				record.Status, record.Usage = results.Timeout, results.Usage{}
			}
			if p.ms > 0 {
				record.Timing = &results.Timing{Pass: i + 1, WallMS: p.ms + p.spread*float64(n%2*2-1), PeakMemoryMB: 100}
			}
			if err := json.NewEncoder(&lines).Encode(record); err != nil {
				t.Fatal(err)
			}
		}
	}
	if err := os.WriteFile(filepath.Join(run.Dir, results.RecordsFile), lines.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return run
}

func compare(t *testing.T, request Request, runs ...*results.Run) (*Comparison, string) {
	t.Helper()
	if err := request.Check(runs); err != nil {
		t.Fatal(err)
	}
	comparison, err := Compare(runs, request)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := comparison.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	if _, err := json.Marshal(comparison.Rows); err != nil {
		t.Fatal(err)
	}
	t.Log("\n" + text.String())
	return comparison, text.String()
}

func expect(t *testing.T, name string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-9*want) {
		t.Errorf("%s: got %g, want %g", name, got, want)
	}
}

func expectText(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("the text lacks %q", want)
		}
	}
}

var dollarAnHour = Request{Rates: []float64{1}}

func TestPagesWithoutTablesCount(t *testing.T) {
	c, text := compare(t, dollarAnHour, newRun(t, cpuBox, pass{arm: "a", ms: 720}))
	expect(t, "pages", *c.Answer.Price, 0.05)
	expect(t, "tables", c.Answer.USDPer1000Tables, 0.1)
	expect(t, "T4", c.Answer.Advice.Unmeasured[0].PagesPerHour, 10_520)
	expectText(t, text, "table stage only", "No GPU was measured", "textract tables", "second-hand")
}

func TestOwnPagesAndPipeline(t *testing.T) {
	run := newRun(t, cpuBox, pass{arm: "a", ms: 720})
	run.Dataset.PageSeconds = 0.36
	c, text := compare(t, dollarAnHour, run)
	expect(t, "recorded", c.Answer.WholePipeline, 0.1)
	expectText(t, text, "1,000 pages cost $0.0500", "With finding the tables, 1,000 pages cost $0.100")

	c, _ = compare(t, Request{Rates: []float64{1}, Pages: profiles.Pages{TablesPerPage: 3, OtherSeconds: 1.44}}, run)
	expect(t, "table stage", c.Answer.TableStage, 0.3)
	expect(t, "whole", *c.Answer.Price, 0.5)
}

func TestCheapestIsNotAlwaysTheAnswer(t *testing.T) {
	scored := newRun(t, cpuBox, pass{arm: "sloppy", ms: 100, teds: 0.7}, pass{arm: "close", ms: 500, teds: 0.955}, pass{arm: "best", ms: 900, teds: 0.96})
	unscored := newRun(t, cpuBox, pass{arm: "broken", ms: 1, failed: 10}, pass{arm: "flaky", ms: 100, failed: 3}, pass{arm: "sound", ms: 500})
	elsewhere := newRun(t, cpuBox, pass{arm: "easy", ms: 10, teds: 1})
	elsewhere.Dataset.Hash = "b"
	for want, c := range map[string]struct {
		request Request
		runs    []*results.Run
	}{
		"close":  {Request{}, []*results.Run{scored, elsewhere}},
		"best":   {Request{Within: new(0.0)}, []*results.Run{scored, unscored}},
		"sloppy": {Request{Arms: []string{"sloppy"}}, []*results.Run{scored}},
		"sound":  {Request{}, []*results.Run{unscored}},
	} {
		if got, _ := compare(t, c.request, c.runs...); got.Answer.Arm != want {
			t.Errorf("got %s, want %s", got.Answer.Arm, want)
		}
	}
	_, text := compare(t, Request{Arms: []string{"broken"}}, unscored)
	expectText(t, text, "There is no answer", "every table failed")
}

func TestDoubtsFollowTheAnswer(t *testing.T) {
	run := newRun(t, cpuBox, pass{arm: "a", ms: 720})
	run.Dataset.Held, run.Passes[0].Load = 40, &results.Load{OtherCores: 1}
	_, text := compare(t, dollarAnHour, run)
	expectText(t, text, "a page.\nWarning: the arm is unfinished, with 10 of 40 tables.\nWarning: other programs")
}

func TestProfileGivesItsFastestPoint(t *testing.T) {
	run := newRun(t, cpuBox, pass{arm: "a", ms: 500, workers: 1}, pass{arm: "a", ms: 720}, pass{arm: "a", ms: 2000, workers: 4})
	run.Profile = true
	if c, _ := compare(t, dollarAnHour, run); len(c.Rows) != 1 || c.Answer.Workers != 2 {
		t.Errorf("got %+v", c.Rows)
	}
}

func TestProfilePointThatCrashesFastOrGainsAHairIsNotBest(t *testing.T) {
	run := newRun(t, cpuBox, pass{arm: "a", ms: 100, workers: 8, failed: 9}, pass{arm: "a", ms: 1430, workers: 4}, pass{arm: "a", ms: 720})
	run.Profile = true
	if c, _ := compare(t, dollarAnHour, run); c.Answer.Workers != 2 {
		t.Errorf("got %d workers", c.Answer.Workers)
	}
}

func TestIntervalReachesTheBill(t *testing.T) {
	request := Request{Rates: []float64{1}, JobPages: 200_000, Deadline: 61 * time.Minute}
	c, text := compare(t, request, newRun(t, cpuBox, pass{arm: "a", ms: 720, spread: 360}))
	row := c.Answer
	// Student's interval is 720 +- 271 ms, which is $0.05 +- 0.019.
	if *row.Low < 0.01 || *row.Low > 0.035 || *row.High < 0.065 || *row.High > 0.12 {
		t.Errorf("got %g to %g", *row.Low, *row.High)
	}
	expect(t, "bill", row.Bill.USD, 10.1)
	expect(t, "slow bill", *row.Bill.High, 200**row.High+0.01*row.Bill.SafeInstances)
	expectText(t, text, "on 10 instances", "To be in time at the slow end")
}

func TestCPUAgainstGPU(t *testing.T) {
	cpu := newRun(t, cpuBox, pass{arm: "ocr", ms: 720, teds: 0.96})
	gpu := newRun(t, gpuBox, pass{arm: "ocr:cuda", ms: 36, teds: 0.96, facts: results.EngineFacts{GPU: true}})
	// A page costs $0.000005 or $0.000002, and a start of 0.01 hours $0.001 or $0.008.
	request := Request{Rates: []float64{0.1, 0.8}, JobPages: 1e6}
	c, text := compare(t, request, cpu, gpu)
	expect(t, "job", c.Answer.Advice.GPUPays.JobPages, 7000.0/3)
	expect(t, "month", c.Answer.Advice.GPUPays.MonthlyPages, 8*20_000*730)
	expectText(t, text, "1,000,000 pages cost $2.01", "A GPU is worth it", "against $5.00")

	request.JobPages = 2000
	_, text = compare(t, request, cpu, gpu)
	expectText(t, text, "too close to call")
	request.JobPages = 500
	_, text = compare(t, request, cpu, gpu)
	expectText(t, text, "A GPU is not worth it")

	c, _ = compare(t, Request{Instances: []string{"c7a.large", "g6.xlarge"}}, cpu, gpu)
	for i, want := range []profiles.Basis{profiles.Measured, profiles.RuledOut, profiles.RuledOut, profiles.Measured} {
		if c.Rows[i].Basis != want || (c.Rows[i].Price == nil) != (want == profiles.RuledOut) {
			t.Errorf("row %d: got %+v", i, c.Rows[i])
		}
	}
	if err := dollarAnHour.Check([]*results.Run{cpu, gpu}); err == nil {
		t.Error("one rate was taken for two machines")
	}
}

func TestRateOfAMergedRunIsAnEstimate(t *testing.T) {
	run := newRun(t, cpuBox, pass{arm: "a", ms: 720}, pass{arm: "a", ms: 720})
	run.Passes[1].Hardware = gpuBox
	if c, _ := compare(t, dollarAnHour, run); len(c.Rows) != 2 || c.Answer.Basis != profiles.Estimate {
		t.Errorf("got %+v", c.Rows)
	}
}

func TestServicesAreListPrices(t *testing.T) {
	service := func(s results.Service) results.EngineFacts { return results.EngineFacts{Service: &s} }
	c, text := compare(t, Request{MonthlyPages: 60_000, Batches: 30}, newRun(t, cpuBox,
		pass{arm: "paged", teds: 0.99, facts: service(results.Service{PriceItem: "textract tables"})},
		pass{arm: "model", ms: 5, failed: 2, usage: results.Usage{InputTokens: 1000, OutputTokens: 500},
			facts: service(results.Service{USDPerMillionInputTokens: 2, USDPerMillionOutputTokens: 8})},
		pass{arm: "unknown", ms: 5, facts: service(results.Service{})},
		pass{arm: "recorded", teds: 0.9},
		pass{arm: "own", ms: 720, teds: 0.9}))
	expect(t, "by the page", c.Rows[0].Bill.USD, 900)
	expect(t, "by the page, for tables", c.Rows[0].USDPer1000Tables, 30)
	expect(t, "by the token", c.Rows[1].USDPer1000Tables, 6)
	expect(t, "by the token, for pages", *c.Rows[1].Price, 3)
	for i, want := range []profiles.Basis{profiles.ListPrice, profiles.ListPrice, profiles.NoPrice, profiles.NoPrice, profiles.Estimate} {
		if c.Rows[i].Basis != want {
			t.Errorf("%s: got %s, want %s", c.Rows[i].Arm, c.Rows[i].Basis, want)
		}
	}
	expectText(t, c.Answer.Advice.Sentence, "an estimated", "with own")
	expectText(t, text, "An instance here stands for 2 cores of c7a.xlarge")
}

func TestArmNameCannotSteerTheTerminal(t *testing.T) {
	if _, text := compare(t, Request{}, newRun(t, cpuBox, pass{arm: "a\x1b[2J", ms: 720})); strings.Contains(text, "\x1b") {
		t.Error("the escape got through")
	}
}
