package advice

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/playout"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/stats"
)

// solverBudget gives up on an exact answer after about a tenth of a second.
const solverBudget = 1 << 20

// playOut fills in the values by playouts.
func (a *Adviser) playOut(ctx context.Context, actions []Action, views []env.View, seed uint64) error {
	rng, deals := env.NewRand(seed), max(cmp.Or(a.Deals, playout.DefaultDeals), 2)
	view := views[0]
	others, _ := a.player.(agents.Policy)
	if len(views) > 1 { // what the others did is made up, and so is no evidence
		view, others = &inTurn{View: view, views: views}, nil
	}
	values, err := playout.Values(ctx, view, a.player, &rng, playout.Options{Deals: deals, Others: others})
	if err != nil {
		return err
	}
	for i, v := range values {
		low, high := stats.Interval(v.Reward.Mean, v.Reward.StandardError, deals, -1, 1)
		actions[i].Value, actions[i].Low, actions[i].High = round(v.Reward.Mean), round(low), round(high)
		actions[i].Loss, actions[i].LossMargin = round(v.Loss.Mean), round(min(stats.Margin(v.Loss.StandardError, deals), 2))
	}
	return nil
}

// inTurn is a view that samples each deal from the next of several.
type inTurn struct {
	env.View
	views   []env.View
	sampled int
}

func (t *inTurn) Sample(rng *env.Rand) (env.Env, []env.Action) {
	t.sampled++
	return t.views[t.sampled%len(t.views)].Sample(rng)
}

// solve fills in exact values, and reports whether the position has them.
func (a *Adviser) solve(ctx context.Context, actions []Action, views []env.View) bool {
	if !a.solver.Open(views[0]) || !sameCards(views) {
		return false
	}
	values := a.solver.Values(ctx, views[0])
	for i, value := range values {
		actions[i].Value, actions[i].Low, actions[i].High, actions[i].Loss = value, value, value, slices.Max(values)-value
	}
	return values != nil
}

// sameCards reports whether some views, which each hide nothing, show one and the same table.
func sameCards(views []env.View) bool {
	table := func(view env.View) string { return fmt.Sprint(env.Imagine(view, new(env.Rand))) }
	first := table(views[0])
	return !slices.ContainsFunc(views[1:], func(view env.View) bool { return table(view) != first })
}

// round drops digits that mean nothing, and the sign of a zero.
func round(x float64) float64 { return math.Round(x*1e6)/1e6 + 0 }
