package inference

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
	return judged(differences, comparisons, func(low, high float64) Outcome {
		if max(-low, high) <= margin {
			return Tie
		}
		return side(low, high)
	})
}

// Within is Paired for the question whether an arm is at most slack below another. The answer is Win if that is
// shown, and Loss if the opposite is.
func Within(differences []Cluster, slack float64, comparisons int) Gap {
	return judged(differences, comparisons, func(low, high float64) Outcome { return side(low+slack, high+slack) })
}

func side(low, high float64) Outcome {
	switch {
	case low > 0:
		return Win
	case high < 0:
		return Loss
	}
	return Undecided
}

func judged(differences []Cluster, comparisons int, judge func(low, high float64) Outcome) Gap {
	options := Options{Level: 1 - (1-DefaultLevel)/float64(max(comparisons, 1)), Low: -1, High: 1}
	outcome := func(e Estimate) Outcome {
		if e.TooFew {
			return Undecided
		}
		return judge(*e.Low, *e.High)
	}
	s := spreadOf(differences)
	gap := Gap{Estimate: s.estimate(options)}
	if gap.Outcome = outcome(gap.Estimate); gap.Outcome != Undecided || s.documents < 2 {
		return gap
	}
	for factor := 1.1; factor < maxGrowth; factor *= 1.1 {
		if outcome(s.grown(factor).estimate(options)) != Undecided {
			gap.Growth = factor
			break
		}
	}
	return gap
}
