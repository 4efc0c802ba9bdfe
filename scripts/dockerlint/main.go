// Command dockerlint checks Dockerfiles with BuildKit's parser and its rules that need no image, and with this
// project's own. It is a module apart, so that ocrsweep does not depend on BuildKit.
package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/instructions"
	"github.com/moby/buildkit/frontend/dockerfile/linter"
	"github.com/moby/buildkit/frontend/dockerfile/parser"
)

func main() {
	status := 0
	for _, path := range os.Args[1:] {
		text, err := os.ReadFile(path)
		faults := lint(text)
		if err != nil {
			faults = []string{err.Error()}
		}
		for _, fault := range faults {
			fmt.Fprintf(os.Stderr, "%s: %s\n", path, fault)
			status = 1
		}
	}
	os.Exit(status)
}

func lint(text []byte) (faults []string) {
	file, err := parser.Parse(bytes.NewReader(text))
	if err != nil {
		return []string{err.Error()}
	}
	rules := linter.New(&linter.Config{Warn: func(rule, _, _, message string, _ []parser.Range) {
		faults = append(faults, rule+": "+message)
	}})
	stages, _, err := instructions.Parse(file.AST, rules)
	if err != nil {
		return append(faults, err.Error())
	}
	var earlier []string
	var user string
	for _, stage := range stages {
		if !slices.Contains(earlier, stage.BaseName) && (!strings.Contains(stage.BaseName, ":") || strings.HasSuffix(stage.BaseName, ":latest")) {
			faults = append(faults, fmt.Sprintf("image %s has no version", stage.BaseName))
		}
		user = ""
		for _, command := range stage.Commands {
			switch command := command.(type) {
			case *instructions.UserCommand:
				user, _, _ = strings.Cut(command.User, ":")
			case *instructions.CopyCommand:
				if command.From != "" && !slices.Contains(earlier, command.From) {
					faults = append(faults, fmt.Sprintf("COPY --from=%s names no earlier stage", command.From))
				}
			case *instructions.EntrypointCommand:
				if command.PrependShell {
					faults = append(faults, "ENTRYPOINT is not in JSON form, so signals would not reach it")
				}
			}
		}
		earlier = append(earlier, stage.Name)
	}
	if user == "" || user == "root" || user == "0" {
		faults = append(faults, "the last stage runs as root")
	}
	return faults
}
