// Package realtest holds the matcher's tests on real datasets, which need cgo where the matcher does not.
package realtest

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"ocrsweep/datasets"
	"ocrsweep/internal/realdata"
	"ocrsweep/matcher"
	"ocrsweep/metrics"
	"ocrsweep/pages"
	"ocrsweep/table"
)

// labelled is a table with boxes, in the units of its page.
type labelled struct {
	table.Sample
	path string
}

func load(t *testing.T, dataset string) (tables []labelled) {
	info, err := datasets.Read(realdata.Path(t, dataset), func(s table.Sample) error {
		if s.Truth.HasBoxes() {
			tables = append(tables, labelled{Sample: s})
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for i := range tables {
		s := &tables[i]
		s.path = filepath.Join(info.Root, s.Source.File)
		if s.Source.Region == (table.Box{}) {
			sizes, err := pages.Sizes(s.path)
			if err != nil {
				t.Fatal(err)
			}
			s.Source.Region = sizes[0].Box()
		}
	}
	return tables
}

func fromTextBoxes(_ *testing.T, s labelled) []table.Word { return matcher.TrueWords(*s.Truth) }

func fromWordFiles(_ *testing.T, s labelled) []table.Word { return s.Words }

func fromTextLayer(t *testing.T, s labelled) []table.Word {
	words, err := pages.Words(s.path, s.Source.Page)
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(words, func(w table.Word) bool { return !s.Source.Region.Contains(w.Box.Centre()) })
}

// asWholeLines imitates an engine without word boxes, which also reads across any gap narrower than the text is tall.
func asWholeLines(t *testing.T, s labelled) (lines []table.Word) {
	for _, w := range fromTextLayer(t, s) {
		if n := len(lines) - 1; n >= 0 {
			last := &lines[n]
			gap, height := w.Box.X0-last.Box.X1, w.Box.Height()
			if gap > -1 && gap < height && w.Box.Intersect(last.Box).Height() > height/2 {
				last.Text, last.Box = last.Text+" "+w.Text, last.Box.Union(w.Box)
				continue
			}
		}
		lines = append(lines, table.Word{Text: w.Text, Box: w.Box})
	}
	return lines
}

// With -v this prints the figures in docs/stages.md.
func TestTrueWordsReachTheCeiling(t *testing.T) {
	for _, c := range []struct {
		name, dataset string
		words         func(*testing.T, labelled) []table.Word
		tables        int
		least         float64
	}{
		{"ICDAR 2013 text boxes", "icdar2013", fromTextBoxes, 156, 0.995},
		{"ICDAR 2013 text layer", "icdar2013", fromTextLayer, 156, 0.995},
		{"ICDAR 2013 whole lines", "icdar2013", asWholeLines, 156, 0.99},
		{"PubTabNet text boxes", "pubtabnet/examples", fromTextBoxes, 20, 0.995},
		{"PubTables-1M words", "pubtables-1m", fromWordFiles, 213, 0.995},
	} {
		t.Run(c.name, func(t *testing.T) {
			tables := load(t, c.dataset)
			if len(tables) != c.tables {
				t.Fatalf("got %d tables, want %d", len(tables), c.tables)
			}
			for i := range tables {
				tables[i].Words = c.words(t, tables[i])
			}
			for _, degrees := range []float64{0, 2} {
				for _, rule := range matcher.Rules {
					mean := meanTEDS(t, tables, rule, degrees)
					t.Logf("%v degrees, %s: TEDS %.4f", degrees, rule, mean)
					if rule != matcher.Line && mean < c.least {
						t.Errorf("want at least %v", c.least)
					}
				}
			}
		})
	}
}

func meanTEDS(t *testing.T, tables []labelled, rule matcher.Rule, degrees float64) (mean float64) {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	turn := table.Transform{cos, -sin, 0, sin, cos, 0}
	for _, s := range tables {
		grid, err := matcher.TruthGrid(turn.Table(*s.Truth), turn.Box(s.Source.Region))
		if err != nil {
			t.Fatal(err)
		}
		teds, _ := metrics.TEDS(*s.Truth, matcher.Match(grid, turn.Words(s.Words), rule), metrics.Plain)
		mean += teds / float64(len(tables))
	}
	return mean
}
