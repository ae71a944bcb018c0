package report

import (
	"context"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/internal/chart"
)

// policySection shows a run's habits. A model that cannot be watched costs the report only this.
func policySection(ctx context.Context, r Run, options Options) section {
	s := section{Title: "What it learned"}
	c, err := r.watch(ctx, options)
	switch {
	case err != nil:
		s.Text = unwatched(r, err)
	case c.decisions == 0:
		s.Text = fmt.Sprintf("In %d games at this table every move was forced, so there is no policy to show.", c.games)
	default:
		s.Facts = c.facts()
		for _, h := range c.habits {
			s.Figures = append(s.Figures, h.figures()...)
		}
		s.Text = fmt.Sprintf("The model takes its most likely action in every seat, for %d games and %d decisions. Forced moves are left out, "+
			"and so is any case that came up in fewer than %d games.", c.games, c.decisions, leastGames)
	}
	return s
}

func unwatched(r Run, err error) string {
	return fmt.Sprintf("The play of %s cannot be shown: %v.", r.Name, err)
}

// habitsSection sets the habits of several runs side by side.
func habitsSection(ctx context.Context, runs []Run, options Options) section {
	s := section{Title: "What they learned", Text: "Each model plays itself. A run's own report has the pictures."}
	g := grid{Head: []string{"habit"}}
	for i, r := range runs {
		g.Head = append(g.Head, r.Name)
		c, err := r.watch(ctx, options)
		if err != nil {
			s.List = append(s.List, unwatched(r, err))
		}
		for _, f := range c.facts() {
			at := slices.IndexFunc(g.Rows, func(row []cell) bool { return row[0].Text == f.Name })
			if at < 0 {
				at = len(g.Rows)
				g.add(append([]cell{text(f.Name)}, slices.Repeat([]cell{missing}, len(runs))...)...)
			}
			g.Rows[at][1+i] = f.Value
		}
	}
	if g.Rows != nil {
		s.Grids = []grid{g}
	}
	return s
}

// facts lists the habits that are one figure each.
func (c conduct) facts() (facts []fact) {
	for _, h := range c.habits {
		if overall := h.shares(0)[0]; h.Columns == nil && known(overall) {
			facts = append(facts, fact{h.Name, share(overall)})
		}
	}
	return facts
}

// figures draws the rows of a habit that have a known share, and so may return no figure.
func (h habit) figures() []figure {
	names, rows, values := h.Rows, []string{}, [][]eval.Interval{}
	if names == nil {
		names = []string{"taken"}
	}
	for row, name := range names {
		if shares := h.shares(row); slices.ContainsFunc(shares, known) {
			rows, values = append(rows, name), append(values, shares)
		}
	}
	if h.Columns == nil || len(rows) == 0 {
		return nil
	}
	f := figure{Title: h.Name, Caption: h.Caption, Numbers: &grid{Head: append([]string{h.Across}, rows...)}}
	var line chart.Series
	for column, name := range h.Columns {
		cells := []cell{text(name)}
		for _, shares := range values {
			cells = append(cells, share(shares[column]))
		}
		f.Numbers.add(cells...)
		line.Points = append(line.Points, chart.Point{X: float64(column), Y: values[0][column]})
	}
	switch across, often := (chart.Axis{Label: h.Across, Names: h.Columns}), (chart.Axis{Label: "of its chances", Percent: true, Zero: true}); {
	case h.Rows != nil:
		f.Chart = chart.Heat{X: across, Rows: rows, Shares: values}
	case h.Across != "":
		f.Chart = chart.Lines{X: across, Y: often, Series: []chart.Series{line}}
	default:
		f.Chart = chart.Ranges{X: often, Names: h.Columns, Values: values[0]}
	}
	return []figure{f}
}
