package meter

import (
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/prometheus/procfs"
)

// cgroupLimits returns the tightest CPU quota (in CPUs) and memory limit (in bytes) of the groups and their
// ancestors, or +Inf. In a container the group's own folder is mounted as the root, which the walk also reaches.
func cgroupLimits(mount fs.FS, groups []procfs.Cgroup) (cpus, memory float64) {
	cpus, memory = math.Inf(1), math.Inf(1)
	// number gives NaN for a missing file, "max" and -1, so that they lose every comparison.
	number := func(file string, field int) float64 {
		data, _ := fs.ReadFile(mount, strings.TrimPrefix(file, "/"))
		if fields := strings.Fields(string(data)); field < len(fields) {
			if value, err := strconv.ParseFloat(fields[field], 64); err == nil && value > 0 {
				return value
			}
		}
		return math.NaN()
	}
	tighten := func(limit *float64, value float64) {
		if value < *limit {
			*limit = value
		}
	}
	for _, group := range groups {
		for dir := path.Join("/", group.Path); ; dir = path.Dir(dir) {
			if group.HierarchyID == 0 {
				quota := path.Join(dir, "cpu.max")
				tighten(&cpus, number(quota, 0)/number(quota, 1))
				tighten(&memory, number(path.Join(dir, "memory.max"), 0))
			}
			if slices.Contains(group.Controllers, "cpu") {
				tighten(&cpus, number(path.Join("cpu", dir, "cpu.cfs_quota_us"), 0)/number(path.Join("cpu", dir, "cpu.cfs_period_us"), 0))
			}
			if slices.Contains(group.Controllers, "memory") {
				tighten(&memory, number(path.Join("memory", dir, "memory.limit_in_bytes"), 0))
			}
			if dir == "/" {
				break
			}
		}
	}
	return cpus, memory
}
