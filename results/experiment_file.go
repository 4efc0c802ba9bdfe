package results

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/goccy/go-yaml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Values are a setting's values. In YAML, a single one needs no list.
type Values []string

// UnmarshalYAML accepts a scalar or a list of scalars.
func (v *Values) UnmarshalYAML(unmarshal func(any) error) error {
	var one string
	if unmarshal(&one) == nil {
		*v = Values{one}
		return nil
	}
	return unmarshal((*[]string)(v))
}

// ReadExperiment reads a YAML file over the defaults. Paths in it are relative to the file.
func ReadExperiment(path string) (Experiment, error) {
	experiment := DefaultExperiment()
	file, err := os.Open(path)
	if err != nil {
		return experiment, err
	}
	defer file.Close()

	text := transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	decoder := yaml.NewDecoder(text, yaml.Strict())
	if err := decoder.Decode(&experiment); errors.Is(err, io.EOF) {
		return experiment, fmt.Errorf("%s holds no settings", path)
	} else if err != nil {
		return experiment, fmt.Errorf("%s: %s", path, yaml.FormatError(err, false, false))
	}
	var more any
	if decoder.Decode(&more) == nil && more != nil {
		return experiment, fmt.Errorf("%s holds more than one YAML document: give each experiment a file", path)
	}
	for _, named := range []*string{&experiment.Dataset, &experiment.Models, &experiment.Prices} {
		if *named != "" && !filepath.IsAbs(*named) {
			*named = filepath.Join(filepath.Dir(path), *named)
		}
	}
	return experiment, nil
}
