package formats

import (
	"encoding/xml"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"
)

// node is an element of an XML or HTML file. A piece of text is a node without a name.
type node struct {
	name, text string
	attributes []xml.Attr
	children   []*node
}

// maxDepth lies far above the nesting of any OCR output, and bounds the readers' recursion.
const maxDepth = 200

// parseMarkup is lenient, since hOCR may be HTML, but refuses a file that is cut short.
func parseMarkup(text string) (*node, error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Strict, decoder.AutoClose, decoder.Entity = false, xml.HTMLAutoClose, xml.HTMLEntity
	// The text is decoded already, whatever its first line says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	open := []*node{{}}
	for len(open) < maxDepth {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return open[0], nil
		} else if err != nil {
			return nil, err
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			child := &node{name: token.Name.Local, attributes: token.Attr}
			parent.children, open = append(parent.children, child), append(open, child)
		case xml.EndElement:
			open = open[:max(1, len(open)-1)]
		case xml.CharData:
			parent.children = append(parent.children, &node{text: string(token)})
		}
	}
	return nil, errors.New("its elements are nested too deeply")
}

// find lists the outermost descendants that match.
func (n *node) find(matches func(*node) bool) (found []*node) {
	for _, child := range n.children {
		if matches(child) {
			found = append(found, child)
		} else {
			found = append(found, child.find(matches)...)
		}
	}
	return found
}

func (n *node) attribute(name string) string {
	for _, attribute := range n.attributes {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

// number gives zero for what is not a finite one.
func number(text string) float64 {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0
	}
	return value
}
