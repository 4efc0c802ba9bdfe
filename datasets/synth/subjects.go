package synth

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// subject is the vocabulary of one kind of table.
type subject struct {
	name string
	// stub heads the column of labels.
	stub   string
	labels []string
	// sections head runs of rows, and groups head runs of columns.
	sections, groups []string
	columns          []column
}

type column struct {
	heading string
	value   func(*rand.Rand) string
	prose   bool
}

func list(items string) []string { return strings.Split(items, "|") }

var subjects = []subject{
	{
		name: "financial", stub: "In thousands",
		labels: list("Net sales|Services revenue|Cost of goods sold|Gross margin|Research and development|" +
			"Selling, general and administrative|Depreciation|Amortisation of acquired intangible assets|Restructuring|" +
			"Operating income|Interest expense|Other income, net|Income taxes|Net earnings|Cash and equivalents|" +
			"Accounts receivable, less allowances|Inventories|Prepaid expenses|Property, plant & equipment|Goodwill|" +
			"Accounts payable|Accrued wages|Long-term debt|Lease liabilities|Retained earnings|Total"),
		sections: list("Continuing operations|Americas|Europe|Asia Pacific|Corporate"),
		groups:   list("First quarter|Half year|Nine months|Full year"),
		columns: []column{
			{heading: "2023", value: amount("%.0f", "(%.0f)", 6)}, {heading: "2024", value: amount("%.0f", "(%.0f)", 6)},
			{heading: "Budget", value: amount("$%.0f", "-$%.0f", 5)}, {heading: "Change", value: amount("+%.1f%%", "-%.1f%%", 2)},
			{heading: "Note", value: digitFrom(1)}, {heading: "Per share", value: amount("%.2f", "(%.2f)", 1)},
			{heading: "As restated", value: amount("%.1f", "(%.1f)", 4)}, {heading: "Share of total", value: amount("%.0f%%", "", 2)},
		},
	},
	{
		name: "scientific", stub: "Variable",
		labels: list("Age (years)|Body mass index|Weight (kg)|Waist (cm)|Systolic blood pressure (mmHg)|Heart rate|" +
			"Glucose (mmol/L)|HbA1c (%)|Total cholesterol|LDL-C|Triglycerides|Creatinine|Albumin (g/L)|Haemoglobin|" +
			"Platelet count|C-reactive protein|IL-6 (pg/mL)|Vitamin D|Ferritin|Sodium|Sleep (h)|Steps per day|" +
			"Days from admission to first treatment|Length of stay|Pain score at 12 weeks|Follow-up (months)"),
		sections: list("Baseline|Week 4|Week 12|End of study|Extension"),
		groups:   list("Treatment|Placebo|Adjusted|All patients"),
		columns: []column{
			{heading: "n", value: amount("%.0f", "", 3)}, {heading: "Mean ± SD", value: pair("%.1f ± %.1f", 0.05, 0.3)},
			{heading: "Median", value: amount("%.1f", "", 2)}, {heading: "95% CI", value: pair("%.2f–%.2f", 1.1, 1.8)},
			{heading: "Effect size", value: amount("%.2f", "-%.2f", 0.5)}, {heading: "Missing", value: digitFrom(0)},
			{heading: "Cases (%)", value: pair("%.0f (%.1f)", 0.4, 0.9)}, {heading: "p", value: probability},
		},
	},
	{
		name: "inventory", stub: "Item",
		labels: list("Hex bolt M8 x 40|Flat washer|Lock nut M6|Ball bearing 6204|Drive belt|O-ring kit|Gasket|" +
			"Stainless steel hose clamp, 25 mm|Copper pipe 1/2 in|Gate valve|Pressure gauge|Air filter|Fuse 10 A|" +
			"Relay 24 V|Cable tie|Shielded control cable, four cores|Junction box|LED panel|Safety gloves|Ear plugs|" +
			"Cutting disc|Drill bit set|Thread sealant|Hydraulic oil (20 L drum)|Pallet wrap|Shipping labels"),
		sections: list("Main store|Workshop|Line 2|Yard|In transit"),
		groups:   list("Stock|Last order|Supply|Audit"),
		columns: []column{
			{heading: "Part no.", value: partNumber, prose: true}, {heading: "Qty", value: digitFrom(0)},
			{heading: "On hand", value: amount("%.0f", "", 4)}, {heading: "Unit price", value: amount("€%.2f", "", 3)},
			{heading: "Received", value: date, prose: true}, {heading: "Value", value: amount("%.2f", "", 5)},
			{heading: "Checked", value: anyOf("Yes|No|n/a"), prose: true},
			{heading: "Remarks", value: anyOf("In stock|Reorder|Awaiting quality inspection|Discontinued|Held for return to supplier"), prose: true},
		},
	},
	{
		name: "statistical", stub: "Country",
		labels: list("Austria|Belgium|Bosnia and Herzegovina|Bulgaria|Croatia|Cyprus|Czechia|Denmark|Estonia|Finland|" +
			"France|Germany|Greece|Hungary|Iceland|Ireland|Italy|Latvia|Malta|Netherlands|Norway|Poland|Portugal|" +
			"Spain|Sweden|United Kingdom"),
		sections: list("Urban areas|Rural areas|Coastal regions|Border regions|Islands"),
		groups:   list("Census 2011|Census 2021|Estimate|Forecast"),
		columns: []column{
			{heading: "Population", value: amount("%.0f", "", 7)}, {heading: "Households", value: amount("%.0f", "", 6)},
			{heading: "Growth", value: amount("%.1f", "-%.1f", 1)}, {heading: "Rank", value: digitFrom(1)},
			{heading: "Employed (%)", value: amount("%.1f", "", 2)}, {heading: "Net migration", value: amount("%.0f", "-%.0f", 5)},
			{heading: "Index", value: amount("%.3f", "", 0.3)}, {heading: "Over 65", value: amount("%.1f%%", "", 1.5)},
		},
	},
}

