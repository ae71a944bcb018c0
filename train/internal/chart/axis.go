package chart

import (
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Axis says how to show a quantity. Its range is that of the data.
type Axis struct {
	Label   string
	Zero    bool     // the range takes in 0
	Percent bool     // 1 is shown as 100%
	Names   []string // if set, the values 0, 1, 2… stand for these
}

// span is the range of some values. Those that are not finite have no place in it.
type span struct {
	low, high float64
	set       bool
}

func finite(x float64) bool { return math.Abs(x) < 1e100 }

func (s *span) add(values ...float64) {
	for _, x := range values {
		if finite(x) && s.set {
			s.low, s.high = min(s.low, x), max(s.high, x)
		} else if finite(x) {
			*s = span{x, x, true}
		}
	}
}

// clamp brings an end that nothing bounds to the edge of an axis.
func clamp(x float64, axis *plot.Axis) float64 { return min(max(x, axis.Min), axis.Max) }

// setUp styles an axis and chooses its ticks. With round, it ends on ticks.
func (a Axis) setUp(axis *plot.Axis, data span, round bool) {
	axis.Label.Text, axis.Label.Padding = oneLine(a.Label), 4
	axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = lettering(muted).Font, muted
	axis.Tick.Label.Font, axis.Tick.Label.Color = lettering(muted).Font, muted
	axis.Width, axis.Tick.Length, axis.Padding = 0, 0, 3

	var ticks plot.ConstantTicks
	if a.Names != nil {
		axis.Min, axis.Max = -0.5, float64(max(len(a.Names), 1))-0.5
		for i, name := range a.Names {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: shorten(name, 0.42*width)})
		}
		axis.Tick.Marker = ticks
		return
	}
	if a.Zero {
		data.add(0)
	}
	if size := max(math.Abs(data.low), math.Abs(data.high)); size < 1e-12 {
		data.low, data.high = 0, 1
	} else if data.high-data.low < 1e-4*size {
		data.add(data.low-size/10, data.high+size/10)
	}
	const slack = 1e-9
	step := roundStep((data.high - data.low) / 6)
	if round {
		data.low, data.high = math.Floor(data.low/step+slack)*step, math.Ceil(data.high/step-slack)*step
	}
	for i := int(math.Ceil(data.low/step - slack)); float64(i) <= data.high/step+slack; i++ {
		ticks = append(ticks, plot.Tick{Value: float64(i) * step, Label: a.format(float64(i) * step)})
	}
	axis.Min, axis.Max, axis.Tick.Marker = data.low, data.high, ticks
}

// roundStep returns the least of 1, 2 or 5 times a power of ten that reaches a size.
func roundStep(size float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(size)))
	for _, step := range []float64{power, 2 * power, 5 * power} {
		if step >= size {
			return step
		}
	}
	return 10 * power
}

func (a Axis) format(x float64) string {
	scale, suffixes := 1.0, []string{"", "k", "M", "G", "T"}
	for math.Abs(x) >= 1000*scale && len(suffixes) > 1 {
		scale, suffixes = 1000*scale, suffixes[1:]
	}
	if a.Percent {
		scale, suffixes[0] = 0.01, "%"
	}
	return strconv.FormatFloat(x/scale, 'g', 6, 64) + suffixes[0]
}

// grid returns a line across the plot at each tick of one of its axes, darker at 0.
func grid(p *plot.Plot, axis *plot.Axis) painter {
	return func(c draw.Canvas, at func(x, y float64) vg.Point) {
		for _, tick := range axis.Tick.Marker.Ticks(axis.Min, axis.Max) {
			line := []vg.Point{at(p.X.Min, tick.Value), at(p.X.Max, tick.Value)}
			if axis == &p.X {
				line = []vg.Point{at(tick.Value, p.Y.Min), at(tick.Value, p.Y.Max)}
			}
			style := draw.LineStyle{Color: faint, Width: 1}
			if tick.Value == 0 {
				style = draw.LineStyle{Color: muted, Width: 0.6}
			}
			c.StrokeLines(style, line)
		}
	}
}
