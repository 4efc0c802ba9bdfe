package sweep

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ocrsweep/results"
)

// ParseShard reads I/N, where I counts from 0.
func ParseShard(text string) (results.Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, badIndex := strconv.Atoi(first)
	count, badCount := strconv.Atoi(second)
	if badIndex != nil || badCount != nil || index < 0 || index >= count {
		return results.Shard{}, fmt.Errorf("shard %q: want I/N, with I from 0 to N-1", text)
	}
	return results.Shard{Index: index, Count: count}, nil
}

// Inspect reads a plan's dataset as each shard will, runs nothing, and returns the manifest that the run would have.
func Inspect(ctx context.Context, plan Plan) (results.Manifest, error) {
	tables, err := selectTables(ctx, &plan)
	if err != nil {
		return results.Manifest{}, err
	}
	defer tables.close()
	return newManifest(plan, tables), nil
}

// share deals the tables from the largest down, back and forth over the shards, which evens out both their number
// and their size. It keeps the dataset's order.
func share(entries []entry, shard results.Shard) []entry {
	if shard.Count == 0 {
		return entries
	}
	bySize := slices.Clone(entries)
	slices.SortStableFunc(bySize, func(a, b entry) int { return cmp.Or(cmp.Compare(b.cells, a.cells), cmp.Compare(b.area, a.area)) })
	var held []entry
	for i, e := range bySize {
		seat := i % shard.Count
		if i/shard.Count%2 == 1 {
			seat = shard.Count - 1 - seat
		}
		if seat == shard.Index {
			held = append(held, e)
		}
	}
	return inDatasetOrder(held)
}
