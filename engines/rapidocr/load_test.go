package rapidocr

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ocrsweep/engines"
	"ocrsweep/internal/onnx"
	"ocrsweep/internal/onnx/graph"
)

func save(t *testing.T, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func published(t *testing.T, name string) onnx.File {
	t.Helper()
	file, err := onnx.Load("", name)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestOpenNamesWhatIsWrong(t *testing.T) {
	folder := t.TempDir()
	detector, recogniser := filepath.Join(onnx.Folder(""), published(t, "v4-det").Name), filepath.Join(onnx.Folder(""), published(t, "v4-rec").Name)
	short := save(t, folder, "short.txt", "a\nb\n")
	for want, options := range map[string][]string{
		"CUDA is not available":          {"device=cuda"},
		"int8=true needs":                {"int8=true", "batch=8"},
		"needs leftovers=true":           {"crisp=true", "leftovers=false"},
		"needs rewrite=true":             {"height=32", "rewrite=false"},
		"absent.onnx":                    {"det=" + filepath.Join(folder, "absent.onnx")},
		"short.txt: not an ONNX model":   {"det=" + short},
		"not work as a text detector":    {"det=" + recogniser},
		"not work as a text recogniser":  {"rec=" + detector, "dict=" + short},
		"can only read at height=48":     {"rec=" + detector, "dict=" + short, "height=32"},
		"holds no dictionary":            {"rec=" + detector},
		"6623 characters, but its dicti": {"model=v4", "dict=" + short},
	} {
		e, err := tryOpen("", options...)
		if err == nil {
			e.Close()
			if options[0] == "device=cuda" && hasGPU() {
				continue
			}
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", options, err, want)
		}
	}
	if _, err := tryOpen(folder); err == nil || !strings.Contains(err.Error(), "v6-small-det is missing from "+folder) {
		t.Errorf("with an empty folder: %v", err)
	}
}

func hasGPU() bool {
	_, err := os.Stat("/dev/nvidiactl")
	return err == nil
}

func TestDictionaryAsPeopleSaveIt(t *testing.T) {
	want := []string{"", "a", "\u3000", "'", "0", `\`, " "}
	for name, content := range map[string]string{
		"unix.txt":      "a\n\u3000\n'\n0\n\\",
		"notepad.txt":   "\ufeffa \t\r\n\u3000\r\n'\r\n0\r\n\\\r\n\r\n",
		"utf16.txt":     "\xff\xfea\x00\n\x00\x00\x30\n\x00'\x00\n\x000\x00\n\x00\\\x00",
		"inference.yml": "Hpi:\n  a: &id001\n  - - 1\n    - 3\n  b: *id001\nPostProcess:\n  name: CTCLabelDecode\n  character_dict:\n  - a\n  - \u3000\n  - ''''\n  - '0'\n  - \\\n",
	} {
		if got, err := readAlphabet(save(t, t.TempDir(), name, content), onnx.File{}, nil); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

// PaddlePaddle's exports keep their dictionary in a YAML file, quoted only where YAML needs it.
func TestWholeDictionaryFromInferenceYML(t *testing.T) {
	file := published(t, "v6-small-rec")
	g, err := graph.Parse(file.Data)
	if err != nil {
		t.Fatal(err)
	}
	want, err := readAlphabet("", file, g.Metadata)
	if err != nil {
		t.Fatal(err)
	}
	var config strings.Builder
	config.WriteString("PostProcess:\n  character_dict:\n")
	for _, c := range want[1 : len(want)-1] {
		if strings.Contains("!\"#%&'*,-:<=>?@[]`{|}~0123456789", c) {
			c = "'" + strings.ReplaceAll(c, "'", "''") + "'"
		}
		config.WriteString("  - " + c + "\n")
	}
	folder := t.TempDir()
	save(t, folder, "inference.yml", config.String())
	e := mustOpen(t, "rec="+save(t, folder, "inference.onnx", string(file.Data)))
	if got := e.(*engine).quick.alphabet; !slices.Equal(got, want) {
		t.Errorf("got %d characters, want the %d of the model's metadata", len(got), len(want))
	}
	expectRows(t, mustRead(t, e, drawTable(t, plain, false)), plain)
}

func TestLossySavingsAreADefaultOnlyWhereMeasured(t *testing.T) {
	for option, want := range map[[2]string]string{
		{"preset", "balanced"}: "32 true 0",
		{"preset", "accurate"}: "48 false 0",
		{"model", "v6-tiny"}:   "48 false 0",
		{"rec", "mine.onnx"}:   "48 false 0",
		{"rewrite", "false"}:   "48 false 0",
		{"device", "cuda"}:     "32 false 16",
	} {
		options, err := Kind.Resolve(map[string]string{option[0]: option[1]})
		if got := options["height"] + " " + options["int8"] + " " + options["batch"]; err != nil || got != want {
			t.Errorf("%v: got %s, %v; want %s", option, got, err, want)
		}
	}
}

func TestOwnDictionaryIsRecordedByHash(t *testing.T) {
	folder := t.TempDir()
	config := save(t, folder, "inference.yml", "abc")
	recogniser, err := onnx.ReadFile(save(t, folder, "inference.onnx", ""))
	if err != nil {
		t.Fatal(err)
	}
	for _, options := range []engines.Options{{"dict": config}, {"rec": recogniser.Name}} {
		l := loader{options: options, facts: engines.Facts{Models: map[string]string{}}}
		// The SHA-256 of "abc", from FIPS 180.
		if err := l.noteDictionary(recogniser); err != nil || !strings.HasPrefix(l.facts.Models[config], "ba7816bf8f01cfea") {
			t.Errorf("%v: got %v, %v", options, l.facts.Models, err)
		}
	}
}
