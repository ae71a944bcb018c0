package advice

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/playout"
	"github.com/rlcard/rlcard/agents/solver"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

// solverBudget gives up on an exact answer after about a tenth of a second.
const solverBudget = 1 << 20

// playOut fills in the values by playouts.
func (a *Adviser) playOut(ctx context.Context, actions []Action, view env.View, seed uint64) error {
	rng, deals := env.NewRand(seed), max(cmp.Or(a.Deals, playout.DefaultDeals), 2)
	others, _ := a.player.(agents.Policy)
	values, err := playout.Values(ctx, view, a.player, &rng, playout.Options{Deals: deals, Others: others})
	if err != nil {
		return err
	}
	// As in an evaluation, intervals allow for outcomes too rare to have been seen.
	t, unseen := distuv.StudentsT{Sigma: 1, Nu: float64(deals - 1)}.Quantile(0.975), 1-math.Pow(0.05, 1/float64(deals))
	for i, v := range values {
		mean, margin := v.Reward.Mean, t*v.Reward.StandardError
		actions[i].Value = round(mean)
		actions[i].Low = round(max(mean-max(margin, unseen*(mean+1)), -1))
		actions[i].High = round(min(mean+max(margin, unseen*(1-mean)), 1))
		actions[i].Loss, actions[i].LossMargin = round(v.Loss.Mean), round(min(t*v.Loss.StandardError, 2))
	}
	return nil
}

// solve fills in exact values, and reports whether the position has them.
func solve(ctx context.Context, actions []Action, view env.View) bool {
	position, ok := solver.PositionOf(view)
	if !ok {
		return false
	}
	winning, err := solver.New(solver.Options{Budget: solverBudget}).Winning(ctx, position)
	if err != nil {
		return false
	}
	table := view.(*ruler.View)
	won, lost := table.Points(table.Players()-2), table.Points(table.Players()-1)
	for i := range actions {
		a := &actions[i]
		a.Value = won
		if !slices.Contains(winning, a.Move) {
			a.Value = lost
			if len(winning) > 0 {
				a.Loss = won - lost
			}
		}
		a.Low, a.High = a.Value, a.Value
	}
	return true
}

// round drops digits that mean nothing, and the sign of a zero.
func round(x float64) float64 { return math.Round(x*1e6)/1e6 + 0 }
