package synth

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"ocrsweep/datasets"
	"ocrsweep/table"
)

// addDense generates table i: a month of readings, a row for each day, as in a bound yearbook.
func addDense(w *datasets.Writer, r *rand.Rand, i, _ int) (int, error) {
	s, err := newStyle(r, []string{ruled, partlyRuled, unruled}[i%3], families)
	if err != nil {
		return 0, err
	}
	s.padX, s.padY, s.headerShade, s.striped = s.em*(3+r.IntN(6))/20, s.em*r.IntN(2)/10+2*oneIf(s.ruling == ruled), 255, false
	s.everyRow = false
	hasUnits, columnRules := r.IntN(2) == 0, s.ruling == partlyRuled
	d := draft{Cols: 11 + r.IntN(15), HeaderRows: 1}
	format, unit, least := pick(r, list("%.3f|%.1f|%.2f")), pick(r, list("mm|Deg.|kg|%")), pick(r, []float64{0, 5, 10})
	for row := range 21 + r.IntN(12) {
		for col := range d.Cols {
			text, role := fmt.Sprintf(format, least+9.9*r.Float64()), figure
			switch {
			case row+col == 0:
				text, role = "Day", heading
			case row == 1 && hasUnits:
				text = strings.Repeat(unit, min(col, 1))
			case row == 0 || col == 0:
				text, role = strconv.Itoa(row+col), heading
			}
			d.add(row, col, 1, 1, role, text)
		}
	}
	page := typeset(d, s)
	if columnRules {
		page.wornColumnRules(r)
	}
	page.curve(r)
	how := scan{level: "light", seed: r.Uint64()}
	return 1, page.store(w, fmt.Sprintf("table-%04d", i+1), Dense, how, printed{truth: page.truth, words: page.words})
}

// wornColumnRules draws a thin line between the columns, which fades and breaks off as in old print.
func (p *sheet) wornColumnRules(r *rand.Rand) {
	bottom := int(p.truth.Cells[len(p.truth.Cells)-1].Area.Y1)
	for _, cell := range p.truth.Cells[1:p.truth.Cols] {
		for x, y := int(cell.Area.X0), margin; y < bottom; {
			end := min(y+1+r.IntN(4*p.style.em), bottom)
			p.fill(image.Rect(x, y, x+1, end), pick(r, []uint8{0, 100, 200, 255, 255}))
			y = end
		}
	}
}

// curve bends the sheet as a page bends towards a book's spine, by up to a line's height and more at one end of the
// spine than at the other. Each box moves with its middle.
func (p *sheet) curve(r *rand.Rand) {
	flat := p.pixels
	width, height := float64(flat.Rect.Dx()), float64(flat.Rect.Dy())
	most := p.style.lineHeight()
	spine, atTop, atBottom := float64(r.IntN(2)), float64(most)*(2*r.Float64()-1), float64(most)*(2*r.Float64()-1)
	drop := func(x, y float64) float64 {
		nearness := 1 - math.Abs(x/width-spine)
		return float64(most) + nearness*nearness*nearness*(atTop+(atBottom-atTop)*y/height)
	}
	p.pixels = image.NewGray(image.Rect(0, 0, flat.Rect.Dx(), flat.Rect.Dy()+2*most))
	p.fill(p.pixels.Rect, 255)
	for y := range p.pixels.Rect.Dy() {
		for x := range flat.Rect.Dx() {
			whole, part := math.Modf(float64(y) - drop(float64(x), float64(y-most)))
			if from := int(whole); from > 0 && from+1 < flat.Rect.Dy() {
				p.pixels.Pix[p.pixels.PixOffset(x, y)] = uint8(math.Round((1-part)*float64(flat.GrayAt(x, from).Y) + part*float64(flat.GrayAt(x, from+1).Y)))
			}
		}
	}
	move := func(b *table.Box) { *b = table.Transform{1, 0, 0, 0, 1, drop(b.Centre())}.Box(*b) }
	for i := range p.truth.Cells {
		move(&p.truth.Cells[i].Area)
		move(&p.truth.Cells[i].TextBox)
	}
	for i := range p.words {
		move(&p.words[i].Box)
	}
}
