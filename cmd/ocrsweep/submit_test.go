package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ocrsweep/results"
)

// gatedEngine finds no words. Task 1 reads one table with it, and hangs on the next for as long as the file gate exists.
const gatedEngine = `read -r opening; echo '{"returns": "words"}'
id=0; tables=0
while read -r request; do
	id=$((id + 1))
	case $request in *'"table":""'*) ;; *) tables=$((tables + 1)) ;; esac
	while [ "$SLURM_ARRAY_TASK_ID.$tables" = 1.2 ] && [ -e gate ]; do echo "$SLURM_TASK_PID" >held; sleep 0.2; done
	echo "{\"id\": $id, \"words\": []}"
done
`

const slurmClasses = `classes:
  - {name: small, cpus: 1, memory_gib: 1, time: 20m, partition: other, constraint: fast, rate: 0.25}
  - {name: large, cpus: 2, memory_gib: 1, rate: 0.5}
  - {name: absent, cpus: 1, partition: nowhere}
`

// command is a running ocrsweep. Its output goes to a file, which can be read meanwhile.
type command struct {
	*exec.Cmd
	t   *testing.T
	log string
}

func startCommand(t *testing.T, args ...string) command {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), slurmLimit)
	t.Cleanup(cancel)
	log, err := os.CreateTemp(t.TempDir(), "")
	noError(t, err)
	defer log.Close()
	cmd := exec.CommandContext(ctx, "ocrsweep", args...)
	cmd.Stdout, cmd.Stderr = log, log
	noError(t, cmd.Start())
	return command{cmd, t, log.Name()}
}

func (c command) output() string {
	text, _ := os.ReadFile(c.log)
	return string(text)
}

func (c command) says(text string) {
	c.t.Helper()
	waitUntil(c.t, "submit says "+text, func() bool {
		output := c.output()
		if strings.Contains(output, "ocrsweep: ") {
			c.t.Fatal(output)
		}
		return strings.Contains(output, text)
	})
}

func (c command) exits(status int, patterns ...string) {
	c.t.Helper()
	_ = c.Wait()
	if got := c.ProcessState.ExitCode(); got != status {
		c.t.Fatalf("exit status %d, want %d, from %q:\n%s", got, status, c.Args, c.output())
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(c.output()) {
			c.t.Fatalf("the output lacks %s:\n%s", pattern, c.output())
		}
	}
}

// scoresIn keys a run's records by arm and table, without what depends on the clock.
func scoresIn(t *testing.T, dir string) map[string]results.Record {
	t.Helper()
	run, err := results.Open(dir)
	noError(t, err)
	scores := map[string]results.Record{}
	noError(t, run.AllRecords(func(record results.Record) error {
		key := record.Arm + " " + record.Table
		if _, doubled := scores[key]; doubled {
			return errors.New(key + " is doubled")
		}
		record.Timing, record.DetailAt = nil, [2]int64{}
		scores[key] = record
		return nil
	}))
	return scores
}

