package grid

import (
	"crypto/sha256"
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/montanaflynn/stats"
	"gocv.io/x/gocv"

	"ocrsweep/datasets"
	"ocrsweep/datasets/synth"
	"ocrsweep/internal/realdata"
	"ocrsweep/matcher"
	"ocrsweep/metrics"
	"ocrsweep/pages"
	"ocrsweep/table"
)

var (
	everyTable = flag.Bool("all", false, "measure every table, and not a sample")
	renderDPI  = flag.Float64("dpi", 150, "the resolution for PDFs")
)

// TestAccuracy logs the figures in docs/stages.md when run with -v -all.
func TestAccuracy(t *testing.T) {
	for _, set := range []struct {
		name string
		// generated is the size of a generated set, and sampled about how many tables are measured without -all.
		generated, sampled int
		floors             map[string]float64
	}{
		{synth.Mixed, 32, 16, map[string]float64{Fit: 0.95, Image: 0.95, SLANet: 0.80}},
		{synth.Accounts, 60, 12, map[string]float64{Fit: 0.90}},
		{"icdar2013", 0, 20, map[string]float64{Fit: 0.95, Image: 0.94, SLANet: 0.92}},
		{"pubtables-1m", 0, 20, map[string]float64{Fit: 0.92, Image: 0.92, SLANet: 0.90}},
		{"pubtabnet/examples", 0, 10, map[string]float64{Fit: 0.92, Image: 0.92, SLANet: 0.90}},
		{"dp-bench", 0, 18, map[string]float64{Fit: 0.92, Image: 0.88, SLANet: 0.85}},
		{"fort-william", 0, 1, map[string]float64{Fit: 0.95}},
	} {
		t.Run(set.name, func(t *testing.T) {
			var samples []table.Sample
			var root string
			switch {
			case set.generated == 0:
				samples, root = read(t, realdata.Path(t, set.name))
			case *everyTable:
				samples, root = generate(t, synth.Options{Seed: 1, Tables: set.generated, Kind: set.name})
			default:
				samples, root = generate(t, synth.Options{Seed: 1, Tables: set.sampled, Kind: set.name})
			}
			if !*everyTable {
				samples = evenlySpaced(samples, set.sampled)
			}
			for _, name := range Names {
				if floor := set.floors[name]; floor > 0 || *everyTable {
					t.Run(name, func(t *testing.T) {
						if mean := accuracy(t, name, root, samples); mean < floor {
							t.Errorf("structure-only TEDS is %.3f, below %.2f", mean, floor)
						}
					})
				}
			}
		})
	}
}

func evenlySpaced(samples []table.Sample, count int) (picked []table.Sample) {
	for i := range count {
		picked = append(picked, samples[i*len(samples)/count])
	}
	return picked
}

func generate(tb testing.TB, opts synth.Options) (samples []table.Sample, root string) {
	dir := tb.TempDir()
	if err := synth.Write(dir, opts); err != nil {
		tb.Fatal(err)
	}
	return read(tb, dir)
}

func read(tb testing.TB, path string) (samples []table.Sample, root string) {
	info, err := datasets.Read(path, func(s table.Sample) error {
		samples = append(samples, s)
		return nil
	})
	if err != nil || len(samples) == 0 {
		tb.Fatalf("%d tables, %v", len(samples), err)
	}
	return samples, info.Root
}

// isHeldOut reports whether nothing may be fitted on a real table.
func isHeldOut(s table.Sample) bool {
	return !strings.HasPrefix(s.ID, "eu-") && sha256.Sum256([]byte(s.Document))[0]%2 == 1
}

// gridOf returns a table's grid, and the transform from its page to the grid's pixels.
func gridOf(t *testing.T, finder Finder, root string, s table.Sample) (table.Table, table.Transform) {
	crop, err := pages.Crop(root, s.Source, *renderDPI)
	if err != nil {
		t.Fatal(err)
	}
	defer crop.Close()
	grid, err := finder.Find(crop.Mat, crop.DPI)
	if err != nil {
		t.Fatalf("%s: %v", s.ID, err)
	}
	return grid, crop.Transform
}

// accuracy returns the mean structure-only TEDS. It also logs the TEDS that a perfect engine would get on the grid.
func accuracy(t *testing.T, name, root string, samples []table.Sample) float64 {
	finder := open(t, name)
	structures, contents := map[string][]float64{}, map[string][]float64{}
	for _, s := range samples {
		grid, toCrop := gridOf(t, finder, root, s)
		words := s.Words
		if len(words) == 0 {
			words = matcher.TrueWords(*s.Truth)
		}
		content, structure := metrics.TEDS(*s.Truth, matcher.Match(grid, toCrop.Words(words), ""), metrics.Plain)
		parts := []string{"all"}
		if isHeldOut(s) && s.Tags[datasets.TagSource] != "generated" {
			parts = append(parts, "held out")
		}
		for _, part := range parts {
			structures[part] = append(structures[part], structure)
			if len(words) > 0 {
				contents[part] = append(contents[part], content)
			}
		}
	}
	mean := func(values []float64) float64 {
		mean, _ := stats.Mean(values) // NaN for none.
		return mean
	}
	for _, part := range slices.Sorted(maps.Keys(structures)) {
		t.Logf("%s, %s: %d tables, structure %.3f, with the true words %.3f", name, part, len(structures[part]), mean(structures[part]), mean(contents[part]))
	}
	return mean(structures["all"])
}

// BenchmarkFind takes ICDAR 2013's tables in turn: -benchtime 156x gives their mean.
func BenchmarkFind(b *testing.B) {
	samples, root := read(b, realdata.Path(b, "icdar2013"))
	var crops []pages.Image
	for _, s := range samples {
		crop, err := pages.Crop(root, s.Source, *renderDPI)
		if err != nil {
			b.Fatal(err)
		}
		defer crop.Close()
		crops = append(crops, crop)
	}
	defer gocv.SetNumThreads(gocv.GetNumThreads())
	gocv.SetNumThreads(1)
	for _, name := range Names {
		b.Run(name, func(b *testing.B) {
			finder := open(b, name)
			for i := 0; b.Loop(); i++ {
				crop := crops[i%len(crops)]
				if _, err := finder.Find(crop.Mat, crop.DPI); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
