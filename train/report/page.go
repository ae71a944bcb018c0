// Package report writes the HTML reports of runs and tournaments.
//
// A [Page] is plain data: sections of tables and of figures, which package chart
// draws. Every string in it is shown as text, wherever it came from.
package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"sync"

	"github.com/moby/sys/atomicwriter"

	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/internal/chart"
)

// File is the name of the report in a folder.
const File = "report.html"

// Page is one HTML file, which has no script and loads nothing.
type Page struct {
	Title, Subtitle string
	Notes           []string // what the reader should know first
	Facts           []Fact
	Sections        []Section
}

// Fact is a headline figure.
type Fact struct {
	Name string
	Cell
}

// Section shows its parts in this order. Figures stand two abreast where they fit.
type Section struct {
	Title, Text string
	List        []string
	Facts       []Fact
	Tables      []Table
	Figures     []Figure
}

// Figure is a chart with its explanation.
type Figure struct {
	Title, Caption string
	Chart          chart.Chart
	Numbers        *Table // what the chart shows, folded away; may be nil
}

// Table is rows of cells. The first cell of each row names it.
type Table struct {
	Title   string
	Head    []string // without one, the rows are names and values, set in columns
	Rows    [][]Cell
	Caption string
}

// Cell is a value, with any Detail in small print.
type Cell struct {
	Text, Detail string
	Shade        float64 // of the background: from -1 for orange, through 0 for none, to 1 for blue
}

// Text returns a plain cell, formatted as by fmt.Sprint.
func Text(value any) Cell { return Cell{Text: fmt.Sprint(value)} }

// Score returns a cell for a score and its interval.
func Score(i eval.Interval) Cell {
	return Cell{Text: fmt.Sprintf("%+.3f", i.Mean), Detail: fmt.Sprintf("%+.3f\u00a0to %+.3f", i.Low, i.High)}
}

// Share returns a cell for a share and its interval, as percentages.
func Share(i eval.Interval) Cell {
	return Cell{Text: fmt.Sprintf("%.1f%%", 100*i.Mean), Detail: fmt.Sprintf("%.1f\u00a0to %.1f", 100*i.Low, 100*i.High)}
}

var missing = Cell{Text: "–"}

//go:embed page.html
var pageText string

// pageTemplate is parsed on first use, so that other commands do not wait for it.
var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"svg": func(f Figure) template.HTML { return template.HTML(chart.SVG(f.Chart, f.Title)) },
		"shade": func(x float64) string {
			c := chart.Shade(0.55 * x) // light enough for dark text
			return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
		},
	}).Parse(pageText))
})

// Write replaces the file at path whole, or leaves it as it was.
func (p Page) Write(path string) error {
	var html bytes.Buffer
	if err := pageTemplate().Execute(&html, p); err != nil {
		return err
	}
	return writeFile(path, html.Bytes())
}

func writeFile(path string, data []byte) error {
	if err := atomicwriter.WriteFile(path, data, 0o644); err != nil {
		return fmt.Errorf("saving %s: %w", path, err)
	}
	return nil
}
