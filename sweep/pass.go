package sweep

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"ocrsweep/internal/progress"
	"ocrsweep/internal/version"
	"ocrsweep/metrics"
	"ocrsweep/profiles"
	"ocrsweep/profiles/meter"
	"ocrsweep/results"
	"ocrsweep/table"
)

// runner takes the arms of a locked run through their passes, one at a time.
type runner struct {
	run      *results.Writer
	hardware profiles.Hardware
	anyPDF   string
	// messages gets progress, and workerLog the workers' own output.
	messages, workerLog io.Writer
}

// StartError says that an arm's engine or grid could not be started. The other arms still run.
type StartError struct {
	Arm string
	Err error
}

func (e *StartError) Error() string { return fmt.Sprintf("%s could not start: %v", e.Arm, e.Err) }
func (e *StartError) Unwrap() error { return e.Err }

// pass is one stretch of an arm on a pool of workers.
type pass struct {
	*runner
	scorer
	job     assignment
	workers []*worker
	id      int
	start   time.Time
	bar     *progress.Bar
	// measuring counts the seats that are still on tables that get a record.
	measuring atomic.Int64
}

// runPass takes the tables that are not yet finished through an arm.
func (r *runner) runPass(ctx context.Context, arm results.Arm, label string, workers int, finished map[string]bool) error {
	p := &pass{
		runner: r, scorer: scorer{arm, metrics.Variant(r.run.Experiment.TEDS)}, workers: make([]*worker, workers),
		job: assignment{Cropper: CropperOf(r.run.Run, arm), ModelFolder: r.run.Experiment.Models, AnyPDF: r.anyPDF},
	}
	// A fault in one worker's loop, such as a full disk, hangs up on the others too.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer p.stopWorkers()
	if err := p.begin(ctx); err != nil {
		return err
	}
	watch, err := meter.StartWatch(p.arm.Facts.GPU)
	if err != nil {
		return err
	}
	p.bar = progress.Start(r.messages, label, len(finished), r.run.Dataset.Expected(), "tables")
	defer p.bar.Stop()

	samples := make(chan table.Sample, workers)
	var loops sync.WaitGroup
	p.measuring.Store(int64(workers))
	p.start = time.Now()
	for seat := range workers {
		loops.Go(func() {
			if err := p.work(ctx, seat, samples); err != nil {
				cancel(err)
			}
		})
	}
	err = r.run.Samples(func(sample table.Sample) error {
		if finished[sample.ID] {
			return nil
		}
		select {
		case samples <- sample:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	close(samples)
	loops.Wait()
	load, loadErr := watch.Stop()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return errors.Join(err, loadErr, r.run.Update(func(m *results.Manifest) { m.Passes[p.id-1].Load = &load }))
}

// begin starts the workers and enters the pass in the manifest.
func (p *pass) begin(ctx context.Context) error {
	launched := time.Now()
	var starts errgroup.Group
	for seat := range p.workers {
		starts.Go(func() error { return p.fillSeat(ctx, seat) })
	}
	if err := starts.Wait(); err != nil {
		return err
	}
	coldStart := time.Since(launched)
	p.arm.Facts = p.workers[0].facts
	return p.run.Update(func(m *results.Manifest) {
		stored := m.Arm(p.arm.Name)
		stored.Facts, stored.Error = p.arm.Facts, ""
		p.id = len(m.Passes) + 1
		m.Passes = append(m.Passes, results.Pass{
			ID: p.id, Arm: p.arm.Name, Hardware: p.hardware, Workers: len(p.workers), Threads: p.arm.Settings.Threads,
			Version: version.String(), ColdStartMS: results.Milliseconds(coldStart),
		})
	})
}

func (p *pass) fillSeat(ctx context.Context, seat int) error {
	w, err := startWorker(ctx, p.job, p.workerLog)
	p.workers[seat] = w
	if ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return &StartError{p.arm.Name, err}
	}
	if changes := results.FactDifferences(p.arm, results.Arm{Facts: w.facts}); len(changes) > 0 {
		return fmt.Errorf("%s holds a different experiment (%s): choose another --out", p.run.Dir, changes)
	}
	return nil
}

// work keeps one seat busy. An interrupted table gets no record.
func (p *pass) work(ctx context.Context, seat int, samples <-chan table.Sample) error {
	var lastRead *table.Sample
	for sample := range samples {
		w, dispatched := p.workers[seat], time.Since(p.start)
		out := w.process(sample, p.run.Experiment.Timeout)
		out.timing.Pass, out.timing.Worker, out.timing.StartMS = p.id, seat, results.Milliseconds(dispatched)
		var restartErr error
		if w.spent && ctx.Err() == nil {
			restart := time.Now()
			w.stop()
			restartErr = p.fillSeat(ctx, seat)
			out.timing.RestartMS = results.Milliseconds(time.Since(restart))
		}
		if ctx.Err() != nil && out.status != results.OK {
			return context.Cause(ctx)
		}
		if err := errors.Join(p.store(sample, out), restartErr); err != nil {
			return err
		}
		p.bar.Step()
		if out.status == results.OK {
			lastRead = &sample
		}
	}
	// Where workers slow each other down, the last tables would run faster alone and flatter the throughput. So a
	// seat that has run out reads its last table again, off the record, until the others are done.
	p.measuring.Add(-1)
	for w := p.workers[seat]; p.contended() && lastRead != nil && p.measuring.Load() > 0 && !w.spent; {
		w.process(*lastRead, p.run.Experiment.Timeout)
	}
	return nil
}

func (p *pass) contended() bool {
	cores := min(float64(p.hardware.PhysicalCores), p.hardware.CPUAllowance)
	local := p.arm.Facts.Service == nil && !p.arm.Facts.Recorded
	return local && (p.arm.Facts.GPU || float64(len(p.workers)*p.arm.Settings.Threads) > cores)
}

func (p *pass) store(sample table.Sample, out outcome) error {
	if out.Unreadable {
		return p.run.Update(func(m *results.Manifest) {
			m.Dataset.Unreadable = append(m.Dataset.Unreadable, table.Problem{File: sample.Source.File, Table: sample.ID, Reason: out.Error})
		})
	}
	record := p.record(sample)
	record.Status, record.Error, record.Usage, record.Route = out.status, out.Error, out.Usage, out.Route
	record.CropHash, record.GridHash = out.CropHash, out.GridHash
	if !p.arm.Facts.Recorded {
		record.Timing = &out.timing
	}
	out.Detail.Words = out.Words
	if p.arm.Facts.WholeSystem {
		out.Detail.Table = &out.Table
	}
	p.score(&record, sample, out.Detail, out.Table)
	return p.run.Append(record, out.Detail)
}

func (p *pass) stopWorkers() {
	var stops sync.WaitGroup
	for _, w := range p.workers {
		if w != nil {
			stops.Go(w.stop)
		}
	}
	stops.Wait()
}
