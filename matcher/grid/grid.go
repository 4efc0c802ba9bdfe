// Package grid finds a table's cells in its pixels alone, so that every engine can be given the same grid.
//
// Lengths in constants are multiples of the text height, which is that of a capital, unless they name another unit.
package grid

import (
	"errors"
	"fmt"
	"strings"

	"gocv.io/x/gocv"

	"ocrsweep/table"
)

// The ways to find a grid.
const (
	// Fit weighs the other two by a model of the ink, and runs SLANet-plus only when in doubt.
	Fit = "fit"
	// Image reads rulings and gutters, and needs no model.
	Image = "image"
	// SLANet runs the SLANet-plus model.
	SLANet = "slanet"
	// Default serves a table whose truth has no cell boxes. docs/stages.md has the figures behind the choice.
	Default = Fit
)

// Names lists what Open accepts.
var Names = []string{Fit, Image, SLANet}

// Versions holds a number for each of Names, which a run records. It is raised whenever that grid's output changes.
var Versions = map[string]string{Fit: "2", Image: "2", SLANet: "2"}

// Config matters only to a Finder that runs a model. The zero value is one thread and the usual model folder.
type Config struct {
	Threads     int
	ModelFolder string
	CUDA        bool
}

// Finder finds grids, one at a time.
type Finder interface {
	// Find takes 8-bit BGR pixels and returns cells that have an Area in those pixels and no text. The same pixels
	// always give the same grid, and a blank image gives one cell.
	Find(image gocv.Mat, dpi float64) (table.Table, error)
	// Models maps the name of each model file in use to its SHA-256.
	Models() map[string]string
	Close() error
}

// Open returns the Finder of that name.
func Open(name string, config Config) (Finder, error) {
	switch name {
	case Fit:
		return openFit(config)
	case Image:
		return imageFinder{}, nil
	case SLANet:
		model, err := openSLANet(config)
		if err != nil {
			return nil, err
		}
		return model, nil
	}
	return nil, fmt.Errorf("there is no grid %q (from pixels there are: %s)", name, strings.Join(Names, ", "))
}

// find levels the image, reads its rulings and text, lets layOut turn those into cells, and returns them
// in the image's own pixels.
func find(bgr gocv.Mat, dpi float64, layOut func(*sheet) ([]table.Cell, error)) (table.Table, error) {
	if bgr.Empty() || bgr.Type() != gocv.MatTypeCV8UC3 {
		return table.Table{}, errors.New("a grid needs an 8-bit image with three channels")
	}
	s, err := readSheet(bgr, dpi)
	if err != nil {
		return table.Table{}, err
	}
	defer s.gray.Close()
	if len(s.phrases) == 0 {
		return table.New([]table.Cell{{Area: table.Box{X1: float64(bgr.Cols()), Y1: float64(bgr.Rows())}}})
	}
	cells, err := layOut(s)
	if err != nil {
		return table.Table{}, err
	}
	for i := range cells {
		// A grid that was stored and read back must match words as this one does.
		cells[i].Area = s.inImage(cells[i].Area).Rounded()
	}
	return table.New(cells)
}

type imageFinder struct{}

func (imageFinder) Find(image gocv.Mat, dpi float64) (table.Table, error) {
	return find(image, dpi, func(s *sheet) ([]table.Cell, error) {
		l, err := findLattice(s)
		if err != nil {
			return nil, err
		}
		return l.cells(), nil
	})
}

func (imageFinder) Models() map[string]string { return nil }

func (imageFinder) Close() error { return nil }
