package scorefile

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ocrsweep/metrics"
)

const twoCells = "<table><tr><td>a</td><td>b</td></tr></table>"

func scored(t *testing.T, files map[string]string, truth, pred string) (Result, error) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return Score(t.Context(), filepath.Join(dir, truth), filepath.Join(dir, pred), metrics.Plain)
}

func measureOf(r Result, key string) Measure {
	return r.Summary.Measures[slices.IndexFunc(r.Summary.Measures, func(m Measure) bool { return m.Key == key })]
}

func TestBadPredictionsStayInTheMeanAndBadTruthsDoNot(t *testing.T) {
	r, err := scored(t, map[string]string{
		"t/empty.html": twoCells, "t/missing.html": twoCells, "t/right.html": twoCells, "t/unreadable.html": twoCells, "t/bad.html": "no table",
		"p.json": fmt.Sprintf(`{"right.png": %q, "empty": null, "unreadable": 7, "extra": %[1]q}`, twoCells),
	}, "t", "p.json")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, one := range r.Tables {
		got = append(got, fmt.Sprint(one.Table, " ", one.Status, " ", one.TEDS))
	}
	if want := []string{"empty empty 0", "missing missing 0", "right ok 1", "unreadable unreadable 0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if mean := measureOf(r, "teds"); mean.Value != 0.25 || !slices.Equal(r.Extra, []string{"extra"}) || len(r.LeftOut) != 1 {
		t.Errorf("mean %g, extra %q, left out %v", mean.Value, r.Extra, r.LeftOut)
	}
}

func TestNoGarbageInTwentyTablesLeavesTheExactBinomialLimit(t *testing.T) {
	files := map[string]string{}
	for i := range 20 {
		files[fmt.Sprintf("t/%d.html", i)] = twoCells
	}
	r, err := scored(t, files, "t", "t")
	if err != nil {
		t.Fatal(err)
	}
	// Clopper and Pearson's limits for 0 and 20 of 20.
	if garbage, good := *measureOf(r, "garbage_share").High, *measureOf(r, "good_share").Low; math.Abs(garbage-0.1684) > 1e-4 || math.Abs(good-0.8316) > 1e-4 {
		t.Errorf("garbage is at most %g, and good at least %g", garbage, good)
	}
}

func TestTablesOfOneDocumentAreOneObservation(t *testing.T) {
	var entries []string
	for i := range 20 {
		entries = append(entries, fmt.Sprintf(`"%d": {"html": %q, "document": "d%d"}`, i, twoCells, i%3))
	}
	r, err := scored(t, map[string]string{"t.json": "{" + strings.Join(entries, ",") + "}"}, "t.json", "t.json")
	if err != nil {
		t.Fatal(err)
	}
	if mean := measureOf(r, "teds"); mean.Tables != 20 || mean.Documents != 3 || !mean.TooFew {
		t.Errorf("got %+v", mean.Estimate)
	}
}
