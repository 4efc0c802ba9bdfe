package results

import (
	"path/filepath"

	"ocrsweep/internal/yamlfile"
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
	if err := yamlfile.Read(path, &experiment); err != nil {
		return experiment, err
	}
	for _, named := range []*string{&experiment.Dataset, &experiment.Models, &experiment.Prices} {
		if *named != "" && !filepath.IsAbs(*named) {
			*named = filepath.Join(filepath.Dir(path), *named)
		}
	}
	return experiment, nil
}
