package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"slices"
	"sync"

	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/internal/chart"
)

// page is a report as plain data, which page.html lays out.
type page struct {
	Title, Subtitle string
	Finding         string
	Notes           []string // what the reader should know first
	Facts           []fact
	Sections        []section
}

// fact is a headline figure.
type fact struct {
	Name  string
	Value cell
}

// section shows its parts in this order. Figures stand two abreast where they fit. One with no title is not shown.
type section struct {
	Title, Text string
	List        []string
	Facts       []fact
	Grids       []grid
	Figures     []figure
}

// figure is a chart with its explanation.
type figure struct {
	Title, Caption string
	Chart          chart.Chart
	Heat           *grid // stands in for the chart: a small shaded cell for each case
	Numbers        *grid // what the chart shows, folded away; may be nil
}

// grid is rows of cells. The first cell of each row names it. One with no rows is not shown.
type grid struct {
	Title   string
	Head    []string // without one, the rows are names and values, set in columns
	Rows    [][]cell
	Caption string
}

func (g *grid) add(row ...cell) { g.Rows = append(g.Rows, row) }

// mostStacked is the most columns that are stacked. A wider grid is scrolled sideways instead.
const mostStacked = 13

// Stacks reports whether a phone has no room for the grid's columns, and shows each row as a block.
func (g grid) Stacks() bool { return len(g.Head) > 3 && len(g.Head) <= mostStacked }

// set fills a cell of the row with a name. It adds the row if need be, and pads it to a width.
func (g *grid) set(name string, column, width int, c cell) {
	at := slices.IndexFunc(g.Rows, func(row []cell) bool { return row[0].Text == name })
	if at < 0 {
		at, g.Rows = len(g.Rows), append(g.Rows, []cell{text(name)})
	}
	g.Rows[at] = append(g.Rows[at], slices.Repeat([]cell{missing}, width-len(g.Rows[at]))...)
	g.Rows[at][column] = c
}

// cell is a value, with any Detail in small print.
type cell struct {
	Text, Detail string
	Shade        float64 // of the background: from -1 for orange, through 0 for none, to 1 for blue
}

var missing = cell{Text: "–"}

func text(value any) cell { return cell{Text: fmt.Sprint(value)} }

// estimate writes a mean and its interval in one format.
func estimate(format string, i *eval.Interval) cell {
	if i == nil {
		return missing
	}
	return cell{Text: fmt.Sprintf(format, i.Mean), Detail: fmt.Sprintf(format+"\u00a0to "+format, i.Low, i.High)}
}

func score(i *eval.Interval) cell { return estimate("%+.3f", i) }

func inWords(i eval.Interval) string {
	return fmt.Sprintf("%+.3f (%+.3f to %+.3f)", i.Mean, i.Low, i.High)
}

func share(i eval.Interval) cell {
	if !known(i) {
		return missing
	}
	return estimate("%.1f%%", &eval.Interval{Mean: 100 * i.Mean, Low: 100 * i.Low, High: 100 * i.High})
}

// matchShare is share for a figure that a stored result may lack.
func matchShare(i *eval.Interval) cell {
	if i == nil || *i == (eval.Interval{}) {
		return missing
	}
	return share(*i)
}

//go:embed page.html
var pageText string

// pageTemplate is parsed on first use, so that other commands do not wait for it.
var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"svg": func(f figure) template.HTML { return template.HTML(chart.SVG(f.Chart, f.Title)) },
	}).Parse(pageText))
})

func (p page) report() Report {
	var html bytes.Buffer
	if err := pageTemplate().Execute(&html, p); err != nil {
		panic(err) // only a fault in page.html can cause one
	}
	return Report{Finding: p.Finding, HTML: html.Bytes()}
}
