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

// Belief is a set of sampled deals, each a game at the view's position.
type Belief struct {
	Games   []env.Env
	Weights []float64 // they sum to 1
}

const (
	// slip is the chance given to any move, so that one odd move rules out no deal.
	slip = 0.01
	// hopeless is how far a sample's log likelihood may fall behind the best before it is dropped.
	hopeless = 6
)

// sample is a deal on its way through the moves since it was dealt.
type sample struct {
	game       env.Env
	moves      []env.Action
	likelihood float64 // its logarithm
}

// Believe samples deals, and weighs each by how likely the model finds the other
// players' moves. The weights are flattened where needed, so that they are worth
// about as much as spread equal ones. Without a model they are all equal.
func Believe(ctx context.Context, view env.View, model Model, deals int, spread float64, rng *env.Rand) (Belief, error) {
	samples := make([]sample, deals)
	for i := range samples {
		samples[i].game, samples[i].moves = view.Sample(rng)
	}
	var views []env.View
	var choosing []*sample
	for {
		views, choosing = views[:0], choosing[:0]
		for i := range samples {
			s := &samples[i]
			for len(s.moves) > 0 && (model == nil || s.game.Player() == view.Player() || len(s.game.Legal()) == 1) {
				if err := s.advance(); err != nil {
					return Belief{}, err
				}
			}
			if len(s.moves) > 0 {
				views, choosing = append(views, s.game.View(s.game.Player())), append(choosing, s)
			}
		}
		if err := ctx.Err(); err != nil || len(views) == 0 {
			return weigh(samples, spread), err
		}
		probabilities, err := model(ctx, views)
		if err != nil {
			return Belief{}, err
		}
		for i, s := range choosing {
			if made := slices.Index(s.game.Legal(), s.moves[0]); made >= 0 {
				s.likelihood += math.Log(slip + (1-slip)*float64(probabilities[i][made]))
			}
			if err := s.advance(); err != nil {
				return Belief{}, err
			}
		}
		samples = prune(samples, int(2*spread))
	}
}

func (s *sample) advance() error {
	_, err := s.game.Step(s.moves[0])
	s.moves = s.moves[1:]
	return err
}

// prune drops the hopeless samples, but keeps the likeliest few whatever they are worth.
func prune(samples []sample, keep int) []sample {
	if len(samples) <= keep {
		return samples
	}
	sorted := make([]float64, len(samples))
	for i, s := range samples {
		sorted[i] = s.likelihood
	}
	slices.Sort(sorted)
	floor := min(sorted[len(sorted)-1]-hopeless, sorted[len(sorted)-1-keep])
	return slices.DeleteFunc(samples, func(s sample) bool { return s.likelihood < floor })
}

// weigh raises the likelihoods to the highest power, up to 1, that leaves an effective sample size of spread.
func weigh(samples []sample, spread float64) Belief {
	b, best := Belief{make([]env.Env, len(samples)), make([]float64, len(samples))}, math.Inf(-1)
	for i, s := range samples {
		b.Games[i], best = s.game, max(best, s.likelihood)
	}
	for power := 1.0; ; power *= 0.85 {
		sum, squares := 0.0, 0.0
		for i, s := range samples {
			w := math.Exp(power * (s.likelihood - best))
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

// Thin returns a belief of at most n samples that stands for this one: it keeps
// the heavy samples, and an even spread of the light ones.
func (b Belief) Thin(n int, rng *env.Rand) (thin Belief) {
	if len(b.Games) <= n {
		return b
	}
	// A sample is kept with the chance weight/light, or for certain if that is over 1.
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

// HeaviestFirst returns the same samples in order of weight.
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
