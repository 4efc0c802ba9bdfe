package sweep

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"gocv.io/x/gocv"

	"ocrsweep/analysis"
	"ocrsweep/datasets"
	"ocrsweep/engines"
	"ocrsweep/engines/catalogue"
	"ocrsweep/engines/pdftext"
	"ocrsweep/finder"
	"ocrsweep/internal/display"
	"ocrsweep/internal/imaging"
	"ocrsweep/internal/progress"
	"ocrsweep/pages"
	"ocrsweep/profiles/meter"
	"ocrsweep/results"
	"ocrsweep/table"
)

// Forecast predicts how long a dataset will take at each point of a profile, from its crops alone.
func Forecast(ctx context.Context, run *results.Run, points []*analysis.Point, dataset string, messages io.Writer) error {
	var known, wanted map[string]analysis.Workload
	var listing time.Duration
	for i, arm := range run.Arms {
		// Arms that differ only in their engine have the same crops.
		if i == 0 || run.Varied != "engine" || stagesOf(arm) != stagesOf(run.Arms[i-1]) {
			var err error
			if known, wanted, listing, err = bothWorkloads(ctx, run, arm, dataset, messages); err != nil {
				return err
			}
		}
		for _, point := range analysis.Keep(points, func(p *analysis.Point) bool { return p.Arm == arm.Name }) {
			if err := point.Predict(known, wanted); err != nil {
				return fmt.Errorf("forecasting %s: %w", dataset, err)
			}
			point.Forecast.Delay(listing.Seconds())
		}
	}
	return nil
}

// mostForecastPages bounds the pages that a forecast searches, which is most of the work where no OCR is needed.
const mostForecastPages = 2000

func stagesOf(arm results.Arm) [3]bool {
	return [3]bool{arm.Facts.TakesPages, arm.Facts.WholeSystem && arm.Settings.ByPage(), hasFallback(arm.Settings)}
}

// bothWorkloads also times the listing of the pages, for which every document is opened before the first is read.
func bothWorkloads(ctx context.Context, run *results.Run, arm results.Arm, dataset string, messages io.Writer) (known, wanted map[string]analysis.Workload, listing time.Duration, err error) {
	m := measurer{pipeline: &pipeline{Cropper: CropperOf(run, arm)}, messages: messages}
	defer m.close() //nolint:errcheck // Nothing was written.
	if arm.Settings.ByPage() && !arm.Facts.TakesPages {
		config := engines.Config{Threads: 1, ModelFolder: run.Experiment.Models, SimulatedScan: m.steps().SimulatesScan()}
		if m.finder, err = openStage(m.pipeline, catalogue.Finders, arm.Settings.Finder, config); err != nil {
			return nil, nil, 0, err
		}
		if !arm.Facts.WholeSystem {
			if m.grid, err = openStage(m.pipeline, catalogue.Grids, arm.Settings.Grid, config); err != nil {
				return nil, nil, 0, err
			}
		}
		// More threads would add their waiting to the CPU time.
		gocv.SetNumThreads(1)
	}
	var profiled, coming []table.Sample
	keep := func(list *[]table.Sample, id string, source table.Source) error {
		*list = append(*list, table.Sample{ID: id, Source: source})
		return ctx.Err()
	}
	var info datasets.Info
	if arm.Settings.ByPage() {
		pages.StopRenderers()
		start := time.Now()
		info, err = datasets.ReadPages(dataset, func(page table.Page, _ []table.Sample) error { return keep(&coming, page.ID, page.Source) })
		listing = time.Since(start)
	} else {
		info, err = datasets.Read(dataset, func(sample table.Sample) error { return keep(&coming, sample.ID, sample.Source) })
	}
	if err = cmp.Or(err, eachUnit(run, arm.Settings, func(next unit) error { return keep(&profiled, next.ID, next.Source) })); err != nil {
		return nil, nil, 0, err
	}
	if known, err = m.workloads(ctx, profiled, "profiled crops"); err != nil {
		return nil, nil, 0, err
	}
	m.Root = info.Root
	drawn := coming
	if arm.Settings.ByPage() && len(coming) > mostForecastPages {
		drawn = nil
		for _, at := range slices.Sorted(slices.Values(rand.New(rand.NewPCG(run.Experiment.Seed, 0)).Perm(len(coming))[:mostForecastPages])) {
			drawn = append(drawn, coming[at])
		}
	}
	wanted, err = m.workloads(ctx, drawn, "crops to forecast")
	for id, work := range wanted {
		work.Weight = float64(len(coming)) / float64(len(drawn))
		wanted[id] = work
	}
	return known, wanted, listing, err
}

