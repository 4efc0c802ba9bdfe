package metrics

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"ocrsweep/table"
)

// BenchmarkTEDS goes from HTML to both scores. bench/teds.py sets it beside other implementations.
func BenchmarkTEDS(b *testing.B) {
	const dir = "testdata/teds/large"
	truths, preds := readJSON[struct{ HTML string }](b, dir, "truth.json"), readJSON[string](b, dir, "pred.json")
	for _, id := range slices.Sorted(maps.Keys(truths)) {
		b.Run(id, func(b *testing.B) {
			for b.Loop() {
				TEDS(parse(b, truths[id].HTML), parse(b, preds[id]), PubTabNet)
			}
		})
	}
}

// randomTable is the same for the same seed, but for a share of its rows that are lost and cells that are misread.
func randomTable(seed uint64, rows, cols int, format string, damage float64) string {
	texts, faults := rand.New(rand.NewPCG(seed, 0)), rand.New(rand.NewPCG(seed, 1))
	t := table.Table{Cols: cols, HeaderRows: 1}
	for range rows {
		lost := faults.Float64() < damage
		for col := range cols {
			text := fmt.Sprintf(format, texts.Float64()*1e4)
			if faults.Float64() < damage {
				text = text[1:]
			}
			if !lost {
				t.Cells = append(t.Cells, table.Cell{Row: t.Rows, Col: col, Text: text})
			}
		}
		if !lost {
			t.Rows++
		}
	}
	return t.HTML()
}

func hugePairs() map[string][2]string {
	const short, long = "%.2f", "%.3[1]f per year (%.5[1]f)"
	return map[string][2]string{
		"5000-similar":        {randomTable(1, 500, 10, short, 0), randomTable(1, 500, 10, short, 0.05)},
		"5000-unrelated":      {randomTable(1, 500, 10, short, 0), randomTable(2, 250, 20, short, 0)},
		"5000-unrelated-long": {randomTable(1, 500, 10, long, 0), randomTable(2, 500, 10, long, 0)},
		"5000-one-column":     {randomTable(1, 5000, 1, short, 0), randomTable(2, 5000, 1, short, 0)},
		"43-against-82176":    {randomTable(1, 43, 1, short, 0), randomTable(2, 321, 256, short, 0)},
	}
}

// BenchmarkScoreHuge goes from HTML to every metric.
func BenchmarkScoreHuge(b *testing.B) {
	pairs := hugePairs()
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		for _, variant := range []Variant{Plain, PubTabNet} {
			b.Run(name+"/"+string(variant), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					Score(parse(b, pairs[name][0]), parse(b, pairs[name][1]), nil, variant)
				}
			})
		}
	}
}

func TestHugePairsAllocateUnder200MB(t *testing.T) {
	pairs := hugePairs()
	for _, name := range []string{"5000-unrelated", "43-against-82176"} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		Score(parse(t, pairs[name][0]), parse(t, pairs[name][1]), nil, Plain)
		runtime.ReadMemStats(&after)
		if megabytes := (after.TotalAlloc - before.TotalAlloc) >> 20; megabytes > 200 {
			t.Errorf("%s allocated %d MB in all", name, megabytes)
		}
	}
}
