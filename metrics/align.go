package metrics

import "slices"

// linePair joins a true row or column to the extracted one that stands for it.
type linePair struct{ truth, pred int }

// alignment pairs the rows and the columns of two tables, each in order.
type alignment struct {
	truth, pred *sheet
	rows, cols  []linePair
}

// align pairs columns by the texts that they share, then rows along those columns, then columns again along
// those rows.
func align(truth, pred *sheet) alignment {
	a := alignment{truth: truth, pred: pred}
	trueColumns, predColumns := truth.columnContents(), pred.columnContents()
	a.cols = alignLines(truth.Cols, pred.Cols, max(truth.Rows, pred.Rows), func(t, p int) int {
		return sameText * countShared(trueColumns[t], predColumns[p])
	})
	a.rows = alignLines(truth.Rows, pred.Rows, len(a.cols), func(t, p int) (sum int) {
		for _, col := range a.cols {
			sum += likeness(&truth.prints[t*truth.Cols+col.truth], &pred.prints[p*pred.Cols+col.pred])
		}
		return sum
	})
	a.cols = alignLines(truth.Cols, pred.Cols, len(a.rows), func(t, p int) (sum int) {
		for _, row := range a.rows {
			sum += likeness(&truth.prints[row.truth*truth.Cols+t], &pred.prints[row.pred*pred.Cols+p])
		}
		return sum
	})
	return a
}

// columnContents lists the sorted hashes of each column's texts.
func (s *sheet) columnContents() [][]uint64 {
	columns := make([][]uint64, s.Cols)
	for place, mark := range s.prints {
		if mark.pairs != 0 {
			columns[place%s.Cols] = append(columns[place%s.Cols], mark.hash)
		}
	}
	for _, column := range columns {
		slices.Sort(column)
	}
	return columns
}

// countShared is the size of the intersection of two sorted lists.
func countShared(a, b []uint64) (shared int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			shared, a, b = shared+1, a[1:], b[1:]
		}
	}
	return shared
}

// alignBudget bounds the places that one alignment compares. Past it, a line is sought only near the same share of
// the way through the other table. A pair of 500 rows by 10 columns needs a quarter of it.
const alignBudget = 10_000_000

// alignLines pairs two sequences of lines, each of length places, for the greatest sum of likeness. Every pair
// also earns a little more than a perfect line, so that lines are shifted only when that mends more than one.
// Ties go to the earliest lines.
func alignLines(trueLines, predLines, length int, likeness func(t, p int) int) []linePair {
	if trueLines == 0 || predLines == 0 || length == 0 {
		return nil
	}
	const skipPred, skipTruth, pair = 0, 1, 2
	reach := max(alignBudget/(trueLines*length), 8)
	window := func(t int) (from, to int) {
		return max(0, t*predLines/trueLines-reach), min(predLines, (t+1)*predLines/trueLines+reach)
	}
	moves := make([][]byte, trueLines)
	best, filled := make([]int, predLines+1), 0
	for t := range moves {
		from, to := window(t)
		for ; filled < to; filled++ {
			best[filled+1] = best[filled]
		}
		moves[t] = make([]byte, to-from)
		diagonal := best[from]
		for p := from; p < to; p++ {
			score, move := best[p], byte(skipPred)
			if best[p+1] > score {
				score, move = best[p+1], skipTruth
			}
			if paired := diagonal + (sameText+1)*length + likeness(t, p); paired > score {
				score, move = paired, pair
			}
			diagonal, best[p+1], moves[t][p-from] = best[p+1], score, move
		}
	}
	var pairs []linePair
	for t, p := trueLines-1, predLines-1; t >= 0 && p >= 0; {
		switch from, to := window(t); {
		case p >= to || p >= from && moves[t][p-from] == skipPred:
			p--
		case p < from || moves[t][p-from] == skipTruth:
			t--
		default:
			pairs = append(pairs, linePair{t, p})
			t, p = t-1, p-1
		}
	}
	slices.Reverse(pairs)
	return pairs
}

// pairCells gives each true cell at most one extracted cell that it overlaps, or -1. Where spans differ there is a
// choice: equal texts go first, then any two texts, then whatever is left.
func (a alignment) pairCells() (partners []int, taken []bool) {
	partners, taken = slices.Repeat([]int{-1}, len(a.truth.Cells)), make([]bool, len(a.pred.Cells))
	for _, suits := range []func(truth, read string) bool{
		func(truth, read string) bool { return truth != "" && truth == read },
		func(truth, read string) bool { return truth != "" && read != "" },
		func(string, string) bool { return true },
	} {
		for _, row := range a.rows {
			for _, col := range a.cols {
				t, p := a.truth.owner(row.truth, col.truth), a.pred.owner(row.pred, col.pred)
				if t >= 0 && p >= 0 && partners[t] < 0 && !taken[p] && suits(a.truth.texts[t], a.pred.texts[p]) {
					partners[t], taken[p] = p, true
				}
			}
		}
	}
	return partners, taken
}

// predLinesBefore counts the extracted lines that stand for the first trueLines of the truth.
func predLinesBefore(pairs []linePair, trueLines int) (count int) {
	for _, pair := range pairs {
		if pair.truth < trueLines {
			count = pair.pred + 1
		}
	}
	return count
}
