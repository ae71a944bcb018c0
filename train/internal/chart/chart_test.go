package chart_test

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/internal/chart"
)

type drawing struct {
	Label string   `xml:"aria-label,attr"`
	Texts []string `xml:"g>text"`
	Paths []struct {
		D       string `xml:"d,attr"`
		Fill    string `xml:"fill,attr"`
		Opacity string `xml:"fill-opacity,attr"`
	} `xml:"g>path"`
}

func parse(t *testing.T, c chart.Chart, label string) (d drawing) {
	t.Helper()
	svg := chart.SVG(c, label)
	if err := xml.Unmarshal(svg, &d); err != nil {
		t.Fatalf("%v in\n%s", err, svg)
	}
	for _, bad := range []string{"NaN", "Inf", `style="`, "<script"} {
		if bytes.Contains(svg, []byte(bad)) {
			t.Fatalf("%s in\n%s", bad, svg)
		}
	}
	return d
}

func line(points ...chart.Point) chart.Lines {
	return chart.Lines{Series: []chart.Series{{Points: points}}}
}

func TestTicksAreRoundNumbers(t *testing.T) {
	got := parse(t, line(chart.Exact(0, 0.12), chart.Exact(2.6e6, 0.57)), "").Texts
	want := strings.Fields("0 500k 1M 1.5M 2M 2.5M 0.1 0.2 0.3 0.4 0.5 0.6")
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyIntervalsGetABand(t *testing.T) {
	bands := func(c chart.Chart) (n int) {
		for _, path := range parse(t, c, "").Paths {
			if path.Opacity != "" {
				n++
			}
		}
		return n
	}
	exact := line(chart.Exact(0, 1), chart.Exact(1, 2))
	estimated := line(chart.Exact(0, 1), chart.Point{X: 1, Y: eval.Interval{Mean: 2, Low: 1, High: 3}})
	if bands(exact) != 0 || bands(estimated) != 1 {
		t.Errorf("got %d and %d bands, want 0 and 1", bands(exact), bands(estimated))
	}
}

func TestAwkwardNumbersStillDraw(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	odd := []eval.Interval{{Mean: nan, Low: nan, High: nan}, {Mean: 0.5, Low: -inf, High: inf}}
	for _, c := range []chart.Chart{
		chart.Lines{}, chart.Ranges{},
		line(chart.Exact(0, 0)), line(chart.Exact(5, 5), chart.Exact(5, 5)), line(chart.Exact(1e-300, 1e308), chart.Exact(inf, 1)),
		line(chart.Exact(1e15, 1), chart.Exact(1e15+1, 1+1e-15)),
		line(chart.Point{X: 0, Y: odd[0]}, chart.Point{X: 1, Y: odd[1]}, chart.Exact(2, 1)),
		chart.Ranges{Names: []string{"a", "b"}, Values: odd},
	} {
		if d := parse(t, c, ""); len(d.Texts) > 20 {
			t.Errorf("%+v has the labels %q", c, d.Texts)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `<script> style="a:b" &`
	lines := line(chart.Exact(0, 0))
	lines.Series[0].Name = name + "\x1b\xff"
	for _, c := range []chart.Chart{lines, chart.Ranges{Names: []string{name + "\n\x00"}, Values: make([]eval.Interval, 1)}} {
		if d := parse(t, c, name); d.Label != name || !slices.Contains(d.Texts, name+"\ufffd\ufffd") {
			t.Errorf("got %q and %q", d.Label, d.Texts)
		}
	}
}

func TestALongNameKeepsItsEnds(t *testing.T) {
	name := "runs/" + strings.Repeat("deep/", 1000) + "seed-7"
	texts := parse(t, chart.Ranges{Names: []string{name}, Values: make([]eval.Interval, 1)}, "").Texts
	if got := texts[len(texts)-1]; !strings.HasPrefix(got, "runs/") || !strings.HasSuffix(got, "seed-7") || len(got) > 50 {
		t.Errorf("got %q", got)
	}
}

func TestPNG(t *testing.T) {
	image, err := png.Decode(bytes.NewReader(chart.PNG(line(chart.Exact(0, 0), chart.Exact(1, 1)))))
	if err != nil || image.Bounds().Dx() != 880 {
		t.Fatalf("got %v", err)
	}
}
