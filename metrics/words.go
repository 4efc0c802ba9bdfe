package metrics

import (
	"strings"

	"ocrsweep/table"
)

// words lists the table's words in reading order: cell by cell, row by row.
func (s *sheet) words() (words []string) {
	for _, text := range s.texts {
		for word := range strings.FieldsSeq(text) {
			words = append(words, word)
		}
	}
	return words
}

// engineWords divides what an engine read at the spaces that it read, whatever it boxed as a word.
func engineWords(words []table.Word) []string {
	var text strings.Builder
	for _, word := range words {
		if !word.Joined {
			text.WriteByte(' ')
		}
		text.WriteString(word.Text)
	}
	return strings.Fields(Normalise(text.String()))
}

// kendallTau compares the order of the words that occur exactly once in each list. It is nil with fewer than two.
func kendallTau(truth, read []string) *float64 {
	trueCounts, readCounts := tally(truth), tally(read)
	ranks := map[string]int{}
	for _, word := range truth {
		if trueCounts[word] == 1 && readCounts[word] == 1 {
			ranks[word] = len(ranks) + 1
		}
	}
	n := len(ranks)
	if n < 2 {
		return nil
	}
	seen := make([]int, n+1) // a Fenwick tree of the ranks met so far
	concordant := 0
	for _, word := range read {
		rank := ranks[word]
		for i := rank; i > 0; i -= i & -i {
			concordant += seen[i]
		}
		for i := rank; i > 0 && i <= n; i += i & -i {
			seen[i]++
		}
	}
	pairs := n * (n - 1) / 2
	tau := float64(2*concordant-pairs) / float64(pairs)
	return &tau
}
