package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/internal/chart"
)

// defaultGames is how long an agent is watched whose speed is not known.
const defaultGames = 400

// Agent is an agent, and what a page calls it.
type Agent struct {
	Name  string
	Agent agents.Agent
}

// Habits returns a page that sets how an agent plays beside how a reference agent does. Each plays every seat, on the same deals.
func Habits(ctx context.Context, game env.Game, agent, reference Agent, options Options) (Report, error) {
	games := cmp.Or(options.Games, max(3*defaultGames/max(game.Spec().Rounds, 3), 2*leastGames))
	s := &schedule{Options: options, most: 2 * games}
	for _, a := range []Agent{agent, reference} {
		s.rivals = append(s.rivals, rival{name: a.Name, game: game, agents: []agents.Agent{a.Agent}, games: games})
	}
	both, err := s.watchAll(ctx)
	if err != nil {
		return Report{}, err
	}
	p := page{
		Title: fmt.Sprintf("The habits of %s, beside %s", agent.Name, reference.Name), Finding: widestGap(both[0], both[1]),
		Subtitle: fmt.Sprintf("Each plays every seat, in the same %d games at %v. %s", games, game.Spec().Table, leftOut),
		Sections: []section{{Title: "At a glance", Grids: []grid{habitsGrid(both)}}},
	}
	for i, h := range both[0].habits {
		if figures := picture(i, both...); figures != nil {
			for i := range figures {
				figures[i].Title, figures[i].Caption = strings.TrimPrefix(strings.TrimPrefix(figures[i].Title, h.Name), ": "), ""
			}
			p.Sections = append(p.Sections, section{Title: h.Name, Text: h.Caption, Figures: figures})
		}
	}
	return p.report(), nil
}

var leftOut = fmt.Sprintf("Forced moves are left out, and so is any case that came up in fewer than %d games.", leastGames)

func (s *schedule) watchAll(ctx context.Context) (all []habitCounts, err error) {
	all = make([]habitCounts, len(s.rivals))
	for i, r := range s.rivals {
		if all[i], err = s.watch(ctx, r); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// widestGap names the habit in which two agents differ most, among those whose intervals do not overlap.
func widestGap(a, b habitCounts) string {
	finding, widest := fmt.Sprintf("%s and %s cannot be told apart by how often they show any habit, taken as a whole.", a.name, b.name), 0.0
	for i, h := range a.habits {
		own, other := h.shares(0)[0], b.habits[i].shares(0)[0]
		if gap := math.Abs(own.Mean - other.Mean); h.Columns == nil && gap > widest && (own.Low > other.High || own.High < other.Low) {
			finding, widest = fmt.Sprintf("The biggest difference is in the habit “%s”: %s does that at %.0f%% of its chances, and %s at %.0f%%.",
				h.Name, a.name, 100*own.Mean, b.name, 100*other.Mean), gap
		}
	}
	return finding
}

// habitsSection shows the habits and pictures of a run's model, or the habits of several side by side.
func habitsSection(ctx context.Context, s *schedule) (section, error) {
	all, err := s.watchAll(ctx)
	if len(all) == 0 {
		return section{}, err
	} else if len(all) > 1 {
		const text = "Each model plays itself, and the first seed stands for the others. A run's own report has the pictures."
		return section{Title: "What they learned", Text: text, Grids: []grid{habitsGrid(all)}}, nil
	}
	c := all[0]
	one := section{Title: "What it learned", Facts: c.facts()}
	one.Text = fmt.Sprintf("The model of %s takes its most likely action in every seat, for %d games and %d decisions at %v. %s",
		c.name, c.games, c.decisions, s.rivals[0].game.Spec().Table, leftOut)
	if c.decisions == 0 {
		one.Text = fmt.Sprintf("In %d games at this table every move was forced, so there is no policy to show.", c.games)
	}
	for i := range c.habits {
		one.Figures = append(one.Figures, picture(i, c)...)
	}
	return one, nil
}

// facts lists the habits that are one figure each.
func (c habitCounts) facts() (facts []fact) {
	for _, h := range c.habits {
		if overall := h.shares(0)[0]; h.Columns == nil && known(overall) {
			facts = append(facts, fact{h.Name, share(overall)})
		}
	}
	return facts
}

func habitsGrid(all []habitCounts) grid {
	g := grid{Head: []string{"habit"}, Caption: "The share of its chances that each one takes."}
	for i, c := range all {
		g.Head = append(g.Head, c.name)
		for _, f := range c.facts() {
			g.set(f.Name, 1+i, 1+len(all), f.Value)
		}
	}
	return g
}

// sharesRow is a habit's shares across its columns: for one of its rows, or for one agent.
type sharesRow struct {
	name   string
	shares []eval.Interval
}

// picture draws the cases of one habit of some agents: in one chart if they fit, and otherwise in a figure each.
func picture(index int, all ...habitCounts) (figures []figure) {
	var rows []sharesRow
	for i, c := range all {
		h := c.habits[index]
		names, title := h.Rows, h.Name
		if names == nil {
			names = []string{c.name}
		}
		for row, name := range names {
			if shares := h.shares(row); h.Columns != nil && slices.ContainsFunc(shares, known) {
				rows = append(rows, sharesRow{name, shares})
			}
		}
		together := h.Rows == nil && h.Across != ""
		if len(all) > 1 && !together {
			title += ": " + c.name
		}
		if rows != nil && (!together || i == len(all)-1) {
			figures, rows = append(figures, sharesFigure(title, h.Habit, rows)), nil
		}
	}
	return figures
}

func sharesFigure(title string, h env.Habit, rows []sharesRow) figure {
	often := chart.Axis{Label: "of its chances", Percent: true, Zero: true}
	heat, numbers := grid{Head: append([]string{""}, h.Columns...), Caption: h.Across}, grid{Head: []string{h.Across}}
	lines := chart.Lines{X: chart.Axis{Label: h.Across, Names: h.Columns}, Y: often, Series: make([]chart.Series, len(rows))}
	for i, row := range rows {
		cells := []cell{text(row.name)}
		for column, taken := range row.shares {
			if cells = append(cells, cell{Text: "·"}); known(taken) {
				cells[1+column] = cell{Text: fmt.Sprintf("%.0f", 100*taken.Mean), Shade: 0.07 + 0.93*taken.Mean}
			}
			lines.Series[i].Points = append(lines.Series[i].Points, chart.Point{X: float64(column), Y: taken})
			numbers.set(h.Columns[column], 1+i, 1+len(rows), share(taken))
		}
		heat.add(cells...)
		if numbers.Head = append(numbers.Head, row.name); len(rows) > 1 {
			lines.Series[i].Name = row.name
		}
	}
	f := figure{Title: title, Caption: h.Caption, Chart: lines, Numbers: &numbers}
	if h.Rows != nil {
		f.Chart, f.Heat = nil, &heat
	} else if h.Across == "" {
		f.Chart = chart.Ranges{X: often, Names: h.Columns, Values: rows[0].shares}
	}
	return f
}
