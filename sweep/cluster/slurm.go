package cluster

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	logsFolder = "logs"
	scriptFile = "task.sh"
	// script is all the shell text there is. The command reaches it as arguments.
	script = "#!/bin/sh\nexec \"$@\"\n"
)

// endStates are those that a task does not leave. Any other, known or not, may still write to its shard.
var endStates = []string{"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"}

// task is what Slurm says of a shard. It forgets a task some minutes after its end.
type task struct {
	array         int
	state, reason string
}

func (t task) alive() bool { return t.state != "" && !slices.Contains(endStates, t.state) }

func slurmCommand(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	// A user's defaults for squeue could hide running tasks, and SBATCH_WAIT would hold the folder's lock.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "SQUEUE_") || strings.HasPrefix(v, "SBATCH_WAIT=")
	})
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s failed: %w %s", args[0], err, bytes.TrimSpace(complaint.Bytes()))
	}
	return string(output), nil
}

// queue finds the job's tasks by name, so a submit that died right after sbatch has lost nothing.
func (j Job) queue(ctx context.Context) (map[int]task, error) {
	output, err := slurmCommand(ctx, "squeue", "--noheader", "--all", "--array", "--states=all", "--name="+j.name(), "--format=%F|%K|%T|%r")
	if err != nil {
		return nil, err
	}
	tasks := map[int]task{}
	for line := range strings.Lines(output) {
		fields := strings.SplitN(strings.TrimSpace(line), "|", 4)
		if len(fields) < 4 {
			// With SLURM_CLUSTERS set, a heading names the cluster.
			continue
		}
		found := task{state: fields[2], reason: fields[3]}
		found.array, _ = strconv.Atoi(fields[0])
		index, err := strconv.Atoi(fields[1])
		if err != nil && found.alive() {
			return nil, fmt.Errorf("squeue names no task in %q", line)
		}
		if known := tasks[index]; err == nil && !known.alive() && (found.alive() || found.array > known.array) {
			tasks[index] = found
		}
	}
	return tasks, nil
}

func (j Job) logOf(index int) string {
	return filepath.Join(j.Dir, logsFolder, fmt.Sprintf("shard-%d.log", index))
}

// sbatch is the command that queues the given shards, to be run in workDir by this very program.
func (j Job) sbatch(shards []int, workDir string) ([]string, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if strings.Contains(j.Dir, `\`) {
		return nil, fmt.Errorf("%s has a backslash, which Slurm cannot take in a log's path", j.Dir)
	}
	c := j.Class
	args := []string{
		"sbatch", "--parsable", "--job-name=" + j.name(), fmt.Sprintf("--array=%s%%%d", ranges(shards), j.Parallel),
		"--nodes=1", "--ntasks=1", fmt.Sprintf("--cpus-per-task=%d", c.CPUs), fmt.Sprintf("--mem=%dG", c.MemoryGiB),
		"--requeue", "--chdir=" + workDir, "--open-mode=append",
		"--output=" + filepath.Join(strings.ReplaceAll(j.Dir, "%", "%%"), logsFolder, "shard-%a.log"),
	}
	if c.GPUs > 0 {
		c.Gres = fmt.Sprintf("gpu:%d", c.GPUs)
	}
	for _, option := range [][2]string{{"partition", c.Partition}, {"constraint", c.Constraint}, {"gres", c.Gres}, {"account", c.Account}, {"qos", c.QOS}} {
		if option[1] != "" {
			args = append(args, "--"+option[0]+"="+option[1])
		}
	}
	if limit := c.timeLimit(); limit > 0 {
		args = append(args, fmt.Sprintf("--time=%.0f", math.Ceil(limit.Minutes())))
	}
	if c.Exclusive {
		args = append(args, "--exclusive")
	}
	return slices.Concat(args, []string{filepath.Join(j.Dir, scriptFile), program}, j.arguments(filepath.Join(j.Dir, experimentFile))), nil
}

// ranges writes ascending numbers as 0-2,5.
func ranges(numbers []int) string {
	var parts []string
	for start, end := 0, 0; start < len(numbers); start = end + 1 {
		for end = start; end+1 < len(numbers) && numbers[end+1] == numbers[end]+1; {
			end++
		}
		if part := strconv.Itoa(numbers[start]); end == start {
			parts = append(parts, part)
		} else {
			parts = append(parts, part+"-"+strconv.Itoa(numbers[end]))
		}
	}
	return strings.Join(parts, ",")
}
