package sweep

import (
	"fmt"
	"strings"

	"ocrsweep/engines"
	"ocrsweep/engines/adapters"
	"ocrsweep/engines/pdftext"
	"ocrsweep/engines/program"
	"ocrsweep/engines/rapidocr"
	"ocrsweep/engines/recorded"
	"ocrsweep/engines/tesseract"
	"ocrsweep/engines/vision"
)

// Kinds lists the engines that a SPEC can name.
var Kinds = []engines.Kind{
	tesseract.Kind,
	rapidocr.Kind,
	adapters.RapidOCR,
	adapters.EasyOCR,
	adapters.Docling,
	program.Kind,
	vision.Kind,
	recorded.Kind,
}

// The routing engine looks its fallback up in Kinds, which Go allows only once that is set.
func init() { Kinds = append(Kinds, pdftext.Kind(kindNamed)) }

// defaultEngines are compared when an experiment names none.
var defaultEngines = []string{"tesseract:psm=3", "tesseract:psm=4", "tesseract:psm=6", "tesseract:psm=11", "rapidocr"}

func kindNamed(name string) (engines.Kind, error) {
	var names []string
	for _, kind := range Kinds {
		if kind.Name == name {
			return kind, nil
		}
		names = append(names, kind.Name)
	}
	return engines.Kind{}, fmt.Errorf("unknown engine %q (there are: %s)", name, strings.Join(names, ", "))
}
