package table

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParseHTMLAsPeopleWriteIt(t *testing.T) {
	const plain = "<table><tr><td>a</td><td>b</td></tr><tr><td>c</td></tr></table>"
	const headed = "<table><thead><tr><td>a</td></tr></thead><tbody><tr><td>b</td></tr></tbody></table>"
	for name, c := range map[string]struct{ source, want string }{
		"bare rows":        {"<tr><td>a</td><td>b</td></tr><tr><td>c</td></tr>", plain},
		"omitted end tags": {"<TABLE><TR><TD>a<TD><b>b<TR><TD>c", plain},
		"page":             {"<html><title><td></title><p>x<table><caption>y</caption><colgroup><col><tr><td> a\n<td>b<!-- z --><tr><td>c</table>w", plain},
		"first of two":     {plain + headed, plain},
		"thead":            {"<thead><tr><td>a<tbody><tr><td>b", headed},
		"row of th":        {"<tr><th>a<tr><td>b", headed},
		"entities":         {"<td>&lt;b&gt; R&D &#955;&nbsp;<0.05", "<table><tr><td>&lt;b&gt; R&amp;D λ &lt;0.05</td></tr></table>"},
		"line breaks":      {"<td><p>a</p><p>b<br/>c</br>d<style>p{}</style>", "<table><tr><td>a<br>b<br>c<br>d</td></tr></table>"},
		"nested table":     {"<td><table><tr><td>a<td>b</table><td>c", "<table><tr><td>a<br>b</td><td>c</td></tr></table>"},
		"row without cell": {"<tr><td rowspan=9 colspan=' 2px'>a<tr>", `<table><tr><td colspan="2" rowspan="2">a</td></tr><tr></tr></table>`},
		"junk span":        {"<td colspan=-3 rowspan=x>", "<table><tr><td></td></tr></table>"},
		"colliding spans":  {"<tr><td><td rowspan=2><tr><td colspan=2>", `<table><tr><td></td><td rowspan="2"></td></tr><tr><td></td></tr></table>`},
	} {
		got, err := ParseHTML(c.source)
		if err != nil || got.HTML() != c.want || got.Markup != c.source {
			t.Errorf("%s: got %s, %v; want %s", name, got.HTML(), err, c.want)
		}
	}
}

func TestParseHTMLRefusals(t *testing.T) {
	for source, want := range map[string]string{
		strings.Repeat("<td>", MaxCells+1):                  "rows x columns",
		strings.Repeat("<td><br><br><br>", MaxInlineTags/2): "tags inside cells",
		"<p>words":                                   "no table",
		"<td colspan=99999999999999999999>":          "colspan",
		"<td colspan=200000><tr>":                    "rows x columns",
		"<td>" + strings.Repeat("<b>", 201):          "nested",
		"<td>" + strings.Repeat("x", MaxCellBytes+1): "cell's text",
		strings.Repeat(" ", MaxBytes+1):              "16 MB",
	} {
		if _, err := ParseHTML(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want an error about %q", source, err, want)
		}
	}
}

func TestNewSortsAndFillsHoles(t *testing.T) {
	got, err := New([]Cell{{Row: 1, Col: 1, Text: "b"}, {RowSpan: 2, Text: "a"}})
	want := Table{Rows: 2, Cols: 2, Cells: []Cell{
		{RowSpan: 2, ColSpan: 1, Text: "a"}, {Col: 1, RowSpan: 1, ColSpan: 1}, {Row: 1, Col: 1, RowSpan: 1, ColSpan: 1, Text: "b"},
	}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestNewRefusals(t *testing.T) {
	if _, err := New([]Cell{{ColSpan: 2}, {Col: 1}}); err == nil || !strings.Contains(err.Error(), "overlap at row 0, column 1") {
		t.Errorf("overlap: %v", err)
	}
	if _, err := New([]Cell{{Row: -1}}); err == nil {
		t.Error("a negative row was accepted")
	}
	if _, err := New([]Cell{{Row: 1000, Col: 1000}}); !errors.Is(err, ErrTooManyCells) {
		t.Errorf("a million cells: %v", err)
	}
}

// FuzzParseHTML checks that whatever is accepted is a sound grid that survives being written and read again.
func FuzzParseHTML(f *testing.F) {
	f.Add("<table><thead><tr><th colspan=2>a<br>b<tbody><tr><td rowspan=2><i>c<td><table><td>d</table><tr><td>&amp;")
	f.Fuzz(func(t *testing.T, source string) {
		first, err := ParseHTML(source)
		if err != nil {
			return
		}
		if _, err := New(first.Cells); err != nil {
			t.Fatal(err)
		}
		second, err := ParseHTML(first.HTML())
		first.Markup, second.Markup = "", ""
		if diff := cmp.Diff(first, second); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
	})
}
