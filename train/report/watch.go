package report

import (
	"context"
	"math"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// leastGames is how many games must meet a case before its share is shown.
const leastGames = 10

// habitCounts is how often an agent showed each of a game's habits, as it played itself.
type habitCounts struct {
	name             string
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

// watch has a rival play itself, and counts its habits.
func (s *schedule) watch(ctx context.Context, r rival) (c habitCounts, err error) {
	c.name = r.name
	for _, own := range habitsOf(r.game) {
		h := habit{Habit: own}
		rows, columns := h.size()
		h.cases = make([]count, rows*columns)
		c.habits = append(c.habits, h)
	}
	replay := r.game.New()
	err = s.selfPlay(ctx, r, func(o *eval.Outcome) {
		for d := range o.Replay(replay) {
			c.see(d.View, d.Action)
		}
		c.endGame()
	})
	return c, err
}

func (c *habitCounts) see(view env.View, chosen env.Action) {
	c.decisions++
	for i := range c.habits {
		c.habits[i].Count(view, chosen, c.habits[i].chance)
	}
}

func (c *habitCounts) endGame() {
	c.games++
	for _, h := range c.habits {
		for i := range h.cases {
			count := &h.cases[i]
			count.tally.Add(count.taken, count.chances)
			count.taken, count.chances = 0, 0
		}
	}
}
