package rapidocr

import (
	"errors"
	"slices"

	"gocv.io/x/gocv"

	"ocrsweep/internal/imaging"
)

// Crisp print has capitals of at least minCrispTextPx. It is read this much narrower at first, as it needs fewer columns.
const crispNarrowing, minCrispTextPx = 0.88, 10

// crispLines makes the lines of a crisp, dark-on-light table from its ink alone, which spares it the detector. It
// returns none if the print is small, the paper is grainy, or anything in the picture is left unexplained.
func crispLines(k ink) ([]line, error) {
	if k.textHeight < minCrispTextPx || noise(k.grey) > 0 {
		return nil, nil
	}
	l := layout{k, make([]bool, len(k.marks))}
	lines, unexplained := l.leftovers()
	if unexplained || slices.ContainsFunc(lines, l.mayBeTurned) {
		return nil, nil
	}
	if hidden, err := k.hidesText(lines); hidden || err != nil {
		return nil, err
	}
	for i := range lines {
		lines[i].guessed, lines[i].narrow = false, true
	}
	return l.finish(lines), nil
}

// readWell is false if a word among the lines came out blank or unsure. The ink of another script, or of a picture, is
// not laid out as Latin letters are, so the detector must look.
func readWell(lines []line) bool {
	const minWordGlyphs = 3
	return !slices.ContainsFunc(lines, func(l line) bool {
		return len(l.glyphs) >= minWordGlyphs && l.reading.meanConfidence() < minGuessedConfidence
	})
}

// mayBeTurned recognises a letter of a vertical line: it is alone in its row, and close to the next above or below.
func (l layout) mayBeTurned(found line) bool {
	return len(found.glyphs) == 1 && l.isNearText(found.glyphs[0])
}

// hidesText reports whether the picture has a dark ground, on which text would be light, or faint print outside the lines.
func (k ink) hidesText(lines []line) (bool, error) {
	// Grey levels: of a dark ground, and the least by which print differs from its paper.
	const darkGround, faintest = 150, 16
	// A narrower mark is a piece of a ruling.
	const minLetterWidthPx = 3
	grey, err := gocv.NewMatFromBytes(k.page.Dy(), k.page.Dx(), gocv.MatTypeCV8U, k.grey)
	if err != nil {
		return false, err
	}
	defer grey.Close()
	paper, faint, across, down := gocv.NewMat(), gocv.NewMat(), gocv.NewMat(), gocv.NewMat()
	defer paper.Close()
	defer faint.Close()
	defer across.Close()
	defer down.Close()
	side := int(k.textHeight) | 1
	if err := imaging.Morph(grey, &paper, gocv.MorphClose, side, side); err != nil {
		return false, err
	}
	if darkest, _, _, _ := gocv.MinMaxLoc(paper); darkest < darkGround {
		return true, nil
	}
	err = gocv.Subtract(paper, grey, &faint)
	gocv.Threshold(faint, &faint, faintest, 255, gocv.ThresholdBinary)
	if err = errors.Join(err,
		imaging.Morph(faint, &across, gocv.MorphOpen, 2*side+1, 1),
		imaging.Morph(faint, &down, gocv.MorphOpen, 1, 2*side+1),
		gocv.Subtract(faint, across, &faint),
		gocv.Subtract(faint, down, &faint),
	); err != nil {
		return false, err
	}
	for _, l := range lines {
		read := faint.Region(toRectangle(l.box).Intersect(k.page))
		read.SetTo(gocv.Scalar{})
		read.Close()
	}
	return slices.ContainsFunc(imaging.Components(faint), func(c imaging.Component) bool {
		return c.Height() >= minLetterHeight*k.textHeight && c.Width() >= minLetterWidthPx
	}), nil
}
