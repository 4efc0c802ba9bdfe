package label

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"ocrsweep/analysis"
	"ocrsweep/matcher"
	"ocrsweep/metrics"
	"ocrsweep/pages"
	"ocrsweep/results"
	"ocrsweep/table"
)

// Where a draft's text comes from.
const (
	fromTextLayer = "text-layer"
	fromMajority  = "majority"
	fromNothing   = "blank"
)

// draft is a table for a person to correct.
type draft struct {
	table.Table
	source string
	// others holds, for each cell, the arms that read other text there. Extra is what they read outside the cells.
	others [][]reading
	extra  []reading
}

type reading struct{ Arm, Text string }

// extraction is what one arm made of a table.
type extraction struct {
	results.Record
	Table table.Table
	// engine tells the arms that can confirm each other from settings of one engine.
	engine string
	// sure holds the cells without the words that the engine doubts. It is nil where that is not known.
	sure []table.Cell
}

func draftOf(run *results.Run, root string, sample table.Sample, records []results.Record) (draft, error) {
	var read []extraction
	for _, record := range records {
		if extracted := analysis.Extracted(record); len(extracted.Cells) > 0 {
			read = append(read, extraction{Record: record, Table: extracted})
		}
	}
	d := draft{Rows: 1, Cols: 1, Cells: []table.Cell{{RowSpan: 1, ColSpan: 1}}, source: fromNothing}
	if voters := commonestShape(read); len(voters) > 0 {
		d.Table, d.source = vote(voters), fromMajority
		// The grid that most arms had is tried first.
		records = slices.Concat([]results.Record{voters[0].Record}, records)
	}
	layer, err := textLayer(run, root, sample, records)
	if err != nil {
		return d, err
	}
	// A scan may carry a text layer of just a stamp or a page number.
	if characters(layer) > characters(d.Table)/2 {
		d.Table, d.source = layer, fromTextLayer
	}
	d.others = make([][]reading, len(d.Cells))
	for _, one := range read {
		for _, diff := range metrics.Diff(d.Table, one.Table) {
			if other := (reading{one.Arm, diff.Read}); diff.TruthCell < 0 {
				d.extra = append(d.extra, other)
			} else if diff.Kind != metrics.Exact {
				d.others[diff.TruthCell] = append(d.others[diff.TruthCell], other)
			}
		}
	}
	return d, nil
}

func characters(t table.Table) (count int) {
	for _, cell := range t.Cells {
		count += utf8.RuneCountInString(strings.Join(strings.Fields(cell.Text), ""))
	}
	return count
}

// commonestShape returns the largest set of extractions with the same cells and spans. Of two as large, it takes the
// one that fills more of its cells, so that a phantom grid loses.
func commonestShape(read []extraction) (most []extraction) {
	samePlace := func(a, b table.Cell) bool {
		a.Text = b.Text
		return a == b
	}
	filled := func(one extraction) float64 {
		return float64(metrics.ShapeOf(one.Table, 0).FilledCells) / float64(len(one.Table.Cells))
	}
	for _, one := range read {
		alike := slices.DeleteFunc(slices.Clone(read), func(other extraction) bool {
			return !slices.EqualFunc(one.Table.Cells, other.Table.Cells, samePlace)
		})
		if len(alike) > len(most) || len(alike) == len(most) && filled(one) > filled(most[0]) {
			most = alike
		}
	}
	return most
}

// vote gives each cell the text that most arms read. A tie goes to any text before none, since engines miss more
// than they invent, and then to the arm that the others side with most over the whole table.
func vote(voters []extraction) table.Table {
	result := voters[0].Table
	result.Cells = slices.Clone(result.Cells)
	votes := make([]map[string]int, len(result.Cells))
	support := map[string]int{}
	for i := range votes {
		votes[i] = map[string]int{}
		for _, voter := range voters {
			votes[i][voter.Table.Cells[i].Text]++
		}
		for _, voter := range voters {
			support[voter.Arm] += votes[i][voter.Table.Cells[i].Text]
		}
	}
	for i := range result.Cells {
		result.Cells[i].Text = slices.MaxFunc(voters, func(a, b extraction) int {
			first, second := a.Table.Cells[i].Text, b.Table.Cells[i].Text
			return cmp.Or(votes[i][first]-votes[i][second], min(len(first), 1)-min(len(second), 1), support[a.Arm]-support[b.Arm])
		}).Table.Cells[i].Text
	}
	return result
}

// textLayer puts the PDF's own words into the first stored grid. Without either it returns no cells.
func textLayer(run *results.Run, root string, sample table.Sample, records []results.Record) (table.Table, error) {
	words, err := pages.Words(filepath.Join(root, sample.Source.File), sample.Source.Page)
	if err != nil || len(words) == 0 {
		return table.Table{}, err
	}
	for _, record := range records {
		detail, err := run.Detail(record)
		if err != nil {
			return table.Table{}, err
		}
		if len(detail.Grid.Cells) == 0 {
			continue
		}
		// The matcher would put the rest of the page into the nearest cells.
		crop := table.Box{X1: float64(detail.Width), Y1: float64(detail.Height)}
		inside := slices.DeleteFunc(detail.Transform.Words(words), func(w table.Word) bool { return !crop.Contains(w.Box.Centre()) })
		// Through HTML, so that a damaged grid cannot leave cells outside the rows.
		return analysis.Extracted(results.Record{HTML: matcher.Match(detail.Grid, inside, matcher.Overlap).HTML()}), nil
	}
	return table.Table{}, nil
}
