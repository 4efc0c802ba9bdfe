// Package report shows a summary as text, Markdown, CSV, JSON or one HTML file. The tables of all but CSV and JSON
// are described once, as sections. Users' text stays text in every format.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"ocrsweep/results/summary"
)

// Formats lists what Write accepts, the default first.
var Formats = []string{"text", "markdown", "csv", "json", "html"}

// Write writes a summary in one of Formats. The HTML also reads the featured tables from the run folders.
func Write(w io.Writer, format string, s summary.Summary) error {
	switch format {
	case "text":
		return writeText(w, brief(s))
	case "markdown":
		return writeMarkdown(w, full(s))
	case "csv":
		return writeCSV(w, s)
	case "json":
		return writeJSON(w, s)
	case "html":
		return writeHTML(w, s)
	}
	return fmt.Errorf("format %q is not one of %q", format, Formats)
}

func writeJSON(w io.Writer, value any) error {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// The encoder escapes only some of the characters that a terminal acts on.
	_, err := io.WriteString(w, spellOut(out.String(), func(r rune) string {
		if r == '\n' {
			return "\n"
		}
		return fmt.Sprintf(`\u%04x`, r)
	}))
	return err
}
