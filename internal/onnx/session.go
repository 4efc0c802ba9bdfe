// Package onnx runs models on ONNX Runtime, and finds, checks and fetches their files.
package onnx

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"sync"

	ort "github.com/yalue/onnxruntime_go"

	"ocrsweep/internal/native"
	"ocrsweep/internal/onnx/graph"
)

var startRuntime = sync.OnceValue(func() error {
	// Otherwise the runtime stores an id for this machine and reports to Microsoft as it starts, before any call could stop it.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return err
	}
	ort.SetSharedLibraryPath(native.Path("lib", "libonnxruntime.so.1"))
	// Every failure also comes back as an error, so the runtime's own log would only repeat it.
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return fmt.Errorf("ONNX Runtime does not load (`make build` installs it): %w", err)
	}
	return nil
})

// Version loads ONNX Runtime and returns its version.
func Version() (string, error) {
	if err := startRuntime(); err != nil {
		return "", err
	}
	return ort.GetVersion(), nil
}

// Settings say where a model runs. The zero value is one thread of the CPU.
type Settings struct {
	Threads int
	// CUDA runs the model on the first visible GPU. Without a usable one, Open fails.
	CUDA bool
	// ConvSearch is how cuDNN picks its kernels: one of ConvSearches, or empty for the first.
	ConvSearch string
}

// Tensor is a model's input or output, in row-major order. Inputs are Floats. An output fills Floats or Ints.
type Tensor struct {
	Shape  []int64
	Floats []float32
	Ints   []int64
}

// Session is a loaded model.
type Session struct {
	// Inputs and Outputs name the tensors of Run, in order.
	Inputs, Outputs []string
	// Metadata is what the exporter stored in the model.
	Metadata map[string]string

	settings Settings
	session  *ort.DynamicAdvancedSession
	// byShape and model are kept only on a GPU. See sessionFor.
	byShape map[string]*ort.DynamicAdvancedSession
	model   []byte
}

// Open loads the content of an .onnx file.
func Open(model []byte, settings Settings) (*Session, error) {
	if err := startRuntime(); err != nil {
		return nil, err
	}
	g, err := graph.Parse(model)
	if err != nil {
		return nil, err
	}
	s := &Session{Inputs: g.Inputs, Outputs: g.Outputs, Metadata: g.Metadata, settings: settings}
	// Parsing and rewriting leave copies of the weights, which would otherwise add to the worker's peak memory.
	debug.FreeOSMemory()
	if s.session, err = s.start(model); err != nil {
		return nil, err
	}
	if settings.CUDA {
		s.byShape, s.model = map[string]*ort.DynamicAdvancedSession{}, model
	}
	return s, nil
}

func (s *Session) start(model []byte) (*ort.DynamicAdvancedSession, error) {
	settings := s.settings
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { _ = options.Destroy() }()
	err = errors.Join(
		options.SetIntraOpNumThreads(max(1, settings.Threads)),
		options.SetInterOpNumThreads(1),
		// A spinning pool burns CPU time between runs, which would be billed to the engine.
		options.AddSessionConfigEntry("session.intra_op.allow_spinning", "0"),
		// A memory pattern is kept for each input shape, and would grow without end.
		options.SetMemPattern(false),
	)
	if err == nil && settings.CUDA {
		err = useCUDA(options, settings.ConvSearch)
	}
	if err != nil {
		return nil, err
	}
	session, err := ort.NewDynamicAdvancedSessionWithONNXData(model, s.Inputs, s.Outputs, options)
	if err != nil && settings.CUDA && strings.Contains(err.Error(), "CUDA") {
		return nil, explainCUDA(err)
	}
	return session, err
}

// Run computes every output. The results belong to the caller.
func (s *Session) Run(inputs ...Tensor) ([]Tensor, error) {
	values := make([]ort.Value, len(inputs)+len(s.Outputs))
	defer func() {
		for _, value := range values {
			if value != nil {
				_ = value.Destroy()
			}
		}
	}()
	for i, input := range inputs {
		value, err := ort.NewTensor(input.Shape, input.Floats)
		if err != nil {
			return nil, err
		}
		values[i] = value
	}
	session, err := s.sessionFor(inputs[0].Shape)
	if err != nil {
		return nil, err
	}
	results := values[len(inputs):]
	if err := session.Run(values[:len(inputs)], results); err != nil {
		return nil, err
	}
	outputs := make([]Tensor, len(results))
	for i, result := range results {
		outputs[i].Shape = result.GetShape()
		switch tensor := result.(type) {
		case *ort.Tensor[float32]:
			outputs[i].Floats = tensor.GetData()
		case *ort.Tensor[int64]:
			outputs[i].Ints = tensor.GetData()
		default:
			return nil, fmt.Errorf("the model's output %q is neither float32 nor int64", s.Outputs[i])
		}
	}
	return outputs, nil
}

// Close frees the model.
func (s *Session) Close() error {
	err := s.session.Destroy()
	for _, session := range s.byShape {
		if session != s.session {
			err = errors.Join(err, session.Destroy())
		}
	}
	return err
}
