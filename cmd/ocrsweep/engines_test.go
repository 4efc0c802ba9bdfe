package main

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"ocrsweep/results"
)

// sweepGenerated runs one engine on new tables in a new folder, and returns the records and all that was printed.
func sweepGenerated(t *testing.T, tables string, flags ...string) (records []results.Record, printed string) {
	t.Chdir(t.TempDir())
	for _, args := range [][]string{
		{"synth", "--out", "tables", "--tables", tables},
		append([]string{"sweep", "--dataset", "tables", "--workers", "1", "--out", "run"}, flags...),
	} {
		output, err := exec.Command("ocrsweep", args...).CombinedOutput()
		if printed = string(output); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	run, err := results.Open("run")
	if err == nil {
		err = run.Records(func(record results.Record) error {
			records = append(records, record)
			return nil
		})
	}
	if err != nil || fmt.Sprint(len(records)) != tables {
		t.Fatalf("%d records: %v", len(records), err)
	}
	return records, printed
}

// unrulyProgram keeps a busy grandchild for one table, hangs in another, dies, and then behaves.
const unrulyProgram = `
read -r opening; echo '{"returns": "words"}'; echo $$ >> starts
id=0
while read -r request; do
	id=$((id + 1))
	if [ $id -gt 1 ]; then echo >> count; else touch count; fi
	[ $id -gt 1 ] && case $(wc -l < count) in
	1) sh -c 'echo $$ >> pids; until [ "$(cut -d" " -f14 /proc/$$/stat)" -ge 20 ]; do i=0; while [ $i -lt 9999 ]; do i=$((i+1)); done; done; touch burnt; exec sleep 60' &
	   until [ -e burnt ]; do sleep 0.1; done ;;
	2) (setsid sh -c 'echo $$ >> pids; exec sleep 60' &); sleep 60 ;;
	3) setsid sh -c 'echo $$ >> pids; exec sleep 60' & echo chatter >&2; echo 'out of memory' >&2; exit 9 ;;
	esac
	echo "{\"id\": $id, \"words\": []}"
done`

func TestProgramsWholeTreeIsMeteredKilledAndReplaced(t *testing.T) {
	t.Setenv("PROGRAM", unrulyProgram)
	records, _ := sweepGenerated(t, "4", "--timeout", "4s", "--engine", `exec:command=sh -c "$PROGRAM"`)
	for i, want := range []results.Status{results.OK, results.Timeout, results.Crash, results.OK} {
		if r := records[i]; r.Status != want || (want != results.OK) != (r.RestartMS > 0 && *r.TEDS == 0) {
			t.Errorf("table %d: %s (%s) with %+v, want %s", i, r.Status, r.Error, r.Timing, want)
		}
	}
	if records[0].EngineCPUMS < 200 {
		t.Errorf("a living grandchild burnt 200 ms, and %v were billed", records[0].EngineCPUMS)
	}
	starts, _ := os.ReadFile("starts")
	pids, _ := os.ReadFile("pids")
	if len(strings.Fields(string(starts))) != 3 || len(strings.Fields(string(pids))) != 3 {
		t.Errorf("programs %q, grandchildren %q", starts, pids)
	}
	time.Sleep(200 * time.Millisecond)
	for pid := range strings.FieldsSeq(string(starts) + string(pids)) {
		// A zombie has no command line.
		if command, _ := os.ReadFile("/proc/" + pid + "/cmdline"); len(command) > 0 {
			t.Errorf("%q is still running", command)
		}
	}
}

func TestVisionIsPricedByTokensAndStoresNoKey(t *testing.T) {
	const key = "sk-test-0123456789"
	t.Setenv("OCRSWEEP_API_KEY", key)
	var calls atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		finish := map[bool]string{true: "length", false: "stop"}[calls.Add(1) == 3]
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices":[{"message":{"content":"<tr><td>%s"},"finish_reason":%q}],"usage":{"prompt_tokens":1000,"completion_tokens":500}}`,
			r.Header.Get("Authorization"), finish)
	}))
	defer server.Close()
	records, printed := sweepGenerated(t, "2", "--verbose", "--engine", "vision:model=m,input_price=2,output_price=8,endpoint="+server.URL)
	// Each table is a page, at 1,000 x $2 + 500 x $8 per million tokens, the one cut off included.
	if !strings.Contains(printed, "$6.00") || strings.Contains(printed, key) || records[0].Status != results.OK || records[1].Status != results.Error {
		t.Errorf("%+v\n%s", records, printed)
	}
	err := filepath.WalkDir("run", func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), key) {
			t.Errorf("%s holds the key", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}

	output, err := exec.Command("ocrsweep", "sweep", "run", "--out", "again").CombinedOutput()
	if err == nil || !strings.Contains(string(output), "--allow") || calls.Load() != 3 {
		t.Errorf("the repeat made %d calls: %s", calls.Load()-3, output)
	}
}