// measurer runs a pipeline as far as its crops.
type measurer struct {
	*pipeline
	messages io.Writer
}

// workloads names and leaves out what cannot be read, as a sweep would.
func (m measurer) workloads(ctx context.Context, units []table.Sample, label string) (map[string]analysis.Workload, error) {
	var leftOut strings.Builder
	defer func() { fmt.Fprint(m.messages, leftOut.String()) }()
	bar := progress.Start(m.messages, label, 0, len(units), unitName(m.Settings)+"s")
	defer bar.Stop()
	all := map[string]analysis.Workload{}
	if m.finder != nil && len(units) > 0 {
		// The first page would pay for starting the renderer and the models.
		_, _ = m.workload(units[max(0, slices.IndexFunc(units, func(s table.Sample) bool { return pages.IsPDF(s.Source.File) }))])
	}
	for _, one := range units {
		work, err := m.workload(one)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			fmt.Fprintf(&leftOut, "Left out of the forecast: %s\n", display.Text(one.Source.File+": "+err.Error()))
		} else {
			all[one.ID] = work
		}
		bar.Step()
	}
	return all, nil
}

// workload is that of a table's crop or, with a finder, of all the crops that it makes of a page.
func (m measurer) workload(sample table.Sample) (sum analysis.Workload, err error) {
	cpuMS := func() float64 { return results.Milliseconds(meter.CPU(meter.Tree(os.Getpid()))) }
	add := func(crop pages.Image, err error) error {
		if err != nil {
			return err
		}
		defer crop.Close()
		if m.grid != nil {
			// A grid that fails takes its time too.
			_, _ = m.grid.Find(m.stageView(crop, sample))
		}
		one, err := workloadOf(crop.Mat)
		sum.Megapixels, sum.Marks = sum.Megapixels+one.Megapixels, sum.Marks+one.Marks
		if m.needsFallback(crop, sample) {
			sum.FallbackMarks += one.Marks
		}
		return err
	}
	if m.finder == nil {
		err = add(m.Crop(sample))
		return sum, err
	}
	start, watch := cpuMS(), newStopwatch()
	page, err := m.wholePage(sample.Source, watch)
	if err != nil {
		return sum, err
	}
	defer page.Close()
	boxes, err := finder.Locate(m.finder, m.stageView(page, sample))
	sum.Found = float64(len(boxes))
	for _, box := range boxes {
		sample.Source.Region = box
		err = cmp.Or(err, add(m.frameIn(page, sample.Source, watch)))
	}
	sum.PreparingMS = cpuMS() - start - results.Milliseconds(watch.unbilledCPU)
	return sum, err
}

func (m measurer) needsFallback(crop pages.Image, sample table.Sample) bool {
	return hasFallback(m.Settings) && !pdftext.HasLayer(m.stageView(crop, sample))
}

func hasFallback(arm results.Settings) bool { return arm.Options["fallback"] != "" }

func workloadOf(image gocv.Mat) (analysis.Workload, error) {
	ink := gocv.NewMat()
	defer ink.Close()
	if err := imaging.InkMask(image, &ink); err != nil {
		return analysis.Workload{}, err
	}
	return analysis.Workload{Megapixels: float64(image.Total()) / 1e6, Marks: float64(len(imaging.Components(ink)))}, nil
}
