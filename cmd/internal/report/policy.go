package report

import (
	"context"
	"fmt"
	"maps"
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

// portrait is what came of watching a model play.
type portrait struct {
	games, decisions int
	habits           []Fact
	figures          []Figure
}

// watch has a run's model play itself, for a fixed amount of work, so that the pictures repeat.
func watch(ctx context.Context, r run) (portrait, error) {
	network, err := agents.LoadModel(r.dir)
	if err != nil {
		return portrait{}, err
	}
	game, err := env.Make(r.config.Game, shortGames(r.config.Options))
	if err != nil {
		return portrait{}, err
	}
	agent, err := agents.Neural(network, game, false)
	if err != nil {
		return portrait{}, err
	}
	// Work is counted in weights multiplied. The budget is about 0.15 s of it.
	const budget, perMove, perDecision, firstGames, mostGames = 4e9, 4e3, 4e4, 4, 4000
	var (
		p        portrait
		n        notebook
		spent    float64
		observer = newObserver(game, &n)
		table    = game.New()
	)
	replay := func(o *eval.Outcome) error {
		table.Reset(o.Seed)
		for _, move := range o.Moves {
			if len(table.Legal()) > 1 {
				observer.see(table.View(table.Player()), move)
			}
			if _, err := table.Step(move); err != nil {
				return err
			}
		}
		n.endGame()
		p.games, p.decisions = p.games+1, p.decisions+o.Decisions
		spent += perMove*float64(len(o.Moves)) + float64(o.Decisions)*float64(perDecision+network.Size())
		return nil
	}
	schedule := eval.Schedule{
		Agents: []agents.Agent{agent}, Games: firstGames, Seed: env.Stream(r.config.Seed, "report"), Workers: 1,
		Seat: func(_ []int, game int) int { return game },
	}
	for schedule.Games > 0 { // at most quadrupling, in case the first games were short ones
		if err := eval.Play(ctx, game, schedule, replay); err != nil {
			return portrait{}, err
		}
		schedule.First, schedule.Games = p.games, min(int(budget/spent*float64(p.games)), 4*p.games, mostGames)-p.games
	}
	for _, h := range observer.habits() {
		if known(h.share) {
			p.habits = append(p.habits, Fact{h.name, Share(h.share)})
		}
	}
	p.figures = observer.figures()
	return p, nil
}

// shortGames cuts a long match down, which changes no shape: each game is one sample.
func shortGames(options env.Options) env.Options {
	const mostRounds = 3
	if options = maps.Clone(options); options.Int("rounds") > mostRounds {
		options["rounds"] = mostRounds
	}
	return options
}

// policySection shows a run's pictures. A model that cannot be watched costs the report only this.
func policySection(ctx context.Context, r run) Section {
	s := Section{Title: "What it learned"}
	p, err := watch(ctx, r)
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
func habitsSection(ctx context.Context, runs []run) Section {
	s := Section{Title: "What they learned", Text: "Each model plays itself. A run's own report has the pictures."}
	table := Table{Head: []string{"habit"}}
	for i, r := range runs {
		table.Head = append(table.Head, r.name)
		p, err := watch(ctx, r)
		if err != nil {
			s.List = append(s.List, unwatched(r, err))
		}
		for _, h := range p.habits {
			at := slices.IndexFunc(table.Rows, func(row []Cell) bool { return row[0].Text == h.Name })
			if at < 0 {
				at, table.Rows = len(table.Rows), append(table.Rows, append([]Cell{Text(h.Name)}, slices.Repeat([]Cell{missing}, len(runs))...))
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
