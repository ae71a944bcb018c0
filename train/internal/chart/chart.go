// Package chart draws the reports' charts with gonum/plot, all in one style and at
// one width, which reads well on a phone and in half of a desktop window.
// Each kind of chart is a plain value: [Lines], [Heat] and [Ranges].
package chart

import (
	"bytes"
	"fmt"
	"html"
	"image/color"
	"regexp"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Chart is anything that can be drawn.
type Chart interface {
	height() vg.Length
	draw(draw.Canvas)
}

const (
	width      vg.Length = 440
	plotHeight vg.Length = 240
	margin     vg.Length = 4
	fontSize   vg.Length = 12.5
)

var (
	ink   = color.NRGBA{0x1f, 0x29, 0x33, 0xff}
	muted = color.NRGBA{0x59, 0x63, 0x6e, 0xff}
	faint = color.NRGBA{0xe6, 0xe9, 0xed, 0xff}

	// palette starts from Okabe and Ito's, which colour-blind readers can tell apart.
	palette = [...]color.NRGBA{
		{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
		{0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x5d, 0x3a, 0x9b, 0xff}, {0x55, 0x55, 0x55, 0xff},
	}
)

func render(chart Chart, canvas vg.CanvasSizer) {
	c := draw.New(canvas)
	c.SetColor(color.White)
	c.Fill(c.Path())
	chart.draw(draw.Crop(c, margin, -margin, margin, -margin))
}

var inlineStyle = regexp.MustCompile(`\sstyle="[^"]*"`)

// SVG draws a chart as one element, which serves as a file and inside a page. It has
// no script, style or link, so any content security policy allows it.
// The label is for readers who cannot see it.
func SVG(chart Chart, label string) []byte {
	height := chart.height()
	canvas := vgsvg.New(width, height)
	render(chart, canvas)
	var drawn bytes.Buffer
	_, _ = canvas.WriteTo(&drawn) // to memory
	body := drawn.Bytes()[bytes.Index(drawn.Bytes(), []byte("<g ")):]
	head := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0f %.0f" role="img" aria-label="%s" `+
		`font-family="Liberation Sans,Arial,Helvetica,sans-serif" stroke-linejoin="round">`+"\n",
		1.25*width, 1.25*height, width, height, html.EscapeString(oneLine(label)))
	return append(head, inlineStyle.ReplaceAllFunc(body, asAttributes)...)
}

// asAttributes rewrites a style attribute, and leaves the typeface to the root.
func asAttributes(style []byte) (attributes []byte) {
	for property := range strings.SplitSeq(strings.Split(string(style), `"`)[1], ";") {
		if name, value, _ := strings.Cut(property, ":"); name == "font-size" || !strings.HasPrefix(name, "font-") {
			attributes = fmt.Appendf(attributes, ` %s="%s"`, name, value)
		}
	}
	return attributes
}

// PNG draws a chart 880 pixels wide.
func PNG(chart Chart) []byte {
	canvas := vgimg.NewWith(vgimg.UseWH(width, chart.height()), vgimg.UseDPI(144))
	render(chart, canvas)
	var file bytes.Buffer
	_, _ = vgimg.PngCanvas{Canvas: canvas}.WriteTo(&file) // to memory
	return file.Bytes()
}

func lettering(shade color.Color) text.Style {
	return text.Style{
		Color: shade, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: fontSize},
		YAlign: text.YCenter, Handler: plot.DefaultTextHandler,
	}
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
	runes := []rune(oneLine(name))
	for keep := min(len(runes), mostLetters); ; keep-- {
		short := string(runes)
		if keep < len(runes) {
			short = string(runes[:keep/3]) + "…" + string(runes[len(runes)-keep+keep/3:])
		}
		if keep == 0 || lettering(ink).Width(short) <= room {
			return short
		}
	}
}

// painter is a plot.Plotter that is handed the place of each pair of values.
type painter func(c draw.Canvas, at func(x, y float64) vg.Point)

func (paint painter) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	paint(c, func(vx, vy float64) vg.Point { return vg.Point{X: x(vx), Y: y(vy)} })
}

func dot(c draw.Canvas, shade color.Color, radius vg.Length, at vg.Point) {
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: shade, Radius: radius, Shape: draw.CircleGlyph{}}, at)
}
