// Package lookahead guesses the cards that a view cannot see, and plays the
// guesses out. Package playout and the search agent are both built on it.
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

// Belief is a set of guesses at the hidden cards, each a game at the view's position.
type Belief struct {
	Games   []env.Env
	Weights []float64 // they sum to 1
}

const (
	// slip is the chance given to any move, so that one odd move rules out no deal.
	slip = 0.01
	// hopeless is how far a guess's log likelihood may fall behind the best before it is dropped.
	hopeless = 6
)

// guess is a sampled deal on its way through the moves since it was dealt.
type guess struct {
	game       env.Env
	moves      []env.Action
	likelihood float64 // its logarithm
}

// Believe samples deals, and weighs each by how likely the model finds the other
// players' moves. The weights are flattened where needed, so that they are worth
// about as much as spread equal ones. Without a model they are all equal.
func Believe(ctx context.Context, view env.View, model Model, deals int, spread float64, rng *env.Rand) (Belief, error) {
	guesses := make([]guess, deals)
	for i := range guesses {
		guesses[i].game, guesses[i].moves = view.Sample(rng)
	}
	var views []env.View
	var choosing []*guess
	for {
		views, choosing = views[:0], choosing[:0]
		for i := range guesses {
			g := &guesses[i]
			for len(g.moves) > 0 && (model == nil || g.game.Player() == view.Player() || len(g.game.Legal()) == 1) {
				if err := g.advance(); err != nil {
					return Belief{}, err
				}
			}
			if len(g.moves) > 0 {
				views, choosing = append(views, g.game.View(g.game.Player())), append(choosing, g)
			}
		}
		if err := ctx.Err(); err != nil || len(views) == 0 {
			return weigh(guesses, spread), err
		}
		probabilities, err := model(ctx, views)
		if err != nil {
			return Belief{}, err
		}
		for i, g := range choosing {
			if made := slices.Index(g.game.Legal(), g.moves[0]); made >= 0 {
				g.likelihood += math.Log(slip + (1-slip)*float64(probabilities[i][made]))
			}
			if err := g.advance(); err != nil {
				return Belief{}, err
			}
		}
		guesses = prune(guesses, int(2*spread))
	}
}

func (g *guess) advance() error {
	_, err := g.game.Step(g.moves[0])
	g.moves = g.moves[1:]
	return err
}

// prune drops the hopeless guesses, but keeps the likeliest few whatever they are worth.
func prune(guesses []guess, keep int) []guess {
	if len(guesses) <= keep {
		return guesses
	}
	sorted := make([]float64, len(guesses))
	for i, g := range guesses {
		sorted[i] = g.likelihood
	}
	slices.Sort(sorted)
	floor := min(sorted[len(sorted)-1]-hopeless, sorted[len(sorted)-1-keep])
	return slices.DeleteFunc(guesses, func(g guess) bool { return g.likelihood < floor })
}

// weigh raises the likelihoods to the highest power, up to 1, that leaves an effective sample size of spread.
func weigh(guesses []guess, spread float64) Belief {
	b, best := Belief{make([]env.Env, len(guesses)), make([]float64, len(guesses))}, math.Inf(-1)
	for i, g := range guesses {
		b.Games[i], best = g.game, max(best, g.likelihood)
	}
	for power := 1.0; ; power *= 0.85 {
		sum, squares := 0.0, 0.0
		for i, g := range guesses {
			w := math.Exp(power * (g.likelihood - best))
			b.Weights[i], sum, squares = w, sum+w, squares+w*w
		}
		if sum*sum >= spread*squares || power < 0.01 {
			for i := range b.Weights {
				b.Weights[i] /= sum
			}
			return b
		}
	}
}

// Thin returns a belief of at most n guesses that stands for this one: it keeps
// the heavy guesses, and an even spread of the light ones.
func (b Belief) Thin(n int, rng *env.Rand) (thin Belief) {
	if len(b.Games) <= n {
		return b
	}
	// A guess is kept with the chance weight/light, or for certain if that is over 1.
	sorted, rest, light := slices.Sorted(slices.Values(b.Weights)), 1.0, 1/float64(n)
	for heavy := 1; heavy < n && sorted[len(sorted)-heavy] > light; heavy++ {
		rest -= sorted[len(sorted)-heavy]
		light = rest / float64(n-heavy)
	}
	due := rng.Float64() * light
	for i, w := range b.Weights {
		if w < light {
			due -= w
			if due >= 0 {
				continue
			}
			due, w = due+light, light
		}
		thin.Games, thin.Weights = append(thin.Games, b.Games[i]), append(thin.Weights, w)
	}
	return thin
}

// HeaviestFirst returns the same guesses in order of weight.
func (b Belief) HeaviestFirst() (sorted Belief) {
	order := make([]int, len(b.Games))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(b.Weights[j], b.Weights[i]) })
	for _, i := range order {
		sorted.Games, sorted.Weights = append(sorted.Games, b.Games[i]), append(sorted.Weights, b.Weights[i])
	}
	return sorted
}
