// Package metrics scores an extracted table against its truth. Everything here is a pure function.
package metrics

// Counts are the tallies behind every metric but TEDS. They add up over tables, and rates are taken afterwards.
type Counts struct {
	// Characters of the truth's NFKC text, and the edits that turn the extracted text into it.
	Chars              int `json:"chars"`
	CharErrors         int `json:"char_errors"`
	CharsNoSpaces      int `json:"chars_no_spaces"`
	CharErrorsNoSpaces int `json:"char_errors_no_spaces"`

	// CapturedWords are the true words that were read anywhere, each at most as often as the truth has it.
	Words         int `json:"words"`
	CapturedWords int `json:"captured_words"`

	// Every true cell with text is exact, missed, misread or misplaced. Invented cells hold text where the truth has none.
	TextCells int `json:"text_cells"`
	Exact     int `json:"exact"`
	Missed    int `json:"missed"`
	Misread   int `json:"misread"`
	Misplaced int `json:"misplaced"`
	Invented  int `json:"invented"`

	// Of the true numeric cells, WrongNumbers were read as another plausible number and BlankNumbers left empty.
	NumericCells int `json:"numeric_cells"`
	WrongNumbers int `json:"wrong_numbers"`
	BlankNumbers int `json:"blank_numbers"`

	// Triples are (row label, column label, value).
	TrueTriples    int `json:"true_triples"`
	FoundTriples   int `json:"found_triples"`
	MatchedTriples int `json:"matched_triples"`
}

// Shape compares the grid that a table declares with what it fills. It needs no truth.
type Shape struct {
	DeclaredCells int  `json:"declared_cells"`
	FilledCells   int  `json:"filled_cells"`
	Phantom       bool `json:"phantom,omitempty"`
}
