package summary

import "ocrsweep/results/inference"

// Mean is an estimate with the number of tables behind it.
type Mean struct {
	inference.Estimate
	Tables int `json:"tables"`
}

// tally gathers a ratio of sums by document. It keeps the documents in order, so that sums repeat to the last bit.
type tally struct {
	clusters []inference.Cluster
	index    map[string]int
	tables   int
}

func (t *tally) add(document string, weight, num, den float64) {
	if num == 0 && den == 0 {
		return
	}
	at, seen := t.index[document]
	if !seen {
		if t.index == nil {
			t.index = map[string]int{}
		}
		at = len(t.clusters)
		t.index[document], t.clusters = at, append(t.clusters, inference.Cluster{})
	}
	t.clusters[at].Num += weight * num
	t.clusters[at].Den += weight * den
	t.tables++
}

// mean is nil if nothing was counted.
func (t *tally) mean(options inference.Options) *Mean {
	estimate := inference.Ratio(t.clusters, options)
	if estimate.Documents == 0 {
		return nil
	}
	return &Mean{estimate, t.tables}
}

// measure gives a record's share of a ratio of sums. Two zeros leave the record out.
type measure func(*record) (num, den float64)

func meanOf(records []*record, of measure, options inference.Options) *Mean {
	var t tally
	for _, r := range records {
		num, den := of(r)
		t.add(r.Document, r.weight(), num, den)
	}
	return t.mean(options)
}

// optional makes a measure of a score that some records lack.
func optional(score func(*record) *float64) measure {
	return func(r *record) (num, den float64) {
		if value := score(r); value != nil {
			return *value, 1
		}
		return 0, 0
	}
}

var (
	teds    = optional(func(r *record) *float64 { return r.TEDS })
	floor   = optional(func(r *record) *float64 { return r.Floor })
	ceiling = optional(func(r *record) *float64 { return r.Ceiling })
)

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
