package lookahead

import (
	"context"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

// Scorer hands use a number for each legal action of count views. A view is valid only until the next is asked for.
type Scorer func(ctx context.Context, count int, view func(i int) env.View, use func(i int, scores []float32)) error

// Sampler returns more deals at each call. Deals at different indexes are independent,
// while those at one index may be alike from one call to the next.
type Sampler func(context.Context) (Belief, error)

// NewSampler returns a Sampler of width deals at a time, which favours those that explain the other players'
// moves. The model gives each move's probability. In Ruler, each deal is first improved by some swaps for each hidden card.
func NewSampler(view env.View, model Scorer, width, swaps int, rng *env.Rand) (Sampler, error) {
	game, moves := view.Sample(rng)
	if v, ok := view.(*ruler.View); ok && len(moves) > 0 {
		c, err := newChains(v, game.(supposable), moves, model, width, swaps, rng)
		return c.next, err
	}
	samples := width
	if len(moves) > 0 {
		samples *= swaps
	}
	probabilities := func(ctx context.Context, views []env.View) ([][]float32, error) {
		all := make([][]float32, len(views))
		return all, model(ctx, len(views), func(i int) env.View { return views[i] }, func(i int, p []float32) { all[i] = slices.Clone(p) })
	}
	return func(ctx context.Context) (Belief, error) {
		belief, err := Believe(ctx, view, probabilities, samples, float64(width)/2, rng)
		return belief.Thin(width, rng), err
	}, nil
}