// amount makes numbers of up to so many digits, with thousands separators. With a negative format, a quarter take it.
func amount(positive, negative string, digits float64) func(*rand.Rand) string {
	return func(r *rand.Rand) string {
		format := positive
		if negative != "" && r.IntN(4) == 0 {
			format = negative
		}
		return message.NewPrinter(language.English).Sprintf(format, math.Pow(10, digits-min(digits+0.5, 2)*r.Float64()))
	}
}

// pair makes a number and a second one that is between low and high times as large.
func pair(format string, low, high float64) func(*rand.Rand) string {
	return func(r *rand.Rand) string {
		first := math.Pow(10, 2*r.Float64())
		return fmt.Sprintf(format, first, first*(low+(high-low)*r.Float64()))
	}
}

func anyOf(items string) func(*rand.Rand) string {
	return func(r *rand.Rand) string { return pick(r, list(items)) }
}

func digitFrom(least int) func(*rand.Rand) string {
	return func(r *rand.Rand) string { return strconv.Itoa(least + r.IntN(10-least)) }
}

func probability(r *rand.Rand) string {
	if r.IntN(4) == 0 {
		return "<0.001"
	}
	return fmt.Sprintf("0.%03d", 1+r.IntN(999))
}

func partNumber(r *rand.Rand) string {
	return fmt.Sprintf("%s-%04d", pick(r, list("AX|BR|HK|MT|PL|SV")), r.IntN(10000))
}

func date(r *rand.Rand) string { return fmt.Sprintf("2024-%02d-%02d", 1+r.IntN(12), 1+r.IntN(28)) }

func pick[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }

// some picks n of items and keeps their order.
func some[T any](r *rand.Rand, items []T, n int) []T {
	var picked []T
	for i, item := range items {
		if r.IntN(len(items)-i) < n-len(picked) {
			picked = append(picked, item)
		}
	}
	return picked
}
