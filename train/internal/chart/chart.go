// Package chart draws the reports' charts with gonum/plot, all in one style and at
// one width, which reads well on a phone and in half of a desktop window.
package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rlcard/rlcard/train/eval"
)

// Chart is a [Lines] or a [Ranges].
type Chart interface {
	plot() (p *plot.Plot, height vg.Length)
}

var (
	// palette starts from Okabe and Ito's, which colour-blind readers can tell apart.
	palette = [...]color.NRGBA{
		{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
		{0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x5d, 0x3a, 0x9b, 0xff}, {0x55, 0x55, 0x55, 0xff},
	}
	dashes   = [...][]vg.Length{nil, {6, 3}, {2, 2}, {8, 2, 2, 2}}
	gridLine = draw.LineStyle{Color: color.NRGBA{0xe6, 0xe9, 0xed, 0xff}, Width: 1}
)

// MaxSeries is how many curves look different from each other.
const MaxSeries = len(palette) * len(dashes)

// Lines shows curves, each in a band that marks its intervals.
type Lines struct {
	X, Y   Axis
	Series []Series
}

// Series is one curve. Its place in the list decides its colour, so keep an empty one in place.
type Series struct {
	Name   string // for the legend; may be empty
	Points []Point
}

// Point is an estimate at a place on the X axis. One that is not finite is left out.
type Point struct {
	X float64
	Y eval.Interval
}

// Exact returns a point that has no interval.
func Exact(x, y float64) Point { return Point{x, eval.Interval{Mean: y, Low: y, High: y}} }

func (p Point) unplottable() bool {
	return !(math.Abs(p.X)+math.Abs(p.Y.Mean)+math.Abs(p.Y.Low)+math.Abs(p.Y.High) < 1e100)
}

// Longest returns the most points that a curve has.
func (l Lines) Longest() (most int) {
	for _, s := range l.Series {
		most = max(most, len(s.Points))
	}
	return most
}

func (l Lines) plot() (*plot.Plot, vg.Length) {
	const mostDots = 25
	p, curves := plot.New(), []plot.Plotter{}
	p.Add(&plotter.Grid{Horizontal: gridLine})
	for i, s := range l.Series {
		var means, lows, highs plotter.XYs
		for _, at := range slices.DeleteFunc(slices.Clone(s.Points), Point.unplottable) {
			means = append(means, plotter.XY{X: at.X, Y: at.Y.Mean})
			lows, highs = append(lows, plotter.XY{X: at.X, Y: at.Y.Low}), append(highs, plotter.XY{X: at.X, Y: at.Y.High})
		}
		solid := palette[i%len(palette)]
		if pale := solid; !slices.Equal(lows, highs) {
			pale.A = uint8(max(52-6*len(l.Series), 16)) // the more bands may overlap, the lighter
			slices.Reverse(highs)
			if outline := append(lows, highs...); len(means) == 1 {
				p.Add(&plotter.Line{XYs: outline, LineStyle: draw.LineStyle{Color: pale, Width: 6}})
			} else {
				p.Add(&plotter.Polygon{XYs: []plotter.XYs{outline}, Color: pale})
			}
		}
		line := &plotter.Line{XYs: means, LineStyle: draw.LineStyle{Color: solid, Width: 1.6, Dashes: dashes[i/len(palette)%len(dashes)]}}
		if curves = append(curves, line); len(means) <= mostDots {
			curves = append(curves, dots(means, solid, 2.2))
		}
		if s.Name != "" && means != nil {
			p.Legend.Add(shorten(s.Name, 0.9*width), line)
		}
	}
	p.Add(curves...)
	l.X.apply(&p.X, false)
	l.Y.apply(&p.Y, true)
	return p, 240
}

func dots(at plotter.XYs, shade color.Color, radius vg.Length) plot.Plotter {
	return &plotter.Scatter{XYs: at, GlyphStyle: draw.GlyphStyle{Color: shade, Radius: radius, Shape: draw.CircleGlyph{}}}
}

// Ranges shows an estimate and its interval for each name, from the top down.
type Ranges struct {
	X      Axis
	Names  []string
	Values []eval.Interval
}

func (r Ranges) plot() (*plot.Plot, vg.Length) {
	p, pale := plot.New(), draw.LineStyle{Color: color.NRGBA{0x8c, 0xbf, 0xdc, 0xff}, Width: 4}
	p.Add(&plotter.Grid{Vertical: gridLine})
	for i, v := range r.Values {
		if y := float64(i); !(Point{Y: v}).unplottable() {
			p.Add(&plotter.Line{XYs: plotter.XYs{{X: v.Low, Y: y}, {X: v.High, Y: y}}, LineStyle: pale}, dots(plotter.XYs{{X: v.Mean, Y: y}}, palette[0], 3.5))
		}
	}
	r.X.apply(&p.X, true)
	Axis{Names: r.Names}.apply(&p.Y, false)
	p.Y.Scale, p.Y.Tick.Label.Color, p.Y.Padding = plot.InvertedScale{Normalizer: plot.LinearScale{}}, ink, 8
	for _, tick := range p.Y.Tick.Marker.Ticks(0, 0) { // leave room for a browser's wider typeface
		p.Y.Padding = max(p.Y.Padding, p.Y.Tick.Label.Width(tick.Label)/5)
	}
	return p, 50 + 24*vg.Length(max(len(r.Names), 1))
}
