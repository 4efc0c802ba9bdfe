package formats

import (
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"ocrsweep/table"
)

// field reads a camelCase key, or the snake_case one that Python's SDKs write for it.
func field(object gjson.Result, name string) gjson.Result {
	if value := object.Get(name); value.Exists() {
		return value
	}
	var snake strings.Builder
	for _, char := range name {
		if unicode.IsUpper(char) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(char))
	}
	return object.Get(snake.String())
}

func whole(object gjson.Result, name string) int { return int(field(object, name).Int()) }

// hull bounds a polygon written as [x, y, ...] or as [{"x": x, "y": y}, ...].
func hull(polygon gjson.Result) (box table.Box) {
	var xy []float64
	for _, item := range polygon.Array() {
		if item.IsObject() {
			xy = append(xy, item.Get("x").Float(), item.Get("y").Float())
		} else {
			xy = append(xy, item.Float())
		}
	}
	for i := 0; i+1 < len(xy); i += 2 {
		x, y := xy[i], xy[i+1]
		if i == 0 {
			box = table.Box{X0: x, Y0: y, X1: x, Y1: y}
		}
		box = table.Box{X0: min(box.X0, x), Y0: min(box.Y0, y), X1: max(box.X1, x), Y1: max(box.Y1, y)}
	}
	return box
}

func (p *Page) add(word table.Word) {
	if word.Text = strings.TrimSpace(word.Text); word.Text != "" {
		p.Words = append(p.Words, word)
	}
}

// span is a line's stretch of a document's text.
type span struct{ start, end int }

// lineAt numbers the line that holds an offset, from 1. Zero means none.
func lineAt(lines []span, offset int) int {
	for i, line := range lines {
		if offset >= line.start && offset < line.end {
			return i + 1
		}
	}
	return 0
}

// placed makes a table of cells that know their row and column. Its header is the leading rows in headers.
func placed(cells []table.Cell, headers map[int]bool) (table.Table, error) {
	t, err := table.New(cells)
	for t.HeaderRows < t.Rows && headers[t.HeaderRows] {
		t.HeaderRows++
	}
	return t, err
}

// flowing is a cell that takes the next free place in its row, as in HTML.
func flowing(text string, rowSpan, colSpan int, header bool) *table.Element {
	cell := &table.Element{Tag: "td", RowSpan: max(1, rowSpan), ColSpan: max(1, colSpan), Content: []table.Inline{{Text: text}}}
	if header {
		cell.Tag = "th"
	}
	return cell
}
