package chart

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rlcard/rlcard/train/eval"
)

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

// Point is an estimate at a place on the X axis.
type Point struct {
	X float64
	Y eval.Interval
}

// Exact returns a point that has no interval.
func Exact(x, y float64) Point { return Point{x, eval.Interval{Mean: y, Low: y, High: y}} }

var dashes = [...][]vg.Length{nil, {6, 3}, {2, 2}, {8, 2, 2, 2}}

// MaxSeries is how many curves look different from each other.
const MaxSeries = len(palette) * len(dashes)

func stroke(series int) draw.LineStyle {
	return draw.LineStyle{Color: palette[series%len(palette)], Width: 1.6, Dashes: dashes[series/len(palette)%len(dashes)]}
}

// Empty reports whether there is no point to draw.
func (l Lines) Empty() bool { return l.Longest() == 0 }

// Longest returns the most points that a curve has.
func (l Lines) Longest() (most int) {
	for _, s := range l.Series {
		most = max(most, len(s.Points))
	}
	return most
}

func (l Lines) height() vg.Length {
	_, height := l.legend()
	return plotHeight + height
}

func (l Lines) draw(c draw.Canvas) {
	legend, height := l.legend()
	legend.Draw(c)
	var xs, ys span
	curves := make([][]Point, len(l.Series))
	for i, s := range l.Series {
		curves[i] = slices.DeleteFunc(slices.Clone(s.Points), func(p Point) bool { return !finite(p.X) || !finite(p.Y.Mean) })
		for _, p := range curves[i] {
			xs.add(p.X)
			ys.add(p.Y.Mean, p.Y.Low, p.Y.High)
		}
	}
	p := plot.New()
	l.X.setUp(&p.X, xs, false)
	l.Y.setUp(&p.Y, ys, true)
	p.Add(grid(p, &p.Y))
	for i, points := range curves {
		p.Add(band(p, i, len(curves), points))
	}
	for i, points := range curves {
		p.Add(curve(i, points))
	}
	p.Draw(draw.Crop(c, 0, -margin, 0, -height))
}

// band shades a curve's intervals: more lightly, the more curves may overlap.
func band(p *plot.Plot, series, among int, points []Point) painter {
	return func(c draw.Canvas, at func(x, y float64) vg.Point) {
		if !slices.ContainsFunc(points, func(p Point) bool { return p.Y.Low < p.Y.High }) {
			return
		}
		outline := make([]vg.Point, 2*len(points))
		for i, point := range points {
			outline[i], outline[len(outline)-1-i] = at(point.X, clamp(point.Y.Low, &p.Y)), at(point.X, clamp(point.Y.High, &p.Y))
		}
		shade := palette[series%len(palette)]
		shade.A = uint8(max(52-6*among, 16))
		if len(points) == 1 {
			c.StrokeLines(draw.LineStyle{Color: shade, Width: 6}, outline)
		} else {
			c.FillPolygon(shade, outline)
		}
	}
}

func curve(series int, points []Point) painter {
	const mostDots = 25
	return func(c draw.Canvas, at func(x, y float64) vg.Point) {
		line := make([]vg.Point, len(points))
		for i, point := range points {
			line[i] = at(point.X, point.Y.Mean)
			if len(points) <= mostDots {
				dot(c, stroke(series).Color, 2.2, line[i])
			}
		}
		c.StrokeLines(stroke(series), line)
	}
}

// legend names the curves that have a name and a point.
func (l Lines) legend() (legend plot.Legend, height vg.Length) {
	legend = plot.NewLegend()
	legend.Top, legend.Left, legend.TextStyle.Font, legend.TextStyle.Color = true, true, lettering(ink).Font, ink
	for i, s := range l.Series {
		if s.Name != "" && len(s.Points) > 0 {
			legend.Add(shorten(s.Name, 0.9*width), &plotter.Line{LineStyle: stroke(i)})
			height = max(height, 2*margin) + lettering(ink).Height(oneLine(s.Name))
		}
	}
	return legend, height
}
