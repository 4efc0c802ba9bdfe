package rapidocr

import (
	"errors"
	"maps"
	"strconv"

	"ocrsweep/engines"
	"ocrsweep/internal/onnx"
)

// Kind is the engine that the SPEC "rapidocr" names.
var Kind = engines.Kind{
	Name:    "rapidocr",
	Summary: "PP-OCR detection and recognition on ONNX Runtime, on the CPU or CUDA",
	Settle:  settle,
	Open:    open,
	Options: []engines.Option{
		{Name: "preset", Default: "balanced", Help: "balanced, accurate, or plain for PP-OCR with none of ocrsweep's corrections: sets the options whose default is auto", Check: engines.OneOf("balanced", "accurate", plainPreset)},
		{Name: "model", Default: "v6-small", Help: "v6-small, v6-tiny, v5-en or v4", Check: engines.OneOf("v6-small", "v6-tiny", "v5-en", "v4")},
		{Name: "det", Help: "your own detector's .onnx file"},
		{Name: "rec", Help: "your own recogniser's .onnx file"},
		{Name: "dict", Help: "the recogniser's characters: a text file with one a line, or an inference.yml"},
		engines.DeviceOption,
		{Name: "conv_search", Default: onnx.ConvSearches[0], Help: "how cuDNN picks kernels: heuristic, exhaustive or default", Check: engines.OneOf(onnx.ConvSearches...)},
		{Name: "batch", Default: auto, Help: "lines read at once, padded to a few fixed widths; 0 reads each at its own width", Check: autoOr(engines.IntBetween(0, 256))},
		{Name: "rewrite", Default: "true", Help: "rewrite the graphs at load; false runs them as published", Check: engines.TrueOrFalse},
		{Name: "int8", Default: auto, Help: "detect and read in 8-bit integers, on the CPU", Check: autoOr(engines.TrueOrFalse)},
		{Name: "height", Default: auto, Help: "the height in pixels at which lines are read: 32, 40 or 48", Check: autoOr(engines.OneOf("32", "40", "48"))},
		{Name: "stretch", Default: auto, Help: "how much lines are widened before they are read", Check: autoOr(engines.FloatBetween(0.5, 2))},
		{Name: "det_text_px", Default: auto, Help: "the height in pixels to which capitals are scaled for detection", Check: autoOr(engines.FloatBetween(4, 40))},
		{Name: "recheck", Default: auto, Help: "read a number again, larger, if another reading is more probable than this; 1 never does", Check: autoOr(engines.FloatBetween(0, 1))},
		{Name: "leftovers", Default: auto, Help: "read the ink that the detector missed, such as lone dashes", Check: autoOr(engines.TrueOrFalse)},
		{Name: "crisp", Default: auto, Help: "where the print is crisp, find its lines without the detector and read them narrower", Check: autoOr(engines.TrueOrFalse)},
		{Name: "min_confidence", Default: "0.5", Help: "drop lines whose mean confidence is lower", Check: engines.FloatBetween(0, 1)},
	},
}

// auto is an option's value until settle has chosen one. No engine is opened with it.
const auto = "auto"

var presets = map[string]engines.Options{
	"balanced":  {"int8": "true", "height": "32", "stretch": "1.3", "det_text_px": "10", "recheck": "0.2", "leftovers": "true"},
	"accurate":  {"int8": "false", "height": "48", "stretch": fullStretch, "det_text_px": "13", "recheck": "0.03", "leftovers": "true"},
	plainPreset: {"int8": "false", "height": "48", "stretch": "1", "det_text_px": "13", "recheck": "1", "leftovers": "false"},
}

// fullStretch suits lines of fullHeight whose boxes are fitted to the ink.
const fullStretch = "1.1"

// cudaBatch is a guess that has not been measured on a GPU.
const cudaBatch = "16"

func autoOr(check func(string) error) func(string) error {
	return func(value string) error {
		if value == auto {
			return nil
		}
		return check(value)
	}
}

// isMeasured reports whether the model of a role, "det" or "rec", is the one on which the lossy savings were measured.
func isMeasured(options engines.Options, role string) bool {
	return options["model"] == "v6-small" && options[role] == ""
}

// settle gives a value to every option that is auto, and refuses those that contradict each other.
func settle(options engines.Options) error {
	automatic := maps.Clone(presets[options["preset"]])
	automatic["batch"] = "0"
	if options.OnCUDA() {
		automatic["batch"] = cudaBatch
	}
	canQuantise := !options.OnCUDA() && options.Int("batch") == 0 && options.Bool("rewrite")
	// int8 and low lines can cost accuracy, so they are a default only for the recogniser on which that was measured.
	measured := isMeasured(options, "rec")
	if !canQuantise || !measured {
		automatic["int8"] = "false"
	}
	if (!options.Bool("rewrite") || !measured) && options["preset"] != plainPreset {
		automatic["height"], automatic["stretch"], automatic["recheck"] = strconv.Itoa(fullHeight), fullStretch, presets["accurate"]["recheck"]
	}
	// It is a saving of the quick preset that was measured with the standard models, and lays lines out as leftovers does.
	automatic["crisp"] = strconv.FormatBool(options["preset"] == "balanced" && measured && isMeasured(options, "det") && options["leftovers"] != "false")
	for name, value := range automatic {
		if options[name] == auto {
			options[name] = value
		}
	}
	switch {
	case options.Bool("int8") && !canQuantise:
		return errors.New("int8=true needs device=cpu, batch=0 and rewrite=true")
	case options.Bool("crisp") && !options.Bool("leftovers"):
		return errors.New("crisp=true reads ink that no detector found, and so needs leftovers=true")
	case options["preset"] == plainPreset && options.Bool("leftovers"):
		return errors.New("preset=plain reads only what the detector finds: leave out leftovers=true")
	case options.Int("height") != fullHeight && !options.Bool("rewrite"):
		return errors.New("a height other than 48 needs rewrite=true")
	}
	return nil
}
