package rapidocr

import (
	"unicode"

	"gocv.io/x/gocv"
)

// larger is the shape of a second reading. The extra width gives narrow marks a column of their own.
func (s lineShape) larger() lineShape {
	const extraHeightPx, minStretch = 8, 1.15
	return lineShape{min(s.height+extraHeightPx, fullHeight), max(s.stretch, minStretch)}
}

// recognise reads every line with the quick recogniser, and the doubtful ones again with the careful one. That keeps
// most of the speed of a low line height, without its errors in a faint image.
func (e *engine) recognise(source gocv.Mat, lines []line) error {
	var unread []*line
	for i := range lines {
		if lines[i].reading == nil {
			unread = append(unread, &lines[i])
		}
	}
	if err := e.quick.read(source, unread); err != nil {
		return err
	}
	var doubtful, again []*line
	for _, l := range unread {
		second := *l
		second.narrow = false
		if l.turn != nil {
			// Only by reading a vertical line both ways can we tell whether it runs up or down.
			second.turn = new(gocv.Rotate90CounterClockwise)
		} else if l.doubt <= e.tolerance(l.reading) {
			continue
		}
		doubtful, again = append(doubtful, l), append(again, &second)
	}
	if err := e.careful.read(source, again); err != nil {
		return err
	}
	for i, l := range doubtful {
		// A second reading in the same direction is trusted. Of two directions, the surer one wins.
		if second := again[i].reading; l.turn == nil && len(second) > 0 || second.meanConfidence() > l.reading.meanConfidence() {
			l.reading, l.withCommas = second, again[i].withCommas
		}
	}
	return nil
}

// tolerance is the most doubt that needs no second reading. Prose gets more than numbers: it costs more to read
// again, and its errors are easy to notice.
func (e *engine) tolerance(r reading) float64 {
	const (
		proseFactor = 8
		// Doubt never passes a half, so the closest calls in prose are read again whatever the factor.
		closeCall = 0.45
		// Prose has at least this many more letters than digits.
		minExtraLetters = 3
	)
	extraLetters := 0
	for _, c := range r.text() {
		if unicode.IsLetter(c) {
			extraLetters++
		} else if unicode.IsDigit(c) {
			extraLetters--
		}
	}
	if extraLetters >= minExtraLetters {
		return max(e.recheck, min(e.recheck*proseFactor, closeCall))
	}
	return e.recheck
}
