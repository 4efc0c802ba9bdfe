package formats

import (
	"regexp"
	"slices"
	"strings"

	"ocrsweep/table"
)

var (
	// Tesseract names a line after the kind of block that it lies in.
	hocrLine = hasClass("ocr_line", "ocrx_line", "ocr_header", "ocr_caption", "ocr_textfloat")
	hocrWord = hasClass("ocrx_word")

	hocrBounds     = regexp.MustCompile(`(?:^|;)\s*bbox\s+([^\s;]+)\s+([^\s;]+)\s+([^\s;]+)\s+([^\s;]+)`)
	hocrConfidence = regexp.MustCompile(`\bx_wconf\s+([^\s;]+)`)
	// Tesseract can list the characters that it did not choose.
	hocrAlternatives = regexp.MustCompile(`^(lstm_choices|timestep|symbol)_`)
)

func hasClass(classes ...string) func(*node) bool {
	return func(n *node) bool {
		return slices.ContainsFunc(strings.Fields(n.attribute("class")), func(class string) bool { return slices.Contains(classes, class) })
	}
}

func (d *Document) readHOCR(text string) error {
	root, err := parseMarkup(text)
	if err != nil {
		return err
	}
	for i, saved := range root.find(hasClass("ocr_page")) {
		page, bounds := d.page(i+1), hocrBox(saved)
		page.Width, page.Height = bounds.X1, bounds.Y1
		innermostLine := func(n *node) bool { return hocrWord(n) || hocrLine(n) && len(n.find(hocrLine)) == 0 }
		for line, holder := range saved.find(innermostLine) {
			words := holder.find(hocrWord)
			if len(words) == 0 {
				words = []*node{holder}
			}
			for _, word := range words {
				confidence := 0.0
				if found := hocrConfidence.FindStringSubmatch(word.attribute("title")); found != nil {
					confidence = number(found[1]) / 100
				}
				page.add(table.Word{Text: hocrText(word, hocrWord(word)), Box: hocrBox(word), Line: line + 1, Confidence: confidence})
			}
		}
	}
	return nil
}

func hocrBox(n *node) table.Box {
	edges := hocrBounds.FindStringSubmatch(n.attribute("title"))
	if edges == nil {
		return table.Box{}
	}
	return table.Box{X0: number(edges[1]), Y0: number(edges[2]), X1: number(edges[3]), Y1: number(edges[4])}
}

// hocrText drops the white space within a word, which only lays out the markup of its characters.
func hocrText(n *node, inWord bool) string {
	if n.name == "del" || hocrAlternatives.MatchString(n.attribute("id")) {
		return ""
	}
	if inWord && n.name == "" {
		return strings.TrimSpace(n.text)
	}
	var text strings.Builder
	text.WriteString(n.text)
	for _, child := range n.children {
		text.WriteString(hocrText(child, inWord))
	}
	return text.String()
}
