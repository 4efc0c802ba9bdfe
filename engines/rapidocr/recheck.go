package rapidocr

import (
	"unicode"

	"gocv.io/x/gocv"
)

// larger is the shape of a second reading. The extra width gives narrow marks a column of their own.
func (s lineShape) larger() lineShape {
	return lineShape{min(s.height+8, fullHeight), max(s.stretch, 1.15)}
}

// recognise reads every line cheaply, and the few that leave a doubt again with care. That keeps most of what a low
// line and 8-bit arithmetic save, without the decimal points that they would lose in a faint image.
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
		if l.turn != nil {
			// Nothing but the reading tells whether a line runs up the page or down.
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
		if second := again[i].reading; l.turn == nil && len(second) > 0 || second.meanConfidence() > l.reading.meanConfidence() {
			l.reading = second
		}
	}
	return nil
}

// tolerance is the doubt that a reading may leave. Prose gets more: it is long, and a slip in it shows.
func (e *engine) tolerance(r reading) float64 {
	const proseFactor = 8
	balance := 0
	for _, c := range r.text() {
		if unicode.IsLetter(c) {
			balance++
		} else if unicode.IsDigit(c) {
			balance--
		}
	}
	if balance > 2 {
		return e.recheck * proseFactor
	}
	return e.recheck
}
