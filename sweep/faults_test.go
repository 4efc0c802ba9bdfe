package sweep

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"ocrsweep/profiles/meter"
	"ocrsweep/results"
)

// slowArms leave a test on a busy machine the time to step in before they end.
var slowArms = []string{"fake:sleep=120", "fake:sleep=121", "fake:sleep=122"}

// separateRunner is a sweep in a process and a process group of its own, as a shell would start it.
type separateRunner struct {
	*exec.Cmd
	dir    string
	stderr bytes.Buffer
}

func startRunner(t *testing.T, dir string, specs ...string) *separateRunner {
	t.Helper()
	r := &separateRunner{Cmd: exec.CommandContext(t.Context(), os.Args[0], append([]string{runnerVerb, small, dir}, specs...)...), dir: dir}
	r.Stderr, r.SysProcAttr = &r.stderr, &syscall.SysProcAttr{Setpgid: true}
	return must(r, r.Start())(t)
}

func wholeLines(dir string) []byte {
	data, _ := os.ReadFile(filepath.Join(dir, results.RecordsFile))
	return data[:bytes.LastIndexByte(data, '\n')+1]
}

func (r *separateRunner) awaitAnotherRecord(t *testing.T) {
	t.Helper()
	before := len(wholeLines(r.dir))
	eventually(t, "a record is written", func() bool { return len(wholeLines(r.dir)) > before })
}

// finish resumes a run, and checks that it keeps what it had and ends as an undisturbed one does.
func finish(t *testing.T, dir string) *results.Run {
	t.Helper()
	had := wholeLines(dir)
	if lines := bytes.Count(had, []byte("\n")); lines == 0 || lines == len(slowArms)*smallTables {
		t.Fatalf("the fault came with %d records, which tests nothing", lines)
	}
	run := must(sweepInto(t, experimentWith(slowArms...), dir))(t)
	if !bytes.HasPrefix(wholeLines(dir), had) {
		t.Error("finished records were lost")
	}
	sameResults(t, sweepOf(t, experimentWith(slowArms...)), run)
	return run
}

func awaitDeaths(t *testing.T, pidfile string) {
	t.Helper()
	for pid := range strings.FieldsSeq(string(must(os.ReadFile(pidfile))(t))) {
		eventually(t, "process "+pid+" is gone", func() bool {
			stat, err := os.ReadFile("/proc/" + pid + "/stat")
			return err != nil || bytes.Contains(stat, []byte(") Z "))
		})
	}
}

func TestRunnerKilledAtRandomMomentsLosesAndDoublesNothing(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	for round := range 6 {
		r := startRunner(t, dir, slowArms...)
		// Every other kill falls in the start-up.
		if round%2 == 1 {
			r.awaitAnotherRecord(t)
		}
		time.Sleep(time.Duration(random.IntN(80)) * time.Millisecond)
		must(0, r.Process.Kill())(t)
		_ = r.Wait()
	}
	finish(t, dir)
}

func TestInterruptedTablesGetNoRecordAndDowntimeIsNotCounted(t *testing.T) {
	for name, interrupt := range map[string]func(pid int){
		"Ctrl-C": func(pid int) { _ = syscall.Kill(-pid, syscall.SIGINT) },
		"a scheduler's SIGTERM to every process": func(pid int) {
			tree := meter.Tree(pid)
			for i := range tree {
				_ = syscall.Kill(tree[len(tree)-1-i], syscall.SIGTERM)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := startRunner(t, t.TempDir(), slowArms...)
			r.awaitAnotherRecord(t)
			interrupt(r.Process.Pid)
			if err := r.Wait(); err == nil || !strings.Contains(r.stderr.String(), "the same command resumes") {
				t.Fatalf("got %v and %q", err, &r.stderr)
			}
			run := finish(t, r.dir)

			// Each pass has its own clock, which starts with its first table.
			firstStart := map[int]float64{}
			for _, record := range recordsOf(t, run) {
				if start, seen := firstStart[record.Pass]; !seen || record.StartMS < start {
					firstStart[record.Pass] = record.StartMS
				}
			}
			for pass, start := range firstStart {
				if start > run.Passes[pass-1].ColdStartMS {
					t.Errorf("pass %d counts %g ms before its first table", pass, start)
				}
			}
			// There is one more, unless the interruption fell between two arms.
			if len(firstStart) < len(slowArms) {
				t.Errorf("got %d passes, want at least one for each arm", len(firstStart))
			}
		})
	}
}

