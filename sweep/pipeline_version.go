package sweep

import (
	"fmt"
	"slices"

	"ocrsweep/results"
)

const (
	// PipelineName is the key of pipelineVersion among an arm's versions.
	PipelineName = "ocrsweep-pipeline"
	// pipelineVersion is raised whenever the same input gives other pixels, words, cells or scores through code that has
	// no version of its own: decoding, the crop steps, the text layer, tesseract, the matcher's rules and the metrics.
	pipelineVersion = "2"
	// unversionedPipeline stands for the builds that stored none.
	unversionedPipeline = "0"
)

// pipelineOf is empty if no arm of the run has started.
func pipelineOf(run results.Manifest) string {
	for _, arm := range run.Arms {
		if stored := arm.Facts.Versions[PipelineName]; stored != "" {
			return stored
		}
	}
	if len(run.Passes) > 0 || run.Rescored {
		return unversionedPipeline
	}
	return ""
}

func pipelineDifferences(then, now string) results.Differences {
	if then == "" || now == "" {
		return nil
	}
	return results.Diff(PipelineName, then, now)
}

// PipelineChanges says whether this build reads tables otherwise than the one that made the run.
func PipelineChanges(run results.Manifest) results.Differences {
	return pipelineDifferences(pipelineOf(run), pipelineVersion)
}

// checkSamePipeline holds for the whole run, since an arm that starts only now is compared with those that are done.
func checkSamePipeline(run *results.Run) error {
	if changes := PipelineChanges(run.Manifest); len(changes) > 0 {
		return fmt.Errorf("%s holds %w (%s): finish it with the build of ocrsweep that started it, or choose another --out", run.Dir, ErrOtherExperiment, changes)
	}
	return nil
}

// checkCanFinish refuses an unfinished run before a resume gives it a format that its own build may not open.
func checkCanFinish(run *results.Run) error {
	refusal := checkSamePipeline(run)
	if refusal == nil {
		return nil
	}
	counts, err := run.Counts()
	if err == nil && slices.ContainsFunc(run.Arms, func(arm results.Arm) bool { return counts[arm.Name] < run.Expected(arm) }) {
		return refusal
	}
	return err
}

// checkShardPipelines also catches an old shard whose engine stored no facts to compare.
func checkShardPipelines(shards []*results.Run) error {
	for i, shard := range shards {
		for _, earlier := range shards[:i] {
			if changes := pipelineDifferences(pipelineOf(earlier.Manifest), pipelineOf(shard.Manifest)); len(changes) > 0 {
				return fmt.Errorf("%s is a shard of a different experiment than %s (%s)", shard.Dir, earlier.Dir, changes)
			}
		}
	}
	return nil
}
