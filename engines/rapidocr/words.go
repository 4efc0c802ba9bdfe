package rapidocr

import (
	"slices"
	"strings"

	"ocrsweep/table"
)

// minGuessedConfidence applies to a line that the detector did not find, which may be a stain or a drawing.
const minGuessedConfidence = 0.8

// cutIntoWords leaves a line without words unless it was read with enough confidence.
func cutIntoWords(lines []line, textHeight, minConfidence float64) []*Line {
	restoreRaisedPoints(lines)
	cut := make([]*Line, len(lines))
	for i, l := range lines {
		cut[i] = &Line{Box: l.box, Glyphs: len(l.glyphs), Confidence: 1, Vertical: l.turn != nil}
		for _, index := range l.reading.printed() {
			cut[i].Characters++
			cut[i].Confidence = min(cut[i].Confidence, l.reading[index].confidence)
		}
		if l.isCredible(minConfidence) {
			l.reading = l.corrected(textHeight).withoutLeaders()
			cut[i].Words = l.words()
		}
	}
	return cut
}

// numbered lists the words, and numbers the lines that have any.
func numbered(lines []*Line) (words []table.Word) {
	number := 0
	for _, l := range lines {
		number += min(1, len(l.Words))
		for _, word := range l.Words {
			word.Line = number
			words = append(words, word)
		}
	}
	return words
}

// isCredible also accepts an unsure reading of a detected line if it has one character for each glyph, since a
// lone 0 is always read with low confidence.
func (l line) isCredible(minConfidence float64) bool {
	if l.guessed {
		return l.reading.meanConfidence() >= max(minConfidence, minGuessedConfidence)
	}
	return l.reading.meanConfidence() >= minConfidence || len(l.reading.printed()) == len(l.glyphs)
}

// words cuts a line at its spaces, and at wide gaps where none was read, as between two columns of the table.
func (l line) words() []table.Word {
	if text := strings.TrimSpace(l.reading.text()); l.turn != nil && text != "" {
		return []table.Word{{Text: text, Box: l.box, Confidence: l.reading.meanConfidence()}}
	}
	const minWordGap, margin = 0.6, 0.1 // shares of the line's height
	var words []table.Word
	height := l.box.Height()
	for rest, joined := l.reading, false; len(rest) > 0; {
		if rest[0].isSpace() {
			rest, joined = rest[1:], false
			continue
		}
		count := 1
		for count < len(rest) && !rest[count].isSpace() && rest[count].x0-rest[count-1].x1 < height*minWordGap && !l.hasGutter(rest[count-1], rest[count]) {
			count++
		}
		word, box := slices.Clip(rest[:count]), l.box
		box.X0, box.X1 = max(box.X0, word[0].x0-height*margin), min(box.X1, word[count-1].x1+height*margin)
		words = append(words, table.Word{Text: word.text(), Box: box, Joined: joined, Confidence: word.meanConfidence()})
		rest, joined = rest[count:], true
	}
	return words
}

// hasGutter reports whether the ink between two characters has a gap wider than a space.
func (l line) hasGutter(left, right character) bool {
	const minGutter = 0.3 // a share of the line's height
	for i := 1; i < len(l.glyphs); i++ {
		from, to := l.glyphs[i-1].X1, l.glyphs[i].X0
		if to-from > minGutter*l.box.Height() && left.x0+left.x1 < from+to && from+to < right.x0+right.x1 {
			return true
		}
	}
	return false
}
