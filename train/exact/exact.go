// Package exact finds the true best response to an agent, at tables small enough to play
// every deal in every way.
//
// The response takes one seat, and copies of the agent take the rest. It sees no hidden card,
// but it remembers its view of the deal and of each of its decisions, and it knows how the
// agent plays. No player can score more against the agent, so this measures how exploitable it is.
package exact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

// The limits keep a search to a few CPU minutes.
const (
	maxDeals     = 100_000
	maxPositions = 100e6
)

// ErrTooLarge is wrapped by the error for a table that is past the limits.
var ErrTooLarge = errors.New("the table is too large for an exact best response")

// Options adjusts BestResponse. The zero value is ready to use.
type Options struct {
	Workers  int                                  // 0 for every core; it changes no result
	Progress func(stage string, fraction float64) // called by one goroutine at a time
}

// Result is the expected score of a best response.
type Result struct {
	Gain  float64   // the mean over the seats
	Seats []float64 // by the player that responds
	Deals int       // how many different ones there are
}

// plan lists the deals, unless the table or the agent must be refused.
func plan(ctx context.Context, game env.Game, agent agents.Agent) ([]deal, error) {
	deals, err := listDeals(game)
	if err != nil {
		return nil, err
	}
	positions, err := estimatePositions(ctx, game, agent, deals)
	if err == nil && positions > maxPositions {
		err = fmt.Errorf("%w: against this agent it has about %.0f million positions, and the limit is %.0f million",
			ErrTooLarge, positions/1e6, maxPositions/1e6)
	}
	return deals, err
}

// BestResponse returns the most that one player can score against copies of an agent.
// The agent must be deterministic, or an [agents.Policy] that draws from its probabilities.
func BestResponse(ctx context.Context, game env.Game, agent agents.Agent, options Options) (Result, error) {
	deals, err := plan(ctx, game, agent)
	if err != nil {
		return Result{}, err
	}
	// Each view of the deal that a player can have starts a search of its own.
	players, e := game.Spec().Players, game.New()
	var searches []*search
	for seat := range players {
		alike, err := groupByView(deals, func(d deal) env.View {
			d.start(e)
			return e.View(seat)
		})
		if err != nil {
			return Result{}, err
		}
		for _, deals := range alike {
			searches = append(searches, &search{game: game, agent: agent, seat: seat, deals: deals})
		}
	}

	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(cmp.Or(options.Workers, runtime.GOMAXPROCS(0)))
	var reporting sync.Mutex
	searched := 0
	for _, s := range searches {
		workers.Go(func() error {
			err := s.run(ctx)
			reporting.Lock()
			defer reporting.Unlock()
			if searched += len(s.deals); err == nil && options.Progress != nil {
				options.Progress("playing every deal", float64(searched)/float64(players*len(deals)))
			}
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return Result{}, err
	}
	result := Result{Seats: make([]float64, players), Deals: len(deals)}
	for _, s := range searches {
		result.Seats[s.seat] += s.score
		result.Gain += s.score / float64(players)
	}
	return result, nil
}

// groupByView puts together the items that a player cannot tell apart, in order of first appearance.
func groupByView[T any](items []T, view func(T) env.View) (groups [][]T, err error) {
	if len(items) == 1 {
		return [][]T{items}, nil
	}
	index := map[string]int{}
	for _, item := range items {
		key, err := view(item).MarshalJSON()
		if err != nil {
			return nil, err
		}
		i, seen := index[string(key)]
		if !seen {
			i, groups = len(groups), append(groups, nil)
			index[string(key)] = i
		}
		groups[i] = append(groups[i], item)
	}
	return groups, nil
}
