package main

import (
	"errors"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"ocrsweep/internal/display"
	"ocrsweep/profiles"
	"ocrsweep/results/costing"
	"ocrsweep/results/summary"
)

func costVerb() *cobra.Command {
	request := costing.Request{Batches: 30}
	cmd := &cobra.Command{
		Use:   "cost [RUN...]",
		Short: "Say what to rent, and what the pages will cost",
		Example: `  ocrsweep cost runs/demo
  ocrsweep cost runs/cpu runs/gpu --pages 2000000 --deadline 8h
  ocrsweep cost --rate 0.245 --pages-per-hour 152`,
	}
	flags := cmd.Flags()
	amount := func(name, usage string, keep func(float64)) {
		flags.Func(name, usage, func(text string) error {
			value, err := strconv.ParseFloat(text, 64)
			// The limits keep every product and quotient finite.
			if err != nil || !(value >= 1e-9 && value <= 1e15) {
				return errors.New("want a number above zero, such as 0.25 or 30000")
			}
			keep(value)
			return nil
		})
	}
	flags.StringSliceVar(&request.Instances, "instance", nil, "price on these instances of the catalogue, by `name`")
	amount("rate", "`USD` an hour for the machine that was measured; once for each run if their machines differ", func(x float64) { request.Rates = append(request.Rates, x) })
	flags.StringVar(&request.Prices, "prices", "", "a CSV `file` that extends or overrides the catalogue")
	amount("pages-per-hour", "price a throughput of `N` in place of runs", func(x float64) { request.PagesPerHour = x })
	amount("tables-per-page", "your pages hold `N` tables on average, those without any included (default: the dataset's)", func(x float64) { request.Pages.TablesPerPage = x })
	amount("page-seconds", "the rest of your pipeline takes a worker `N` seconds a page", func(x float64) { request.Pages.OtherSeconds = x })
	flags.StringArrayVar(&request.Arms, "arm", nil, "answer for the arm of this `name`; repeat it for the cheapest of several")
	within := flags.Float64("within", 0, "answer for the cheapest arm within this `gap` of the best TEDS (default: the experiment's rule, else its margin)")
	amount("pages", "plan one job of `N` pages", func(x float64) { request.JobPages = x })
	amount("monthly-pages", "plan `N` pages a month", func(x float64) { request.MonthlyPages = x })
	amount("batches", "a month's pages come in `N` batches (default 30)", func(x float64) { request.Batches = x })
	flags.DurationVar(&request.Deadline, "deadline", 0, "finish the job, or each batch, within this time, such as 8h")
	flags.DurationVar(&request.Boot, "boot", time.Minute, "paid time before an instance can start its workers")
	flags.DurationVar(&request.Idle, "idle", 0, "paid time after an instance's last page")
	list := flags.Bool("list", false, "show the price catalogue")
	format := choiceFlag(cmd, "format", "how to print", "text", "json")
	cmd.MarkFlagsMutuallyExclusive("instance", "rate")
	cmd.MarkFlagsMutuallyExclusive("pages", "monthly-pages")
	cmd.MarkFlagsMutuallyExclusive("pages", "batches")
	cmd.MarkFlagsMutuallyExclusive("arm", "within")

	cmd.RunE = func(cmd *cobra.Command, folders []string) error {
		if flags.Changed("within") {
			request.Within = within
		}
		if flags.Changed("deadline") && request.Deadline <= 0 {
			return usageError{errors.New("--deadline must be above zero")}
		}
		if *list {
			return listPrices(cmd, request.Prices, *format)
		}
		return compareCosts(cmd, folders, request, *format)
	}
	return cmd
}

func compareCosts(cmd *cobra.Command, folders []string, request costing.Request, format string) error {
	runs, err := openRunFolders(folders)
	if err != nil {
		return err
	}
	if err := request.Check(runs); err != nil {
		return usageError{err}
	}
	if request.Ruling, err = summary.Ruling(runs, request); err != nil {
		return err
	}
	comparison, err := costing.Compare(runs, request)
	switch {
	case errors.Is(err, profiles.ErrUnlisted):
		return usageError{err}
	case err != nil:
		return err
	case format == "json":
		return display.JSON(cmd.OutOrStdout(), comparison.Rows)
	}
	return comparison.WriteText(cmd.OutOrStdout())
}

func listPrices(cmd *cobra.Command, prices, format string) error {
	catalogue, err := profiles.LoadCatalogue(prices)
	if err != nil {
		return err
	}
	if format == "json" {
		return display.JSON(cmd.OutOrStdout(), catalogue)
	}
	return costing.WriteCatalogue(cmd.OutOrStdout(), catalogue)
}
