package chart

import (
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rlcard/rlcard/train/eval"
)

// Heat shows shares as percentages in shaded cells. A mean of NaN leaves a cell blank.
type Heat struct {
	X      Axis // with Names
	Rows   []string
	Shares [][]eval.Interval // by row, from the top
}

// Shade returns a colour from orange at -1, through white at 0, to blue at 1.
func Shade(x float64) color.NRGBA {
	full := palette[0]
	if x < 0 {
		full = palette[1]
	}
	mix := func(channel uint8) uint8 { return uint8(255 - min(math.Abs(x), 1)*float64(255-channel)) }
	return color.NRGBA{mix(full.R), mix(full.G), mix(full.B), 0xff}
}

func (h Heat) height() vg.Length { return 48 + 44*vg.Length(max(len(h.Rows), 1)) }

func (h Heat) draw(c draw.Canvas) {
	p := plot.New()
	h.X.setUp(&p.X, span{}, false)
	downwards(h.Rows).setUp(&p.Y, span{}, false)
	p.Add(painter(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		gap := vg.Point{X: 0.75, Y: 0.75}
		for row, shares := range h.Shares {
			for column, share := range shares {
				x, y := float64(column), float64(len(h.Rows)-1-row)
				shade, style, label := Shade(0.07+0.93*share.Mean), lettering(ink), fmt.Sprintf("%.0f", 100*share.Mean)
				if !finite(share.Mean) {
					shade, style, label = color.NRGBA{0xf7, 0xf7, 0xf7, 0xff}, lettering(muted), "·"
				} else if share.Mean > 0.72 {
					style.Color = color.White
				}
				style.XAlign = text.XCenter
				c.SetColor(shade)
				c.Fill(vg.Rectangle{Min: at(x-0.5, y-0.5).Add(gap), Max: at(x+0.5, y+0.5).Sub(gap)}.Path())
				c.FillText(style, at(x, y).Add(vg.Point{Y: style.FontExtents().Descent / 2}), label)
			}
		}
	}))
	p.Draw(c)
}
