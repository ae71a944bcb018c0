package chart

import (
	"bytes"
	"fmt"
	"html"
	"image/color"
	"regexp"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

const width, margin vg.Length = 440, 4

// render draws a chart, under its legend, on a canvas that it has made of the right height.
func render[C vg.CanvasSizer](chart Chart, newCanvas func(w, h vg.Length) C) C {
	p, height := chart.plot()
	legend := p.Legend
	legend.Top, legend.Left, legend.TextStyle.Font, legend.TextStyle.Color = true, true, typeface, ink
	legend.Padding = 3
	above := legend.Rectangle(draw.Canvas{}).Size().Y + 3*margin
	canvas := newCanvas(width, height+above)
	c := draw.New(canvas)
	c.SetColor(color.White)
	c.Fill(c.Path())
	legend.Draw(draw.Crop(c, margin, 0, 0, -margin))
	p.Legend = plot.NewLegend()
	p.Draw(draw.Crop(c, margin, -2*margin, margin, -above))
	return canvas
}

var inlineStyle = regexp.MustCompile(`\sstyle="[^"]*"`)

// SVG draws a chart as one element, which serves as a file and inside a page. It has
// no script, style or link, so any content security policy allows it.
// The label is for readers who cannot see it.
func SVG(chart Chart, label string) []byte {
	canvas := render(chart, vgsvg.New)
	_, height := canvas.Size()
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
	canvas := render(chart, func(w, h vg.Length) *vgimg.Canvas { return vgimg.NewWith(vgimg.UseWH(w, h), vgimg.UseDPI(144)) })
	var file bytes.Buffer
	_, _ = vgimg.PngCanvas{Canvas: canvas}.WriteTo(&file) // to memory
	return file.Bytes()
}
