package sweep

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ocrsweep/datasets"
	"ocrsweep/internal/digest"
	"ocrsweep/results"
	"ocrsweep/table"
)

func saveFile(t *testing.T, text string, path ...string) {
	t.Helper()
	must(0, os.WriteFile(filepath.Join(path...), []byte(text), 0o666))(t)
}

func blankPNG(t *testing.T, width, height int) string {
	var picture bytes.Buffer
	must(0, png.Encode(&picture, image.NewGray(image.Rect(0, 0, width, height))))(t)
	return picture.String()
}

// twoCellDataset has the tables a and b, in which the fake engine reads "210" and "<b>&". The first cell ends at split.
func twoCellDataset(t *testing.T, first string, split float64) string {
	dir := t.TempDir()
	w := must(datasets.Create(dir))(t)
	for i, id := range []string{"a", "b"} {
		truth := table.Table{Rows: 1, Cols: 2, Cells: []table.Cell{
			{RowSpan: 1, ColSpan: 1, Text: first, Area: table.Box{X1: split, Y1: 40}},
			{Col: 1, RowSpan: 1, ColSpan: 1, Text: "<b>&", Area: table.Box{X0: split, X1: 210, Y1: 40}},
		}}
		must(0, w.AddFile(id+".png", strings.NewReader(blankPNG(t, 210, 40+i))))(t)
		must(0, w.Add(table.Sample{ID: id, Document: "one", Source: table.Source{File: id + ".png", Page: 1}, Truth: &truth}))(t)
	}
	must(0, w.Close(datasets.Info{}))(t)
	return dir
}

func sweepOn(t *testing.T, dataset string) *results.Run {
	experiment := experimentWith("fake")
	experiment.Dataset, experiment.Workers = dataset, 1
	return sweepOf(t, experiment)
}

func correctTruth(t *testing.T, dataset, id string) {
	path := filepath.Join(dataset, id+".html")
	saveFile(t, strings.Replace(string(must(os.ReadFile(path))(t)), "999", "210", 1), path)
}

// rescoredPerfect lists the tables that score 1 after rescoring, and what was said.
func rescoredPerfect(t *testing.T, run *results.Run, dataset string) (ids, said string) {
	t.Helper()
	var messages strings.Builder
	records := recordsOf(t, must(Rescore(t.Context(), run, RescoreOptions{Dataset: dataset, Messages: &messages}, t.TempDir()))(t).Folder())
	for _, id := range []string{"a", "b"} {
		if *records["fake "+id].TEDS == 1 {
			ids += id
		}
	}
	return ids, messages.String()
}

func TestRescoreUsesACorrectedTruthOnlyForTheSamePicture(t *testing.T) {
	dataset := twoCellDataset(t, "999", 100)
	run := sweepOn(t, dataset)
	if ids, said := rescoredPerfect(t, run, ""); ids != "" || said != "" {
		t.Errorf("with no change: %q, %q", ids, said)
	}
	correctTruth(t, dataset, "a")
	correctTruth(t, dataset, "b")
	saveFile(t, blankPNG(t, 211, 41), dataset, "b.png")
	ids, said := rescoredPerfect(t, run, "")
	if ids != "a" || !strings.Contains(said, `corrected truth in `+dataset+` for 1 table, "a"`) || !strings.Contains(said, `stored truth for 1 table, "b"`) {
		t.Errorf("got %q, %q", ids, said)
	}
}

func TestRescoreAgainstNewBoxesEqualsANewSweep(t *testing.T) {
	corrected := twoCellDataset(t, "210", 120)
	rescored := must(Rescore(t.Context(), sweepOn(t, twoCellDataset(t, "999", 100)), RescoreOptions{Dataset: corrected}, t.TempDir()))(t).Folder()
	fresh := sweepOn(t, corrected)
	sameResults(t, fresh, rescored)
	if rescored.Dataset.Hash != fresh.Dataset.Hash {
		t.Error("the dataset's hash is not that of the corrected dataset")
	}
}

func TestRunWithoutFileHashesIsVouchedForByItsDatasetHash(t *testing.T) {
	dataset := twoCellDataset(t, "999", 100)
	run := sweepOn(t, dataset)
	must(0, os.Remove(filepath.Join(run.Dir, "files.jsonl")))(t)
	correctTruth(t, dataset, "a")
	correctTruth(t, dataset, "b")
	if ids, _ := rescoredPerfect(t, run, ""); ids != "ab" {
		t.Errorf("with the same pictures: %q", ids)
	}
	saveFile(t, blankPNG(t, 211, 41), dataset, "b.png")
	if ids, said := rescoredPerfect(t, run, ""); ids != "" || !strings.Contains(said, "--dataset") {
		t.Errorf("with another picture: %q, %q", ids, said)
	}
	if ids, _ := rescoredPerfect(t, run, dataset); ids != "a" {
		t.Errorf("with the dataset named: %q", ids)
	}
}

