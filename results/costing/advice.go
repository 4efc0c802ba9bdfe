package costing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ocrsweep/profiles"
)

// Advice is the answer in words, and what a GPU would change.
type Advice struct {
	Sentence string `json:"sentence"`
	GPU      string `json:"gpu,omitempty"`
	// GPUPays is set where a measured GPU reads a page for less than the CPU.
	GPUPays *Volume `json:"gpu_pays_above,omitempty"`
	// Unmeasured has the cheapest instance of each GPU that no run was on.
	Unmeasured []BreakEven `json:"unmeasured_gpus,omitempty"`
}

// Volume is an amount of work: one job on one instance, or a month on instances that never stop.
type Volume struct {
	JobPages     float64 `json:"job_pages"`
	MonthlyPages float64 `json:"always_on_monthly_pages"`
}

// BreakEven is what a GPU instance must do to match the cheapest CPU row.
type BreakEven struct {
	Instance     string  `json:"instance"`
	GPU          string  `json:"gpu"`
	HourlyUSD    float64 `json:"usd_per_hour"`
	Provenance   string  `json:"price_from"`
	PagesPerHour float64 `json:"break_even_pages_per_hour"`
	// MonthlyPages is the volume below which it cannot pay if left on, however fast it is.
	MonthlyPages float64 `json:"always_on_monthly_pages"`
}

func (c *Comparison) advise() *Advice {
	advice := &Advice{Sentence: c.sentence(c.Answer)}
	cpu := c.cheapest(func(row Row) bool { return row.rented() && !row.GPU })
	gpu := c.cheapest(func(row Row) bool { return row.rented() && row.GPU })
	// A bare rate may be a GPU's.
	if cpu == nil || cpu.Basis == profiles.Given && cpu.Instance == "" {
		return advice
	}
	onCPU := c.machine(cpu, cpu.USDPer1000Pages)
	advice.Unmeasured = c.breakEvens(onCPU)
	switch {
	case gpu != nil:
		onGPU := c.machine(gpu, gpu.USDPer1000Pages)
		advice.GPU = gpuVerdict(cpu, gpu)
		if pages, pays := onCPU.BreakEvenJob(onGPU); pays {
			advice.GPUPays = &Volume{pages, onCPU.BreakEvenMonth(onGPU.HourlyUSD)}
			advice.GPU += fmt.Sprintf(" It starts to pay above %s pages in one job, or %s pages a month on instances left on.",
				profiles.Number(pages), profiles.Number(advice.GPUPays.MonthlyPages))
		} else {
			advice.GPU += " Its pages cost more, so no volume makes it pay."
		}
	case slices.ContainsFunc(c.Rows, func(row Row) bool { return row.GPU }):
		advice.GPU = "No GPU arm is a candidate: the notes below say why."
	case len(advice.Unmeasured) > 0:
		first := advice.Unmeasured[0]
		advice.GPU = fmt.Sprintf("No GPU was measured. To be worth it, %s would have to beat %s pages an hour.", first.Instance, profiles.Number(first.PagesPerHour))
	}
	return advice
}

func gpuVerdict(cpu, gpu *Row) string {
	verdict := "A GPU is not worth it"
	if gpu.cost() < cpu.cost() {
		verdict = "A GPU is worth it"
	}
	cpuLow, cpuHigh := cpu.costRange()
	gpuLow, gpuHigh := gpu.costRange()
	if gpuLow <= cpuHigh && cpuLow <= gpuHigh {
		verdict = "Whether a GPU is worth it is too close to call"
	}
	unit := ""
	if gpu.Bill == nil {
		unit = " per 1,000 pages"
	}
	return fmt.Sprintf("%s: %s%s with %s (%s), against %s with %s (%s).", verdict,
		profiles.Dollars(gpu.cost()), unit, gpu.Arm, gpu.Basis, profiles.Dollars(cpu.cost()), cpu.Arm, cpu.Basis)
}

// costRange is the interval of cost, or cost twice where there is none.
func (r Row) costRange() (low, high float64) {
	lowest, highest := r.Low, r.High
	if r.Bill != nil {
		lowest, highest = r.Bill.Low, r.Bill.High
	}
	if lowest == nil {
		return r.cost(), r.cost()
	}
	return *lowest, *highest
}

func (c *Comparison) breakEvens(cpu profiles.Machine) []BreakEven {
	instances := c.catalogue.Priced(profiles.PerHour)
	slices.SortStableFunc(instances, func(a, b profiles.Item) int { return cmp.Compare(a.USD, b.USD) })
	var all []BreakEven
	for _, instance := range instances {
		named := slices.ContainsFunc(c.request.Instances, func(name string) bool { return strings.EqualFold(name, instance.Name) })
		listed := slices.ContainsFunc(all, func(cheaper BreakEven) bool { return cheaper.GPU == instance.GPU })
		measured := slices.ContainsFunc(c.Rows, func(row Row) bool { return row.GPU && row.Hardware.HasGPU(instance.GPU) })
		if instance.GPU != "" && !measured && (named || !listed) {
			all = append(all, BreakEven{
				Instance: instance.Name, GPU: instance.GPU, HourlyUSD: instance.USD, Provenance: instance.Provenance(),
				PagesPerHour: cpu.BreakEvenSpeed(instance.USD), MonthlyPages: cpu.BreakEvenMonth(instance.USD),
			})
		}
	}
	return all
}

func (c *Comparison) sentence(row *Row) string {
	cost := profiles.Dollars(row.cost())
	if low, high := row.costRange(); low < high {
		cost += fmt.Sprintf(" (%s to %s)", profiles.Dollars(low), profiles.Dollars(high))
	}
	if row.Basis == profiles.Estimate {
		cost = "an estimated " + cost
	}
	var text string
	switch {
	case c.request.MonthlyPages > 0:
		text = fmt.Sprintf("%s pages a month cost %s a month", profiles.Number(c.pages()), cost)
	case c.request.JobPages > 0:
		text = fmt.Sprintf("%s pages cost %s", profiles.Number(c.pages()), cost)
	default:
		text = "1,000 pages cost " + cost
	}
	if row.Arm != "" {
		text += " with " + row.Arm
	}
	switch {
	case !row.rented():
		text += ", at list price"
	case row.Bill == nil:
		text += fmt.Sprintf(", at %s pages an hour (%s)", profiles.Number(row.PagesPerHour), row.machineName())
	case c.request.MonthlyPages > 0:
		text += fmt.Sprintf(", as %s runs of %s each on %s (%s)", profiles.Number(c.request.Batches), profiles.Hours(row.Bill.Hours), profiles.Count(row.Bill.Instances, "instance"), row.machineName())
	default:
		text += fmt.Sprintf(", and take %s on %s (%s)", profiles.Hours(row.Bill.Hours), profiles.Count(row.Bill.Instances, "instance"), row.machineName())
	}
	return text + ". Scope: " + row.Scope + "."
}

func (r Row) machineName() string {
	if r.Instance == "" || r.Instance == profiles.YourMachine {
		return fmt.Sprintf("%s, %s an hour", profiles.YourMachine, profiles.Dollars(r.HourlyUSD))
	}
	return r.Instance
}
