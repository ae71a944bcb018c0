package eval

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
)

// The indices of Run's agents in an Outcome's Seats.
const (
	agentIndex = iota
	againstIndex
	versusIndex
	firstOpponentIndex
)

// Options adjusts Run.
type Options struct {
	Games   int // rounded up to whole sets; with Precision or SPRT, the most to play
	Seed    uint64
	Workers int // 0 for every core

	// Opponents, if set, take the place of the agent that Run plays against, which may
	// then be nil. There is one for each other player, clockwise from the agent's left.
	Opponents []agents.Agent
	// Deals, if set, has the cards of each set, in place of fresh ones. The run ends when they do.
	Deals []record.Deals
	// FirstSet is how many sets to skip, as when playing again those of a [Failure].
	FirstSet int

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
	// one that it plays against is 1, Versus is 2, and the Opponents count from 3.
	Each func(*Outcome) error
	// Progress, if set, is told of each of the agent's games, in the stage "playing". With a stopping rule, the fraction is a guess.
	Progress func(stage string, fraction float64)
}

// Check reports why Run would refuse the options.
func (o Options) Check() error {
	switch limit := o.limit(); {
	case o.Games < 1 || o.Games > math.MaxInt/4:
		return fmt.Errorf("an evaluation needs from 1 to %d games, not %d", math.MaxInt/4, o.Games)
	case o.FirstSet < 0 || o.FirstSet > math.MaxInt/1024 || o.Deals != nil && o.FirstSet >= len(o.Deals):
		return fmt.Errorf("there is no set %d of the deals", o.FirstSet+1)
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
	// MatchWinRate is the share of games won on total points. A stored result may lack it.
	MatchWinRate Interval `json:"match_win_rate,omitzero"`

	// Each of the rest is there only if the Options asked for it.
	Versus     *Result   `json:"versus,omitempty"`
	Difference *Interval `json:"difference,omitempty"` // Score less that of Versus, paired set by set
	Verdict    Verdict   `json:"verdict,omitempty"`
	*Breakdown
}

// Judged returns the figure that the stopping rules look at, and its name.
func (r Result) Judged() (name string, figure Interval) {
	if r.Difference != nil {
		return "difference", *r.Difference
	}
	return "score", r.Score
}

var errEnough = errors.New("a stopping rule was met")

// Run seats the agent among copies of another. Each set of deals is played once
// with the agent as each player, and counts as one sample. If the play fails or is
// cancelled, Run returns the result of the whole sets so far beside the error.
func Run(ctx context.Context, game env.Game, agent, against agents.Agent, options Options) (Result, error) {
	if err := options.Check(); err != nil {
		return Result{}, err
	}
	if others := game.Spec().Players - 1; options.Opponents != nil && len(options.Opponents) != others {
		return Result{}, fmt.Errorf("the table needs %d opponents, not %d", others, len(options.Opponents))
	}
	m := newMatch(game.Spec(), options)
	schedule := Schedule{
		Agents: append([]agents.Agent{agentIndex: agent, againstIndex: against, versusIndex: options.Versus}, options.Opponents...),
		First:  options.FirstSet * m.gamesPerSet, Games: m.sets * m.gamesPerSet, Seat: m.seat, Luck: m.luck,
		Seed: options.Seed, Deals: options.Deals, Workers: options.Workers, Prompt: options.Progress != nil,
	}
	err := Play(ctx, game, schedule, m.add)
	if errors.Is(err, errEnough) {
		err = nil
	}
	return m.result(), err
}
