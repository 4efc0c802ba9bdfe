package analysis

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"ocrsweep/metrics/scorefile"
)

func fileMeasure(documents int, key string) Measure {
	var tables []scorefile.TableScore
	for i := range 20 {
		tables = append(tables, scorefile.TableScore{Document: fmt.Sprint(i % documents), TEDS: 1})
	}
	measures := OfFiles(tables).Measures
	return measures[slices.IndexFunc(measures, func(m Measure) bool { return m.Key == key })]
}

func TestNoGarbageInTwentyTablesLeavesTheExactBinomialLimit(t *testing.T) {
	// Clopper and Pearson's limits for 0 and 20 of 20.
	garbage, good := *fileMeasure(20, "garbage_tables").High, *fileMeasure(20, "good_tables").Low
	if math.Abs(garbage-0.1684) > 1e-4 || math.Abs(good-0.8316) > 1e-4 {
		t.Errorf("garbage is at most %g, and good at least %g", garbage, good)
	}
}

func TestFilesOfOneDocumentAreOneObservation(t *testing.T) {
	if mean := fileMeasure(3, "teds"); mean.N != 20 || mean.Documents != 3 || !mean.TooFew {
		t.Errorf("got %+v", mean.Estimate)
	}
}
