// Package cluster spreads an experiment over the machines of a scheduler, and gathers the shards that they write to
// a shared folder. The folder is the only record of progress.
package cluster

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"

	"ocrsweep/results"
	"ocrsweep/sweep"
)

const (
	shardFolderFormat = "shard-%d-of-%d"
	arrayFile         = "array.json"
)

// indexedSchedulers count their tasks from 0. Kubernetes comes last, since the others may run on top of it.
var indexedSchedulers = []struct{ index, count string }{
	{"CLOUD_RUN_TASK_INDEX", "CLOUD_RUN_TASK_COUNT"},
	{"AWS_BATCH_JOB_ARRAY_INDEX", "AWS_BATCH_JOB_ARRAY_SIZE"},
	{"JOB_COMPLETION_INDEX", ""},
}

// ResolveShard reads I/N, auto or auto/N, and says where that shard is written: I/N into out itself, and a
// scheduler's task into a folder of its own below out.
func ResolveShard(text, out string) (shard results.Shard, dir string, err error) {
	word, countText, hasCount := strings.Cut(text, "/")
	if word != "auto" {
		shard, err = sweep.ParseShard(text)
		return shard, out, err
	}
	count, err := strconv.Atoi(countText)
	if hasCount && (err != nil || count < 1) {
		return shard, "", fmt.Errorf("shard %q: want auto/N, with N from 1", text)
	}
	if out == "" {
		return shard, "", errors.New("--shard auto needs --out: the folder that all tasks share")
	}
	if os.Getenv("SLURM_ARRAY_TASK_ID") != "" {
		shard, err = slurmShard(count, out)
	} else {
		shard, err = indexedShard(count)
	}
	return shard, shardFolder(out, shard), err
}

func shardFolder(parent string, shard results.Shard) string {
	return filepath.Join(parent, fmt.Sprintf(shardFolderFormat, shard.Index, shard.Count))
}

// numberIn gives fallback for a variable that is not set.
func numberIn(variable string, fallback int) (int, error) {
	text := os.Getenv(variable)
	if text == "" {
		return fallback, nil
	}
	number, err := strconv.Atoi(text)
	if err != nil || number < 0 {
		return 0, fmt.Errorf("%s is %q, and not a whole number", variable, text)
	}
	return number, nil
}

// indexedShard takes a count of 0 for none given.
func indexedShard(given int) (results.Shard, error) {
	for _, variables := range indexedSchedulers {
		if os.Getenv(variables.index) == "" {
			continue
		}
		index, badIndex := numberIn(variables.index, 0)
		count, badCount := numberIn(variables.count, given)
		err := errors.Join(badIndex, badCount)
		switch {
		case err != nil:
		case count == 0:
			err = fmt.Errorf("%s gives this task's index but not the number of tasks: pass --shard auto/N", variables.index)
		case given > 0 && count != given:
			err = fmt.Errorf("--shard auto/%d disagrees with %s=%d", given, variables.count, count)
		case index >= count:
			err = fmt.Errorf("%s=%d lies outside %d shards, which count from 0", variables.index, index, count)
		}
		return results.Shard{Index: index, Count: count}, err
	}
	return results.Shard{}, errors.New("--shard auto found no task of a Slurm array, Kubernetes Indexed Job, Cloud Run job or AWS Batch array: pass --shard I/N")
}

// array is Count task ids of Slurm's, evenly spaced.
type array struct {
	First int `json:"first"`
	Step  int `json:"step"`
	Count int `json:"count"`
}

func (a array) last() int { return a.First + (a.Count-1)*a.Step }

func (a array) holds(id int) bool { return id >= a.First && id <= a.last() && (id-a.First)%a.Step == 0 }

// slurmShard remembers the first array that ran in out. Slurm describes a resubmitted part as an array of its own,
// which would otherwise split the tables anew.
func slurmShard(given int, out string) (results.Shard, error) {
	id, err := numberIn("SLURM_ARRAY_TASK_ID", 0)
	if err != nil {
		return results.Shard{}, err
	}
	var whole array
	path := filepath.Join(out, arrayFile)
	err = readJSON(path, &whole)
	isFirst := errors.Is(err, fs.ErrNotExist)
	if isFirst {
		whole, err = currentArray(given)
	}
	switch {
	case err != nil:
	case whole.Step < 1 || whole.Count < 1:
		err = fmt.Errorf("%s is damaged: it has no step or no count", path)
	case given > 0 && whole.Count != given:
		err = fmt.Errorf("%s is split into %d shards, not %d: choose another --out", out, whole.Count, given)
	case !whole.holds(id):
		err = fmt.Errorf("task %d is not one of the %d tasks, from %d to %d, that share %s", id, whole.Count, whole.First, whole.last(), out)
	case isFirst:
		err = writeJSON(path, whole)
	}
	if err != nil {
		return results.Shard{}, err
	}
	return results.Shard{Index: (id - whole.First) / whole.Step, Count: whole.Count}, nil
}

func currentArray(given int) (array, error) {
	first, badFirst := numberIn("SLURM_ARRAY_TASK_MIN", 0)
	step, badStep := numberIn("SLURM_ARRAY_TASK_STEP", 1)
	count, badCount := numberIn("SLURM_ARRAY_TASK_COUNT", 0)
	current := array{first, max(step, 1), count}
	last, badLast := numberIn("SLURM_ARRAY_TASK_MAX", current.last())
	err := errors.Join(badFirst, badStep, badCount, badLast)
	switch {
	case err != nil || count > 0 && last == current.last() && (given == 0 || given == count):
		return current, err
	case given > 0:
		return array{0, 1, given}, nil
	}
	return current, errors.New("this Slurm array is not one even range of ids: number its tasks from 0, and pass --shard auto/N")
}

func readJSON(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	return nil
}

func writeJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return writeFile(path, append(data, '\n'))
}

// writeFile never lets a task on another machine see half a file.
func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o666, renameio.WithTempDir(filepath.Dir(path)))
}
