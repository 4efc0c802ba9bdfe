// Package yamlfile reads the YAML files that users write.
package yamlfile

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/goccy/go-yaml"

	"ocrsweep/table/tablefile"
)

// Read decodes a file over what into holds already. An unknown key is an error that names its line.
func Read(path string, into any) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()

	decoder := yaml.NewDecoder(tablefile.NewTextReader(file), yaml.Strict())
	if err := decoder.Decode(into); errors.Is(err, io.EOF) {
		return fmt.Errorf("%s holds no settings", path)
	} else if err != nil {
		return fmt.Errorf("%s: %s", path, yaml.FormatError(err, false, false))
	}
	var more any
	if decoder.Decode(&more) == nil && more != nil {
		return fmt.Errorf("%s holds more than one YAML document: give each a file", path)
	}
	return nil
}
