package rapidocr

import (
	"errors"
	"fmt"

	"gocv.io/x/gocv"

	"ocrsweep/engines"
	"ocrsweep/engines/onnx"
	"ocrsweep/engines/onnx/graph"
	"ocrsweep/results"
)

// loader opens the two models, and notes what they were.
type loader struct {
	options  engines.Options
	folder   string
	settings onnx.Settings
	facts    results.EngineFacts
}

func open(config engines.Config) (engines.Engine, results.EngineFacts, error) {
	options, err := settle(config.Options)
	if err != nil {
		return nil, results.EngineFacts{}, err
	}
	version, err := onnx.Version()
	if err != nil {
		return nil, results.EngineFacts{}, err
	}
	gocv.SetNumThreads(max(1, config.Threads))
	cuda := options["device"] == "cuda"
	l := loader{
		options: options, folder: config.ModelFolder,
		settings: onnx.Settings{Threads: config.Threads, CUDA: cuda, ConvSearch: options["conv_search"]},
		facts: results.EngineFacts{
			Versions: map[string]string{"onnxruntime": version, "opencv": gocv.OpenCVVersion()},
			Models:   map[string]string{},
			GPU:      cuda,
		},
	}
	e := &engine{leftovers: options.Bool("leftovers"), minConfidence: options.Float("min_confidence")}
	if e.detector, err = l.detector(); err != nil {
		return nil, results.EngineFacts{}, err
	}
	if e.recogniser, err = l.recogniser(config.Options["height"] == auto); err != nil {
		return nil, results.EngineFacts{}, errors.Join(err, e.detector.session.Close())
	}
	return e, l.facts, nil
}

// read returns the model for a role, "det" or "rec": the user's file if there is one, else the catalogue's.
func (l loader) read(role string) (file onnx.File, g *graph.Graph, err error) {
	if path := l.options[role]; path != "" {
		file, err = onnx.ReadFile(path)
	} else {
		file, err = onnx.Load(l.folder, l.options["model"]+"-"+role)
	}
	if err != nil {
		return file, nil, err
	}
	l.facts.Models[file.Name] = file.SHA256
	if g, err = graph.Parse(file.Data); err != nil {
		return file, nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	if l.options.Bool("rewrite") {
		g.Simplify()
	}
	if l.options.Bool("int8") {
		g.Quantise()
	}
	return file, g, nil
}

func (l loader) start(file onnx.File, g *graph.Graph) (*onnx.Session, error) {
	model := file.Data
	if l.options.Bool("rewrite") {
		model = g.Encode()
	}
	session, err := onnx.Open(model, l.settings)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	return session, nil
}

func (l loader) detector() (*detector, error) {
	file, g, err := l.read("det")
	if err != nil {
		return nil, err
	}
	d := &detector{textHeight: l.options.Float("det_text_px"), sideStep: cpuSideStep}
	if l.settings.CUDA {
		d.sideStep = cudaSideStep
	}
	if d.session, err = l.start(file, g); err != nil {
		return nil, err
	}
	if err := d.warm(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s does not work as a text detector: %w", file.Name, err), d.session.Close())
	}
	return d, nil
}

func (l loader) recogniser(anyHeightWillDo bool) (*recogniser, error) {
	file, g, err := l.read("rec")
	if err != nil {
		return nil, err
	}
	r := &recogniser{
		shape: lineShape{l.options.Int("height"), l.options.Float("stretch")},
		batch: l.options.Int("batch"), recheck: l.options.Float("recheck"),
	}
	if r.alphabet, err = readAlphabet(l.options["dict"], file, g.Metadata); err != nil {
		return nil, err
	}
	if r.shape.height != fullHeight && !g.PoolAnyHeight() {
		if !anyHeightWillDo {
			return nil, fmt.Errorf("%s can only read at height=%d", file.Name, fullHeight)
		}
		r.shape = lineShape{fullHeight, 1}
	}
	if l.options.Bool("rewrite") {
		g.KeepBest()
	}
	if r.session, err = l.start(file, g); err != nil {
		return nil, err
	}
	if err := r.warm(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s does not work as a text recogniser: %w", file.Name, err), r.session.Close())
	}
	return r, nil
}
