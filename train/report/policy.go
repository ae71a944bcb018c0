package report

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// observer makes a game's own pictures of a policy, from the decisions that it sees.
type observer interface {
	see(view env.View, chosen env.Action)
	// habits sums the policy up in a few shares, which runs can be compared by.
	habits() []habit
	figures() []Figure
}

type habit struct {
	name  string
	share eval.Interval
}

func newObserver(game env.Game, n *notebook) observer {
	switch game.Spec().Table.Game {
	case "ruler":
		return newRulerObserver(game, n)
	case "ladder":
		return newLadderObserver(game, n)
	}
	return newActionObserver(game, n)
}

// policySection shows a run's pictures. A model that cannot be watched costs the report only this.
func policySection(ctx context.Context, r run, games int) Section {
	s := Section{Title: "What it learned"}
	p, err := watch(ctx, r, games)
	switch {
	case err != nil:
		s.Text = unwatched(r, err)
	case p.decisions == 0:
		s.Text = fmt.Sprintf("In %d games at this table every move was forced, so there is no policy to show.", p.games)
	default:
		s.Facts, s.Figures = p.habits, p.figures
		s.Text = fmt.Sprintf("The model takes its most likely action in every seat, for %d games and %d decisions. Forced moves are left out, "+
			"and so is any case that came up in fewer than %d games.", p.games, p.decisions, leastGames)
	}
	return s
}

func unwatched(r run, err error) string {
	if _, missing := os.Stat(filepath.Join(r.dir, agents.ModelFile)); missing != nil {
		return r.name + " has saved no model."
	}
	return fmt.Sprintf("The model of %s cannot be shown: %v.", r.name, err)
}

// habitsSection sets the habits of several runs side by side.
func habitsSection(ctx context.Context, runs []run, games int) Section {
	s := Section{Title: "What they learned", Text: "Each model plays itself. A run's own report has the pictures."}
	table := Table{Head: []string{"habit"}}
	for i, r := range runs {
		table.Head = append(table.Head, r.name)
		p, err := watch(ctx, r, games)
		if err != nil {
			s.List = append(s.List, unwatched(r, err))
		}
		for _, h := range p.habits {
			at := slices.IndexFunc(table.Rows, func(row []Cell) bool { return row[0].Text == h.Name })
			if at < 0 {
				at = len(table.Rows)
				blanks := slices.Repeat([]Cell{missing}, len(runs))
				table.Rows = append(table.Rows, append([]Cell{Text(h.Name)}, blanks...))
			}
			table.Rows[at][1+i] = h.Cell
		}
	}
	if table.Rows != nil {
		s.Tables = []Table{table}
	}
	return s
}

// actionObserver serves a game that has no pictures of its own.
type actionObserver struct {
	taken  *shares
	greedy *shares
}

func newActionObserver(game env.Game, n *notebook) observer {
	names := make([]string, game.Spec().Actions)
	for a := range names {
		names[a] = game.ActionName(env.Action(a))
	}
	return &actionObserver{n.series(names), n.single()}
}

func (o *actionObserver) see(view env.View, chosen env.Action) {
	o.greedy.note(0, 0, chosen == view.Greedy())
	for _, a := range view.Legal() {
		o.taken.note(0, int(a), a == chosen)
	}
}

func (o *actionObserver) habits() []habit {
	return []habit{{"Moves as greedy would", o.greedy.at(0, 0)}}
}

func (o *actionObserver) figures() []Figure {
	return o.taken.ranges("What it chooses", "How often it takes each action, when it may.", "taken")
}
