// Package simulate sums up a series of games.
package simulate

import (
	"math"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// Statistics describes a series of games. Each game is one sample.
type Statistics struct {
	Games     int           `json:"games"`
	Moves     eval.Interval `json:"moves_per_game"`
	Decisions eval.Interval `json:"decisions_per_game"`
	Seats     []Seat        `json:"seats"`
	// Titles has a row for each title, in a game that has titles and several rounds.
	Titles  []Succession `json:"titles,omitempty"`
	Partial bool         `json:"partial,omitempty"` // an agent failed before the end
}

// Seat is how one player fared.
type Seat struct {
	Player       int           `json:"player"`
	Agent        string        `json:"agent"`
	Score        eval.Interval `json:"score"`
	WinRate      eval.Interval `json:"win_rate"`
	MatchWinRate eval.Interval `json:"match_win_rate"`
}

// Succession is what became of a title's holders in the next round.
type Succession struct {
	Title string                   `json:"title"`
	Next  map[string]eval.Interval `json:"next"`
}

// Counter gathers Statistics, in constant memory.
type Counter struct {
	spec                    env.Spec
	moves, decisions        eval.Tally
	scores, wins, matchWins []eval.Tally
	titles                  []string // each once
	titleOf                 []int    // by place
	passes                  []eval.Tally
	counts                  []float64 // one game's passes, titles × titles
}

// NewCounter returns a Counter for games at a table.
func NewCounter(spec env.Spec) *Counter {
	c := &Counter{spec: spec, scores: make([]eval.Tally, spec.Players), wins: make([]eval.Tally, spec.Players), matchWins: make([]eval.Tally, spec.Players)}
	if spec.Rounds > 1 {
		c.titles = slices.Compact(slices.Clone(spec.Titles))
		for _, title := range spec.Titles {
			c.titleOf = append(c.titleOf, slices.Index(c.titles, title))
		}
		c.passes, c.counts = make([]eval.Tally, len(c.titles)*len(c.titles)), make([]float64, len(c.titles)*len(c.titles))
	}
	return c
}

// Add counts a game.
func (c *Counter) Add(o *eval.Outcome) {
	c.moves.Add(float64(len(o.Moves)), 1)
	c.decisions.Add(float64(o.Decisions), 1)
	for player, points := range o.Returns {
		c.scores[player].Add(points, float64(c.spec.Rounds))
		c.wins[player].Add(o.Wins(player), float64(c.spec.Rounds))
		c.matchWins[player].Add(o.MatchWin(player), 1)
	}
	n := len(c.titles)
	if n == 0 {
		return
	}
	clear(c.counts)
	for i, next := range o.Places[c.spec.Players:] {
		c.counts[c.titleOf[o.Places[i]]*n+c.titleOf[next]]++
	}
	for from := range n {
		row, holders := c.counts[from*n:][:n], 0.0
		for _, count := range row {
			holders += count
		}
		for to, count := range row {
			c.passes[from*n+to].Add(count, holders)
		}
	}
}

// Statistics sums up the games so far, given each player's agent.
func (c *Counter) Statistics(agents []string) Statistics {
	s := Statistics{Games: c.moves.Samples(), Moves: c.moves.Interval(0, math.Inf(1)), Decisions: c.decisions.Interval(0, math.Inf(1))}
	for player, agent := range agents {
		s.Seats = append(s.Seats, Seat{player, agent, c.scores[player].Interval(-1, 1), c.wins[player].Interval(0, 1), c.matchWins[player].Interval(0, 1)})
	}
	for from, title := range c.titles {
		row := Succession{title, map[string]eval.Interval{}}
		for to, next := range c.titles {
			row.Next[next] = c.passes[from*len(c.titles)+to].Interval(0, 1)
		}
		s.Titles = append(s.Titles, row)
	}
	return s
}