func TestStoredDatasetIsVouchedForUntilItHoldsOtherFiles(t *testing.T) {
	dataset, private := twoCellDataset(t, "999", 100), twoCellDataset(t, "210", 100)
	run := sweepOn(t, dataset)
	expect := func(want bool, when string) {
		t.Helper()
		if got := must(VouchesForDataset(t.Context(), run, must(RepeatPlan(run, run.Experiment))(t)))(t); got != want {
			t.Errorf("%s: vouched is %t", when, got)
		}
	}
	expect(true, "unchanged")
	correctTruth(t, dataset, "a")
	expect(true, "with a corrected truth")
	saveFile(t, blankPNG(t, 50, 40), dataset, "private.png")
	expect(false, "with a new picture")
	must(0, os.Remove(filepath.Join(dataset, "private.png")))(t)
	must(0, os.Remove(filepath.Join(dataset, "b.html")))(t)
	must(0, os.Symlink(filepath.Join(private, "b.html"), filepath.Join(dataset, "b.html")))(t)
	expect(false, "with a link for a truth")
	if ids, _ := rescoredPerfect(t, run, ""); ids != "" {
		t.Errorf("rescore followed the link: %q", ids)
	}
}

func TestResumeRefusesSamplesThatNameAnotherFile(t *testing.T) {
	run := sweepOn(t, twoCellDataset(t, "999", 100))
	path := filepath.Join(run.Dir, "samples.jsonl")
	saveFile(t, strings.Replace(string(must(os.ReadFile(path))(t)), "b.png", ".private/b.png", 1), path)
	if _, err := sweepInto(t, run.Experiment, run.Dir); err == nil || !strings.Contains(err.Error(), "no part of the experiment") {
		t.Errorf("got %v", err)
	}
}

func TestEnginesPathsNeedAStoredHash(t *testing.T) {
	dir := t.TempDir()
	model := filepath.Join(dir, "eng.traineddata")
	saveFile(t, "weights", model)
	hashed := results.Manifest{Arms: []results.Arm{{Facts: results.EngineFacts{Models: map[string]string{"any": must(digest.File(model))(t)}}}}}
	for _, spec := range []string{
		"tesseract:tessdata=" + dir, "rapidocr:det=" + model, "rapidocr:rec=" + model, "rapidocr:dict=" + model, "pdftext:fallback=rapidocr:rec=" + model,
	} {
		plan := must(NewPlan(experimentWith(spec)))(t)
		untyped := func(string) bool { return false }
		if got := UnvouchedEngineFiles(&results.Run{}, plan, untyped); !slices.Equal(got, []string{model}) {
			t.Errorf("%s without a hash: %q", spec, got)
		}
		if got := UnvouchedEngineFiles(&results.Run{Manifest: hashed}, plan, untyped); len(got) > 0 {
			t.Errorf("%s with its hash: %q", spec, got)
		}
	}
	must(0, CheckModelFolder(dir))(t)
	must(0, os.Symlink(os.DevNull, filepath.Join(dir, "det.onnx")))(t)
	if CheckModelFolder(dir) == nil {
		t.Error("a device passed for a model")
	}
}

func TestMergedRunHasTheFileHashesOfAllItsShards(t *testing.T) {
	parent, _ := threeShardsOf(t, experimentWith("fake"))
	hashes := must(must(Merge(t.Context(), []string{parent}, t.TempDir()))(t).Folder().FileHashes())(t)
	for _, picture := range must(filepath.Glob(filepath.Join(small, "*.png")))(t) {
		if want := must(digest.File(picture))(t); hashes[filepath.Base(picture)] != want {
			t.Errorf("%s has the hash %q", picture, hashes[filepath.Base(picture)])
		}
	}
	if len(hashes) != smallTables {
		t.Errorf("got %d hashes", len(hashes))
	}
}

func TestSampleOfAFolderDoesNotVouchForALargerOne(t *testing.T) {
	experiment := experimentWith("fake")
	experiment.Limit, experiment.Workers = 1, 1
	run := sweepOf(t, experiment)
	experiment.Limit = 0
	plan := must(RepeatPlan(run, experiment))(t)
	if !must(VouchesForDataset(t.Context(), run, plan))(t) {
		t.Error("the run's own dataset was refused")
	}
	run.Dataset.Tables = 1
	if must(VouchesForDataset(t.Context(), run, plan))(t) {
		t.Error("one known table vouched for a folder of eight")
	}
}

func TestOptionsStoredAsAutoStaySoAndStillRunOnDocuments(t *testing.T) {
	var old results.Arm
	must(0, json.Unmarshal([]byte(`{"name": "a", "settings": {"engine": "rapidocr", "options": {"height": "auto"}, "threads": 1}}`), &old))(t)
	plan := must(RepeatPlan(&results.Run{Arms: []results.Arm{old}}, results.DefaultExperiment()))(t)
	today, _, err := ForDocuments(plan.Arms[0])
	if old.Settings.Options["height"] != "auto" || err != nil || today.Settings.Options["height"] != "32" {
		t.Fatalf("stored %v, run as %v: %v", old.Settings.Options, today.Settings.Options, err)
	}
	asked := armsAsStored(results.Manifest{Arms: []results.Arm{today}}, results.Manifest{Arms: []results.Arm{old}})
	if asked[0].Settings.Options["height"] != "auto" || today.Settings.Options["height"] != "32" {
		t.Errorf("asked again, it is %v", asked[0].Settings.Options)
	}
}
