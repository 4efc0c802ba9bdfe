package examples

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ocrsweep/sweep"
)

func TestEveryExamplePlansAComparison(t *testing.T) {
	files, _ := filepath.Glob("*.yaml")
	if len(files) == 0 {
		t.Fatal("no examples")
	}
	var manual []byte
	for _, page := range []string{"../docs/stages.md", "../docs/experiments.md", "../docs/classic-experiments.md"} {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		manual = append(manual, text...)
	}
	for _, file := range files {
		experiment, err := sweep.ReadExperiment(file)
		if err != nil {
			t.Fatal(err)
		}
		if plan, err := sweep.NewPlan(experiment); err != nil || len(plan.Arms) < 2 {
			t.Errorf("%s: %d arms, %v", file, len(plan.Arms), err)
		}
		if !strings.Contains(string(manual), "examples/"+file) {
			t.Errorf("the manual does not list %s", file)
		}
	}
}
