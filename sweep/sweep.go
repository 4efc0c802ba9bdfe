package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"ocrsweep/profiles/meter"
	"ocrsweep/results"
)

// Output says where a run and the talk about it go.
type Output struct {
	// Dir is the run folder. Empty means one under runs/, named after the experiment.
	Dir string
	// Messages gets progress, and WorkerLog whatever the workers and their engines print. Either may be nil.
	Messages, WorkerLog io.Writer
}

// Run carries out a plan, or what is left of it if the folder holds the same experiment already. If the only faults
// are arms that could not start, it returns the run together with their errors.
func Run(ctx context.Context, plan Plan, out Output) (_ *results.Run, err error) {
	r := &runner{messages: cmp.Or(out.Messages, io.Discard), workerLog: cmp.Or(out.WorkerLog, io.Discard)}
	if r.hardware, err = meter.Hardware(); err != nil {
		return nil, err
	}
	tables, err := selectTables(ctx, &plan)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(tables.held, entry.isPDF); i >= 0 {
		r.anyPDF = tables.held[i].file
	}
	manifest := newManifest(plan, tables)
	r.run, err = openFolder(out.Dir, manifest, tables)
	tables.close()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.run.Close()) }()

	steps, err := r.schedule()
	if err != nil {
		return nil, err
	}
	if len(steps) == 0 {
		fmt.Fprintf(r.messages, "%s is finished already, and nothing was measured now. To measure again, choose another --out.\n", r.run.Dir)
	} else if err := noteVersions(r.run, manifest.Versions); err != nil {
		return nil, err
	}
	unstarted, err := r.runSteps(ctx, steps)
	if ctx.Err() != nil {
		return nil, fmt.Errorf("interrupted: the same command resumes %s", r.run.Dir)
	} else if err != nil {
		return nil, err
	}
	if d := r.run.Dataset; d.Held == d.Selected && d.Expected() == 0 {
		return nil, fmt.Errorf("no table could be read%s", firstProblem(d.Unreadable))
	}
	if err := WriteReport(r.run); err != nil {
		return nil, err
	}
	return r.run.Run, errors.Join(unstarted...)
}

// step is a pass that is still to be run.
type step struct {
	arm, label       string
	workers, threads int
	finished         map[string]bool
}

func (r *runner) schedule() (steps []step, err error) {
	if r.run.Profile {
		return profileSteps(r.run.Run)
	}
	finished := map[string]map[string]bool{}
	for _, arm := range r.run.Arms {
		finished[arm.Name] = map[string]bool{}
	}
	err = r.run.Records(func(record results.Record) error {
		finished[record.Arm][record.Table] = true
		return nil
	})
	for _, arm := range r.run.Arms {
		if len(finished[arm.Name]) < r.run.Dataset.Held {
			threads := arm.Settings.Threads
			workers := cmp.Or(r.run.Experiment.Workers, max(1, int(r.hardware.CPUAllowance)/threads))
			// A worker without a table would multiply the throughput without adding to it.
			steps = append(steps, step{arm.Name, arm.Name, min(workers, r.run.Dataset.Held), threads, finished[arm.Name]})
		}
	}
	return steps, err
}

func (r *runner) runSteps(ctx context.Context, steps []step) (unstarted []error, err error) {
	failed := map[string]bool{}
	for _, s := range steps {
		if failed[s.arm] || r.run.Dataset.Expected() == 0 {
			continue
		}
		arm := *r.run.Arm(s.arm)
		arm.Settings.Threads = s.threads
		err := r.runPass(ctx, arm, s.label, s.workers, s.finished)
		if start, ok := errors.AsType[*StartError](err); ok {
			failed[s.arm], unstarted = true, append(unstarted, start)
			err = r.run.Update(func(m *results.Manifest) { m.Arm(s.arm).Error = start.Err.Error() })
		}
		if err != nil {
			return nil, err
		}
	}
	return unstarted, nil
}
