package sweep

import (
	"crypto/sha256"
	"flag"
	"testing"

	"gocv.io/x/gocv"

	"ocrsweep/datasets"
	"ocrsweep/finder"
	"ocrsweep/internal/glyphs"
	"ocrsweep/internal/realdata"
	"ocrsweep/pages"
	"ocrsweep/table"
)

var everyPicture = flag.Bool("all", false, "turn every table and page, and not a sample")

// turnTally counts pictures, the upright ones that were turned, and the turned copies that were set upright or turned wrongly.
type turnTally struct{ pictures, spoilt, mended, mistaken int }

// add closes the picture.
func (c *turnTally) add(t *testing.T, picture pages.Image, quarters int) {
	t.Helper()
	defer picture.Close()
	turned := gocv.NewMat()
	defer turned.Close()
	must(0, gocv.Rotate(picture.Mat, &turned, gocv.RotateFlag(quarters-1)))(t)
	if c.pictures++; must(glyphs.Turns(picture.Mat))(t) != 0 {
		c.spoilt++
	}
	if back := must(glyphs.Turns(turned))(t); back+quarters == 4 {
		c.mended++
	} else if back != 0 {
		c.mistaken++
	}
}

// TestRealPagesAreSetUpright logs the figures in docs/stages.md when run with -v -all.
func TestRealPagesAreSetUpright(t *testing.T) {
	const sampleTables, leastShare, dpi = 12, 0.75, 150
	for _, set := range []string{"icdar2013", "pubtables-1m", "unlv"} {
		t.Run(set, func(t *testing.T) {
			root := must(datasets.Root(realdata.Path(t, set)))(t)
			var tables, wholePages turnTally
			seen := map[table.Source]bool{}
			quarters := func() int { return (tables.pictures+wholePages.pictures+1)%3 + 1 }
			must(datasets.Read(realdata.Path(t, set), func(s table.Sample) error {
				// The first byte is even for all of the UNLV sample, which is taken whole.
				if set != "unlv" && sha256.Sum256([]byte(s.Document))[0]%2 == 0 || !*everyPicture && tables.pictures == sampleTables {
					return nil
				}
				tables.add(t, must(pages.Crop(root, s.Source, dpi))(t), quarters())
				page := s.Source
				if page.Region = (table.Box{}); !seen[page] && !s.Source.Region.Empty() {
					seen[page] = true
					wholePages.add(t, must(finder.Render(root, page))(t), quarters())
				}
				return nil
			}))(t)
			for name, c := range map[string]turnTally{"tables": tables, "pages": wholePages} {
				t.Logf("%d %s: %d upright ones turned; of the turned copies, %d set upright and %d turned wrongly", c.pictures, name, c.spoilt, c.mended, c.mistaken)
				if tables.pictures == 0 || c.spoilt > 0 || float64(c.mended) < leastShare*float64(c.pictures) {
					t.Errorf("%s: want no upright one turned, and %g of the others set upright", name, leastShare)
				}
			}
		})
	}
}
