package chart

import (
	"cmp"
	"image/color"
	"math"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

var (
	ink      = color.NRGBA{0x1f, 0x29, 0x33, 0xff}
	muted    = color.NRGBA{0x59, 0x63, 0x6e, 0xff}
	typeface = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 12.5}
)

// Axis says how to show a quantity. Its range is that of the data.
type Axis struct {
	Label   string
	Zero    bool     // the range takes in 0
	Planned float64  // the end of the range, for as long as the data has none
	Percent bool     // 1 is shown as 100%
	Names   []string // if set, the values 0, 1, 2… stand for these
}

// apply styles an axis that has its data, and chooses its ticks. With round, it ends on ticks.
func (a Axis) apply(axis *plot.Axis, round bool) {
	axis.Label.Text, axis.Label.Padding = oneLine(a.Label), 4
	axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = typeface, muted
	axis.Tick.Label.Font, axis.Tick.Label.Color = typeface, muted
	axis.Width, axis.Tick.Length, axis.Padding = 0, 0, 3

	var ticks plot.ConstantTicks
	low, high := axis.Min, axis.Max
	if a.Names != nil {
		for i, name := range a.Names {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: shorten(name, 0.42*width)})
		}
		axis.Min, axis.Max, axis.Tick.Marker = -0.5, float64(len(a.Names))-0.5, ticks
		return
	} else if a.Zero || low > high {
		low, high = min(low, 0), max(high, 0)
	}
	if size := max(-low, high); size < 1e-12 {
		low, high = 0, cmp.Or(a.Planned, 1)
	} else if high-low < 1e-4*size {
		low, high = low-size/10, high+size/10
	}
	const slack = 1e-9
	step := roundStep((high - low) / 6)
	if round {
		low, high = math.Floor(low/step+slack)*step, math.Ceil(high/step-slack)*step
	}
	for i := int(math.Ceil(low/step - slack)); float64(i) <= high/step+slack; i++ {
		ticks = append(ticks, plot.Tick{Value: float64(i) * step, Label: a.format(float64(i) * step)})
	}
	axis.Min, axis.Max, axis.Tick.Marker = low, high, ticks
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

// oneLine replaces what would break a line, or has no place in XML.
func oneLine(name string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, name)
}

// shorten fits a name into a width by dropping its middle, since paths differ at their ends.
func shorten(name string, room vg.Length) string {
	const mostLetters = 120
	runes, face := []rune(oneLine(name)), font.DefaultCache.Lookup(typeface, typeface.Size)
	for keep := min(len(runes), mostLetters); ; keep-- {
		short := string(runes)
		if keep < len(runes) {
			short = string(runes[:keep/3]) + "…" + string(runes[len(runes)-keep+keep/3:])
		}
		if keep == 0 || face.Width(short) <= room {
			return short
		}
	}
}
