package rapidocr

import (
	"slices"
	"strings"
	"testing"

	"ocrsweep/table"
)

func TestADoubtfulPointFollowsTheTablesOtherNumbers(t *testing.T) {
	alphabet := append([]string{""}, strings.Split("0123456789.,", "")...)
	// A ; is a point with a comma as its runner-up. Rows are parted by spaces, and columns by |.
	for read, want := range map[string]string{
		"1,234 5;678 9;012;345":                     "1,234 5,678 9,012,345",
		"1;052 2;871 12.50 1,520":                   "1.052 2.871 12.50 1,520",
		"1,234 1;234.567":                           "1,234 1.234.567",
		"0.5 29;983.24":                             "0.5 29,983.24",
		"1,234 1,235 1,236 1,237 0;678 5;67 5;6789": "1,234 1,235 1,236 1,237 0.678 5.67 5.6789",
		"1,234 2.345 5;678":                         "1,234 2.345 5.678",
		"1,234|5;678":                               "1,234 5.678",
		"1;234 5;678":                               "1.234 5.678",
	} {
		var lines []line
		for row := range strings.FieldsSeq(read) {
			for x, cell := range strings.Split(row, "|") {
				own := columnsOf{alphabet: alphabet}
				for c := range strings.SplitSeq(cell, "") {
					next := column{guess: guess{slices.Index(alphabet, c), 1}}
					if c == ";" {
						next = column{guess{slices.Index(alphabet, "."), 0.9}, guess{slices.Index(alphabet, ","), 0.1}}
					}
					own.columns = append(own.columns, next)
				}
				l := line{box: table.Box{X0: float64(100 * x), X1: float64(100*x + 90), Y1: 10}}
				l.decode(own, 1)
				lines = append(lines, l)
			}
		}
		restoreCommas(lines)
		var got []string
		for _, l := range lines {
			got = append(got, l.reading.text())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", read, got, want)
		}
	}
}
