// Package eval measures agents on duplicate deals, with an interval on every figure.
//
// [Run] answers how one agent fares among copies of another. [Play] plays any
// [Schedule] of games, and a [Tally] turns their outcomes into an [Interval].
// docs/evaluation.md explains the statistics.
package eval

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

// The indices of Run's agents in an Outcome's Seats.
const (
	agentIndex = iota
	againstIndex
	versusIndex
)

// Options adjusts Run.
type Options struct {
	Games   int // rounded up to whole sets; with Precision or SPRT, the most to play
	Seed    uint64
	Workers int // 0 for every core

	// Versus, if set, plays the agent's games again in its place, with the same deals
	// and random sources. Precision and SPRT then judge the difference, not the score.
	Versus agents.Agent
	// Precision, if above 0, stops the run once the interval reaches no further than this from the mean.
	Precision float64
	// SPRT, if set, stops the run once the test has a verdict.
	SPRT *SPRT
	// Breakdown asks for the score by seat and by title.
	Breakdown bool

	// Each, if set, is shown every game in order. In its Seats the agent is 0, the
	// one that it plays against is 1, and Versus is 2.
	Each func(*Outcome) error
	// Progress, if set, is told of each of the agent's games, with a guess at how many there will be.
	Progress func(games, expected int)
}

// Check reports why Run would refuse the options.
func (o Options) Check() error {
	switch limit := o.limit(); {
	case o.Games < 1 || o.Games > math.MaxInt/4:
		return fmt.Errorf("an evaluation needs from 1 to %d games, not %d", math.MaxInt/4, o.Games)
	case !(o.Precision >= 0 && o.Precision <= limit):
		return fmt.Errorf("the precision must be above 0 and at most %v, not %v", limit, o.Precision)
	case o.SPRT != nil && !(-limit <= o.SPRT.H0 && o.SPRT.H0 < o.SPRT.H1 && o.SPRT.H1 <= limit):
		return fmt.Errorf("a sequential test needs two scores from %v to %v, the lower first, not %v and %v",
			-limit, limit, o.SPRT.H0, o.SPRT.H1)
	}
	return nil
}

// limit bounds the figure that is judged.
func (o Options) limit() float64 {
	if o.Versus != nil {
		return 2
	}
	return 1
}

// Result is how an agent fared.
type Result struct {
	Games   int      `json:"games"`    // that the agent played; Versus played as many again
	Score   Interval `json:"score"`    // mean reward a round: from -1 to 1, and 0 among equals
	WinRate Interval `json:"win_rate"` // share of rounds won

	// Each of the rest is there only if the Options asked for it.
	Versus     *Result   `json:"versus,omitempty"`
	Difference *Interval `json:"difference,omitempty"` // Score less that of Versus, paired set by set
	Verdict    Verdict   `json:"verdict,omitempty"`
	*Breakdown
}

var errEnough = errors.New("a stopping rule was met")

// Run seats the agent among copies of another. Each set of deals is played once
// with the agent as each player, and counts as one sample. If the play fails or is
// cancelled, Run returns the result of the whole sets so far beside the error.
func Run(ctx context.Context, game env.Game, agent, against agents.Agent, options Options) (Result, error) {
	if err := options.Check(); err != nil {
		return Result{}, err
	}
	m := newMatch(game.Spec(), options)
	schedule := Schedule{
		Agents: []agents.Agent{agentIndex: agent, againstIndex: against},
		Games:  m.sets * m.gamesPerSet, Seat: m.seat, luck: m.luck,
		Seed: options.Seed, Workers: options.Workers,
	}
	if options.Versus != nil {
		schedule.Agents = append(schedule.Agents, options.Versus)
	}
	err := Play(ctx, game, schedule, m.add)
	if errors.Is(err, errEnough) {
		err = nil
	}
	return m.result(), err
}
