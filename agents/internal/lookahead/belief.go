// Package lookahead samples deals that fit a view (determinizations), and plays
// them out. Package playout and the search agent are both built on it.
package lookahead

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/rlcard/rlcard/env"
)

// Model returns a probability for each legal action of each view.
type Model func(ctx context.Context, views []env.View) ([][]float32, error)

// Deal is a sampled deal: a game at the view's position, and how much it counts.
type Deal struct {
	Game   env.Env
	Weight float64

	moves      []env.Action // that have yet to bring the game to that position
	likelihood float64      // of those that have: its logarithm
}

// Belief is some deals, whose weights sum to 1.
type Belief []Deal

const (
	// slip is the chance given to any move, so that one odd move rules out no deal.
	slip = 0.01
	// hopeless is how far a sample's log likelihood may fall behind the best before it is dropped.
	hopeless = 6
)

// Believe samples deals, and weighs each by how likely the model finds the other
// players' moves. The weights are flattened where needed, so that they are worth
// about as much as spread equal ones. Without a model they are all equal.
func Believe(ctx context.Context, view env.View, model Model, deals int, spread float64, rng *env.Rand) (Belief, error) {
	b := make(Belief, deals)
	for i := range b {
		b[i].Game, b[i].moves = view.Sample(rng)
	}
	var views []env.View
	var choosing []*Deal
	for {
		views, choosing = views[:0], choosing[:0]
		for i := range b {
			d := &b[i]
			for len(d.moves) > 0 && (model == nil || d.Game.Player() == view.Player() || len(d.Game.Legal()) == 1) {
				if err := d.advance(); err != nil {
					return nil, err
				}
			}
			if len(d.moves) > 0 {
				views, choosing = append(views, d.Game.View(d.Game.Player())), append(choosing, d)
			}
		}
		if err := ctx.Err(); err != nil || len(views) == 0 {
			return b.weigh(spread), err
		}
		probabilities, err := model(ctx, views)
		if err != nil {
			return nil, err
		}
		for i, d := range choosing {
			if made := slices.Index(d.Game.Legal(), d.moves[0]); made >= 0 {
				d.likelihood += math.Log(slip + (1-slip)*float64(probabilities[i][made]))
			}
			if err := d.advance(); err != nil {
				return nil, err
			}
		}
		b = b.prune(int(2 * spread))
	}
}

func (d *Deal) advance() error {
	_, err := d.Game.Step(d.moves[0])
	d.moves = d.moves[1:]
	return err
}

// descending lists something of each deal, from the greatest down.
func (b Belief) descending(of func(Deal) float64) []float64 {
	values := make([]float64, len(b))
	for i, d := range b {
		values[i] = of(d)
	}
	slices.Sort(values)
	slices.Reverse(values)
	return values
}

// prune drops the hopeless deals, but keeps the likeliest few whatever they are worth.
func (b Belief) prune(keep int) Belief {
	sorted := b.descending(func(d Deal) float64 { return d.likelihood })
	floor := min(sorted[0]-hopeless, sorted[min(keep, len(b)-1)])
	return slices.DeleteFunc(b, func(d Deal) bool { return d.likelihood < floor })
}

// weigh raises the likelihoods to the highest power, up to 1, that leaves an effective sample size of spread.
func (b Belief) weigh(spread float64) Belief {
	best := slices.MaxFunc(b, func(x, y Deal) int { return cmp.Compare(x.likelihood, y.likelihood) }).likelihood
	for power := 1.0; ; power *= 0.85 {
		sum, squares := 0.0, 0.0
		for i, d := range b {
			w := math.Exp(power * (d.likelihood - best))
			b[i].Weight, sum, squares = w, sum+w, squares+w*w
		}
		if sum*sum >= spread*squares || power < 0.01 {
			for i := range b {
				b[i].Weight /= sum
			}
			return b
		}
	}
}

// Thin returns a belief of at most n deals that stands for this one: it keeps
// the heavy deals, and an even spread of the light ones.
func (b Belief) Thin(n int, rng *env.Rand) (thin Belief) {
	if len(b) <= n {
		return b
	}
	// A deal is kept with the chance weight/light, or for certain if that is over 1.
	sorted, rest, light := b.descending(func(d Deal) float64 { return d.Weight }), 1.0, 1/float64(n)
	for heavy := 1; heavy < n && sorted[heavy-1] > light; heavy++ {
		rest -= sorted[heavy-1]
		light = rest / float64(n-heavy)
	}
	due := rng.Float64() * light
	for _, d := range b {
		if d.Weight < light {
			if due -= d.Weight; due >= 0 {
				continue
			}
			due, d.Weight = due+light, light
		}
		thin = append(thin, d)
	}
	return thin
}
