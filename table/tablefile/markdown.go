package tablefile

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"ocrsweep/table"
)

// The limits on Markdown, whose parser needs far more memory and time for a byte than the others do.
const (
	maxMarkdownBytes = 2 << 20
	maxMarkdownMarks = 100_000
	maxMarkdownLine  = 20_000
)

// Embedded HTML is let through, since it is only parsed and never shown.
var markdown = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithRendererOptions(html.WithUnsafe()))

// PubTabNet's and OmniDocBench's truths spell emphasis this way.
var emphasis = strings.NewReplacer("<strong>", "<b>", "</strong>", "</b>", "<em>", "<i>", "</em>", "</i>")

var (
	htmlTableLine = regexp.MustCompile(`(?im)^[ \t]*(?:<[^<>]+>[ \t]*)*<table[\s>]`)
	delimiterRow  = regexp.MustCompile(`(?m)^[ :-]*\|[ :|]*-[ :|-]*$`)
)

func parseMarkdown(source []byte) (table.Table, error) {
	// An HTML table is taken as written. As Markdown, an indented row after a blank line would be a code block.
	if start := htmlTableLine.FindIndex(source); start != nil && !delimiterRow.Match(source) {
		return parseHTML(string(source[start[0]:]))
	}
	if err := checkMarkdownSize(source); err != nil {
		return table.Table{}, err
	}
	var page strings.Builder
	if err := markdown.Convert(source, &page); err != nil {
		return table.Table{}, err
	}
	return parseHTML(emphasis.Replace(page.String()))
}

// checkMarkdownSize runs before the parser, which pads every short row to the header's width.
func checkMarkdownSize(source []byte) error {
	if len(source) > maxMarkdownBytes {
		return fmt.Errorf("it passes the limit of %d MB for Markdown", maxMarkdownBytes>>20)
	}
	marks := 0
	for _, mark := range []byte("*_~[>`") {
		marks += bytes.Count(source, []byte{mark})
	}
	if marks > maxMarkdownMarks {
		return fmt.Errorf("it passes the limit of %d formatting marks for Markdown", maxMarkdownMarks)
	}
	rows, cols := 0, 0
	for line := range bytes.Lines(source) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			rows, cols = 0, 0
			continue
		}
		if len(line) > maxMarkdownLine {
			return fmt.Errorf("a line passes the limit of %d bytes for Markdown", maxMarkdownLine)
		}
		rows, cols = rows+1, max(cols, bytes.Count(line, []byte("|"))-1)
		if (rows-1)*cols > table.MaxCells {
			return table.ErrTooManyCells
		}
	}
	return nil
}