func TestSlurm(t *testing.T) {
	startSlurm(t)
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{"engine.sh": gatedEngine, "cluster.yaml": slurmClasses, "gate": ""} {
		noError(t, os.WriteFile(name, []byte(content), 0o666))
	}
	const dataset, out = "it's $(touch oops) tables", "100%a; `touch oops` \"runs\""
	startCommand(t, "synth", "--out", dataset, "--tables", "6").exits(0)
	submit := func(t *testing.T, more ...string) command {
		t.Helper()
		return startCommand(t, append([]string{
			"submit", "--dataset", dataset, "--engine", "tesseract:psm=4", "--engine", "exec:command=sh engine.sh",
			"--cluster", "cluster.yaml", "--shards", "3", "--out", out, "--poll", "300ms",
		}, more...)...)
	}
	slurm := func(t *testing.T, args ...string) string {
		t.Helper()
		output, err := slurmSays(args...)
		noError(t, err)
		return output
	}
	everQueued := []string{"squeue", "--noheader", "--array", "--states=all", "--sort=i", "--format=%K %P %f %c %m %l"}

	t.Run("a class that Slurm refuses stops every class", func(t *testing.T) {
		submit(t, "--class", "small,absent").exits(1, "class absent: sbatch failed.*invalid partition")
		submit(t, "--dry-run").exits(0, `would run \["sbatch" .*"--array=0-2%3"`)
		if _, err := os.Stat(out); err == nil || slurm(t, everQueued...) != "" {
			t.Error("something was written or queued")
		}
	})

	t.Run("a task killed midway is resubmitted alone, and the scores are those of one machine", func(t *testing.T) {
		// Two at once, as from two logins, and both lost before the end.
		first, second := submit(t), submit(t)
		var hungTask int
		waitUntil(t, "task 1 hangs", func() bool {
			pid, _ := os.ReadFile("held")
			hungTask, _ = strconv.Atoi(strings.TrimSpace(string(pid)))
			return hungTask > 1
		})
		first.says("2 of 3 shards finished")
		second.says("2 of 3 shards finished")
		noError(t, errors.Join(first.Process.Signal(os.Interrupt), second.Process.Kill()))
		first.exits(1, "interrupted: the tasks go on")
		second.exits(-1)
		submit(t, "--shards", "2").exits(1, "different experiment .shards was 3, now 2")
		submit(t, "--scale", "2").exits(1, "different experiment .*scale was 1, now 2")

		t.Setenv("SQUEUE_PARTITION", "main")
		watcher := submit(t)
		noError(t, os.Unsetenv("SQUEUE_PARTITION"))
		watcher.says("91% done, 2 of 3 shards finished, 1 running")
		// As the kernel does when memory runs out. scancel would let the task stop cleanly.
		noError(t, syscall.Kill(hungTask, syscall.SIGKILL))
		watcher.exits(1, "in the queue already", `shard 1/3 ended unfinished \(FAILED\)\. .*shard-1.log ends: \S`, `1 of 3 shards unfinished \(1\)`)
		killed := filepath.Join(out, "small", "shard-1-of-3")
		before, err := os.ReadFile(filepath.Join(killed, results.RecordsFile))
		noError(t, err)

		noError(t, os.Remove("gate"))
		submit(t).exits(0, `queued 1 of 3 shards \(1\)`, "100% done, 3 of 3 shards finished", `tesseract:psm=4 .*\$[0-9.]+`)
		submit(t).exits(0, "finished or in the queue already", "merged-small/report.html")
		after, err := os.ReadFile(filepath.Join(killed, results.RecordsFile))
		noError(t, err)
		if strings.Count(string(before), "\n") != 3 || !strings.HasPrefix(string(after), string(before)) {
			t.Error("the killed shard did not resume from its three records")
		}
		const asked = " other fast 1 1G 20:00"
		if got, want := slurm(t, everQueued...), "0"+asked+"\n1"+asked+"\n2"+asked+"\n1"+asked; got != want {
			t.Errorf("Slurm ran\n%s\nwant\n%s", got, want)
		}

		startCommand(t, "sweep", "--dataset", dataset, "--engine", "tesseract:psm=4", "--engine", "exec:command=sh engine.sh", "--out", "one").exits(0)
		want := scoresIn(t, "one")
		if diff := cmp.Diff(want, scoresIn(t, filepath.Join(out, "small", "merged-small"))); diff != "" || len(want) != 12 {
			t.Errorf("%d records on one machine; merged differs by %s", len(want), diff)
		}
		if _, err := os.Stat("oops"); err == nil {
			t.Error("a path was run as shell text")
		}
	})

	t.Run("two classes are reported side by side, each at its own rate", func(t *testing.T) {
		startCommand(t, "submit", "--dataset", dataset, "--limit", "2", "--engine", "exec:command=sh engine.sh", "--cluster", "cluster.yaml",
			"--class", "small,large", "--shards", "1", "--out", "both", "--poll", "300ms",
		).exits(0, "merged-small/exec", "merged-large/exec", `\$0\.250`, `\$0\.500`)
	})

	t.Run("an array of one's own may start anywhere, and be resubmitted in part", func(t *testing.T) {
		noError(t, os.WriteFile("own.sh", []byte("#!/bin/sh\nexec ocrsweep sweep --dataset \"$1\" --engine 'exec:command=sh engine.sh' --shard auto --out own\n"), 0o666))
		for _, array := range []string{"5-9:4", "9"} {
			noError(t, os.RemoveAll("own/shard-1-of-2"))
			slurm(t, "sbatch", "--array="+array, "own.sh", dataset)
			waitUntil(t, "the array has run", func() bool { return slurm(t, "squeue", "--noheader") == "" })
		}
		startCommand(t, "gather", "own", "--patience", "0s").exits(0, "2 of 2 shards finished", "6 tables")
	})
}
