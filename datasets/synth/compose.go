package synth

import (
	"math/rand/v2"
	"slices"

	"ocrsweep/table"
)

// mostCells keeps the largest bucket to tables that fit a page and sweep quickly.
const mostCells = 160

// role decides how a cell is set.
type role int

const (
	heading role = iota
	section
	prose
	figure
)

// draft is a table that has its text but no geometry yet.
type draft struct {
	table.Table
	// roles runs parallel to Cells.
	roles []role
}

func (d *draft) add(row, col, rowSpan, colSpan int, role role, text string) {
	d.Cells = append(d.Cells, table.Cell{Row: row, Col: col, RowSpan: rowSpan, ColSpan: colSpan, Text: text})
	d.roles = append(d.roles, role)
	d.Rows = max(d.Rows, row+rowSpan)
}

// compose draws tables on a subject until one falls into the bucket.
func compose(r *rand.Rand, s subject, bucket table.Bucket) draft {
	for {
		columns := some(r, s.columns, 1+r.IntN(len(s.columns)-1))
		labels := some(r, s.labels, 2+r.IntN(len(s.labels)-1))
		var d draft
		// Sections are rows of their own, or a first column of tall cells, or absent.
		layout := r.IntN(5)
		sectionRows, sectionColumn := layout == 0 && len(labels) > 5, layout == 1 && len(labels) > 3
		stubs := []string{pick(r, []string{s.stub, s.stub, ""})}
		if sectionColumn {
			stubs = []string{"Group", s.stub}
		}
		d.addHeader(r, stubs, s.groups, columns)
		if sectionRows || sectionColumn {
			d.addSections(r, s.sections, labels, columns, sectionRows)
		} else {
			d.addRows(r, d.Rows, labels, columns)
		}
		if len(d.Cells) >= 9 && len(d.Cells) <= mostCells && table.BucketOf(len(d.Cells)) == bucket {
			return d
		}
	}
}

// addHeader adds one row of headings, or two with the upper spanning groups of columns.
func (d *draft) addHeader(r *rand.Rand, stubs, groups []string, columns []column) {
	d.Cols, d.HeaderRows = len(stubs)+len(columns), 1
	if len(columns) > 1 && r.IntN(5) < 2 {
		d.HeaderRows = 2
	}
	for col, text := range stubs {
		d.add(0, col, d.HeaderRows, 1, section, text)
	}
	for group, col := 0, len(stubs); d.HeaderRows == 2 && col < d.Cols; group++ {
		span := 2 + r.IntN(2)
		if d.Cols-col-span < 2 {
			span = d.Cols - col
		}
		d.add(0, col, 1, span, heading, groups[group])
		col += span
	}
	for i, c := range columns {
		role := heading
		if c.prose {
			role = section
		}
		d.add(d.HeaderRows-1, len(stubs)+i, 1, 1, role, c.heading)
	}
}

func (d *draft) addSections(r *rand.Rand, names, labels []string, columns []column, asRows bool) {
	size := max((len(labels)+len(names)-1)/len(names), 2+r.IntN(4))
	for run := range slices.Chunk(labels, size) {
		row := d.Rows
		if asRows {
			d.add(row, 0, 1, d.Cols, section, names[0])
			row++
		} else {
			d.add(row, 0, len(run), 1, prose, names[0])
		}
		d.addRows(r, row, run, columns)
		names = names[1:]
	}
}

func (d *draft) addRows(r *rand.Rand, row int, labels []string, columns []column) {
	first, dash := d.Cols-len(columns), pick(r, list("-|–|—"))
	for i, label := range labels {
		d.add(row+i, first-1, 1, 1, prose, label)
		for j, c := range columns {
			text, role := c.value(r), figure
			if c.prose {
				role = prose
			}
			switch r.IntN(20) {
			case 0:
				text = ""
			case 1:
				text = dash
			}
			d.add(row+i, first+j, 1, 1, role, text)
		}
	}
}
