package report

import (
	"io"
	"regexp"
	"strings"

	"ocrsweep/internal/display"
)

// markup matches what Markdown would act on: anywhere, then as the start of a link or an emoji, then of a block.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~$#@]|://|:\\w+:|(?i:www)\\.|^\\s*(?:[-+=]|\\d+[.)](?:\\s|$))")

var punctuation = regexp.MustCompile(`[[:punct:]]`)

func markdownText(s string) string {
	return markup.ReplaceAllStringFunc(strings.TrimSpace(display.Text(s)), func(match string) string {
		return punctuation.ReplaceAllString(match, `\$0`)
	})
}

func writeMarkdown(w io.Writer, d Document) error {
	blocks := []string{"# " + markdownText(d.Title)}
	add := func(texts []string) {
		for _, text := range texts {
			blocks = append(blocks, markdownText(text))
		}
	}
	bullets := func(title string, items []string) {
		if len(items) > 0 {
			var list strings.Builder
			list.WriteString("## " + title + "\n")
			for _, item := range items {
				list.WriteString("\n- " + markdownText(item))
			}
			blocks = append(blocks, list.String())
		}
	}
	add(d.Verdict)
	for _, f := range d.Summary {
		blocks = append(blocks, "**"+f.Topic+".** "+markdownText(f.Text))
	}
	add(d.Intro)
	bullets("Warnings", d.Warnings)
	bullets("What this cannot show", d.Limits)
	for _, s := range d.Sections {
		blocks = append(blocks, "## "+markdownText(s.Title), markdownTable(s))
		add(s.Notes)
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n\n")+"\n")
	return err
}

func markdownTable(s Section) string {
	header, rule := "|", "|"
	for i, name := range s.Columns {
		header += " " + markdownText(name) + " |"
		if s.Numeric(i) {
			rule += "--:|"
		} else {
			rule += "---|"
		}
	}
	lines := []string{header, rule}
	for _, r := range s.Rows {
		cells := make([]string, len(s.Columns))
		for i, c := range r {
			if cells[i] = c.Text; c.Aside != "" {
				cells[i] += " (" + c.Aside + ")"
			}
			if c.Words {
				cells[i] = markdownText(cells[i])
			} else {
				cells[i] = strings.ReplaceAll(cells[i], "$", `\$`)
			}
		}
		lines = append(lines, "| "+strings.Join(cells, " | ")+" |")
	}
	return strings.Join(lines, "\n")
}
