package meter

import (
	"fmt"
	"os"
	"time"

	"github.com/shirou/gopsutil/v3/cpu"
	"golang.org/x/sys/unix"

	"ocrsweep/results"
)

// Watch follows the machine while a pass runs.
type Watch struct {
	start     time.Time
	busy, own time.Duration
	stopGPU   func() (share, peakMB float64)
}

// StartWatch begins to follow this process's CPUs and, if gpu is set, the first GPU.
func StartWatch(gpu bool) (*Watch, error) {
	busy, err := busyTime()
	if err != nil {
		return nil, err
	}
	w := &Watch{start: time.Now(), busy: busy, own: CPU(Tree(os.Getpid()))}
	if gpu {
		w.stopGPU = watchGPU()
	}
	return w, nil
}

// Stop returns the load since StartWatch. Work on our CPUs that was not ours, or our workers', is other load.
func (w *Watch) Stop() (results.Load, error) {
	var load results.Load
	if w.stopGPU != nil {
		load.GPUShare, load.GPUPeakMemoryMB = w.stopGPU()
	}
	busy, err := busyTime()
	// The machine's counters are whole ticks, which in a very short pass would look like load.
	other := busy - w.busy - (CPU(Tree(os.Getpid())) - w.own) - 2*tick
	load.OtherCores = max(0, other.Seconds()/time.Since(w.start).Seconds())
	return load, err
}

func busyTime() (time.Duration, error) {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return 0, fmt.Errorf("reading the CPU affinity: %w", err)
	}
	all, err := cpu.Times(true)
	if err != nil {
		return 0, fmt.Errorf("reading the CPU counters: %w", err)
	}
	var seconds float64
	for _, t := range all {
		var id int
		if _, err := fmt.Sscanf(t.CPU, "cpu%d", &id); err == nil && allowed.IsSet(id) {
			seconds += t.User + t.Nice + t.System + t.Irq + t.Softirq + t.Steal
		}
	}
	return time.Duration(seconds * float64(time.Second)), nil
}
