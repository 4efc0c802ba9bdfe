package profiles

import (
	"math"
	"strings"
	"testing"
)

var (
	c7aXLarge   = Hardware{CPUModel: "AMD EPYC 9R14", Arch: "amd64", LogicalCPUs: 4, PhysicalCores: 4, CPUAllowance: 4, MemoryGiB: 7.6}
	c7iXLarge   = Hardware{CPUModel: "Intel(R) Xeon(R) Platinum 8488C", Arch: "amd64", LogicalCPUs: 4, PhysicalCores: 2, CPUAllowance: 4, MemoryGiB: 7.6}
	workstation = Hardware{CPUModel: "AMD Ryzen 9 7950X", Arch: "amd64", LogicalCPUs: 32, PhysicalCores: 16, CPUAllowance: 32, MemoryGiB: 128}
	g4dnXLarge  = Hardware{CPUModel: "Intel(R) Xeon(R) Platinum 8259CL CPU @ 2.50GHz", Arch: "amd64", LogicalCPUs: 4, PhysicalCores: 2, CPUAllowance: 4, MemoryGiB: 15.4, GPUs: 1, GPUModel: "Tesla T4"}
)

// workload does 2,000 pages an hour.
func workload(hardware Hardware, workers int, changes ...func(*Workload)) Workload {
	w := Workload{Hardware: hardware, Workers: workers, Threads: 1, TablesPerHour: 1000, WorkerMemoryGiB: 0.25, Pages: Pages{TablesPerPage: 0.5}}
	for _, change := range changes {
		change(&w)
	}
	return w
}

func onGPU(model string) func(*Workload) {
	return func(w *Workload) { w.GPU, w.Hardware.GPUs, w.Hardware.GPUModel = true, 1, model }
}

func needing(gib float64) func(*Workload) { return func(w *Workload) { w.WorkerMemoryGiB = gib } }

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-9*math.Abs(want) }

func builtIn(t *testing.T) Catalogue {
	t.Helper()
	catalogue, err := LoadCatalogue("")
	if err != nil {
		t.Fatal(err)
	}
	return catalogue
}

