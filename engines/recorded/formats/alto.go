package formats

import "ocrsweep/table"

// readALTO counts pages by their order, since programs disagree on where their numbers start.
func (d *Document) readALTO(text string) error {
	root, err := parseMarkup(text)
	if err != nil {
		return err
	}
	named := func(name string) func(*node) bool { return func(n *node) bool { return n.name == name } }
	for i, saved := range root.find(named("Page")) {
		page := d.page(i + 1)
		page.Width, page.Height = number(saved.attribute("WIDTH")), number(saved.attribute("HEIGHT"))
		for line, words := range saved.find(named("TextLine")) {
			for _, word := range words.children {
				x, y, content := number(word.attribute("HPOS")), number(word.attribute("VPOS")), word.attribute("CONTENT")
				if word.name == "String" {
					box := table.Box{X0: x, Y0: y, X1: x + number(word.attribute("WIDTH")), Y1: y + number(word.attribute("HEIGHT"))}
					page.add(table.Word{Text: content, Box: box, Line: line + 1, Confidence: number(word.attribute("WC"))})
				} else if word.name == "HYP" && len(page.Words) > 0 {
					page.Words[len(page.Words)-1].Text += "-"
				}
			}
		}
	}
	return nil
}
