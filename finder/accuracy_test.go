package finder

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gocv.io/x/gocv"

	"ocrsweep/datasets/synth"
	"ocrsweep/internal/realdata"
	"ocrsweep/pages"
	"ocrsweep/table"
)

var (
	everyPage  = flag.Bool("all", false, "search every page, and not a sample of the held-out ones")
	alsoTurned = flag.Bool("turned", false, "search the pages again, turned by one, two and three quarters in turn")
	exportTo   = flag.String("export", "", "the folder to which TestExportFittingPages writes")
)

// labelledPage is a page of a public set with its true tables, of which it may have none.
type labelledPage struct {
	root, document string
	source         table.Source
	tables         []table.Box
}

// heldOut is the split of docs/stages.md. The first byte is even for all of the UNLV sample, so the second splits that.
func (p labelledPage) heldOut() bool {
	hash := sha256.Sum256([]byte(p.document))
	if filepath.Base(p.root) == "unlv" {
		return hash[1]%2 == 1
	}
	return !strings.HasPrefix(p.document, "eu-") && hash[0]%2 == 1
}

func labelledPages(t *testing.T, dataset string) (all []labelledPage) {
	truths, info := read(t, dataset)
	names := map[string]string{}
	for _, s := range truths {
		names[s.Source.File] = s.Document
	}
	// DP-Bench's pages without tables are files of their own.
	files, _ := filepath.Glob(filepath.Join(info.Root, "pdfs", "*.pdf"))
	for _, file := range files {
		if name := filepath.Base(file); names[path.Join("pdfs", name)] == "" {
			names[path.Join("pdfs", name)] = strings.TrimSuffix(name, ".pdf")
		}
	}
	for file, document := range names {
		sizes, err := pages.Sizes(filepath.Join(info.Root, file))
		if err != nil {
			t.Fatal(err)
		}
		for i := range sizes {
			page := labelledPage{root: info.Root, document: document, source: table.Source{File: file, Page: i + 1}}
			for _, s := range truths {
				if s.Source.File == file && max(s.Source.Page, 1) == i+1 {
					// A picture of one table has no region.
					box := s.Source.Region
					if box.Empty() {
						for _, cell := range s.Truth.Cells {
							box = box.Union(cell.Area)
						}
					}
					page.tables = append(page.tables, box)
				}
			}
			all = append(all, page)
		}
	}
	slices.SortStableFunc(all, func(a, b labelledPage) int { return strings.Compare(a.source.File, b.source.File) })
	return all
}

// tally counts true and found tables, and the pairs that they make at an IoU of 0.5 and of 0.8.
type tally struct{ pages, truths, found, paired, tight, emptyPages, foundOnEmpty int }

func (c *tally) add(truths, found []table.Box) {
	pairs := func(least float64) int {
		left := slices.Clone(found)
		for _, truth := range truths {
			if i := slices.IndexFunc(left, func(box table.Box) bool { return box.IoU(truth) >= least }); i >= 0 {
				left = slices.Delete(left, i, i+1)
			}
		}
		return len(found) - len(left)
	}
	c.pages, c.truths, c.found = c.pages+1, c.truths+len(truths), c.found+len(found)
	c.paired, c.tight = c.paired+pairs(0.5), c.tight+pairs(0.8)
	if len(truths) == 0 {
		c.emptyPages, c.foundOnEmpty = c.emptyPages+1, c.foundOnEmpty+len(found)
	}
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

func (c *tally) String() string {
	return fmt.Sprintf("%d pages, %d tables: recall %.3f, precision %.3f; at 0.8: %.3f, %.3f; %d found on %d pages without tables",
		c.pages, c.truths, share(c.paired, c.truths), share(c.paired, c.found), share(c.tight, c.truths), share(c.tight, c.found), c.foundOnEmpty, c.emptyPages)
}

// searchTurned shows the finder a page that is turned clockwise by quarters, and returns boxes in the page's units.
func searchTurned(t *testing.T, d *Detector, page labelledPage, quarters int) []table.Box {
	whole, err := Render(page.root, page.source)
	if err != nil {
		t.Fatal(err)
	}
	defer whole.Close()
	for range quarters {
		whole.Transform = whole.Transform.Then(table.Transform{0, -1, float64(whole.Mat.Rows()), 1, 0, 0})
		if err := gocv.Rotate(whole.Mat, &whole.Mat, gocv.Rotate90Clockwise); err != nil {
			t.Fatal(err)
		}
	}
	found, err := Locate(d, whole.View("", page.source))
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// TestRecallAndPrecision logs the figures in docs/stages.md when run with -v -all.
func TestRecallAndPrecision(t *testing.T) {
	const samplePages = 25
	d := open(t)
	for set, floor := range map[string]float64{"icdar2013": 0.8, "dp-bench-pages": 0.8, "unlv": 0.75, "fort-william": 1} {
		t.Run(set, func(t *testing.T) {
			// The network was trained on no page of Fort William.
			all := slices.DeleteFunc(labelledPages(t, realdata.Path(t, set)), func(p labelledPage) bool { return !p.heldOut() && set != "fort-william" })
			var held, turned tally
			for i, page := range all {
				if !*everyPage && i%max(1, len(all)/samplePages) != 0 {
					continue
				}
				found, err := Search(d, page.root, page.source)
				if err != nil {
					t.Fatal(err)
				}
				held.add(page.tables, found)
				if *alsoTurned {
					turned.add(page.tables, searchTurned(t, d, page, i%3+1))
				}
			}
			t.Log(&held)
			if *alsoTurned {
				t.Log("turned:", &turned)
			}
			if share(held.paired, held.truths) < floor || share(held.paired, held.found) < floor {
				t.Errorf("recall or precision is below %v", floor)
			}
		})
	}
}

// TestExportFittingPages writes the pages that are not held out as train/train.py reads them.
func TestExportFittingPages(t *testing.T) {
	if *exportTo == "" {
		t.Skip("needs -export")
	}
	sets := map[string]string{"accounts": generate(t, "accounts", 200, trainingSeed), "mixed": generate(t, synth.Mixed, 60, trainingSeed)}
	for _, set := range []string{"icdar2013", "dp-bench-pages", "unlv"} {
		sets[set] = realdata.Path(t, set)
	}
	for set, folder := range sets {
		for _, page := range slices.DeleteFunc(labelledPages(t, folder), labelledPage.heldOut) {
			whole, err := Render(page.root, page.source)
			if err != nil {
				t.Fatal(err)
			}
			s := newSheet()
			err = s.read(whole.Mat)
			boxes := [][4]float64{}
			for _, box := range page.tables {
				box = whole.Transform.Then(s.toPage.Inverse()).Box(box)
				boxes = append(boxes, [4]float64{box.X0, box.Y0, box.X1, box.Y1})
			}
			labels, _ := json.Marshal(boxes)
			name := filepath.Join(*exportTo, fmt.Sprintf("%s+%s+%s-%d", set, page.document, path.Base(page.source.File), page.source.Page))
			if err = errors.Join(err, os.WriteFile(name+".json", labels, 0o600)); err != nil || !gocv.IMWrite(name+".png", s.gray) {
				t.Fatal("cannot write", name, err)
			}
			s.close()
			whole.Close()
		}
	}
}
