package sweep

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"ocrsweep/table"
)

// tableSeed gives each table its own seed, which no other table's presence or order affects.
func tableSeed(seed uint64, id string) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", seed, id))
	return binary.BigEndian.Uint64(sum[:])
}

// draw samples limit tables in proportion to the size buckets, with the unlabelled ones as a bucket of their own.
func draw(entries []entry, limit int, seed uint64) []entry {
	if limit == 0 || limit >= len(entries) {
		return entries
	}
	type ticket struct {
		entry
		number uint64
	}
	strata := make([][]ticket, len(table.Buckets)+1)
	for _, e := range entries {
		stratum := len(table.Buckets)
		if e.cells > 0 {
			stratum = slices.Index(table.Buckets, table.BucketOf(e.cells))
		}
		strata[stratum] = append(strata[stratum], ticket{e, tableSeed(seed, e.id)})
	}

	// Each bucket gets the whole part of its quota, and the largest remainders get the rest.
	remainder := func(stratum []ticket) int { return len(stratum) * limit % len(entries) }
	slices.SortStableFunc(strata, func(a, b []ticket) int { return cmp.Compare(remainder(b), remainder(a)) })
	spare := limit
	for _, stratum := range strata {
		spare -= len(stratum) * limit / len(entries)
	}
	var drawn []entry
	for i, stratum := range strata {
		quota := len(stratum) * limit / len(entries)
		if i < spare {
			quota++
		}
		slices.SortFunc(stratum, func(a, b ticket) int { return cmp.Compare(a.number, b.number) })
		for _, t := range stratum[:quota] {
			drawn = append(drawn, t.entry)
		}
	}
	return inDatasetOrder(drawn)
}
