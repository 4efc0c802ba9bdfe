package cluster

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ocrsweep/results"
	"ocrsweep/sweep"
)

// awkward holds what YAML, a shell, Slurm and Kubernetes each give a meaning.
const awkward = "a: b #c 'd' \"e\" $(HOME) $$ %a {f} [g] & * ü\u2028\U0001F600"

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func configOf(t *testing.T, text string) (Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "cluster.yaml")
	noError(t, os.WriteFile(path, []byte(text), 0o666))
	return ReadConfig(path)
}

func experimentWith(specs ...string) results.Experiment {
	experiment := results.DefaultExperiment()
	experiment.Engine = specs
	return experiment
}

func jobsOf(t *testing.T, config Config, experiment results.Experiment, out string, classes ...string) ([]Job, error) {
	t.Helper()
	plan, err := sweep.NewPlan(experiment)
	noError(t, err)
	return config.Jobs(plan, Request{Out: out, Classes: classes, Shards: 8, Parallel: 3})
}

// documented reads the example cluster file that the manual gives for a scheduler.
func documented(t *testing.T, scheduler string) Config {
	t.Helper()
	text, err := os.ReadFile("../../examples/cluster/" + scheduler + ".yaml")
	noError(t, err)
	config, err := configOf(t, string(text))
	noError(t, err)
	return config
}
