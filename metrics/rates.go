package metrics

// Ratio is a rate that keeps its parts, so that rates pool over tables and 0 of 0 differs from 0 of 100.
type Ratio struct{ Num, Den float64 }

// Value returns the rate, or 0 and false when there is no denominator.
func (r Ratio) Value() (float64, bool) {
	if r.Den == 0 {
		return 0, false
	}
	return r.Num / r.Den, true
}

func ratio(num, den int) Ratio { return Ratio{float64(num), float64(den)} }

// Definition describes a rate that is taken from Counts.
type Definition struct {
	// Key names the rate in JSON and CSV, and Label to a reader.
	Key, Label     string
	HigherIsBetter bool
	Of             func(Counts) Ratio
	// Most is the highest value possible, or 0 where there is none.
	Most float64
}

// Definitions lists the rates in the order in which they are shown.
var Definitions = []Definition{
	{"cer", "CER", false, Counts.CER, 0},
	{"cer_no_spaces", "CER without spaces", false, Counts.CERNoSpaces, 0},
	{"word_capture", "Word capture", true, Counts.WordCapture, 1},
	{"exact_cells", "Exact cells", true, Counts.ExactShare, 1},
	{"wrong_numbers_per_1000", "Wrong numbers per 1,000", false, Counts.WrongNumbersPer1000, 1000},
	{"blank_numbers_per_1000", "Blank numbers per 1,000", false, Counts.BlankNumbersPer1000, 1000},
	{"triple_precision", "Triple precision", true, Counts.TriplePrecision, 1},
	{"triple_recall", "Triple recall", true, Counts.TripleRecall, 1},
	{"triple_f1", "Triple F1", true, Counts.TripleF1, 1},
}

// CER is the character error rate. Invented text can take it past 1.
func (c Counts) CER() Ratio { return ratio(c.CharErrors, c.Chars) }

// CERNoSpaces is CER with all spaces removed from both texts.
func (c Counts) CERNoSpaces() Ratio { return ratio(c.CharErrorsNoSpaces, c.CharsNoSpaces) }

// WordCapture is the share of true words that were read anywhere.
func (c Counts) WordCapture() Ratio { return ratio(c.CapturedWords, c.Words) }

// ExactShare is the share of true cells with text that are exact.
func (c Counts) ExactShare() Ratio { return ratio(c.Exact, c.TextCells) }

// WrongNumbersPer1000 counts numeric cells that were read as another plausible number.
func (c Counts) WrongNumbersPer1000() Ratio { return ratio(1000*c.WrongNumbers, c.NumericCells) }

// BlankNumbersPer1000 counts numeric cells that were left empty.
func (c Counts) BlankNumbersPer1000() Ratio { return ratio(1000*c.BlankNumbers, c.NumericCells) }

// TriplePrecision is the share of extracted triples that are true.
func (c Counts) TriplePrecision() Ratio { return ratio(c.MatchedTriples, c.FoundTriples) }

// TripleRecall is the share of true triples that were extracted.
func (c Counts) TripleRecall() Ratio { return ratio(c.MatchedTriples, c.TrueTriples) }

// TripleF1 is the harmonic mean of precision and recall.
func (c Counts) TripleF1() Ratio { return ratio(2*c.MatchedTriples, c.TrueTriples+c.FoundTriples) }

// Add pools another table's counts into c.
func (c *Counts) Add(other Counts) {
	c.Chars += other.Chars
	c.CharErrors += other.CharErrors
	c.CharsNoSpaces += other.CharsNoSpaces
	c.CharErrorsNoSpaces += other.CharErrorsNoSpaces
	c.Words += other.Words
	c.CapturedWords += other.CapturedWords
	c.TextCells += other.TextCells
	c.Exact += other.Exact
	c.Missed += other.Missed
	c.Misread += other.Misread
	c.Misplaced += other.Misplaced
	c.Invented += other.Invented
	c.NumericCells += other.NumericCells
	c.WrongNumbers += other.WrongNumbers
	c.BlankNumbers += other.BlankNumbers
	c.TrueTriples += other.TrueTriples
	c.FoundTriples += other.FoundTriples
	c.MatchedTriples += other.MatchedTriples
}
