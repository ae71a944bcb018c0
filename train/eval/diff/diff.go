// Package diff shows where one agent loses points to another: in which kinds of
// decision, and at which positions.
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
	DefaultCandidates = 1000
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
	// Total is what A loses over all its decisions, and ByKind has its parts, in a game whose views are a [Kinder].
	Total     Loss       `json:"total"`
	ByKind    []Loss     `json:"by_kind"`
	Playouts  int        `json:"playouts"`
	Positions []Position `json:"positions"`
}

// Position is a disagreement, measured on playouts that had no part in its selection.
type Position struct {
	Kind    string          `json:"kind,omitempty"`
	A       string          `json:"a"`
	B       string          `json:"b"`
	Cost    eval.Interval   `json:"cost"` // the round's reward after B's move, less that after A's
	Text    string          `json:"text"`
	Request json.RawMessage `json:"request"` // of the bot protocol
	// Test is the position as a test, which any move but A's passes.
	Test eval.Position `json:"-"`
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
	counts := census{o.Games, game.Spec().Rounds, map[class]int{}, map[class]int{}}
	candidates, err := collect(ctx, game, o, counts, &result)
	if err != nil {
		return Result{}, err
	}
	if err := measure(ctx, candidates, o, stage{"first heat", max(o.Playouts/16, 1), 0.1, 0.6}); err != nil {
		return Result{}, err
	}
	result.Candidates, result.MeanCost = len(candidates), meanCost(candidates)
	result.Total, result.ByKind = counts.losses(candidates, result.Disagreements)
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
		result.Positions = append(result.Positions, Position{
			Kind: c.kind, A: game.ActionName(c.a), B: game.ActionName(c.b), Cost: c.cost, Text: c.view.String(), Request: request,
			Test: eval.Position{Game: game, View: c.view, Avoid: []env.Action{c.a}, Generated: true},
		})
	}
	return result, nil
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
