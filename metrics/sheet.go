package metrics

import (
	"math/bits"

	"ocrsweep/table"
)

// sheet is a table made ready for comparing: its normalised texts, and the cell at each place.
type sheet struct {
	table.Table
	texts []string
	// owners holds a cell's index for each place, row by row, and -1 past the end of a short row.
	owners []int32
	// prints holds a fingerprint of each place's text.
	prints []fingerprint
}

func newSheet(t table.Table) *sheet {
	s := &sheet{Table: t, texts: make([]string, len(t.Cells)), owners: make([]int32, t.Rows*t.Cols), prints: make([]fingerprint, t.Rows*t.Cols)}
	for i := range s.owners {
		s.owners[i] = -1
	}
	for i, cell := range t.Cells {
		s.texts[i] = Normalise(cell.Text)
		mark := fingerprintOf(s.texts[i])
		for row := cell.Row; row < min(cell.Row+cell.RowSpan, t.Rows); row++ {
			for col := cell.Col; col < min(cell.Col+cell.ColSpan, t.Cols); col++ {
				s.owners[row*t.Cols+col], s.prints[row*t.Cols+col] = int32(i), mark
			}
		}
	}
	return s
}

// owner returns -1 where there is no cell.
func (s *sheet) owner(row, col int) int {
	if row < 0 || row >= s.Rows || col < 0 || col >= s.Cols {
		return -1
	}
	return int(s.owners[row*s.Cols+col])
}

// fingerprint lets texts be compared in constant time. The empty text has the zero fingerprint.
type fingerprint struct {
	// hash is a polynomial in hashBase of a space and the text, and scale is hashBase to that length, so that the
	// hash of texts joined by spaces follows from theirs.
	hash, scale uint64
	// pairs has a bit for each pair of neighbouring characters.
	pairs uint64
}

// hashBase is 2^64 over the golden ratio, which spreads small numbers well.
const hashBase = 0x9e3779b97f4a7c15

func fingerprintOf(text string) fingerprint {
	if text == "" {
		return fingerprint{}
	}
	f, previous := fingerprint{hash: ' ', scale: hashBase}, ' '
	for _, symbol := range text {
		f.hash, f.scale = f.hash*hashBase+uint64(symbol), f.scale*hashBase
		f.pairs |= 1 << ((uint64(previous)*131 + uint64(symbol)) * hashBase >> 58)
		previous = symbol
	}
	return f
}

// sameText is the likeness of equal texts.
const sameText = 16

// likeness runs from 0 to sameText. Two empty places are only faint evidence that their rows belong together.
func likeness(a, b *fingerprint) int {
	switch {
	case a.pairs|b.pairs == 0:
		return 1
	case a.hash == b.hash:
		return sameText
	}
	return int(uint32((sameText-4)*bits.OnesCount64(a.pairs&b.pairs)) / uint32(bits.OnesCount64(a.pairs|b.pairs)))
}
