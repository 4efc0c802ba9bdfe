package grid

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"gocv.io/x/gocv"

	"ocrsweep/datasets/synth"
	"ocrsweep/internal/realdata"
	"ocrsweep/pages"
	"ocrsweep/table"
)

var examplesFile = flag.String("examples", "", "the file that TestWriteExamples writes for train/train.py")

// TestWriteExamples is the first step of training the ink model. docs/models.md has the commands.
func TestWriteExamples(t *testing.T) {
	if *examplesFile == "" {
		t.Skip("no -examples file")
	}
	const seed = 11 // Generated tables are measured with seed 1.
	var out bytes.Buffer
	for _, set := range []struct {
		name      string
		generated int
		scales    []float64
	}{
		{"icdar2013", 0, []float64{1}},
		{"pubtables-1m", 0, []float64{1}},
		{synth.Accounts, 600, []float64{1, 0.8, 0.65}},
		{synth.Dense, 9, []float64{1}},
		{synth.Journal, 240, []float64{1, 0.7, 0.5, 0.4}},
		{synth.Mixed, 72, []float64{1}},
		{synth.Prose, 240, []float64{1, 0.7, 0.5, 0.4}},
	} {
		var samples []table.Sample
		root, label := "", set.name
		if set.generated > 0 {
			samples, root = generate(t, synth.Options{Seed: seed, Tables: set.generated, Kind: set.name})
			label = "generated-" + label
		} else {
			samples, root = read(t, realdata.Path(t, set.name))
			samples = slices.DeleteFunc(samples, isHeldOut)
		}
		for i, s := range samples {
			crop, err := pages.Crop(root, s.Source, *renderDPI)
			if err != nil {
				t.Fatal(err)
			}
			err = teach(&out, fmt.Sprint(label, " ", i), crop.Mat, crop.DPI, set.scales[i%len(set.scales)], crop.Transform.Table(*s.Truth))
			crop.Close()
			if err != nil {
				t.Fatalf("%s: %v", s.ID, err)
			}
		}
	}
	if err := os.WriteFile(*examplesFile, out.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
}

// teach answers the ink model's questions from a table's truth, whose text boxes are in the crop's pixels, and
// writes each answer with its features. The crop is first scaled, to show the model small print too.
func teach(out io.Writer, name string, crop gocv.Mat, dpi, scale float64, truth table.Table) error {
	scaled := gocv.NewMat()
	defer scaled.Close()
	if err := gocv.Resize(crop, &scaled, image.Point{}, scale, scale, gocv.InterpolationArea); err != nil {
		return err
	}
	truth = table.Transform{scale, 0, 0, 0, scale, 0}.Table(truth)
	_, err := find(scaled, dpi*scale, func(s *sheet) ([]table.Cell, error) {
		teacher := candidate{truth, remembered(func(p *phrase) (best *table.Cell) {
			box, most := s.inImage(p.Box), 0.0
			for i, cell := range truth.Cells {
				if overlap := cell.TextBox.Intersect(box); !overlap.Empty() && overlap.Area() > most {
					best, most = &truth.Cells[i], overlap.Area()
				}
			}
			return best
		})}
		_, err := fitLattice(s, []candidate{teacher}, func(q question) float64 {
			if q.votes[0] != 0 {
				fmt.Fprintln(out, q.kind, name, oneIf(q.votes[0] > 0), strings.Trim(fmt.Sprintf("%.5g", q.features), "[]"))
			}
			return q.votes[0]
		})
		return []table.Cell{{}}, err
	})
	return err
}
