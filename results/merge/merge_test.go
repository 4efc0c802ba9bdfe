package merge

import (
	"testing"

	"ocrsweep/results"
)

func TestOneShardsRateIsNotTakenForAnothersMachine(t *testing.T) {
	for want, rates := range map[float64][]float64{0.5: {0.5, 0.5}, 0: {0.5, 3, 0.5}} {
		var shards []*results.Run
		for _, rate := range rates {
			shard := &results.Run{}
			shard.Experiment.Rate = rate
			shards = append(shards, shard)
		}
		if got := manifestOf(shards).Experiment.Rate; got != want {
			t.Errorf("%v: got %g, want %g", rates, got, want)
		}
	}
}
