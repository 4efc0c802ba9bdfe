package datasets

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ocrsweep/table"
)

func vocObject(name string, x0, y0, x1, y1 int) string {
	return fmt.Sprintf("<object><name>%s</name><bndbox><xmin>%d</xmin><ymin>%d</ymin><xmax>%d</xmax><ymax>%d</ymax></bndbox></object>", name, x0, y0, x1, y1)
}

func pubTabNetRecord(name, split string) string {
	return fmt.Sprintf(`{"filename":%q,"split":%q,"html":{"cells":[{"tokens":["<b>","<","b",">","&","</b>"],"bbox":[1,2,9,8]},{"tokens":[]}],`+
		`"structure":{"tokens":["<tbody>","<tr>","<td"," colspan=\"2\"",">","</td>","<td>","</td>","</tr>","</tbody>"]}}}`+"\n", name, split)
}

// Small datasets in each format's official layout.
var (
	icdarSet = files{
		"a.pdf":     pdf,
		"a-reg.xml": `<document><table id="1"><region page="1"><bounding-box x1="10" y1="60" x2="90" y2="90"/></region></table></document>`,
		"a-str.xml": `<?xml version="1.0" encoding="ISO-8859-1"?><document><table id="1"><region page="1" row-increment="1">
			<cell start-row="-1" start-col="1" end-col="2"><bounding-box x1="10" y1="80" x2="50" y2="90"/><content>caf` + "\xe9" + `</content></cell>
			<cell start-row="3" start-col="2"><bounding-box x1="60" y1="60" x2="90" y2="70"/><content>2</content></cell>
			</region></table><table id="2"><region page="5"/></table></document>`,
	}
	pubTabNetSet = files{
		"val/PMC1_001_00.png": png,
		"PubTabNet_2.0.0.jsonl": pubTabNetRecord("PMC2_001_00.png", "train") + "{\n" + pubTabNetRecord("PMC1_001_00.png", "val") +
			pubTabNetRecord("PMC3_001_00.png", "val"),
	}
	pubTablesSet = files{
		"images/PMC1_table_0.jpg": png,
		"test/PMC1_table_0.xml": "<annotation><filename>PMC1_table_0.jpg</filename>" + vocObject("table", 4, 10, 44, 30) +
			vocObject("table row", 4, 20, 44, 30) + vocObject("table row", 4, 10, 44, 20) + vocObject("table column", 4, 10, 24, 30) +
			vocObject("table column", 24, 10, 44, 30) + vocObject("table spanning cell", 4, 10, 44, 20) +
			vocObject("table column header", 4, 10, 44, 20) + "</annotation>",
		"words/PMC1_table_0_words.json": `[{"bbox":[4,0,30,7],"text":"Caption"},{"bbox":[26,11,40,19],"text":"b","span_num":2},
			{"bbox":[5,11,20,19],"text":"a","span_num":1},{"bbox":[26,21,40,29],"text":"c","span_num":3}]`,
	}
	dpBenchSet = files{
		"pdfs/1.pdf": pdf, "pdfs/2.pdf": pdf,
		"ground-truth/reference.json": `{"1.pdf":{"elements":[{"category":"Table","content":{"html":"<tr><td>x</td></tr>"},
			"coordinates":[{"x":0.1,"y":0.1},{"x":0.5,"y":0.1},{"x":0.5,"y":0.5},{"x":0.1,"y":0.5}]}]},
			"2.pdf":{"elements":[]},"3.pdf":{"elements":[]},"4.pdf":{"elements":[{"category":"Table"}]},"5.pdf":{"elements":7}}`,
	}
	omniSet = files{
		"images/a.pdf_3.jpg": png, "images/b.jpg": png,
		"OmniDocBench.json": `[{"layout_dets":[{"category_type":"title","poly":[0,0,9,0,9,9,0,9]},{"category_type":"table","ignore":true},
			{"category_type":"table","poly":[12,12,30,12,30,20,12,20],"html":"<table><tr><td>$5</td></tr></table>","latex":-1,
			"attribute":{"language":"table_en","with_span":false}},{"category_type":"table","poly":[1,1,5,1,5,5,1,5],"html":""}],
			"page_info":{"image_path":"a.pdf_3.jpg","width":32,"height":48,"page_attribute":{"data_source":"book","special_issue":["fuzzy_scan"]}}},
			{"layout_dets":[],"page_info":{"image_path":"b.jpg"}},{"layout_dets":[`,
	}
)

