package report

import (
	"context"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/train/internal/chart"
)

// habitsSection shows the habits and pictures of a run's model, or the habits of several side by side.
// A model that cannot be watched costs the report only this.
func habitsSection(ctx context.Context, runs []Run, options Options) section {
	s := section{Title: "What they learned", Text: "Each model plays itself. A run's own report has the pictures."}
	g := grid{Head: []string{"habit"}}
	for i, r := range runs {
		c, err := r.watch(ctx, options)
		if err != nil {
			s.List = append(s.List, fmt.Sprintf("The play of %s cannot be shown: %v.", r.Name, err))
		}
		if len(runs) == 1 {
			return c.section(s.List)
		}
		g.Head = append(g.Head, r.Name)
		for _, f := range c.facts() {
			g.set(f.Name, 1+i, 1+len(runs), f.Value)
		}
	}
	s.Grids = []grid{g}
	return s
}

func (c conduct) section(faults []string) section {
	s := section{Title: "What it learned", List: faults, Facts: c.facts()}
	for _, h := range c.habits {
		s.Figures = append(s.Figures, h.figures()...)
	}
	if c.decisions > 0 {
		s.Text = fmt.Sprintf("The model takes its most likely action in every seat, for %d games and %d decisions. Forced moves are left out, "+
			"and so is any case that came up in fewer than %d games.", c.games, c.decisions, leastGames)
	} else if faults == nil {
		s.Text = fmt.Sprintf("In %d games at this table every move was forced, so there is no policy to show.", c.games)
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

// figures draws a habit's cases. It returns no figure if no case is known.
func (h habit) figures() []figure {
	heat, numbers := grid{Head: append([]string{""}, h.Columns...), Caption: h.Across}, grid{Head: []string{h.Across}}
	rows, line := h.Rows, chart.Series{}
	if rows == nil {
		rows = []string{"taken"}
	}
	for row, name := range rows {
		if shares := h.shares(row); h.Columns != nil && slices.ContainsFunc(shares, known) {
			cells := []cell{text(name)}
			for column, i := range shares {
				if cells = append(cells, cell{Text: "·"}); known(i) {
					cells[1+column] = cell{Text: fmt.Sprintf("%.0f", 100*i.Mean), Shade: 0.07 + 0.93*i.Mean}
				}
				line.Points = append(line.Points, chart.Point{X: float64(column), Y: i})
				numbers.set(h.Columns[column], len(numbers.Head), len(numbers.Head)+1, share(i))
			}
			heat.add(cells...)
			numbers.Head = append(numbers.Head, name)
		}
	}
	f, often := figure{Title: h.Name, Caption: h.Caption, Numbers: &numbers}, chart.Axis{Label: "of its chances", Percent: true, Zero: true}
	switch {
	case heat.Rows == nil:
		return nil
	case h.Rows != nil:
		f.Heat = &heat
	case h.Across != "":
		f.Chart = chart.Lines{X: chart.Axis{Label: h.Across, Names: h.Columns}, Y: often, Series: []chart.Series{line}}
	default:
		f.Chart = chart.Ranges{X: often, Names: h.Columns, Values: h.shares(0)}
	}
	return []figure{f}
}
