package chart

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rlcard/rlcard/train/eval"
)

// Ranges shows an estimate and its interval for each name, from the top down.
type Ranges struct {
	X      Axis
	Names  []string
	Values []eval.Interval
}

func (r Ranges) height() vg.Length { return 50 + 24*vg.Length(max(len(r.Names), 1)) }

func (r Ranges) draw(c draw.Canvas) {
	var xs span
	for _, v := range r.Values {
		xs.add(v.Mean, v.Low, v.High)
	}
	p := plot.New()
	r.X.setUp(&p.X, xs, true)
	downwards(r.Names).setUp(&p.Y, span{}, false)
	p.Y.Tick.Label.Color, p.Y.Padding = ink, 8
	p.Add(grid(p, &p.X), painter(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		for i, v := range r.Values {
			if y := float64(len(r.Values) - 1 - i); finite(v.Mean) {
				c.StrokeLines(draw.LineStyle{Color: Shade(0.45), Width: 4}, []vg.Point{at(clamp(v.Low, &p.X), y), at(clamp(v.High, &p.X), y)})
				dot(c, palette[0], 3.5, at(v.Mean, y))
			}
		}
	}))
	p.Draw(c)
}

// downwards returns a vertical axis with the first name at the top.
func downwards(names []string) Axis {
	reversed := append([]string{}, names...)
	slices.Reverse(reversed)
	return Axis{Names: reversed}
}
