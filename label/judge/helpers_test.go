package judge

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"ocrsweep/engines/vision"
	"ocrsweep/results"
	"ocrsweep/sweep"
	"ocrsweep/table"
)

const (
	testKey = "sk-test-0123456789"
	good    = `{"text_fidelity": 7, "table_structure": 8, "reading_order": 9, "no_hallucination": 10, "completeness": 6}`
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writePicture(t *testing.T, path string, width int) {
	var file bytes.Buffer
	must(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, width, 20))))
	must(t, os.WriteFile(path, file.Bytes(), 0o666))
}

// newRun has two arms, the first of which halves its crops. Table i is 40+2i pixels wide, and the arms read "i/0" and "i/1".
func newRun(t *testing.T, tables int, edit func(*results.Record)) *results.Run {
	root := t.TempDir()
	w, err := results.Lock(t.TempDir())
	must(t, err)
	defer w.Close()
	manifest := results.Manifest{Experiment: results.DefaultExperiment(), Dataset: results.Dataset{Root: root, Held: tables}}
	for i, name := range []string{"alpha", "beta"} {
		manifest.Arms = append(manifest.Arms, results.Arm{Name: name, Settings: results.Settings{Crop: map[string]string{"dpi": "150", "scale": []string{"0.5", "1"}[i], "degrade": "none", "binarize": "none"}}})
	}
	manifest.Arms[1].Facts.Service = &results.Service{Model: "maker/Rival"}
	var samples []table.Sample
	must(t, w.Create(manifest, results.Input{Samples: func(add func(table.Sample) error) error {
		for i := range tables {
			id := fmt.Sprint("t", i)
			writePicture(t, filepath.Join(root, id+".png"), 40+2*i)
			samples = append(samples, table.Sample{ID: id, Document: id, Source: table.Source{File: id + ".png", Page: 1, DPI: 150}})
			must(t, add(samples[i]))
		}
		return nil
	}}))
	for a, arm := range w.Arms {
		for i, sample := range samples {
			crop, err := sweep.CropperOf(w.Run, arm).Crop(sample)
			must(t, err)
			record := results.Record{Arm: arm.Name, Table: sample.ID, Status: results.OK, HTML: fmt.Sprintf("<table><tr><td>%d/%d</td></tr></table>", i, a)}
			record.CropHash, err = sweep.CropHash(crop.Mat)
			must(t, err)
			must(t, crop.Close())
			if edit != nil {
				edit(&record)
			}
			must(t, w.Append(record, results.Detail{}))
		}
	}
	return w.Run
}

// call is what the endpoint was sent.
type call struct {
	body, extraction string
	width            int
}

type endpoint struct {
	Options
	mu    sync.Mutex
	calls []call
}

// serve answers call n, counting from 1, with the handler that script gives.
func serve(t *testing.T, script func(n int, c call) http.HandlerFunc) *endpoint {
	t.Setenv(vision.KeyVariable, testKey)
	e := &endpoint{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		content := gjson.GetBytes(body, "messages.0.content")
		_, encoded, _ := strings.Cut(content.Get("0.image_url.url").Str, ",")
		picture, _ := png.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
		c := call{string(body), strings.TrimPrefix(content.Get("1.text").Str, prompt), picture.Width}
		e.mu.Lock()
		e.calls = append(e.calls, c)
		n := len(e.calls)
		e.mu.Unlock()
		script(n, c)(w, r)
	}))
	t.Cleanup(server.Close)
	e.Options = Options{Endpoint: server.URL, Model: "m", Retries: 2, Timeout: time.Minute, Parallel: 1, Messages: io.Discard}
	return e
}

func respond(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After-Ms", "1")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func say(text, finish string) http.HandlerFunc {
	content, _ := json.Marshal(text)
	return respond(http.StatusOK, fmt.Sprintf(
		`{"choices":[{"message":{"content":%s},"finish_reason":%q}],"usage":{"prompt_tokens":100,"completion_tokens":20}}`, content, finish))
}

func willing(int, call) http.HandlerFunc { return say(good, "stop") }
