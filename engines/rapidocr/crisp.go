package rapidocr

import (
	"errors"
	"math"
	"slices"
	"strings"

	"gocv.io/x/gocv"

	"ocrsweep/internal/imaging"
	"ocrsweep/table"
)

// Crisp print has capitals of at least minCrispTextPx. It is read this much narrower at first, as it needs fewer columns.
const crispNarrowing, minCrispTextPx = 0.88, 10

// crispLines makes the lines of a crisp, dark-on-light table from its ink alone, which spares it the detector. It
// returns none if the print is small or skewed, the paper is grainy, or anything in the picture is left unexplained.
func crispLines(k ink) ([]line, error) {
	if k.textHeight < minCrispTextPx || noise(k.grey) > 0 {
		return nil, nil
	}
	l := layout{k, make([]bool, len(k.marks))}
	lines, unexplained := l.leftovers()
	if unexplained || slices.ContainsFunc(lines, l.mayBeNoText) {
		return nil, nil
	}
	if needed, err := k.needsDetector(lines); needed || err != nil {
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
	// With no letters beside it, even a clear character is read unsurely, and a 0 most of all.
	const minWordGlyphs, minShortConfidence, zeros = 3, 0.5, "0Oo〇。"
	return !slices.ContainsFunc(lines, func(l line) bool {
		if len(l.glyphs) >= minWordGlyphs {
			return l.reading.meanConfidence() < minGuessedConfidence
		}
		return l.reading.meanConfidence() < minShortConfidence && !strings.ContainsAny(l.reading.text(), zeros)
	})
}

// mayBeNoText recognises a lone mark that is a dash of an upright ruling, or a letter of a vertical line.
func (l layout) mayBeNoText(found line) bool {
	const widestBar = 0.2
	return len(found.glyphs) == 1 && (found.glyphs[0].Width() <= widestBar*l.textHeight || l.isNearText(found.glyphs[0]))
}

// needsDetector looks for what the marks do not show: skew, a dark ground on which text would be light, a ruling
// through a line, and faint print outside the lines, be it only a minus sign beside one.
func (k ink) needsDetector(lines []line) (bool, error) {
	// Grey levels: of a dark ground, and the least by which print differs from its paper.
	const darkGround, faintest = 150, 16
	// A narrower mark is a piece of a ruling.
	const minLetterWidthPx = 3
	// A sign has at least so many pixels, and lies this near its number.
	const minSignPixels, signReach = 2, 0.6
	grey, err := gocv.NewMatFromBytes(k.page.Dy(), k.page.Dx(), gocv.MatTypeCV8U, k.grey)
	if err != nil {
		return false, err
	}
	defer grey.Close()
	if math.Abs(imaging.Skew(grey)) >= minSkew {
		return true, nil
	}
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
		if len(l.glyphs) > 1 {
			between := down.Region(imaging.Covering(l.glyphs[0].Union(l.glyphs[len(l.glyphs)-1])))
			crossed := gocv.CountNonZero(between) > 0
			if between.Close(); crossed {
				return true, nil
			}
		}
		read := faint.Region(toRectangle(l.box).Intersect(k.page))
		read.SetTo(gocv.Scalar{})
		read.Close()
	}
	return slices.ContainsFunc(imaging.Components(faint), func(c imaging.Component) bool {
		isLetter := c.Height() >= minLetterHeight*k.textHeight && c.Width() >= minLetterWidthPx
		isSign := c.Pixels >= minSignPixels && c.Height() < k.textHeight
		return isLetter || isSign && slices.ContainsFunc(lines, func(l line) bool {
			reach := signReach * k.textHeight
			return len(l.glyphs) > 0 && table.Box{X0: l.box.X0 - reach, Y0: l.glyphs[0].Y0, X1: l.box.X1 + reach, Y1: l.glyphs[0].Y1 + 1}.Contains(c.Centre())
		})
	}), nil
}
