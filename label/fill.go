package label

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"ocrsweep/analysis"
	"ocrsweep/matcher"
	"ocrsweep/metrics"
	"ocrsweep/results"
	"ocrsweep/table"
)

const (
	// sampledShare of the cells on which the engines agree are shown all the same.
	sampledShare = 0.05
	// lostBelow is the share of its cells that another engine must confirm, for a reader to count as having read a table.
	lostBelow = 0.5
	// unsureBelow is the confidence under which a word may well be dirt or a misreading.
	unsureBelow = 0.6
)

// fill puts each reader's words into the sheet's cells, and says which to ask about. A cell stays checked only
// as long as it holds the same readings.
func (r readings) fill(s Sheet, frame table.Transform) (Sheet, error) {
	grid, err := s.table()
	if err != nil {
		return s, err
	}
	voters := r.voters(grid, frame)
	likeliest := matcher.Match(grid, nil, matcher.Overlap)
	if len(voters) > 0 {
		likeliest = vote(voters)
	}
	confirmed := len(enginesOf(voters)) > 1
	s.Cells = slices.Clone(s.Cells)
	var agreed []*Cell
	for i := range s.Cells {
		cell, texts := &s.Cells[i], []string{likeliest.Cells[i].Text}
		texts[0] = surest(voters, i, texts[0])
		for _, voter := range voters {
			if text := voter.Table.Cells[i].Text; !slices.ContainsFunc(texts, func(seen string) bool { return sameText(seen, text) }) {
				texts = append(texts, text)
			}
		}
		if cell.take(texts, confirmed); cell.Ask == "" {
			agreed = append(agreed, cell)
		}
	}
	r.markInk(s, frame)
	agreed = Shuffled(agreed, 0, r.ID, func(c *Cell) string { return fmt.Sprint(c.Row, c.Col) })
	for _, cell := range agreed[:int(math.Ceil(sampledShare*float64(len(agreed))))] {
		cell.Ask = Sampled
	}
	return s, nil
}

// surest settles a tie for a cell against a text that its engines doubt themselves.
func surest(voters []extraction, cell int, winner string) string {
	saying := func(text string) []extraction {
		return analysis.Keep(voters, func(one extraction) bool { return one.Table.Cells[cell].Text == text })
	}
	isSure := func(one extraction) bool { return one.sure == nil || one.sure[cell].Text == one.Table.Cells[cell].Text }
	if backers := saying(winner); !slices.ContainsFunc(backers, isSure) {
		for _, one := range analysis.Keep(voters, isSure) {
			if text := one.Table.Cells[cell].Text; len(saying(text)) == len(backers) {
				return text
			}
		}
	}
	return winner
}

func (r readings) markInk(s Sheet, frame table.Transform) {
	covering := map[[2]int]*Cell{}
	for i, c := range s.Cells {
		s.Cells[i].Ink = table.Box{}
		for place := range c.RowSpan * c.ColSpan {
			covering[[2]int{c.Row + place/c.ColSpan, c.Col + place%c.ColSpan}] = &s.Cells[i]
		}
	}
	for _, one := range r.Readers {
		for _, word := range frame.Words(one.Words) {
			x, y := word.Box.Centre()
			if cell := covering[[2]int{sort.SearchFloat64s(s.Ys, y) - 1, sort.SearchFloat64s(s.Xs, x) - 1}]; cell != nil {
				cell.Ink = cell.Ink.Union(word.Box)
			}
		}
	}
}

func (c *Cell) take(readings []string, confirmed bool) {
	sorted := func(texts []string) []string { return slices.Sorted(slices.Values(texts)) }
	if !slices.Equal(sorted(readings), sorted(c.Readings)) {
		c.Checked = c.Checked && len(readings) == 1 && sameText(readings[0], c.Text)
	}
	if c.Readings, c.Ask = readings, ""; !c.Checked && !c.Typed {
		c.Text = readings[0]
	}
	if len(readings) > 1 || !confirmed || c.Typed && !c.Checked {
		c.Ask = Disputed
	}
}

// voters gives what each reader makes of the grid. Their order depends on the table, so that ties favour no engine.
func (r readings) voters(grid table.Table, frame table.Transform) (voters []extraction) {
	var inside table.Box
	for _, cell := range grid.Cells {
		inside = inside.Union(cell.Area)
	}
	readers := Shuffled(r.Readers, 0, r.ID, func(one reader) string { return one.Arm })
	for _, one := range readers {
		if len(one.Words) > 0 {
			// The matcher would put a caption that was cut off into the nearest cells.
			words := analysis.Keep(frame.Words(one.Words), func(w table.Word) bool { return inside.Contains(w.Box.Centre()) })
			matched := leftToRight(matcher.Match(grid, words, matcher.Overlap))
			words = analysis.Keep(words, func(w table.Word) bool { return w.Confidence == 0 || w.Confidence >= unsureBelow })
			sure := leftToRight(matcher.Match(grid, words, matcher.Overlap)).Cells
			voters = append(voters, extraction{results.Record{Arm: one.Arm}, matched, one.Engine, sure})
		}
	}
	if len(voters) == 0 {
		return nil
	}
	// A table without words is laid over the grid by its text.
	draft := vote(voters)
	for _, one := range readers {
		if read := leftToRight(one.table()); len(one.Words) == 0 && characters(read) > 0 {
			laid := draft
			laid.Cells = slices.Clone(draft.Cells)
			for i, diff := range metrics.Diff(draft, read)[:len(draft.Cells)] {
				if laid.Cells[i].Text = ""; diff.ReadCell >= 0 {
					laid.Cells[i].Text = read.Cells[diff.ReadCell].Text
				}
			}
			voters = append(voters, extraction{Arm: one.Arm, Table: laid, engine: one.Engine})
		}
	}
	// A broken text layer, or an engine that lost most of the table, would dispute every cell.
	if sound := analysis.Keep(voters, func(one extraction) bool { return one.engine == draftReader || !one.lostAmong(voters) }); len(enginesOf(sound)) > 1 {
		return sound
	}
	return voters
}

// enginesOf leaves out a draft, which confirms nothing as it was made from engines' readings.
func enginesOf(voters []extraction) []string {
	return slices.DeleteFunc(analysis.Distinct(voters, func(one extraction) string { return one.engine }), func(engine string) bool { return engine == draftReader })
}

func (e extraction) lostAmong(all []extraction) bool {
	var filled, confirmed float64
	for i, cell := range e.Table.Cells {
		if slices.ContainsFunc(all, func(other extraction) bool { return other.Table.Cells[i].Text != "" }) {
			filled++
			if slices.ContainsFunc(all, func(other extraction) bool {
				return other.engine != e.engine && sameText(other.Table.Cells[i].Text, cell.Text)
			}) {
				confirmed++
			}
		}
	}
	return confirmed < lostBelow*filled
}
