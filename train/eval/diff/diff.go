// Package diff finds the positions where one agent's move costs most, next to another's.
package diff

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/playout"
	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// maxCost is the gap between the best reward of a round and the worst.
const maxCost = 2

// maxCandidates bounds the memory, since each candidate holds a game.
const maxCandidates = 100_000

// Options says what to compare. A plays among copies of B.
type Options struct {
	A, B       agents.Agent
	Judge      agents.Agent // plays every seat of the playouts; B unless set
	Games      int          // to look for disagreements in
	Candidates int          // how many of the disagreements are played out
	Positions  int          // how many of those are reported
	Playouts   int          // of each move, at a reported position
	Seed       uint64
	Workers    int // 0 for every core
	// Progress, if set, is told the fraction done and what is being done, by one goroutine at a time.
	Progress func(fraction float64, stage string)
}

// The counts that stand for a 0 in Options.
const (
	DefaultGames      = 500
	DefaultCandidates = 300
	DefaultPositions  = 5
	DefaultPlayouts   = 400
)

// Check reports a count that is out of range. It takes 0 as it stands, and not for the default.
func (o Options) Check() error {
	switch {
	case o.Games < 1:
		return errors.New("games must be at least 1")
	case o.Candidates < 1 || o.Candidates > maxCandidates:
		return fmt.Errorf("candidates must be from 1 to %d, not %d", maxCandidates, o.Candidates)
	case o.Positions < 1 || o.Positions > maxCandidates:
		return fmt.Errorf("positions must be from 1 to %d, not %d", maxCandidates, o.Positions)
	case o.Playouts < 2 || o.Playouts > playout.MaxDeals:
		return fmt.Errorf("playouts must be from 2 to %d, not %d", playout.MaxDeals, o.Playouts)
	}
	return nil
}

// Result is how two agents differ.
type Result struct {
	Games         int           `json:"games"`
	Decisions     int           `json:"decisions"`
	Disagreements int           `json:"disagreements"`
	Rate          eval.Interval `json:"disagreement_rate"`
	Candidates    int           `json:"candidates"`
	MeanCost      eval.Interval `json:"mean_cost"` // over all the candidates
	Playouts      int           `json:"playouts"`
	Positions     []Position    `json:"positions"`
}

// Position is a disagreement, measured on playouts that had no part in its selection.
type Position struct {
	A       string          `json:"a"`
	B       string          `json:"b"`
	Cost    eval.Interval   `json:"cost"` // the round's reward after B's move, less that after A's
	Text    string          `json:"text"`
	Request json.RawMessage `json:"request"` // of the bot protocol
}

// Run samples the agents' disagreements, and narrows them down in two stages of playouts.
// A stage's winners owe part of their cost to luck, so the last are measured afresh, and
// are reported in the order of the second stage.
func Run(ctx context.Context, game env.Game, o Options) (Result, error) {
	o.Games, o.Candidates = cmp.Or(o.Games, DefaultGames), cmp.Or(o.Candidates, DefaultCandidates)
	o.Positions, o.Playouts = cmp.Or(o.Positions, DefaultPositions), cmp.Or(o.Playouts, DefaultPlayouts)
	if err := o.Check(); err != nil {
		return Result{}, err
	}
	if o.Judge == nil {
		o.Judge = o.B
	}
	if o.Progress == nil {
		o.Progress = func(float64, string) {}
	}
	result := Result{Games: o.Games, Playouts: o.Playouts, Positions: []Position{}}
	candidates, err := collect(ctx, game, o, &result)
	if err != nil {
		return Result{}, err
	}
	if err := measure(ctx, candidates, o, stage{"first heat", max(o.Playouts/16, 1), 0.1, 0.6}); err != nil {
		return Result{}, err
	}
	result.Candidates, result.MeanCost = len(candidates), meanCost(candidates)
	candidates = costliest(candidates, 3*o.Positions)
	if err := measure(ctx, candidates, o, stage{"second heat", max(o.Playouts/4, 1), 0.6, 0.8}); err != nil {
		return Result{}, err
	}
	candidates = costliest(candidates, o.Positions)
	if err := measure(ctx, candidates, o, stage{"final playouts", o.Playouts, 0.8, 1}); err != nil {
		return Result{}, err
	}
	for _, c := range candidates {
		request, err := protocol.Marshal(game, c.view)
		if err != nil {
			return Result{}, err
		}
		result.Positions = append(result.Positions, Position{game.ActionName(c.a), game.ActionName(c.b), c.cost, c.view.String(), request})
	}
	return result, nil
}

// meanCost counts the positions of one game as one sample.
func meanCost(candidates []*candidate) eval.Interval {
	slices.SortStableFunc(candidates, func(x, y *candidate) int { return x.game - y.game })
	var tally eval.Tally
	var sum, count float64
	for i, c := range candidates {
		sum, count = sum+c.cost.Mean, count+1
		if i == len(candidates)-1 || candidates[i+1].game != c.game {
			tally.Add(sum, count)
			sum, count = 0, 0
		}
	}
	return tally.Interval(-maxCost, maxCost)
}

// costliest returns up to n candidates, no two of which look alike.
func costliest(candidates []*candidate, n int) (kept []*candidate) {
	slices.SortStableFunc(candidates, func(x, y *candidate) int { return cmp.Compare(y.cost.Mean, x.cost.Mean) })
	seen := map[string]bool{}
	for _, c := range candidates {
		if text := c.view.String(); len(kept) < n && !seen[text] {
			kept, seen[text] = append(kept, c), true
		}
	}
	return kept
}
