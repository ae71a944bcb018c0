// Package eval measures agents on duplicate deals, with an interval on every figure.
package eval

import (
	"context"
	"fmt"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

// Options adjusts Run.
type Options struct {
	Games   int // rounded up to whole sets
	Seed    uint64
	Workers int // 0 for every core
	// Each, if set, is shown every game in order. The agent has index 0 in its Seats.
	Each func(*Outcome) error
}

// Result is how an agent fared.
type Result struct {
	Games   int      `json:"games"`
	Score   Interval `json:"score"`    // mean reward a round: from -1 to 1, and 0 among equals
	WinRate Interval `json:"win_rate"` // share of rounds won
}

// Run seats the agent among copies of another. Each set of deals is played once
// with the agent as each player, and counts as one sample.
func Run(ctx context.Context, game env.Game, agent, against agents.Agent, options Options) (Result, error) {
	if options.Games < 1 {
		return Result{}, fmt.Errorf("an evaluation needs at least 1 game, not %d", options.Games)
	}
	spec := game.Spec()
	players := spec.Players
	schedule := Schedule{
		Agents: []agents.Agent{agent, against},
		Games:  (options.Games + players - 1) / players * players,
		Seed:   options.Seed, Workers: options.Workers,
		Seat: func(dst []int, game int) int {
			for player := range dst {
				dst[player] = 1
			}
			dst[game%players] = 0
			return game / players
		},
	}
	var score, winRate Tally
	var points, wins float64
	err := Play(ctx, game, schedule, func(o *Outcome) error {
		player := o.Game % players
		points, wins = points+o.Returns[player], wins+o.Wins(player)
		if player == players-1 {
			score.Add(points, float64(players*spec.Rounds))
			winRate.Add(wins, float64(players*spec.Rounds))
			points, wins = 0, 0
		}
		if options.Each != nil {
			return options.Each(o)
		}
		return nil
	})
	if err != nil {
		return Result{}, err
	}
	return Result{Games: schedule.Games, Score: score.Interval(-1, 1), WinRate: winRate.Interval(0, 1)}, nil
}
