package metrics

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"testing"

	"ocrsweep/internal/realdata"
	"ocrsweep/table"
)

func parse(tb testing.TB, source string) table.Table {
	tb.Helper()
	t, err := table.ParseHTML(source)
	if err != nil {
		tb.Fatal(err)
	}
	return t
}

func readJSON[T any](tb testing.TB, path ...string) (byID map[string]T) {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err == nil {
		err = json.Unmarshal(data, &byID)
	}
	if err != nil || len(byID) == 0 {
		tb.Fatal(path, err)
	}
	return byID
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func TestPubTabNetVariantGivesReferenceScores(t *testing.T) {
	for _, dir := range []string{"testdata/teds/small", "testdata/teds/large"} {
		truths, preds := readJSON[struct{ HTML string }](t, dir, "truth.json"), readJSON[string](t, dir, "pred.json")
		for id, want := range readJSON[struct{ TEDS, Structure float64 }](t, dir, "expected.json") {
			content, structure := TEDS(parse(t, truths[id].HTML), parse(t, preds[id]), PubTabNet)
			if !near(content, want.TEDS) || !near(structure, want.Structure) {
				t.Errorf("%s: got %v and %v, want %v", id, content, structure, want)
			}
		}
	}
}

func TestPubTabNetVariantGivesPublishedScores(t *testing.T) {
	dir := realdata.Path(t, "pubtabnet")
	truths, preds := readJSON[struct{ HTML string }](t, dir, "sample_gt.json"), readJSON[string](t, dir, "sample_pred.json")
	for id, want := range readJSON[float64](t, dir, "published_teds.json") {
		if got, _ := TEDS(parse(t, truths[id].HTML), parse(t, preds[id]), PubTabNet); !near(got, want) {
			t.Errorf("%s: got %v, want %v", id, got, want)
		}
	}
}

func TestVariantsDiffer(t *testing.T) {
	for name, c := range map[string]struct {
		truth, pred            string
		plain, pubTabNet, omni float64
	}{
		"two empty tables": {"<table></table>", "<table></table>", 1, 1, 1},
		"nothing read":     {"<tr><td><b>a", "<table></table>", 0, 0, 0},
		"th is td":         {"<tr><th>a", "<html><body><table><tr><td>a", 1, 1, 1},
		"text in th":       {"<tr><th>ab", "<tr><th>ax", 1 - 0.5/2, 1 - 0.5/2, 1 - 0.5/2},
		"tbody":            {"<tbody><tr><td>a", "<tr><td>a", 1, 1 - 1.0/3, 1},
		"caption":          {"<caption>x</caption><tr><td>a", "<tr><td>a", 1, 1 - 1.0/3, 1 - 1.0/3},
		"bold":             {"<td><b>ab</b>", "<td>ab", 1, 1 - 0.5/3, 1 - 0.5/3},
		"superscript":      {"<td>a<sup>2</sup>", "<td>a²", 1, 1 - 0.75/3, 1},
		"padding":          {"<td>  a", "<td>a", 1, 1 - 2.0/3/2, 1 - 0.5/2},
		"line break":       {"<td>a<br>b", "<td>a b", 1, 1 - 0.5/3, 1 - 0.5/3},
		"span":             {"<td colspan=2>a", "<td>a", 0.5, 0.5, 0.5},
		// One row of five cells against six empty rows: five renames, a deletion and an insertion.
		"below zero": {"<td>a<td>a<td>a<td>a<td>a", "<tr><tr><tr><tr><tr><tr>", 0, -1.0 / 6, -1.0 / 6},
	} {
		for variant, want := range map[Variant]float64{Plain: c.plain, PubTabNet: c.pubTabNet, OmniDocBench: c.omni} {
			if got, _ := TEDS(parse(t, c.truth), parse(t, c.pred), variant); !near(got, want) {
				t.Errorf("%s, %s: got %v, want %v", name, variant, got, want)
			}
		}
	}
}

func TestCellsScoreAsTheirHTMLDoes(t *testing.T) {
	for id, source := range readJSON[string](t, "testdata/teds/small/pred.json") {
		cells := parse(t, source)
		cells.Markup, cells.Cells[0].Text = "", "a < b\nc"
		for _, variant := range Variants {
			if got, _ := TEDS(cells, parse(t, cells.HTML()), variant); got != 1 {
				t.Errorf("%s, %s: got %v", id, variant, got)
			}
		}
	}
}
