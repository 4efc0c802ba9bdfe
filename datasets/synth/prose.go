package synth

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"ocrsweep/datasets"
	"ocrsweep/pages/preprocess"
)

const bullet = "•"

// addProse generates table i, as a word processor would set it. Most are ruled, since little else divides such rows.
func addProse(w *datasets.Writer, r *rand.Rand, i, _ int) (int, error) {
	s, err := newStyle(r, []string{ruled, partlyRuled, ruled, ruled, partlyRuled, unruled}[i%6], withTypewriter)
	if err != nil {
		return 0, err
	}
	topic := pick(r, subjects)
	d := draft{Cols: 2 + r.IntN(4), HeaderRows: oneIf(r.IntN(6) > 0)}
	s.wrapAt, s.everyRow = s.em*(30+r.IntN(25))/d.Cols, r.IntN(3) > 0
	s.leading, s.bulletGap = s.em*pick(r, []int{0, 0, 0, 2, 5})/10, s.em*r.IntN(3)*6/10
	s.wrappedRowsAlignHigh = r.IntN(4) > 0
	hasRules := s.ruling == ruled || s.ruling == partlyRuled && s.everyRow
	if s.padY = s.em * r.IntN(5) / 10; !hasRules {
		s.padY += s.em / 4
	}
	s.padY += 2
	s.tighter = oneIf(s.ruling == ruled) * pick(r, []int{0, 0, 1, 2})
	rows := 2 + r.IntN(6)

	label := func(r *rand.Rand) string { return pick(r, topic.labels) }
	sentence := func(r *rand.Rand) string { return pick(r, pick(r, [][]string{sentences, accountItems})) }
	lines := func(start string, text func(*rand.Rand) string) func(*rand.Rand) string {
		return func(r *rand.Rand) (all string) {
			for range 1 + r.IntN(max(4, 20/rows)) {
				all += start + text(r) + "\n"
			}
			return all
		}
	}
	fillers := []func(*rand.Rand) string{label, sentence, sentence, pick(r, topic.columns).value, lines(bullet+" ", sentence)}
	if s.ruling == ruled {
		fillers = append(fillers, lines("", label), lines("", sentence), func(*rand.Rand) string { return "" })
	}
	blankFrom := rows
	if s.ruling == ruled && d.HeaderRows > 0 && r.IntN(6) == 0 {
		blankFrom = 1 + r.IntN(rows)
	}
	columns := []func(*rand.Rand) string{pick(r, []func(*rand.Rand) string{label, label, label, sentence, digitFrom(1)})}
	for len(columns) < d.Cols {
		columns = append(columns, pick(r, fillers))
	}
	if s.ruling == ruled && r.IntN(5) == 0 {
		columns = slices.Repeat([]func(*rand.Rand) string{lines("", label)}, d.Cols)
		s.wrappedRowsAlignHigh, s.tighter = true, 1+r.IntN(2)
	}
	for row := range rows {
		for col, text := range columns {
			switch {
			case row < d.HeaderRows:
				d.add(row, col, 1, 1, pick(r, []role{heading, section, section}), pick(r, accountClasses))
			case row >= blankFrom:
				d.add(row, col, 1, 1, prose, "")
			default:
				d.add(row, col, 1, 1, prose, text(r))
			}
		}
	}
	page := typeset(d, s)
	for i, cell := range page.truth.Cells {
		page.truth.Cells[i].Text = oneLine(cell.Text)
	}
	how := scan{level: pick(r, []string{preprocess.None, preprocess.None, preprocess.None, "light"}), seed: r.Uint64()}
	return 1, page.store(w, fmt.Sprintf("table-%04d", i+1), Prose, how, printed{truth: page.truth, words: page.words})
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
