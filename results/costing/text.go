package costing

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"ocrsweep/internal/display"
	"ocrsweep/profiles"
)

// WriteText leads with the answer, and goes on to what it rests on.
func (c *Comparison) WriteText(w io.Writer) error {
	out := newPage(w)
	c.writeAnswer(out)
	if c.request.PagesPerHour == 0 {
		c.writeRows(out)
	}
	c.writeNotes(out)
	if c.Answer != nil && (c.pages() > 0 || c.request.PagesPerHour == 0) {
		c.writeRivals(out)
	}
	return out.Flush()
}

func (c *Comparison) writeAnswer(out page) {
	row, ruling := c.Answer, c.request.Ruling
	if ruling != nil && len(ruling.Allowed) == 0 {
		out.line(fmt.Sprintf("There is no answer under the experiment's rule, which asks for %s. %s --within or --arm picks one.", ruling.Statement, ruling.Result))
		return
	}
	if row == nil {
		out.line("There is no answer: no arm has a price and can do the work. The notes below say why.")
		return
	}
	out.line(row.Advice.Sentence)
	for _, warning := range row.Warnings {
		out.line("Warning: " + warning + ".")
	}
	if row.Advice.GPU != "" {
		out.line(row.Advice.GPU)
	}
	if len(c.Rows) > 1 && len(c.request.Arms) == 0 {
		switch {
		case ruling != nil:
			out.line(fmt.Sprintf("The experiment's rule asks for %s. --within or --arm picks another.", ruling.Statement))
		case row.TEDS != nil:
			out.line(fmt.Sprintf("This is the cheapest arm whose mean TEDS is within %g of the best. --within or --arm picks another.", c.within))
		default:
			out.line("This is the cheapest arm, but the tables have no truth, so nothing says that it reads them well. --arm picks another.")
		}
	}
	if row.Basis == profiles.Given && row.USDPer1000Tables > 0 {
		out.line(fmt.Sprintf("1,000 tables cost %s.", profiles.Dollars(row.USDPer1000Tables)))
	}
	if row.PageSeconds > 0 && c.request.Pages.OtherSeconds == 0 {
		out.line(fmt.Sprintf("With finding the tables, 1,000 pages cost %s. --page-seconds %s plans on that.", profiles.Dollars(row.WholePipeline), profiles.Number(row.PageSeconds)))
	}
	if row.Bill == nil || !row.rented() {
		return
	}
	if _, err := c.catalogue.Instance(row.Instance); err != nil && row.Basis == profiles.Estimate && row.Instance != profiles.YourMachine {
		out.line(fmt.Sprintf("An instance here stands for %s, which may not be for rent in that size. --instance plans on a real one.", row.Instance))
	}
	out.line(fmt.Sprintf("Of the bill, %s buys no pages. For each start of an instance: %s to boot (--boot), %s to load the engine, %s idle (--idle).",
		profiles.Dollars(row.Bill.OverheadUSD), profiles.Hours(c.request.Boot.Hours()), profiles.Hours(row.coldStartHours), profiles.Hours(c.request.Idle.Hours())))
	if row.Bill.SafeInstances > row.Bill.Instances {
		out.line(fmt.Sprintf("To be in time at the slow end of the interval, rent %s.", profiles.Number(row.Bill.SafeInstances)))
	}
	if on := row.AlwaysOn; on != nil {
		out.line(fmt.Sprintf("With pages arriving evenly and %s left on, the month costs %s, %s of it for idle time.",
			profiles.Count(on.Instances, "instance"), profiles.Dollars(on.USD), profiles.Dollars(on.OverheadUSD)))
	}
}

type column struct {
	title string
	cell  func(Row) string
}

var columns = []column{
	{"ARM", func(r Row) string { return r.Arm }},
	{"TEDS (95%)", func(r Row) string {
		if r.TEDS == nil {
			return ""
		}
		return withInterval(r.TEDS.Value, r.TEDS.Low, r.TEDS.High, func(x float64) string { return fmt.Sprintf("%.3f", x) })
	}},
	{"FAILED", func(r Row) string { return fmt.Sprintf("%d/%d", r.Failed, r.Tables) }},
	{"PRICED ON", func(r Row) string { return r.Instance }},
	{"PAGES/H", func(r Row) string { return unlessZero(r.PagesPerHour, profiles.Number) }},
	{"1,000 PAGES (95%)", func(r Row) string {
		if !r.Priced() {
			return ""
		}
		return withInterval(r.USDPer1000Pages, r.Low, r.High, profiles.Dollars)
	}},
	{"TABLE STAGE", func(r Row) string { return r.otherScope(r.TableStage) }},
	{"WHOLE PIPELINE", func(r Row) string { return r.otherScope(r.WholePipeline) }},
	{"1,000 TABLES", func(r Row) string { return unlessZero(r.USDPer1000Tables, profiles.Dollars) }},
	{"BILL", func(r Row) string { return unlessZero(r.plan().USD, profiles.Dollars) }},
	{"INSTANCES", func(r Row) string { return unlessZero(r.plan().Instances, profiles.Number) }},
	{"TIME", func(r Row) string { return unlessZero(r.plan().Hours, profiles.Hours) }},
	{"BASIS", func(r Row) string { return string(r.Basis) }},
}

func (r Row) plan() profiles.Plan { return cmp.Or(r.Bill, &Bill{}).Plan }

