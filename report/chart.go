package report

import (
	"fmt"
	"html/template"
	"image/color"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"ocrsweep/analysis"
	"ocrsweep/internal/display"
)

const chartWidth, chartHeight = 780, 270

var (
	// The palette follows Okabe and Ito's, which stays distinct for colour-blind readers.
	palette = []color.RGBA{
		{0, 114, 178, 255}, {230, 159, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
		{213, 94, 0, 255}, {86, 180, 233, 255}, {110, 70, 160, 255}, {60, 60, 60, 255},
	}
	glyphs = []struct {
		drawer draw.GlyphDrawer
		sign   string
	}{{draw.CircleGlyph{}, "●"}, {draw.BoxGlyph{}, "■"}, {draw.PyramidGlyph{}, "▲"}}

	ink  = color.Gray{Y: 90}
	rule = draw.LineStyle{Color: color.Gray{Y: 232}, Width: 0.7}
)

// chart is points with intervals. Series i has the colour and sign of arm i on every chart.
type chart struct {
	caption string
	x, y    axis
	series  [][]point
	// joined draws a line through each series.
	joined bool
	// priced adds the basis of each arm's price to the legend.
	priced bool
	// front is drawn as a dashed staircase.
	front plotter.XYs
}

// axis is logarithmic, linear or, with names, a row of categories at 0, 1, 2 and so on.
type axis struct {
	label string
	log   bool
	names []string
}

// point has the value, the lower and the upper limit on each axis.
type point struct {
	x, y  [3]float64
	label string
}

// picture is a drawn chart.
type picture struct {
	Caption string
	SVG     template.HTML
	Legend  []Key
}

// Key is one entry of a legend.
type Key struct{ Name, Sign, Colour string }

func keyOf(series int, name string) Key {
	c := palette[series%len(palette)]
	return Key{name, glyphs[series%len(glyphs)].sign, fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)}
}

// draw returns nil for a chart without points.
func (c chart) draw(arms []*analysis.Arm) (*picture, error) {
	p, drawn := plot.New(), &picture{Caption: c.caption}
	grid := plotter.NewGrid()
	grid.Horizontal, grid.Vertical = rule, rule
	if c.x.names != nil {
		grid.Vertical.Color = nil
	}
	p.Add(grid)
	if len(c.front) > 1 {
		p.Add(&plotter.Line{XYs: c.front, StepStyle: plotter.PostStep, Color: ink, Width: 0.8, Dashes: []vg.Length{4, 3}})
	}
	for i, points := range c.series {
		if len(points) > 0 {
			name := armLabel(arms[i])
			if c.priced {
				name += " (" + string(arms[i].Cost.Basis) + ")"
			}
			drawn.Legend = append(drawn.Legend, keyOf(i, name))
			c.addSeries(p, i, points)
		}
	}
	if drawn.Legend == nil {
		return nil, nil
	}
	c.x.style(&p.X)
	c.y.style(&p.Y)

	canvas := vgsvg.New(chartWidth, chartHeight)
	p.Draw(draw.Crop(draw.New(canvas), 2, -2, 2, -6))
	var svg strings.Builder
	if _, err := canvas.WriteTo(&svg); err != nil {
		return nil, err
	}
	// The canvas escapes all text. The XML prolog goes, since the picture lies inside the page.
	drawn.SVG = template.HTML(svg.String()[strings.Index(svg.String(), "<svg"):])
	return drawn, nil
}

func (c chart) addSeries(p *plot.Plot, series int, points []point) {
	colour := palette[series%len(palette)]
	faint := draw.LineStyle{Color: color.NRGBA{colour.R, colour.G, colour.B, 150}, Width: 1.3}
	var places plotter.XYs
	for _, one := range points {
		at := plotter.XY{X: one.x[0], Y: one.y[0]}
		places = append(places, at)
		p.Add(&plotter.Line{XYs: plotter.XYs{{X: one.x[1], Y: at.Y}, {X: one.x[2], Y: at.Y}}, LineStyle: faint},
			&plotter.Line{XYs: plotter.XYs{{X: at.X, Y: one.y[1]}, {X: at.X, Y: one.y[2]}}, LineStyle: faint})
		if one.label != "" {
			style := p.X.Tick.Label
			restyle(&style)
			style.Color, style.XAlign, style.YAlign = colour, text.XRight, text.YBottom
			p.Add(&plotter.Labels{XYs: plotter.XYs{at}, Labels: []string{display.Text(one.label)}, TextStyle: []text.Style{style}, Offset: vg.Point{X: -5, Y: 4}})
		}
	}
	if c.joined {
		p.Add(&plotter.Line{XYs: places, Color: colour, Width: 1.3})
	}
	p.Add(&plotter.Scatter{XYs: places, Color: colour, Radius: 3.5, Shape: glyphs[series%len(glyphs)].drawer})
}

func restyle(style *text.Style) { style.Color, style.Font.Variant, style.Font.Size = ink, "Sans", 10 }

// style is called once the axis knows the range of the data.
func (a axis) style(target *plot.Axis) {
	target.Label.Text, target.Label.Padding, target.Padding = a.label, 6, 4
	target.Width, target.Tick.Length = 0, 0
	restyle(&target.Label.TextStyle)
	restyle(&target.Tick.Label)
	switch {
	case a.names != nil:
		var ticks plot.ConstantTicks
		for i, name := range a.names {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: name})
		}
		target.Min, target.Max, target.Tick.Marker = -0.5, float64(len(ticks))-0.5, ticks
	case a.log:
		target.Min, target.Max = target.Min/1.25, target.Max*1.25
		target.Scale, target.Tick.Marker = plot.LogScale{}, plot.TickerFunc(logTicks)
	default:
		room := max((target.Max-target.Min)/20, 0.002)
		target.Min, target.Max = target.Min-room, min(target.Max+room, 1)
		target.Tick.Marker = plot.TickerFunc(scoreTicks)
	}
}

// scoreTicks gives more lines than the library's three, since the arms often lie close together.
func scoreTicks(low, high float64) (ticks []plot.Tick) {
	for _, thousandths := range []float64{1, 2, 5, 10, 20, 50, 100, 200} {
		if step := thousandths / 1000; (high-low)/step <= 9 {
			for n := int(math.Ceil(low / step)); float64(n)*thousandths/1000 <= high; n++ {
				value := float64(n) * thousandths / 1000
				ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'f', -1, 64)})
			}
			break
		}
	}
	return ticks
}

// logTicks labels round numbers in plain decimals, as many a decade as there is room for.
func logTicks(low, high float64) (ticks []plot.Tick) {
	steps := []float64{1, 1.5, 2, 3, 5, 7}
	if high/low > 2000 {
		steps = []float64{1}
	} else if high/low > 15 {
		steps = []float64{1, 2, 5}
	}
	for power := math.Floor(math.Log10(low)); power <= math.Log10(high); power++ {
		for _, step := range steps {
			label := strconv.FormatFloat(step*math.Pow(10, power), 'g', 2, 64)
			if value, _ := strconv.ParseFloat(label, 64); value >= low && value <= high {
				ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'f', -1, 64)})
			}
		}
	}
	return ticks
}
