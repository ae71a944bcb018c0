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

// stage is one pass of playouts.
type stage struct {
	stream   string // names its random choices, so another name gives other results
	playouts int
	from, to float64 // its part of the progress bar
}

// measure sets the cost of each candidate.
func measure(ctx context.Context, candidates []*candidate, o Options, s stage) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(o.Workers, runtime.GOMAXPROCS(0)))
	var progress sync.Mutex
	done := 0
	for i, c := range candidates {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			rng := env.NewRand(env.Nth(env.Stream(o.Seed, s.stream), i))
			values, err := playout.Values(ctx, c.view, o.Judge, &rng, playout.Options{Deals: s.playouts, Actions: []env.Action{c.a, c.b}})
			if err != nil {
				return err
			}
			a, b := values[0].Loss, values[1].Loss // one of them is 0
			c.cost.Mean = a.Mean - b.Mean
			c.cost.Low, c.cost.High = stats.Interval(c.cost.Mean, max(a.StandardError, b.StandardError), s.playouts, -maxCost, maxCost)

			progress.Lock()
			defer progress.Unlock()
			done++
			o.Progress(s.from+(s.to-s.from)*float64(done)/float64(len(candidates)), "playouts")
			return nil
		})
	}
	return group.Wait()
}
