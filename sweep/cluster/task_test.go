package cluster

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ocrsweep/results"
)

// resolveIn gives the folder below out of a task with these variables, or else its error.
func resolveIn(t *testing.T, out, text, variables string) string {
	t.Helper()
	for _, variable := range os.Environ() {
		for _, prefix := range []string{"SLURM_", "CLOUD_RUN_", "AWS_BATCH_", "JOB_COMPLETION_"} {
			if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, prefix) {
				t.Setenv(name, "")
			}
		}
	}
	for variable := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	shard, dir, err := ResolveShard(text, out)
	if err != nil {
		return err.Error()
	}
	if want := filepath.Join(out, fmt.Sprintf("shard-%d-of-%d", shard.Index, shard.Count)); dir != want {
		t.Errorf("the folder is %s, want %s", dir, want)
	}
	return filepath.Base(dir)
}

func slurmTask(id, first, last, step, count int) string {
	return fmt.Sprintf("SLURM_ARRAY_TASK_ID=%d SLURM_ARRAY_TASK_MIN=%d SLURM_ARRAY_TASK_MAX=%d SLURM_ARRAY_TASK_STEP=%d SLURM_ARRAY_TASK_COUNT=%d", id, first, last, step, count)
}

func TestAutoShardOnEachScheduler(t *testing.T) {
	for _, c := range [][3]string{
		{"auto", slurmTask(3, 0, 7, 1, 8), "shard-3-of-8"},
		{"auto", slurmTask(8, 1, 8, 1, 8), "shard-7-of-8"},
		{"auto/8", slurmTask(1, 1, 8, 1, 8), "shard-0-of-8"},
		{"auto", slurmTask(20, 10, 40, 10, 4), "shard-1-of-4"},
		{"auto", slurmTask(1, 0, 6, 1, 4), "not one even range"},
		{"auto/8", slurmTask(5, 4, 6, 1, 3), "shard-5-of-8"},
		{"auto/4", slurmTask(5, 0, 7, 1, 8), "task 5 is not one of the 4 tasks"},
		{"auto", "CLOUD_RUN_TASK_INDEX=2 CLOUD_RUN_TASK_COUNT=3", "shard-2-of-3"},
		{"auto/4", "CLOUD_RUN_TASK_INDEX=2 CLOUD_RUN_TASK_COUNT=3", "disagrees with CLOUD_RUN_TASK_COUNT=3"},
		{"auto", "AWS_BATCH_JOB_ARRAY_INDEX=0 AWS_BATCH_JOB_ARRAY_SIZE=5", "shard-0-of-5"},
		{"auto/5", "AWS_BATCH_JOB_ARRAY_INDEX=4", "shard-4-of-5"},
		{"auto/5", "JOB_COMPLETION_INDEX=4", "shard-4-of-5"},
		{"auto/5", "JOB_COMPLETION_INDEX=0 " + slurmTask(2, 0, 4, 1, 5), "shard-2-of-5"},
		{"auto", "JOB_COMPLETION_INDEX=4", "pass --shard auto/N"},
		{"auto/4", "JOB_COMPLETION_INDEX=4", "outside 4 shards"},
		{"auto/4", "JOB_COMPLETION_INDEX=-1", "not a whole number"},
		{"auto/0", "JOB_COMPLETION_INDEX=0", "N from 1"},
		{"auto/4", "", "found no task"},
	} {
		if got := resolveIn(t, t.TempDir(), c[0], c[1]); !strings.Contains(got, c[2]) {
			t.Errorf("%s with %s gave %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestResubmittedPartOfAnArrayKeepsItsShards(t *testing.T) {
	out := t.TempDir()
	for _, c := range [][3]string{
		{"auto", slurmTask(1, 1, 8, 1, 8), "shard-0-of-8"},
		{"auto", slurmTask(3, 3, 3, 1, 1), "shard-2-of-8"},
		{"auto", slurmTask(8, 2, 8, 1, 3), "shard-7-of-8"},
		{"auto/8", slurmTask(4, 4, 5, 1, 2), "shard-3-of-8"},
		{"auto/4", slurmTask(1, 1, 4, 1, 4), "split into 8 shards, not 4"},
		{"auto", slurmTask(0, 0, 7, 1, 8), "task 0 is not one of the 8 tasks, from 1 to 8"},
	} {
		if got := resolveIn(t, out, c[0], c[1]); !strings.Contains(got, c[2]) {
			t.Errorf("%s with %s gave %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestPlainShardIgnoresTheScheduler(t *testing.T) {
	t.Setenv("JOB_COMPLETION_INDEX", "0")
	shard, dir, err := ResolveShard("1/3", "out")
	if err != nil || dir != "out" || shard != (results.Shard{Index: 1, Count: 3}) {
		t.Error(shard, dir, err)
	}
}
