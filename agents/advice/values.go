package advice

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rlcard/rlcard/agents/playout"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/stats"
)

// solverBudget gives up on an exact answer after about a tenth of a second.
const solverBudget = 1 << 20

// playOut fills in the values by playouts.
func (a *Adviser) playOut(ctx context.Context, actions []Action, views []env.View, seed uint64) error {
	rng, deals := env.NewRand(seed), max(cmp.Or(a.Deals, playout.DefaultDeals), 2)
	values, err := playout.ValuesAmong(ctx, views, a.Player, &rng, playout.Options{Deals: deals})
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
	table := func(view env.View) string { return fmt.Sprint(env.Believe(view).Sample(new(env.Rand))) }
	first := table(views[0])
	return !slices.ContainsFunc(views[1:], func(view env.View) bool { return table(view) != first })
}

// round drops digits that mean nothing, and the sign of a zero.
func round(x float64) float64 { return math.Round(x*1e6)/1e6 + 0 }
