package profiles

import (
	"testing"

	"pgregory.net/rapid"
)

// A page costs $0.001 on the CPU and $0.0005 on the GPU. A start costs $0.15 and $0.90.
var (
	cpuMachine = Machine{HourlyUSD: 0.2, PagesPerHour: 200, StartHours: 0.5, IdleHours: 0.25}
	gpuMachine = Machine{HourlyUSD: 0.9, PagesPerHour: 1800, StartHours: 0.75, IdleHours: 0.25}
)

func expectPlan(t *testing.T, name string, got, want Plan) {
	t.Helper()
	if got.Instances != want.Instances || !near(got.Hours, want.Hours) || !near(got.USD, want.USD) || !near(got.OverheadUSD, want.OverheadUSD) {
		t.Errorf("%s: got %+v, want %+v", name, got, want)
	}
}

func TestPlans(t *testing.T) {
	plan := func(plan Plan, _ bool) Plan { return plan }
	expectPlan(t, "no deadline", plan(cpuMachine.Job(10_000, 0)), Plan{1, 50.5, 10.15, 0.15})
	expectPlan(t, "an exact fit", plan(cpuMachine.Job(10_000, 5.5)), Plan{10, 5.5, 11.5, 1.5})
	expectPlan(t, "starting eats into the deadline", plan(cpuMachine.Job(12_000, 5.5)), Plan{12, 5.5, 13.8, 1.8})
	expectPlan(t, "daily batches", plan(cpuMachine.Month(30_000, 30, 0)), Plan{1, 5.5, 34.5, 4.5})
	expectPlan(t, "a batch ends before the next", plan(cpuMachine.Month(300_000, 30, 100)), Plan{3, 0.5 + 50.0/3, 313.5, 13.5})
	expectPlan(t, "always on", cpuMachine.AlwaysOn(200_000), Plan{2, 730, 292, 92})

	lingering := cpuMachine
	lingering.IdleHours = 100
	expectPlan(t, "idle time is not paid twice", plan(lingering.Month(30_000, 30, 0)), Plan{1, 5.5, 146, 116})
}

func TestDeadlineSpentOnStarting(t *testing.T) {
	if plan, inTime := cpuMachine.Job(10, 0.5); inTime {
		t.Errorf("got %+v", plan)
	}
}

func TestJobUsesTheFewestInstancesInTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pages, deadline := rapid.Float64Range(1, 1e7).Draw(t, "pages"), rapid.Float64Range(0.6, 1000).Draw(t, "deadline")
		plan, _ := cpuMachine.Job(pages, deadline)
		done := func(instances float64) float64 { return instances * (deadline - 0.5) * 200 }
		if done(plan.Instances) < pages*(1-1e-8) || done(plan.Instances-1) >= pages {
			t.Errorf("got %+v", plan)
		}
	})
}

func TestBreakEvens(t *testing.T) {
	if pages, pays := cpuMachine.BreakEvenJob(gpuMachine); !pays || !near(pages, 1500) {
		t.Errorf("job: got %g, %t", pages, pays)
	}
	if _, pays := gpuMachine.BreakEvenJob(cpuMachine); pays {
		t.Error("dearer pages pay at some volume")
	}
	if speed := cpuMachine.BreakEvenSpeed(0.9); !near(speed, 900) {
		t.Errorf("speed: got %g", speed)
	}
	// Four CPUs cost less than the GPU and five more.
	month := cpuMachine.BreakEvenMonth(0.9)
	if !near(month, 584_000) || cpuMachine.AlwaysOn(month).USD > gpuMachine.AlwaysOn(month).USD || cpuMachine.AlwaysOn(month+1).USD < gpuMachine.AlwaysOn(month+1).USD {
		t.Errorf("month: got %g", month)
	}
}

func TestSmallAmountsKeepTheirDigits(t *testing.T) {
	for usd, want := range map[float64]string{0: "$0.00", 0.0012345: "$0.00123", 0.245: "$0.245", 1.6118: "$1.61", 30000: "$30,000.00"} {
		if got := Dollars(usd); got != want {
			t.Errorf("%g: got %s, want %s", usd, got, want)
		}
	}
}
