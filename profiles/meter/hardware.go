package meter

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"

	"github.com/prometheus/procfs"
	"github.com/shirou/gopsutil/v3/cpu"
	"github.com/shirou/gopsutil/v3/mem"
	"golang.org/x/sys/unix"

	"ocrsweep/profiles"
)

// Hardware describes what this process may use, after CPU affinity and cgroup limits.
func Hardware() (profiles.Hardware, error) {
	cores, err := allowedCores()
	if err != nil {
		return profiles.Hardware{}, err
	}
	memory, err := mem.VirtualMemory()
	if err != nil {
		return profiles.Hardware{}, fmt.Errorf("reading the memory size: %w", err)
	}
	self, err := procfs.Self()
	if err != nil {
		return profiles.Hardware{}, err
	}
	// A kernel without cgroups sets no limits.
	groups, _ := self.Cgroups()
	quota, memoryLimit := cgroupLimits(os.DirFS("/sys/fs/cgroup"), groups)

	logical := len(slices.Concat(cores...))
	hardware := profiles.Hardware{
		CPUModel: modelName(cores[0][0]), Arch: runtime.GOARCH,
		LogicalCPUs: logical, PhysicalCores: len(cores), CPUAllowance: min(float64(logical), quota),
		MemoryGiB: gibibytes(min(float64(memory.Total), memoryLimit)),
	}
	describeGPUs(&hardware)
	return hardware, nil
}

// modelName tells apart the Arm cores that gopsutil has no name for, Graviton4's among them, by their part numbers.
func modelName(c cpu.InfoStat) string {
	if c.ModelName == "" || c.ModelName == "Undefined" {
		return c.VendorID + " " + c.Model
	}
	return c.ModelName
}

// gibibytes rounds to a tenth, since like machines differ by a few pages and should still count as one hardware.
func gibibytes(bytes float64) float64 { return math.Round(bytes/(1<<30)*10) / 10 }

// allowedCores groups the CPUs of this process's affinity by physical core.
func allowedCores() ([][]cpu.InfoStat, error) {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return nil, fmt.Errorf("reading the CPU affinity: %w", err)
	}
	all, err := cpu.Info()
	if err != nil {
		return nil, fmt.Errorf("listing the CPUs: %w", err)
	}
	cores := byCore(slices.DeleteFunc(all, func(c cpu.InfoStat) bool { return !allowed.IsSet(int(c.CPU)) }))
	if len(cores) == 0 {
		return nil, errors.New("/proc/cpuinfo lists none of the CPUs that this process may run on")
	}
	return cores, nil
}

func byCore(cpus []cpu.InfoStat) (cores [][]cpu.InfoStat) {
	for _, c := range cpus {
		sibling := slices.IndexFunc(cores, func(core []cpu.InfoStat) bool {
			return c.CoreID != "" && core[0].CoreID == c.CoreID && core[0].PhysicalID == c.PhysicalID
		})
		if sibling < 0 {
			cores = append(cores, []cpu.InfoStat{c})
		} else {
			cores[sibling] = append(cores[sibling], c)
		}
	}
	return cores
}

// Confine keeps this process, and those it starts, to n logical CPUs. It fills one core before the next, as a cloud
// instance's vCPUs do.
func Confine(n int) error {
	cores, err := allowedCores()
	if err != nil {
		return err
	}
	cpus := slices.Concat(cores...)
	if n < 1 || n > len(cpus) {
		return fmt.Errorf("cannot confine the run to %d CPUs: it may use from 1 to %d", n, len(cpus))
	}
	var set unix.CPUSet
	for _, c := range cpus[:n] {
		set.Set(int(c.CPU))
	}
	// Affinity is per thread. The second round catches a thread started during the first.
	for range 2 {
		threads, err := os.ReadDir("/proc/self/task")
		if err != nil {
			return err
		}
		for _, thread := range threads {
			id, _ := strconv.Atoi(thread.Name())
			if err := unix.SchedSetaffinity(id, &set); err != nil && !errors.Is(err, unix.ESRCH) {
				return fmt.Errorf("setting the CPU affinity: %w", err)
			}
		}
	}
	return nil
}
