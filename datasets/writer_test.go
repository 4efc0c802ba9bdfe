package datasets

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"ocrsweep/table"
)

func anyTruth(t *rapid.T) *table.Table {
	cells := []table.Cell{{Text: "<b>&\n=1", ColSpan: rapid.IntRange(1, 3).Draw(t, "span")}}
	for i := range rapid.IntRange(0, 6).Draw(t, "cells") {
		cell := table.Cell{Row: 1 + i/2, Col: i % 2, Text: rapid.StringMatching(`[a-zé<>&"|,;]{0,5}`).Draw(t, "text")}
		if rapid.Bool().Draw(t, "boxed") {
			cell.Area, cell.TextBox = table.Box{X1: 9.25, Y1: float64(i + 1)}, table.Box{X0: 1, X1: 2, Y1: 0.5}
		}
		cells = append(cells, cell)
	}
	truth, err := table.New(cells)
	if err != nil {
		t.Fatal(err)
	}
	truth.HeaderRows = rapid.IntRange(0, 1).Draw(t, "header")
	return &truth
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	parent := t.TempDir()
	ids := rapid.OneOf(rapid.StringN(1, 300, -1), rapid.SampledFrom([]string{"0", "1", "a", "A", "a-2", "../a", ".", "tables", "a.draft"}))
	rapid.Check(t, func(t *rapid.T) {
		must := func(err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		dir, err := os.MkdirTemp(parent, "")
		must(err)
		w, err := Create(dir)
		must(err)
		var want []table.Sample
		for i, id := range rapid.SliceOfNDistinct(ids, 1, 5, rapid.ID).Draw(t, "ids") {
			s := table.Sample{ID: id, Document: id, Tags: map[string]string{id: "<&>"}, Weight: float64(i)}
			s.Source = table.Source{File: fmt.Sprint(i, ".png"), Page: 1, DPI: float64(100 * i)}
			if i > 0 && rapid.Bool().Draw(t, "same file") {
				s.Source.File = "0.png"
			} else {
				must(w.AddFile(s.Source.File, strings.NewReader(png)))
			}
			if rapid.Bool().Draw(t, "region") {
				s.Source.Region, s.Words = table.Box{X0: 1.5, X1: 20, Y1: 32}, []table.Word{{Text: id, Line: 1}}
			}
			switch rapid.SampledFrom([]string{"truth", "draft", "none"}).Draw(t, "label") {
			case "truth":
				s.Truth = anyTruth(t)
				must(w.Add(s))
			case "draft":
				draft := s
				draft.Truth = anyTruth(t)
				must(w.AddDraft(draft))
			default:
				must(w.Add(s))
			}
			want = append(want, s)
		}
		must(w.Close(Info{Pages: 50, PageSeconds: 0.5}))
		got, info := readAll(t, dir)
		if diff := cmp.Diff(want, got, ignoreMarkup, cmpopts.EquateEmpty()); diff != "" || info.Pages != 50 || info.PageSeconds != 0.5 || len(info.Problems) > 0 {
			t.Fatal(diff, info)
		}
	})
}

func TestWriterLosesNothing(t *testing.T) {
	if _, err := Create(files{"mine.txt": "x"}.write(t)); err == nil {
		t.Error("a folder in use was accepted")
	}
	w, err := Create(files{".DS_Store": "x"}.write(t))
	if err != nil {
		t.Fatal(err)
	}
	sample := table.Sample{ID: "a", Source: table.Source{File: "a.png"}}
	if err := errors.Join(w.AddFile("a.png", strings.NewReader(png)), w.Add(sample)); err != nil {
		t.Fatal(err)
	}
	for name, err := range map[string]error{
		"the same file": w.AddFile("a.png", strings.NewReader("")),
		"the same id":   w.Add(sample),
		"a file above":  w.AddFile("../b.png", strings.NewReader("")),
		"a page above":  w.Add(table.Sample{ID: "b", Source: table.Source{File: "../b.png"}}),
	} {
		if err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
	if err := w.Close(Info{}); err != nil {
		t.Error(err)
	}
}
