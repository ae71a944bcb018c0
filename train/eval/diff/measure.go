package diff

import (
	"cmp"
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rlcard/rlcard/agents/playout"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/stats"
)

// heat is one pass of playouts. Its name gives it a random stream of its own.
type heat struct {
	name     string
	playouts int
	from, to float64 // its part of the progress bar
}

// measure sets the cost of each candidate.
func measure(ctx context.Context, candidates []*candidate, o Options, h heat) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(o.Workers, runtime.GOMAXPROCS(0)))
	var progress sync.Mutex
	done := 0
	for i, c := range candidates {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			rng := env.NewRand(env.Nth(env.Stream(o.Seed, h.name), i))
			values, err := playout.Values(ctx, choice{c.view, []env.Action{c.a, c.b}}, o.Judge, &rng, playout.Options{Deals: h.playouts})
			if err != nil {
				return err
			}
			a, b := values[0].Loss, values[1].Loss // one of them is 0
			c.cost.Mean = a.Mean - b.Mean
			c.cost.Low, c.cost.High = stats.Interval(c.cost.Mean, max(a.StandardError, b.StandardError), h.playouts, -maxCost, maxCost)

			progress.Lock()
			defer progress.Unlock()
			done++
			o.Progress(h.from+(h.to-h.from)*float64(done)/float64(len(candidates)), h.name)
			return nil
		})
	}
	return group.Wait()
}

// choice narrows a view to the actions that are to be played out.
type choice struct {
	env.View
	actions []env.Action
}

func (c choice) Legal() []env.Action { return c.actions }
