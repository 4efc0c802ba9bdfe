// Package rapidocr reads text with PaddleOCR's PP-OCR models, as RapidOCR does in Python, in a pipeline made for tables.
//
// The stages, a file each: ink, leaders, crisp, detect, skew, lines, leftovers, recognise, decode, faint, recheck, ticks,
// commas, pounds, correct, words.
//
// Lengths in constants are multiples of the text height, which is that of a capital, unless they name another unit.
package rapidocr

import (
	"errors"
	"time"

	"gocv.io/x/gocv"

	"ocrsweep/engines"
	"ocrsweep/internal/onnx"
	"ocrsweep/table"
)

type engine struct {
	detector *detector
	// quick and careful share a session, and differ in the size at which they read.
	quick, careful *recogniser
	recheck        float64
	sessions       []*onnx.Session
	plain          bool
	leftovers      bool
	crisp          bool
	minConfidence  float64
	// revise is nil in plain rapidocr.
	revise Reviser
}

func (e *engine) Read(input engines.Input) (engines.Output, error) {
	if input.Image.Empty() || input.Image.Type() != gocv.MatTypeCV8UC3 {
		return engines.Output{}, errors.New("the image is empty or not 8-bit BGR")
	}
	start := time.Now()
	page, err := e.readLines(input, e.crisp)
	if err == nil && page.crisp && !readWell(page.lines) {
		first := page
		first.image.Close()
		page, err = e.readLines(input, false)
		page.finding += first.finding
	}
	defer page.image.Close()
	if err != nil {
		return engines.Output{}, err
	}
	image, lines, ink := page.image, page.lines, page.ink
	if e.leftovers {
		ticks, err := findTicks(image, ink.textHeight)
		if err != nil {
			return engines.Output{}, err
		}
		lines = withTicks(lines, ticks, ink.textHeight)
	}
	read := e.cut(lines, ink.textHeight)
	output := engines.Output{Stages: map[string]time.Duration{"detect": page.finding, "recognise": time.Since(start) - page.finding}}
	if e.revise != nil {
		if output.Route, err = e.revise(image, input.DPI, read); err != nil {
			return engines.Output{}, err
		}
	}
	output.Words = page.toInput.Words(numbered(read))
	return output, nil
}

// linedPage is a crop with its lines.
type linedPage struct {
	// image is level and has no leaders.
	image   gocv.Mat
	toInput table.Transform
	ink     ink
	lines   []line
	// crisp says that the lines come from the ink alone, and finding is how long that or the detector took.
	crisp   bool
	finding time.Duration
}

// readLines returns an image for the caller to close, even after an error.
func (e *engine) readLines(input engines.Input, tryCrisp bool) (linedPage, error) {
	start := time.Now()
	page, err := e.findLines(input, tryCrisp)
	if page.finding = time.Since(start); err != nil {
		return page, err
	}
	return page, e.recognise(page.image, page.lines)
}

func (e *engine) findLines(input engines.Input, tryCrisp bool) (p linedPage, err error) {
	p.image, p.toInput = input.Image.Clone(), table.Identity
	if p.ink, err = findInk(p.image, input.DPI); err != nil {
		return p, err
	}
	if leaders := p.ink.leaders(); len(leaders) > 0 && !e.plain {
		if err := erase(&p.image, leaders); err != nil {
			return p, err
		}
		if p.ink, err = findInk(p.image, input.DPI); err != nil {
			return p, err
		}
	}
	if tryCrisp {
		p.lines, err = crispLines(p.ink)
		if p.crisp = len(p.lines) > 0; p.crisp || err != nil {
			return p, err
		}
	}
	blobs, err := e.detector.detect(p.image, p.ink.textHeight)
	if err != nil {
		return p, err
	}
	toLevel := table.Identity
	if angle := skew(blobs); angle != 0 {
		skewed := p.image
		defer skewed.Close()
		p.image = gocv.NewMat()
		if toLevel, p.toInput, err = level(skewed, &p.image, angle); err != nil {
			return p, err
		}
		if p.ink, err = findInk(p.image, input.DPI); err != nil {
			return p, err
		}
	}
	p.lines = e.layOut(blobs, toLevel, p.ink)
	return p, nil
}

func (e *engine) layOut(blobs []blob, toLevel table.Transform, ink ink) []line {
	if e.plain {
		return plainLines(blobs, toLevel, ink)
	}
	return layOut(blobs, toLevel, ink, e.leftovers)
}

func (e *engine) cut(lines []line, textHeight float64) []*Line {
	if e.plain {
		return plainWords(lines, e.minConfidence)
	}
	restoreCommas(lines)
	restorePounds(lines)
	return cutIntoWords(lines, textHeight, e.minConfidence)
}

func (e *engine) Close() error {
	var err error
	for _, session := range e.sessions {
		err = errors.Join(err, session.Close())
	}
	return err
}
