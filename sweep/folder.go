package sweep

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"gocv.io/x/gocv"

	"ocrsweep/internal/version"
	"ocrsweep/pages/preprocess"
	"ocrsweep/results"
	"ocrsweep/table"
)

// ErrOtherExperiment says that a folder's run cannot be resumed as what was asked.
var ErrOtherExperiment = errors.New("a different experiment")

func newManifest(plan Plan, tables *selection) results.Manifest {
	manifest := results.Manifest{
		Created: time.Now().UTC().Truncate(time.Second), Experiment: plan.Experiment, Varied: plan.Varied, Arms: plan.Arms,
		Dataset: tables.dataset, Shard: plan.Shard, Profile: len(plan.Points) > 0, Points: plan.Points, Rounds: plan.Rounds,
		Secrets:   plan.secrets,
		AfterGrid: preprocess.Names(preprocess.AfterGrid),
		Versions:  map[string]string{"ocrsweep": version.String(), "opencv": gocv.OpenCVVersion(), "go-pdfium": version.Of("github.com/klippa-app/go-pdfium")},
	}
	if tables.generated != "" {
		manifest.Dataset.Root = results.DatasetFolder
	}
	return manifest
}

// defaultFolder depends only on what was asked, so that the same command finds its run again.
func defaultFolder(m results.Manifest) (string, error) {
	asked, err := json.Marshal([]any{m.Experiment, m.Arms, m.Dataset.Hash, m.Shard, m.Points, m.Rounds})
	name := filepath.Base(cmp.Or(m.Experiment.Dataset, "generated"))
	sum := sha256.Sum256(asked)
	return filepath.Join("runs", fmt.Sprintf("%s-%x", name, sum[:4])), err
}

// openFolder locks the run folder, and starts or resumes the manifest's experiment in it.
func openFolder(dir string, manifest results.Manifest, tables *selection, beforeStart func() error) (run *results.Writer, err error) {
	if dir == "" {
		if dir, err = defaultFolder(manifest); err != nil {
			return nil, err
		}
	}
	if run, err = results.Lock(dir); err != nil {
		return nil, err
	}
	if run.Run != nil {
		err = resume(run, manifest, tables)
	} else if err = beforeStart(); err == nil {
		manifest.Dataset.Selected, manifest.Dataset.Held = tables.dataset.Selected, tables.dataset.Held
		err = run.Create(manifest, results.Input{Samples: tables.each, Pages: tables.eachPage, Dataset: tables.generated})
	}
	if err == nil {
		err = run.HashFiles()
	}
	if err != nil {
		return nil, errors.Join(err, run.Close())
	}
	return run, nil
}

// resume carries on with the run in a locked folder, if it is the experiment of the manifest.
func resume(run *results.Writer, manifest results.Manifest, tables *selection) error {
	manifest.Arms = armsAsStored(manifest, run.Manifest)
	changes := append(results.ExperimentDifferences(run.Manifest, manifest), results.Diff("shard", run.Shard, manifest.Shard)...)
	if len(changes) > 0 {
		return fmt.Errorf("%s holds %w (%s): choose another --out", run.Dir, ErrOtherExperiment, changes)
	}
	for name, fingerprint := range manifest.Secrets {
		// What was taken for a secret may be a setting, such as model_key=large.
		if stored := run.Secrets[name]; stored != "" && stored != fingerprint {
			return fmt.Errorf("%s was run with another value for ${%s}: choose another --out. If it is a renewed key, put it in that variable and run `ocrsweep sweep %[1]s --allow`", run.Dir, name)
		}
	}
	if err := cmp.Or(checkSamples(run.Run, tables), checkCanFinish(run.Run)); err != nil {
		return err
	}
	if err := run.Resume(); err != nil {
		return err
	}
	return run.Update(func(m *results.Manifest) {
		// The stored counts include the tables that a finder added.
		manifest.Dataset.Selected, manifest.Dataset.Held = m.Dataset.Selected, m.Dataset.Held
		// What may change: where things lie, the worker counts and the prices. Unreadable tables get another try.
		m.Experiment, m.Dataset, m.Points, m.Rounds = manifest.Experiment, manifest.Dataset, manifest.Points, manifest.Rounds
	})
}

// armsAsStored leaves out the crop settings that a stored run is too old to have, unless they were asked for, and likewise
// the options that it lacks or stored as "auto".
func armsAsStored(asked, stored results.Manifest) []results.Arm {
	arms := slices.Clone(asked.Arms)
	for i, arm := range arms {
		if old := stored.Arm(arm.Name); old != nil {
			arms[i].Settings.Crop = maps.Clone(arm.Settings.Crop)
			maps.DeleteFunc(arms[i].Settings.Crop, func(name, _ string) bool {
				return old.Settings.Crop[name] == "" && asked.Experiment.Crop[name] == nil
			})
			arms[i].Settings.Options = maps.Clone(arm.Settings.Options)
			for name := range arm.Settings.Options {
				if value, has := old.Settings.Options[name]; value == "auto" {
					arms[i].Settings.Options[name] = value
				} else if !has && pipelineOf(stored) != pipelineVersion {
					delete(arms[i].Settings.Options, name)
				}
			}
		}
	}
	return arms
}

// checkSamples refuses stored samples that name other files than the tables that the dataset's hash covers.
func checkSamples(run *results.Run, tables *selection) error {
	files := map[string]bool{}
	err := tables.eachPlace(tables.held, func(sample table.Sample) error {
		files[sample.Source.File] = true
		return nil
	})
	if err != nil {
		return err
	}
	return run.Sources(func(id string, source table.Source) error {
		if !files[source.File] {
			return fmt.Errorf("%s is damaged: its table %q lies in %q, which is no part of the experiment", run.Dir, id, source.File)
		}
		return nil
	})
}
