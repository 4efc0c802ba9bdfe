package inference

import "math"

// Outcome says how an arm stands against another.
type Outcome string

// The outcomes of a comparison. An interval that lies within the margin is a Tie even if it excludes zero.
const (
	Win       Outcome = "win"
	Loss      Outcome = "loss"
	Tie       Outcome = "tie"
	Undecided Outcome = "undecided"
)

// maxGrowth ends the search for a sample that would settle a comparison.
const maxGrowth = 1e4

// Gap is a paired difference between two scores that run from 0 to 1.
type Gap struct {
	Estimate
	Outcome Outcome `json:"outcome"`
	// Growth is about how many times larger the sample must be to settle an undecided gap, if the gap and its
	// spread stay as they are. It is zero where that cannot be told.
	Growth float64 `json:"growth,omitempty"`
}

// Paired judges the differences between two arms on the same tables, given as a weighted mean's clusters. The
// interval is widened (Bonferroni) so that all of the given number of comparisons hold together at DefaultLevel.
func Paired(differences []Cluster, margin float64, comparisons int) Gap {
	options := Options{Level: 1 - (1-DefaultLevel)/float64(max(comparisons, 1)), Low: -1, High: 1}
	s := spreadOf(differences)
	gap := Gap{Estimate: s.estimate(options)}
	gap.Outcome = judge(gap.Estimate, margin)
	if gap.Outcome != Undecided || s.documents < 2 {
		return gap
	}
	for factor := 1.1; factor < maxGrowth; factor *= 1.1 {
		if judge(s.grown(factor).estimate(options), margin) != Undecided {
			gap.Growth = factor
			break
		}
	}
	return gap
}

func judge(e Estimate, margin float64) Outcome {
	switch {
	case e.TooFew:
		return Undecided
	case math.Max(-*e.Low, *e.High) <= margin:
		return Tie
	case *e.Low > 0:
		return Win
	case *e.High < 0:
		return Loss
	}
	return Undecided
}
