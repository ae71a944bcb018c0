package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/playout"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// Options says what to compare. A plays among copies of B.
type Options struct {
	A, B agents.Agent
	// Games are rounded up to whole sets. 0 plays until the total is known to within [Precision], or fewer long games.
	Games int

	Judge      agents.Agent // plays every seat of the playouts that judge a position; B unless set
	Candidates int          // how many disagreements are judged as positions
	Positions  int          // how many of those are reported
	Playouts   int          // of each move, at a reported position

	Seed    uint64
	Workers int // 0 for every core
	// Progress, if set, is told what is being done and how far that has come, by one goroutine at a time.
	Progress func(stage string, fraction float64)
}

// The counts that stand for a 0 in Options.
const (
	DefaultCandidates = 200
	DefaultPositions  = 5
	DefaultPlayouts   = 400
)

// Precision is the margin of the total, unless Options.Games is set.
const Precision = 0.02

const (
	maxCost       = 2       // the gap between the best reward of a round and the worst
	maxCandidates = 100_000 // each holds a game
	maxGames      = 1 << 30

	leastRounds, mostRounds = 6_600, 48_000 // by default; a table of over four players starts with fewer
	leastSets               = 5
)

// Check reports a count that is out of range. It takes a 0 as it stands, except in Games.
func (o Options) Check() error {
	switch {
	case o.Games < 0 || o.Games > maxGames:
		return fmt.Errorf("games must be from 1 to %d, not %d", maxGames, o.Games)
	case o.Candidates < 1 || o.Candidates > maxCandidates:
		return fmt.Errorf("candidates must be from 1 to %d, not %d", maxCandidates, o.Candidates)
	case o.Positions < 1 || o.Positions > maxCandidates:
		return fmt.Errorf("positions must be from 1 to %d, not %d", maxCandidates, o.Positions)
	case o.Playouts < 2 || o.Playouts > playout.MaxDeals:
		return fmt.Errorf("playouts must be from 2 to %d, not %d", playout.MaxDeals, o.Playouts)
	}
	return nil
}

// sets returns how many sets of deals to play at least, and at most.
func (o Options) sets(spec env.Spec) (least, most int) {
	if o.Games > 0 {
		least = (o.Games + spec.Players - 1) / spec.Players
		return least, least
	}
	perSet := spec.Rounds * spec.Players
	return max(leastRounds*4/max(spec.Players, 4)/perSet, leastSets), max(mostRounds/perSet, leastSets)
}

// Result is how two agents differ.
type Result struct {
	Games         int           `json:"games"`
	Score         eval.Interval `json:"score"` // A's in these games, as eval measures it
	Decisions     int           `json:"decisions"`
	Disagreements int           `json:"disagreements"`
	Rate          eval.Interval `json:"disagreement_rate"`
	MeanCost      eval.Interval `json:"mean_cost"` // of one disagreement
	// Total is what A loses over all its decisions, and ByKind has its parts, in a game whose views are a [Kinder].
	Total       Loss        `json:"total"`
	ByKind      []Loss      `json:"by_kind"`
	BySituation []Situation `json:"by_situation"` // costliest first; no disagreement is in two

	Candidates int        `json:"candidates"`
	Playouts   int        `json:"playouts"`
	Positions  []Position `json:"positions"`
}

// Run compares two agents.
func Run(ctx context.Context, game env.Game, o Options) (Result, error) {
	o.Positions, o.Playouts = cmp.Or(o.Positions, DefaultPositions), cmp.Or(o.Playouts, DefaultPlayouts)
	o.Candidates = cmp.Or(o.Candidates, DefaultCandidates)
	o.Workers = min(cmp.Or(o.Workers, runtime.GOMAXPROCS(0)), runtime.GOMAXPROCS(0))
	if err := o.Check(); err != nil {
		return Result{}, err
	} else if o.A == nil || o.B == nil {
		return Result{}, errors.New("a comparison needs two agents")
	}
	if o.Judge == nil {
		o.Judge = o.B
	}
	if o.Progress == nil {
		o.Progress = func(string, float64) {}
	}
	least, most := o.sets(game.Spec())

	var found finder
	var candidates []*decision
	choosing := referee{game: game, Options: o, seed: env.Stream(o.Seed, "diff situations"), horizon: 1}
	if err := choosing.play(ctx, least, func(s *set) bool {
		o.Progress("finding situations", float64(s.number+1)/float64(least))
		for _, d := range s.decisions {
			found.add(d)
		}
		if wanted := max(o.Candidates, o.Positions) - len(candidates); wanted > 0 {
			costly := s.costliestOfEachRound()
			candidates = append(candidates, costly[:min(wanted, len(costly))]...)
		}
		return true
	}); err != nil {
		return Result{}, err
	}

	books := newAccounts(game.Spec(), found.best())
	measuring := referee{game: game, Options: o, seed: env.Stream(o.Seed, "diff"), horizon: horizon, whole: true}
	if err := measuring.play(ctx, most, func(s *set) bool {
		books.add(s)
		played, shortfall := float64(s.number+1), books.margin()/Precision
		o.Progress("measuring costs", played/min(max(float64(least), played*shortfall*shortfall), float64(most)))
		return s.number+1 < least || shortfall > 1
	}); err != nil {
		return Result{}, err
	}

	result, judge := books.result(), judge{o, game}
	var err error
	if result.BySituation, err = judge.illustrate(ctx, books.situations); err != nil {
		return Result{}, err
	}
	result.Candidates, result.Playouts = len(candidates), o.Playouts
	result.Positions, err = judge.costliest(ctx, candidates)
	return result, err
}
