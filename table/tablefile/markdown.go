package tablefile

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"ocrsweep/table"
)

// The limits on Markdown, whose parser needs far more memory and time for a byte than the others do.
const (
	maxMarkdownBytes = 2 << 20
	maxMarkdownLine  = 20_000
)

// Embedded HTML is let through, since it is only parsed and never shown.
var markdown = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithRendererOptions(html.WithUnsafe()))

// PubTabNet's and OmniDocBench's truths spell emphasis this way.
var emphasis = strings.NewReplacer("<strong>", "<b>", "</strong>", "</b>", "<em>", "<i>", "</em>", "</i>")

func parseMarkdown(source []byte) (table.Table, error) {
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
	rows, cols := 0, 0
	for line := range bytes.Lines(source) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			rows, cols = 0, 0
			continue
		}
		// Converters write a whole HTML table on one line, which the parser only copies.
		if len(line) > maxMarkdownLine && !startsHTMLBlock(line) {
			return fmt.Errorf("a line passes the limit of %d bytes for Markdown", maxMarkdownLine)
		}
		rows, cols = rows+1, max(cols, bytes.Count(line, []byte("|"))-1)
		if (rows-1)*cols > table.MaxCells {
			return table.ErrTooManyCells
		}
	}
	return nil
}

func startsHTMLBlock(line []byte) bool {
	start := strings.ToLower(string(line[:len("<table")]))
	return start == "<table" || strings.HasPrefix(start, "<html") || strings.HasPrefix(start, "<div")
}
