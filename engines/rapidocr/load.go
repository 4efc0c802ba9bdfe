package rapidocr

import (
	"errors"
	"fmt"

	"gocv.io/x/gocv"

	"ocrsweep/engines"
	"ocrsweep/internal/digest"
	"ocrsweep/internal/onnx"
	"ocrsweep/internal/onnx/graph"
)

// codeVersion is raised whenever this package reads the same pixels differently, so that a run can say what changed.
const codeVersion = "4"

// loader opens the two models, and records their hashes.
type loader struct {
	engine   *engine
	options  engines.Options
	folder   string
	settings onnx.Settings
	facts    engines.Facts
}

func open(config engines.Config) (engines.Engine, engines.Facts, error) {
	options := config.Options
	version, err := onnx.Version()
	if err != nil {
		return nil, engines.Facts{}, err
	}
	gocv.SetNumThreads(max(1, config.Threads))
	cuda := options.OnCUDA()
	l := loader{
		engine: &engine{
			plain: options["preset"] == plainPreset, recheck: options.Float("recheck"), leftovers: options.Bool("leftovers"), crisp: options.Bool("crisp"), minConfidence: options.Float("min_confidence"),
		},
		options: options, folder: config.ModelFolder,
		settings: onnx.Settings{Threads: config.Threads, CUDA: cuda, ConvSearch: options["conv_search"]},
		facts: engines.Facts{
			Versions: map[string]string{"ocrsweep-rapidocr": codeVersion, "onnxruntime": version, "opencv": gocv.OpenCVVersion()},
			Models:   map[string]string{},
			Alphabet: engines.Alphabet{},
			GPU:      cuda,
		},
	}
	if err = l.loadDetector(); err == nil {
		err = l.loadRecognisers()
	}
	if err != nil {
		return nil, engines.Facts{}, errors.Join(err, l.engine.Close())
	}
	return l.engine, l.facts, nil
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
	g.Simplify()
	return file, g, nil
}

// start opens the rewritten graph, or the file as published.
func (l loader) start(file onnx.File, g *graph.Graph) (session *onnx.Session, err error) {
	model := file.Data
	if l.options.Bool("rewrite") {
		model, err = g.Encode()
	}
	if err == nil {
		session, err = onnx.Open(model, l.settings)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	l.engine.sessions = append(l.engine.sessions, session)
	return session, nil
}

func (l loader) loadDetector() error {
	file, g, err := l.read("det")
	if err != nil {
		return err
	}
	if l.options.Bool("int8") && isMeasured(l.options, "det") {
		g.Quantise()
	}
	d := &detector{textHeight: l.options.Float("det_text_px"), sideStep: cpuSideStep}
	if l.settings.CUDA {
		d.sideStep = cudaSideStep
	}
	if d.session, err = l.start(file, g); err != nil {
		return err
	}
	if err := d.warm(); err != nil {
		return fmt.Errorf("%s does not work as a text detector: %w", file.Name, err)
	}
	l.engine.detector = d
	return nil
}

// noteDictionary records the hash of a dictionary that the catalogue does not pin, since it decides every character.
func (l loader) noteDictionary(recogniser onnx.File) (err error) {
	path := l.options["dict"]
	if path == "" && l.options["rec"] != "" {
		path = recogniser.ConfigPath
	}
	if path != "" {
		l.facts.Models[path], err = digest.File(path)
	}
	return err
}

// loadRecognisers opens the quick recogniser, which reads every line, and the careful one, which rereads doubtful ones.
func (l loader) loadRecognisers() error {
	file, g, err := l.read("rec")
	if err != nil {
		return err
	}
	careful := recogniser{batch: l.options.Int("batch")}
	if careful.alphabet, err = readAlphabet(l.options["dict"], file, g.Metadata); err != nil {
		return err
	}
	for _, entry := range careful.alphabet {
		l.facts.Alphabet.Add(entry)
	}
	if err := l.noteDictionary(file); err != nil {
		return err
	}
	shape := lineShape{l.options.Int("height"), l.options.Float("stretch")}
	if shape.height != fullHeight && !g.PoolAnyHeight() {
		return fmt.Errorf("%s can only read at height=%d: set that option", file.Name, fullHeight)
	}
	hasMeasuredScores := l.options.Bool("int8") && isMeasured(l.options, "rec")
	if !hasMeasuredScores || !g.KeepBestOfCommon(commonClasses(careful.alphabet), minCommonScore) {
		g.KeepBest()
	}
	if l.options.Bool("int8") {
		g.Quantise()
	}
	if careful.session, err = l.start(file, g); err != nil {
		return err
	}
	quick := careful
	quick.shape, careful.shape = shape, shape.larger()
	l.engine.quick, l.engine.careful = &quick, &careful
	if err = careful.warm(); err == nil {
		err = quick.warm()
	}
	if err != nil {
		return fmt.Errorf("%s does not work as a text recogniser: %w", file.Name, err)
	}
	return nil
}