func TestWorkersKilledAtRandomMomentsCostOnlyTheirTables(t *testing.T) {
	r, random := startRunner(t, t.TempDir(), "fake:sleep=500"), rand.New(rand.NewPCG(3, 4))
	r.awaitAnotherRecord(t)
	time.Sleep(time.Duration(random.IntN(60)) * time.Millisecond)
	workers := meter.Tree(r.Process.Pid)[1:]
	for _, pid := range workers {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	if err := r.Wait(); err != nil {
		t.Fatal(err, &r.stderr)
	}
	statuses := map[results.Status]int{}
	for _, record := range recordsOf(t, must(results.Open(r.dir))(t)) {
		statuses[record.Status]++
	}
	if statuses[results.Crash] != len(workers) || statuses[results.OK] != smallTables-len(workers) {
		t.Errorf("%d workers were killed, and the tables ended as %v", len(workers), statuses)
	}
}

func TestHungWorkerAndItsChildDieWithTheRunner(t *testing.T) {
	pidfile := filepath.Join(t.TempDir(), "pids")
	r := startRunner(t, t.TempDir(), fmt.Sprintf("fake:hang=%s,pidfile=%s", smallIDs(t)[0], pidfile))
	eventually(t, "the engine hangs", func() bool {
		pids, _ := os.ReadFile(pidfile)
		return len(pids) > 0
	})
	must(0, r.Process.Kill())(t)
	_ = r.Wait()
	awaitDeaths(t, pidfile)
}

func TestFullDiskStopsTheRunWhichThenResumes(t *testing.T) {
	r := startRunner(t, t.TempDir(), slowArms...)
	r.awaitAnotherRecord(t)
	// A size limit fails a write partway, as a full disk does, and needs no root.
	room := uint64(must(os.Stat(filepath.Join(r.dir, "details.jsonl")))(t).Size()) + 20_000
	must(0, unix.Prlimit(r.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: room, Max: room}, nil))(t)
	if err := r.Wait(); err == nil || !strings.Contains(r.stderr.String(), "details.jsonl: file too large") {
		t.Fatalf("got %v and %q", err, &r.stderr)
	}
	finish(t, r.dir)
}

func TestTornTailsAreRedone(t *testing.T) {
	whole := sweepOf(t, experimentWith("fake"))
	for _, file := range []string{results.RecordsFile, "details.jsonl"} {
		dir := filepath.Join(t.TempDir(), "run")
		must(0, os.CopyFS(dir, os.DirFS(whole.Dir)))(t)
		path := filepath.Join(dir, file)
		must(0, os.Truncate(path, must(os.Stat(path))(t).Size()-40))(t)
		sameResults(t, whole, must(sweepInto(t, experimentWith("fake"), dir))(t))
	}
}

func TestSecondRunOnOneFolderIsRefused(t *testing.T) {
	r := startRunner(t, t.TempDir(), slowArms...)
	r.awaitAnotherRecord(t)
	must(0, r.Process.Signal(syscall.SIGSTOP))(t)
	_, err := sweepInto(t, experimentWith(slowArms...), r.dir)
	must(0, r.Process.Signal(syscall.SIGCONT))(t)
	if err == nil || !strings.Contains(err.Error(), "in use by another ocrsweep") {
		t.Errorf("got %v", err)
	}
	must(0, r.Wait())(t)
	if got := len(recordsOf(t, must(results.Open(r.dir))(t))); got != len(slowArms)*smallTables {
		t.Errorf("the first run ended with %d records", got)
	}
}
