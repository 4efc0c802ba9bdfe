package datasets

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ocrsweep/table"
)

// files maps each path of a dataset to its content.
type files map[string]string

const (
	oneCell = "<table><tr><td>x</td></tr></table>"
	// pdf is one blank page of 200 x 100 points.
	pdf = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]>> endobj
trailer <</Root 1 0 R>>`
)

// png has 48 x 32 pixels, as has the second of tiff's three pages.
var png, tiff = fixture("stock.png"), fixture("ledger.tif")

func fixture(name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", "version1", name))
	if err != nil {
		panic(err)
	}
	return string(data)
}

func (f files) write(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func readAll(t interface{ Fatal(...any) }, path string) ([]table.Sample, Info) {
	var samples []table.Sample
	info, err := Read(path, func(s table.Sample) error {
		samples = append(samples, s)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return samples, info
}

// reading is a dataset and what reading it must give.
type reading struct {
	files files
	// path is what the user names, relative to the dataset's folder.
	path string
	// tables holds "id file page region texts" for each table.
	tables []string
	pages  int
	// problems holds the start of "file table: reason" for each problem.
	problems []string
}

func (want reading) test(t *testing.T) {
	samples, info := readAll(t, filepath.Join(want.files.write(t), want.path))
	var tables []string
	for _, s := range samples {
		var texts []string
		for i := range s.Cells() {
			texts = append(texts, s.Truth.Cells[i].Text)
		}
		tables = append(tables, fmt.Sprintf("%s %s %d %v %s", s.ID, s.Source.File, s.Source.Page, s.Source.Region, strings.Join(texts, "|")))
	}
	if got := strings.ReplaceAll(strings.Join(tables, "\n"), " {0 0 0 0}", ""); got != strings.Join(want.tables, "\n") {
		t.Errorf("got the tables\n%s\nwant\n%s", got, strings.Join(want.tables, "\n"))
	}
	if info.Pages != want.pages {
		t.Errorf("got %d pages, want %d", info.Pages, want.pages)
	}
	if len(info.Problems) != len(want.problems) {
		t.Fatalf("got the problems %q, want %q", info.Problems, want.problems)
	}
	for i, p := range info.Problems {
		if got := fmt.Sprintf("%s %s: %s", p.File, p.Table, p.Reason); !strings.HasPrefix(got, want.problems[i]) {
			t.Errorf("got the problem %q, want %q", got, want.problems[i])
		}
	}
}
