package tablefile

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"

	"ocrsweep/table"
)

// separatorLine is Excel's way of naming the separator.
var separatorLine = regexp.MustCompile(`^(?i)"?sep=(.)"?[,;]*\n`)

// parseCSV reads text whose separator is one of separators, unless a sep= line names it.
func parseCSV(text, separators string) (table.Table, error) {
	if match := separatorLine.FindStringSubmatch(text); match != nil {
		text, separators = text[len(match[0]):], match[1]
	}
	separator := chooseSeparator(text, separators)
	// The reader needs some 40 bytes a field, even for a line of nothing but separators.
	if strings.Count(text, string(separator)) > 4*table.MaxCells {
		return table.Table{}, table.ErrTooManyCells
	}
	// A stray quote inside a field, as in 5" pipe, is text. A quote that is never closed would swallow rows.
	cells, err := readCells(text, separator, false)
	if errors.Is(err, csv.ErrBareQuote) {
		cells, err = readCells(text, separator, true)
	}
	if err != nil {
		return table.Table{}, err
	}
	return fromCells(cells)
}

func readCells(text string, separator rune, lazyQuotes bool) (cells []table.Cell, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord = separator, lazyQuotes, -1
	reader.TrimLeadingSpace = separator != '\t'
	cells = make([]table.Cell, 0, min(strings.Count(text, string(separator))+strings.Count(text, "\n"), table.MaxCells)+1)
	for row := 0; ; {
		start := reader.InputOffset()
		fields, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return cells, nil
		} else if err != nil {
			return nil, err
		}
		if strings.Trim(text[start:reader.InputOffset()], " \n") == "" {
			continue // A line of spaces is blank too.
		}
		for col, field := range fields {
			if field = unguard(cleanText(field)); field != "" {
				cells = append(cells, table.Cell{Row: row, Col: col, Text: field})
			}
			if len(cells) > table.MaxCells {
				return nil, table.ErrTooManyCells
			}
		}
		row++
	}
}

// separatorSample is how many bytes decide the separator.
const separatorSample = 1 << 16

var quotedField = regexp.MustCompile(`\B"(?:[^"]|"")*"`)

// chooseSeparator takes the one that divides the most rows. A tie goes to the later, since a semicolon or a tab in
// every row is rarely text, while a comma often is.
func chooseSeparator(text, separators string) (chosen rune) {
	most, unquoted := 0, quotedField.ReplaceAllString(text[:min(len(text), separatorSample)], "")
	for i, separator := range separators {
		divided := 0
		for row := range strings.Lines(unquoted) {
			if strings.ContainsRune(row, separator) {
				divided++
			}
		}
		if i == 0 || divided >= max(most, 1) {
			chosen, most = separator, divided
		}
	}
	return chosen
}

// WriteCSV writes a row for each of the table's rows, with a spanning cell's text in its first place. No text
// becomes a formula.
func WriteCSV(w io.Writer, t table.Table) error {
	rows := make([][]string, t.Rows)
	for i := range rows {
		rows[i] = make([]string, t.Cols)
	}
	for _, cell := range t.Cells {
		rows[cell.Row][cell.Col] = SpreadsheetText(cell.Text)
	}
	var out strings.Builder
	for _, row := range rows {
		for col, text := range row {
			// encoding/csv leaves these bare, but a semicolon or a tab may be a reader's separator, which would let
			// a formula begin after it, and a blank line is no row.
			if strings.ContainsAny(text, "\",;\t\r\n") || text == "" && t.Cols == 1 {
				row[col] = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
			}
		}
		out.WriteString(strings.Join(row, ",") + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// harmless matches a signed number or lone dashes, which no spreadsheet takes for a formula.
var harmless = regexp.MustCompile(`^(?:[-+]\p{Sc}?[.,]?\d+(?:[.,]\d+)*(?:[eE][-+]?\d+)?%?|-+|\+)$`)

// SpreadsheetText puts an apostrophe before text that a spreadsheet would run as a formula. Numbers such as -3.5
// are left alone. Read takes that apostrophe off again.
func SpreadsheetText(text string) string {
	if needsGuard(text) {
		return "'" + text
	}
	return text
}

// needsGuard looks past apostrophes, so that text which only seems guarded survives the round trip.
func needsGuard(text string) bool {
	bare := strings.TrimLeft(text, "' \t\r\n")
	return strings.IndexAny(bare, "=+-@＝＋－＠") == 0 && !harmless.MatchString(bare)
}

func unguard(text string) string {
	if rest, found := strings.CutPrefix(text, "'"); found && needsGuard(rest) {
		return rest
	}
	return text
}
