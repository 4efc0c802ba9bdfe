package profiles

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Beyond this, a number in a price file is a slip.
const largestAmount = 1e6

var maybeThousands = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)

// parsePrices adds the rows of a CSV file to a catalogue. A row that names a known item replaces it, and keeps
// the unit and the hardware that it leaves blank.
func parsePrices(data []byte, catalogue Catalogue) (Catalogue, error) {
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(unicode.UTF8.NewDecoder()), norm.NFKC), data)
	if err != nil {
		return nil, err
	}
	reader, header, err := findHeader(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
	if err != nil {
		return nil, err
	}
	var seen Catalogue
	for {
		fields, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF) && len(seen) == 0:
			return nil, errors.New("no prices below the header")
		case errors.Is(err, io.EOF):
			return catalogue, nil
		case err != nil:
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		if isBlank(fields) {
			continue
		}
		if !isBlank(fields[min(len(header), len(fields)):]) {
			return nil, fmt.Errorf("line %d has more fields than the header: quote a value that holds %q", line, reader.Comma)
		}
		row := priceRow{cells: map[string]string{}, decimalComma: reader.Comma == ';'}
		for i, field := range fields[:min(len(header), len(fields))] {
			row.cells[header[i]] = strings.TrimSpace(field)
		}
		at := catalogue.index(row.cells["item"])
		if at < 0 {
			at, catalogue = len(catalogue), append(catalogue, Item{Per: PerHour})
		}
		if catalogue[at], err = row.over(catalogue[at]); err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		if seen.index(catalogue[at].Name) >= 0 {
			return nil, fmt.Errorf("line %d: %q is listed twice", line, catalogue[at].Name)
		}
		seen = append(seen, catalogue[at])
	}
}

// findHeader returns a reader that stands after the row with the columns item and usd.
func findHeader(text string) (*csv.Reader, []string, error) {
	for _, delimiter := range ",;\t" {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.Comment, reader.FieldsPerRecord = delimiter, '#', -1
		reader.TrimLeadingSpace = delimiter != '\t'
		for header, err := reader.Read(); err == nil; header, err = reader.Read() {
			for i, name := range header {
				header[i] = strings.Join(strings.Fields(strings.ToLower(name)), "_")
			}
			if slices.Contains(header, "item") && slices.Contains(header, "usd") {
				return reader, header, nil
			}
		}
	}
	return nil, nil, errors.New("no header row with the columns item and usd")
}

func isBlank(fields []string) bool { return strings.TrimSpace(strings.Join(fields, "")) == "" }

type priceRow struct {
	cells        map[string]string
	decimalComma bool
}

func (r priceRow) over(known Item) (Item, error) {
	item := Item{
		Provider: cmp.Or(r.cells["provider"], known.Provider), Name: r.cells["item"], Region: r.cells["region"],
		Shape: known.Shape, AsOf: r.cells["as_of"], Source: r.cells["source"], Basis: cmp.Or(r.cells["basis"], "your price file"),
	}
	item.Arch, item.CPU, item.GPU = cmp.Or(r.cells["arch"], known.Arch), cmp.Or(r.cells["cpu"], known.CPU), cmp.Or(r.cells["gpu"], known.GPU)
	if r.cells["vcpus"] != "" {
		item.Cores = 0
	}
	err := errors.Join(
		r.number("usd", &item.USD), r.number("vcpus", &item.VCPUs), r.number("cores", &item.Cores),
		r.number("memory_gib", &item.MemoryGiB), r.number("gpu_memory_gib", &item.GPUMemoryGiB),
	)
	// Most clouds sell a hyperthread as a vCPU, and assuming so never makes an estimate too cheap.
	item.Cores = cmp.Or(item.Cores, item.VCPUs/2)
	if item.USD == 0 && r.cells["parts"] != "" {
		item.Parts = strings.Split(r.cells["parts"], " + ")
	}
	per := cmp.Or(r.cells["per"], string(known.Per))
	unit := slices.IndexFunc(units, func(unit Unit) bool { return strings.EqualFold(string(unit), strings.ReplaceAll(per, ",", "")) })
	switch {
	case err != nil:
		return Item{}, err
	case item.Name == "":
		return Item{}, errors.New("item is empty")
	case item.USD == 0 && item.Parts == nil:
		return Item{}, fmt.Errorf("%q has no usd", item.Name)
	case unit < 0:
		return Item{}, fmt.Errorf("per is %q, want one of %q", per, units)
	case !slices.Contains([]string{"", "amd64", "arm64"}, item.Arch):
		return Item{}, fmt.Errorf("arch is %q, want amd64 or arm64", item.Arch)
	case item.VCPUs > 0 && item.Cores > item.VCPUs:
		return Item{}, fmt.Errorf("%q has more cores than vcpus", item.Name)
	}
	item.Per = units[unit]
	return item, nil
}

// number leaves value as it is if the column is blank.
func (r priceRow) number(column string, value *float64) error {
	text := r.cells[column]
	if text == "" {
		return nil
	}
	digits := strings.TrimSpace(strings.Trim(text, "$"))
	if r.decimalComma {
		if maybeThousands.MatchString(digits) {
			return fmt.Errorf("%s is %q, where the point may mark thousands: leave it out, or write a decimal comma", column, text)
		}
		digits = strings.Replace(digits, ",", ".", 1)
	}
	parsed, err := strconv.ParseFloat(digits, 64)
	if err != nil || !(parsed > 0 && parsed < largestAmount) {
		return fmt.Errorf("%s is %q, want a number above zero, such as 0.25", column, text)
	}
	*value = parsed
	return nil
}
