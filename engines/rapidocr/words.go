package rapidocr

import (
	"slices"
	"strings"

	"ocrsweep/table"
)

// column is the recogniser's answer for one step along a line. Class 0 is the blank.
type column struct {
	class      int
	confidence float64
}

// character is one that was read, with the span of the columns that gave it, which is often narrower than its ink.
type character struct {
	text       string
	x0, x1     float64
	confidence float64
}

func (c character) isSpace() bool { return strings.TrimSpace(c.text) == "" }

type reading []character

// decode is greedy CTC: runs of one class are one character, and blanks part them. A column is step pixels wide.
func decode(columns []column, alphabet []string, box table.Box, step float64) reading {
	r := reading{}
	for i, c := range columns {
		x := min(box.X0+float64(i)*step, box.X1-step)
		switch {
		case c.class == 0:
		case i > 0 && c.class == columns[i-1].class:
			last := &r[len(r)-1]
			last.x1, last.confidence = x+step, max(last.confidence, c.confidence)
		default:
			r = append(r, character{alphabet[c.class], x, x + step, c.confidence})
		}
	}
	return r
}

// leastConfidence is zero for an empty reading.
func (r reading) leastConfidence() float64 {
	least := min(1, float64(len(r)))
	for _, c := range r {
		least = min(least, c.confidence)
	}
	return least
}

func (r reading) meanConfidence() float64 {
	sum := 0.0
	for _, c := range r {
		sum += c.confidence
	}
	return sum / max(1, float64(len(r)))
}

func (r reading) text() string {
	var text strings.Builder
	for _, c := range r {
		text.WriteString(c.text)
	}
	return text.String()
}

// words numbers the lines that were read with enough confidence, and cuts them into words.
func words(lines []line, textHeight, minConfidence float64) []table.Word {
	var all []table.Word
	number := 1
	for _, l := range lines {
		if confidence := l.reading.meanConfidence(); confidence < minConfidence || l.guessed && confidence < 0.8 {
			continue
		}
		l.reading = l.mend(textHeight)
		if words := l.words(number); len(words) > 0 {
			all, number = append(all, words...), number+1
		}
	}
	return all
}

// words cuts a line at its spaces, and at wide gaps where none was read, as between two columns of the table.
func (l line) words(number int) []table.Word {
	if text := strings.TrimSpace(l.reading.text()); l.turn != nil && text != "" {
		return []table.Word{{Text: text, Box: l.box, Line: number, Confidence: l.reading.meanConfidence()}}
	}
	var words []table.Word
	height := l.box.Height()
	for rest, joined := l.reading, false; len(rest) > 0; {
		if rest[0].isSpace() {
			rest, joined = rest[1:], false
			continue
		}
		count := 1
		for count < len(rest) && !rest[count].isSpace() && rest[count].x0-rest[count-1].x1 < height*0.6 {
			count++
		}
		word, box := slices.Clip(rest[:count]), l.box
		box.X0, box.X1 = max(box.X0, word[0].x0-height*0.1), min(box.X1, word[count-1].x1+height*0.1)
		words = append(words, table.Word{Text: word.text(), Box: box, Line: number, Joined: joined, Confidence: word.meanConfidence()})
		rest, joined = rest[count:], true
	}
	return words
}