func TestQuotes(t *testing.T) {
	quota := func(w *Workload) { w.Hardware.CPUAllowance = 2 }
	for name, c := range map[string]struct {
		workload Workload
		instance string
		basis    Basis
		usd      float64
		says     string
	}{
		"hardware that fits":             {workload(c7aXLarge, 4), "c7a.xlarge", Measured, 0.10264, "2026-07-20"},
		"idle cores are filled":          {workload(c7aXLarge, 1), "C7A.XLARGE", Estimate, 0.02566, "with 4 workers in place of 1"},
		"a quota is not the instance":    {workload(c7aXLarge, 2, quota), "c7a.xlarge", Estimate, 0.05132, "the 2 measured"},
		"twice the size, the same price": {workload(c7aXLarge, 4), "c7a.2xlarge", Estimate, 0.10264, "8 cores"},
		"cores to hyperthreads":          {workload(c7aXLarge, 4), "c7i.xlarge", Estimate, 0.1785, "2 cores (4 vCPUs)"},
		"hyperthreads to cores":          {workload(c7iXLarge, 4), "c7a.xlarge", Estimate, 0.05132, "the 2 measured"},
		"another architecture":           {workload(c7aXLarge, 4), "c7g.xlarge", Estimate, 0.0725, "arm64"},
		"too little memory":              {workload(workstation, 4, needing(2.5)), "c7a.xlarge", RuledOut, 0, "4 workers at 2.5 GiB"},
		"fewer cores need less memory":   {workload(workstation, 16, needing(1)), "c7a.large", Estimate, 0.41056, "2 cores"},
		"memory caps the workers":        {workload(workstation, 1, needing(3)), "c7a.xlarge", Estimate, 0.05132, "2 workers"},
		"a CPU run is no GPU result":     {workload(workstation, 4), "g4dn.xlarge", RuledOut, 0, "ran on a CPU"},
		"a CPU arm on a GPU machine":     {workload(g4dnXLarge, 4), "g4dn.xlarge", Measured, 0.263, "no GPU result"},
		"a GPU run needs a GPU":          {workload(g4dnXLarge, 2, onGPU("Tesla T4")), "c7a.xlarge", RuledOut, 0, "has none"},
		"an L40S is no L4":               {workload(workstation, 2, onGPU("NVIDIA L40S")), "g6.xlarge", RuledOut, 0, "L40S"},
		"more cores, the same card":      {workload(g4dnXLarge, 2, onGPU("Tesla T4")), "g4dn.2xlarge", Estimate, 0.376, "feeds the GPU"},
		"too few cores starve the card":  {workload(workstation, 8, onGPU("Tesla T4"), func(w *Workload) { w.BusyCPUs = 8 }), "g4dn.xlarge", Estimate, 1.052, "kept 8 busy"},
		"default pays for cores taken":   {workload(workstation, 2), "", Estimate, 0.05132, "c7a.xlarge"},
		"default counts no hyperthreads": {workload(workstation, 32), "", Estimate, 0.41056, "16 cores"},
		"default sees a greedy program":  {workload(workstation, 1, func(w *Workload) { w.BusyCPUs = 3.9 }), "", Estimate, 0.10264, "4 cores"},
		"default pays for memory":        {workload(workstation, 1, needing(8)), "", Estimate, 0.10264, "memory"},
		"default is never measured":      {workload(c7aXLarge, 4), "", Estimate, 0.10264, "no instance or rate"},
		"default GPU is the cheapest":    {workload(workstation, 2, onGPU("NVIDIA L4")), "", Estimate, 0.3534161275, "g2-standard-4"},
		"default GPU that fits":          {workload(g4dnXLarge, 2, onGPU("Tesla T4")), "", Measured, 0.263, "g4dn.xlarge"},
		"a GPU that nobody lists":        {workload(workstation, 2, onGPU("NVIDIA H100")), "", NoPrice, 0, "H100"},
	} {
		t.Run(name, func(t *testing.T) {
			quote := builtIn(t).Assume(c.workload)
			if c.instance != "" {
				instance, err := builtIn(t).Instance(c.instance)
				if err != nil {
					t.Fatal(err)
				}
				quote = c.workload.On(instance)
			}
			if quote.Basis != c.basis || !near(quote.USDPer1000Pages, c.usd) || !near(quote.USDPer1000Tables, 2*c.usd) ||
				!strings.Contains(quote.Assumption, c.says) || quote.GPU != c.workload.GPU {
				t.Errorf("got %+v, want %s at %g, saying %q", quote, c.basis, c.usd, c.says)
			}
		})
	}
}

func TestRestOfPipelineRunsOnTheSameWorkers(t *testing.T) {
	// A worker takes 14.4 s a table, so 7.2 s a page. With 2.8 s more, four do 1,440 pages an hour.
	// Eight do no more, on four CPUs.
	for _, workers := range []int{4, 8} {
		quote := workload(c7aXLarge, workers, func(w *Workload) { w.Pages.OtherSeconds = 2.8 }).AtRate(0.72)
		if !near(quote.PagesPerHour, 1440) || !near(quote.USDPer1000Pages, 0.5) || !strings.Contains(quote.Scope, "whole pipeline") {
			t.Errorf("%d workers: got %+v", workers, quote)
		}
	}
}

func TestNoThroughputIsNoInfinitePrice(t *testing.T) {
	if quote := workload(c7aXLarge, 4, func(w *Workload) { w.TablesPerHour = 0 }).AtRate(1); quote.Priced() || quote.Basis != NoPrice {
		t.Errorf("got %+v", quote)
	}
}

func TestQuotaOnAHyperthreadedNodeBuysHalfAsManyCores(t *testing.T) {
	node := Hardware{Arch: "amd64", LogicalCPUs: 64, PhysicalCores: 32, CPUAllowance: 8}
	w := Workload{Hardware: node, Workers: 8, Threads: 1, TablesPerHour: 1000, Pages: Pages{TablesPerPage: 1}}
	if got := w.On(Item{Name: "four cores", USD: 1, VCPUs: 4, Cores: 4}); got.PagesPerHour != 1000 {
		t.Errorf("got %+v", got)
	}
}
