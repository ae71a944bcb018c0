// Package diff finds the positions where one agent's move costs most, next to another's.
package diff

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// maxCost is the gap between the best reward of a round and the worst.
const maxCost = 2

// Options says what to compare. A plays among copies of B, and Judge plays the playouts.
type Options struct {
	A, B, Judge agents.Agent
	Games       int
	Candidates  int // how many of the disagreements are played out
	Positions   int // how many of those are reported
	Playouts    int // of each move, at a reported position
	Seed        uint64
	Workers     int // 0 for every core
	// Progress is told the fraction done and what is being done, by one goroutine at a time.
	Progress func(fraction float64, stage string)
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

// Run samples the agents' disagreements, and narrows them down in two heats of playouts.
// A heat's winners owe part of their cost to luck, so the last are measured afresh, and
// are reported in the order of the heat.
func Run(ctx context.Context, game env.Game, o Options) (Result, error) {
	result := Result{Games: o.Games, Playouts: o.Playouts, Positions: []Position{}}
	candidates, err := collect(ctx, game, o, &result)
	if err != nil {
		return Result{}, err
	}
	if err := measure(ctx, candidates, o, heat{"first heat", max(o.Playouts/16, 1), 0.1, 0.6}); err != nil {
		return Result{}, err
	}
	result.Candidates, result.MeanCost = len(candidates), meanCost(candidates)
	candidates = costliest(candidates, 3*o.Positions)
	if err := measure(ctx, candidates, o, heat{"second heat", max(o.Playouts/4, 1), 0.6, 0.8}); err != nil {
		return Result{}, err
	}
	candidates = costliest(candidates, o.Positions)
	if err := measure(ctx, candidates, o, heat{"final playouts", o.Playouts, 0.8, 1}); err != nil {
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
