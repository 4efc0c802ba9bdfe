package results

import (
	"path/filepath"

	"ocrsweep/internal/yamlfile"
)

// Values are a setting's values. In YAML, a single one needs no list.
type Values []string

// UnmarshalYAML accepts a scalar or a list of scalars.
func (v *Values) UnmarshalYAML(unmarshal func(any) error) error {
	list := make([]yamlfile.Text, 1)
	if unmarshal(&list[0]) != nil {
		if err := unmarshal(&list); err != nil {
			return err
		}
	}
	*v = nil
	for _, text := range list {
		*v = append(*v, string(text))
	}
	return nil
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
