package diff

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/rlcard/rlcard/agents/playout"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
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
			c.cost = interval(a.Mean-b.Mean, max(a.StandardError, b.StandardError), h.playouts)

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

// interval is Student's, widened as a Tally's is for outcomes too rare to have been seen.
func interval(mean, standardError float64, playouts int) eval.Interval {
	if playouts < 2 {
		return eval.Interval{Mean: mean, Low: -maxCost, High: maxCost}
	}
	n := float64(playouts)
	margin := standardError * distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)
	unseen := 1 - math.Pow(0.05, 1/n)
	below, above := max(margin, unseen*(maxCost+mean)), max(margin, unseen*(maxCost-mean))
	return eval.Interval{Mean: mean, Low: max(mean-below, -maxCost), High: min(mean+above, maxCost)}
}