func (r Row) otherScope(usd float64) string {
	if usd == r.USDPer1000Pages {
		return ""
	}
	return unlessZero(usd, profiles.Dollars)
}

func (c *Comparison) writeRows(out page) {
	shown := slices.DeleteFunc(slices.Clone(columns), func(column column) bool {
		return !slices.ContainsFunc(c.Rows, func(row Row) bool { return column.cell(row) != "" })
	})
	cells := []string{" #"}
	for _, column := range shown {
		cells = append(cells, column.title)
	}
	out.line()
	out.line(cells...)
	for i, row := range c.Rows {
		cells = []string{fmt.Sprintf(" %d", i+1)}
		if row.Advice != nil {
			cells[0] = fmt.Sprintf("*%d", i+1)
		}
		for _, column := range shown {
			cells = append(cells, cmp.Or(column.cell(row), "-"))
		}
		out.line(cells...)
	}
}

// writeNotes says each thing once, with the rows that it holds for.
func (c *Comparison) writeNotes(out page) {
	out.line()
	for _, note := range []column{
		{"Scope", func(r Row) string {
			if c.Answer != nil && r.Scope == c.Answer.Scope {
				return ""
			}
			return r.Scope
		}},
		{"Measured", func(r Row) string {
			if r.Workers == 0 {
				return ""
			}
			return fmt.Sprintf("%s, with %s of %s on %s", r.Run, profiles.Count(float64(r.Workers), "worker"), profiles.Count(float64(r.Threads), "thread"), r.Hardware)
		}},
		{"Price", func(r Row) string { return r.Assumption }},
		{"Passed over", func(r Row) string { return r.PassedOver }},
		{"Warning", func(r Row) string {
			if r.Advice != nil {
				return ""
			}
			return strings.Join(r.Warnings, "; ")
		}},
	} {
		var texts []string
		numbers := map[string][]string{}
		for i, row := range c.Rows {
			if text := note.cell(row); text != "" {
				if numbers[text] == nil {
					texts = append(texts, text)
				}
				numbers[text] = append(numbers[text], fmt.Sprint(i+1))
			}
		}
		for _, text := range texts {
			if len(numbers[text]) == len(c.Rows) {
				out.line(fmt.Sprintf("%s: %s.", note.title, text))
			} else {
				out.line(fmt.Sprintf("%s (%s): %s.", note.title, strings.Join(numbers[text], ", "), text))
			}
		}
	}
}

func (c *Comparison) writeRivals(out page) {
	if gpus := c.Answer.Advice.Unmeasured; len(gpus) > 0 {
		out.line()
		out.line("GPUs that were not measured, and what each must beat to cost less than the CPU:")
		out.line("INSTANCE", "GPU", "AN HOUR", "PAGES/H", "PAGES A MONTH IF LEFT ON", "PRICE FROM")
		for _, gpu := range gpus {
			out.line(gpu.Instance, gpu.GPU, profiles.Dollars(gpu.HourlyUSD), profiles.Number(gpu.PagesPerHour), profiles.Number(gpu.MonthlyPages), gpu.Provenance)
		}
	}
	out.line()
	out.line("Managed services at list price, not measured. They read whole pages; the answer's scope is: " + c.Answer.Scope + ".")
	pages := cmp.Or(c.pages(), 1000)
	out.line("SERVICE", profiles.Number(pages)+" PAGES", "PRICE FROM")
	for _, service := range c.catalogue.Priced(profiles.PerThousandPages) {
		out.line(service.Name, profiles.Dollars(service.USD*pages/1000), service.Provenance())
	}
}

// WriteCatalogue lists the prices, instances first.
func WriteCatalogue(w io.Writer, catalogue profiles.Catalogue) error {
	out := newPage(w)
	out.line("INSTANCE", "AN HOUR", "VCPUS", "CORES", "GIB", "ARCH", "GPU", "PRICE FROM")
	for _, item := range catalogue.Priced(profiles.PerHour) {
		out.line(item.Name, profiles.Dollars(item.USD), unlessZero(item.VCPUs, profiles.Number), unlessZero(item.Cores, profiles.Number),
			unlessZero(item.MemoryGiB, profiles.Number), item.Arch, item.GPU, item.Provenance())
	}
	out.line()
	out.line("ITEM", "PRICE", "PER", "PRICE FROM")
	for _, item := range catalogue {
		if item.Per != profiles.PerHour {
			out.line(item.Name, profiles.Dollars(item.USD), string(item.Per), item.Provenance())
		}
	}
	return out.Flush()
}

type page struct{ *tabwriter.Writer }

func newPage(w io.Writer) page { return page{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)} }

// line writes a row of cells, or prose as one cell. A name from a stranger's run must not steer the terminal.
func (p page) line(cells ...string) {
	for i, cell := range cells {
		cells[i] = display.Text(cell)
	}
	fmt.Fprintln(p, strings.Join(cells, "\t"))
}

func unlessZero(x float64, format func(float64) string) string {
	if x == 0 {
		return ""
	}
	return format(x)
}

func withInterval(value float64, low, high *float64, format func(float64) string) string {
	if low == nil {
		return format(value)
	}
	return fmt.Sprintf("%s (%s-%s)", format(value), strings.TrimPrefix(format(*low), "$"), strings.TrimPrefix(format(*high), "$"))
}
