package report

import (
	"io"
	"strings"

	pretty "github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/mitchellh/go-wordwrap"

	"ocrsweep/internal/display"
)

const (
	screenWidth = 100
	// wordsWidth is where a column of words wraps in a table that would not fit the screen otherwise.
	wordsWidth = 34
)

func writeText(w io.Writer, d document) error {
	blocks := []string{paragraphs("", d.Intro)}
	for _, s := range d.Sections {
		blocks = append(blocks, paragraphs("", []string{s.Title})+textTable(s)+paragraphs("  ", s.Notes))
	}
	if notes := paragraphs("! ", d.Warnings) + paragraphs("- ", d.Limits); notes != "" {
		blocks = append(blocks, notes)
	}
	_, err := io.WriteString(w, strings.Join(append(blocks, paragraphs("", d.Verdict)), "\n"))
	return err
}

func paragraphs(bullet string, all []string) string {
	var out strings.Builder
	for _, paragraph := range all {
		wrapped := wordwrap.WrapString(display.Text(paragraph), uint(screenWidth-len(bullet)))
		out.WriteString(bullet + strings.ReplaceAll(wrapped, "\n", "\n"+strings.Repeat(" ", len(bullet))) + "\n")
	}
	return out.String()
}

// textTable puts intervals under their values, and wraps words, only if the table would not fit the screen.
func textTable(s section) string {
	if wide := layOut(s, false); text.LongestLineLen(wide) <= screenWidth {
		return wide
	}
	return layOut(s, true)
}

func layOut(s section, narrow bool) string {
	t := pretty.NewWriter()
	t.SetStyle(pretty.Style{Box: pretty.BoxStyle{PaddingLeft: "  "}})
	t.SuppressTrailingSpaces()
	var header pretty.Row
	var columns []pretty.ColumnConfig
	for i, name := range s.Columns {
		column := pretty.ColumnConfig{Number: i + 1, Align: text.AlignLeft, AlignHeader: text.AlignLeft}
		if s.Numeric(i) && !s.hasIntervals(i) {
			column.Align, column.AlignHeader = text.AlignRight, text.AlignRight
		}
		if narrow {
			column.WidthMax, column.WidthMaxEnforcer = wordsWidth, text.WrapSoft
		}
		header, columns = append(header, display.Text(name)), append(columns, column)
	}
	t.AppendHeader(header)
	t.SetColumnConfigs(columns)
	between := " "
	if narrow {
		between = "\n"
	}
	for _, r := range s.Rows {
		var cells pretty.Row
		for _, c := range r {
			cells = append(cells, strings.TrimSpace(display.Text(c.Text)+between+c.Compact))
		}
		t.AppendRow(cells)
	}
	return t.Render() + "\n"
}

func (s section) hasIntervals(column int) bool {
	for _, r := range s.Rows {
		if column < len(r) && r[column].Compact != "" {
			return true
		}
	}
	return false
}