func TestOfficialLayouts(t *testing.T) {
	pubTablesWant := []string{"PMC1_table_0 images/PMC1_table_0.jpg 1 {2 8 46 32} a b||c"}
	pubTabNetWant := []string{"PMC1_001_00 val/PMC1_001_00.png 1 <b>&|"}
	dpBenchWant := []string{"1-t1 pdfs/1.pdf 1 {15 5 105 55} x"}
	dpBenchProblems := []string{"ground-truth/pdfs/4.pdf : the file is missing", "ground-truth/reference.json : entry 5 5.pdf"}
	for name, c := range map[string]reading{
		"icdar2013": {
			files: icdarSet, tables: []string{"a-t1 a.pdf 1 {5 5 95 45} café||2"}, pages: 1,
			problems: []string{"a-str.xml a-t2: there is no page 5"},
		},
		"icdar2013 with files missing": {
			files:    files{"a-str.xml": icdarSet["a-str.xml"], "a-reg.xml": icdarSet["a-reg.xml"], "b.pdf": pdf, "c-str.xml": "<document>"},
			problems: []string{"a.pdf : the file is missing", "c-str.xml : XML syntax error", "b-str.xml : the file is missing"},
		},
		"pubtabnet with one split unpacked": {
			files: pubTabNetSet, tables: pubTabNetWant, pages: 1,
			problems: []string{"PubTabNet_2.0.0.jsonl : line 2", "val/PMC3_001_00.png PMC3_001_00: the file is missing"},
		},
		"pubtabnet by its split": {
			files: pubTabNetSet, path: "val", tables: pubTabNetWant, pages: 1, problems: []string{"PubTabNet_2.0.0.jsonl : line 2"},
		},
		"pubtables-1m":              {files: pubTablesSet, tables: pubTablesWant, pages: 1},
		"pubtables-1m by its split": {files: pubTablesSet, path: "test", tables: pubTablesWant, pages: 1},
		"dp-bench":                  {files: dpBenchSet, tables: dpBenchWant, pages: 2, problems: dpBenchProblems},
		"dp-bench by its labels":    {files: dpBenchSet, path: "ground-truth/reference.json", tables: dpBenchWant, pages: 2, problems: dpBenchProblems},
		"omnidocbench cut short": {
			files: omniSet, tables: []string{"a.pdf_3-t1 images/a.pdf_3.jpg 1 {2 2 40 30} $5"}, pages: 2,
			problems: []string{"OmniDocBench.json a.pdf_3-t2: ", "OmniDocBench.json : the file is empty or cut short"},
		},
	} {
		t.Run(name, c.test)
	}
}

func TestOmniDocBenchPagesOfOnePDFAreOneDocument(t *testing.T) {
	samples, _ := readAll(t, omniSet.write(t))
	want := map[string]string{"source": "omnidocbench", "origin": "scan", "language": "en", "with_span": "false", "data_source": "book"}
	if diff := cmp.Diff(want, samples[0].Tags); diff != "" || samples[0].Document != "a" {
		t.Error(samples[0].Document, diff)
	}
}

func TestPubTablesLeavesTheCaptionOutOfItsWords(t *testing.T) {
	samples, _ := readAll(t, pubTablesSet.write(t))
	s := samples[0]
	head := table.Cell{RowSpan: 1, ColSpan: 2, Text: "a b", Area: table.Box{X0: 4, Y0: 10, X1: 44, Y1: 20}, TextBox: table.Box{X0: 5, Y0: 11, X1: 40, Y1: 19}}
	if s.Truth.Cells[0] != head || s.Truth.HeaderRows != 1 || len(s.Words) != 3 || s.Words[1].Line != 1 || s.Words[2].Line != 2 || s.Document != "PMC1" {
		t.Errorf("got %+v with %+v", s, s.Truth)
	}
}

// FuzzLabels replaces one file of labels in each format. Whatever comes out must be fit for a sweep.
func FuzzLabels(f *testing.F) {
	type target struct {
		set  files
		file string
	}
	own := files{"stock.png": png, "ledger.tif": tiff}
	for _, name := range []string{"tables.jsonl", "dataset.json", "stock.cells.json", "stock.html"} {
		own[name] = fixture(name)
	}
	var targets []target
	for _, set := range []files{icdarSet, pubTabNetSet, pubTablesSet, dpBenchSet, omniSet, own} {
		for _, file := range slices.Sorted(maps.Keys(set)) {
			if slices.Contains([]string{".xml", ".json", ".jsonl"}, filepath.Ext(file)) {
				f.Add(uint8(len(targets)), set[file])
				targets = append(targets, target{set, file})
			}
		}
	}
	f.Fuzz(func(t *testing.T, choice uint8, content string) {
		chosen := targets[int(choice)%len(targets)]
		set := maps.Clone(chosen.set)
		set[chosen.file] = content
		_, _ = Read(set.write(t), func(s table.Sample) error {
			if _, known := set[s.Source.File]; !known || s.Source.Page < 1 || s.Source.Region != (table.Box{}) && !(s.Source.Region.Area() > 0) {
				t.Errorf("unusable source %+v", s.Source)
			}
			if s.Truth != nil {
				if _, err := table.New(s.Truth.Cells); err != nil {
					t.Errorf("unsound truth: %v", err)
				}
			}
			return nil
		})
	})
}
