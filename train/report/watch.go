package report

import (
	"context"
	"errors"
	"maps"
	"math"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// leastGames is how many games must meet a case before its share is shown.
const leastGames = 10

// conduct is how often an agent showed each of a game's habits, as it played itself.
type conduct struct {
	games, decisions int
	habits           []habit
}

// habit counts an env.Habit. The decisions of one game are linked, so a game is one sample.
type habit struct {
	env.Habit
	cases []count // by row, then by column
}

type count struct {
	taken, chances float64 // in this game
	tally          eval.Tally
}

func (h *habit) size() (rows, columns int) { return max(len(h.Rows), 1), max(len(h.Columns), 1) }

func (h *habit) chance(row, column int, taken bool) {
	rows, columns := h.size()
	c := &h.cases[min(row, rows-1)*columns+min(column, columns-1)]
	if c.chances++; taken {
		c.taken++
	}
}

// shares returns a row's shares. One whose case too few games met is not known.
func (h *habit) shares(row int) (shares []eval.Interval) {
	_, columns := h.size()
	for _, c := range h.cases[row*columns:][:columns] {
		if c.tally.Samples() < leastGames {
			shares = append(shares, eval.Interval{Mean: math.NaN(), Low: math.NaN(), High: math.NaN()})
		} else {
			shares = append(shares, c.tally.Interval(0, 1))
		}
	}
	return shares
}

func known(share eval.Interval) bool { return !math.IsNaN(share.Mean) }

// habitsOf returns a game's own habits, or else those that any game has.
func habitsOf(game env.Game) []env.Habit {
	if habitual, ok := game.(env.Habitual); ok {
		return habitual.Habits()
	}
	actions := make([]string, game.Spec().Actions)
	for a := range actions {
		actions[a] = game.ActionName(env.Action(a))
	}
	return []env.Habit{{
		Name: "Moves as greedy would",
		Count: func(view env.View, chosen env.Action, chance func(int, int, bool)) {
			chance(0, 0, chosen == view.Greedy())
		},
	}, {
		Name: "What it chooses", Caption: "How often it takes each action, when it may.", Columns: actions,
		Count: func(view env.View, chosen env.Action, chance func(int, int, bool)) {
			for _, a := range view.Legal() {
				chance(0, int(a), a == chosen)
			}
		},
	}}
}

// watch has an agent play itself, and counts its habits.
func watch(ctx context.Context, game env.Game, agent agents.Agent, options Options) (c conduct, err error) {
	for _, own := range habitsOf(game) {
		h := habit{Habit: own}
		rows, columns := h.size()
		h.cases = make([]count, rows*columns)
		c.habits = append(c.habits, h)
	}
	replay := game.New()
	err = eval.Play(ctx, game, selfPlay(agent, options), func(o *eval.Outcome) error {
		replay.Reset(o.Seed)
		for _, move := range o.Moves {
			if len(replay.Legal()) > 1 {
				c.see(replay.View(replay.Player()), move)
			}
			_, _ = replay.Step(move) // it has just been made
		}
		c.endGame()
		return nil
	})
	return c, err
}

func selfPlay(agent agents.Agent, options Options) eval.Schedule {
	return eval.Schedule{
		Agents: []agents.Agent{agent}, Seat: func(_ []int, game int) int { return game },
		Games: options.Games, Seed: env.Stream(1, "report"), Workers: options.Workers,
	}
}

func (c *conduct) see(view env.View, chosen env.Action) {
	c.decisions++
	for i := range c.habits {
		c.habits[i].Count(view, chosen, c.habits[i].chance)
	}
}

func (c *conduct) endGame() {
	c.games++
	for _, h := range c.habits {
		for i := range h.cases {
			count := &h.cases[i]
			count.tally.Add(count.taken, count.chances)
			count.taken, count.chances = 0, 0
		}
	}
}

// model is a run's network at its table.
type model struct {
	game  env.Game
	agent agents.Agent
	games int // that take about 0.15 s. They are reckoned by work and not by the clock, so that a page repeats.
}

// model sets a run's network up to play, in games of a few rounds at most.
func (r Run) model(ctx context.Context) (m model, err error) {
	const (
		mostRounds, mostGames        = 3, 4000
		budget, perMove, perDecision = 4e9, 4e3, 4e4 // in weights multiplied
	)
	network, err := r.network()
	if err != nil {
		return m, err
	}
	options := maps.Clone(r.Config.Options)
	if options.Int("rounds") > mostRounds {
		options["rounds"] = mostRounds
	}
	if m.game, err = env.Make(r.Config.Game, options); err != nil {
		return m, err
	}
	if m.agent, err = agents.Neural(network, m.game, false); err != nil {
		return m, err
	}
	return m, eval.Play(ctx, m.game, selfPlay(agents.Random(), Options{Games: 1}), func(o *eval.Outcome) error {
		m.games = min(int(budget/(perMove*float64(len(o.Moves))+float64(o.Decisions)*(perDecision+float64(network.Size())))), mostGames)
		return nil
	})
}

var errTooMuchWork = errors.New("its games take too long to watch unasked; add --games 100 to rlcard report")

// watch counts the habits of a run's model.
func (r Run) watch(ctx context.Context, options Options) (conduct, error) {
	const enough, mostOverrun = 16, 3
	m, err := r.model(ctx)
	if err != nil {
		return conduct{}, err
	}
	if options.Games == 0 {
		if options.Games = max(m.games, enough); options.Games > mostOverrun*m.games {
			return conduct{}, errTooMuchWork
		}
	}
	return watch(ctx, m.game, m.agent, options)
}
