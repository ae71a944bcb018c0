package agents

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/nn"
)

// Neural returns an agent that plays a network's most likely action or, with
// sample, draws from its policy. A mixture is always drawn from, since its likeliest
// action alone is another and more exploitable player. It refuses a table that the network does not fit.
func Neural(network *nn.Network, game env.Game, sample bool) (Policy, error) {
	encoder, err := encoderOf(network, game)
	if err != nil {
		return nil, err
	}
	n := &neural{encoder: encoder, scores: network.Label.Scores, sample: sample || network.Label.Scores == nn.Mixture}
	n.scratch.New = func() any { return &scratch{nn.NewBatch(network.Shape()), nn.NewEvaluator(network)} }
	return n, nil
}

type neural struct {
	encoder env.Encoder
	scores  nn.Scores // what the network's outputs mean
	sample  bool
	scratch sync.Pool
}

// scratch is one goroutine's working memory.
type scratch struct {
	batch     *nn.Batch
	evaluator *nn.Evaluator
}

// score runs the network on count views, and hands each one's scores to use.
func (n *neural) score(count int, view func(i int) env.View, use func(i int, scores []float32)) {
	s := n.scratch.Get().(*scratch)
	defer n.scratch.Put(s)
	s.batch.Reset()
	for i := range count {
		v := view(i)
		observation, features := nn.AddRow(s.batch, v.Legal())
		n.encoder.Observe(observation, v)
		n.encoder.Features(features, v)
	}
	scores, _ := s.evaluator.Run(s.batch)
	for i := range count {
		from, to := s.batch.Span(i)
		use(i, scores[from:to])
	}
}

func (n *neural) Act(_ context.Context, dst []env.Action, turns []Turn) error {
	n.score(len(turns), func(i int) env.View { return turns[i].View }, func(i int, scores []float32) {
		choice := nn.Best(scores)
		if n.sample {
			n.scores.Policy(scores, scores)
			choice = turns[i].Rand.Pick(scores)
		}
		dst[i] = turns[i].View.Legal()[choice]
	})
	return nil
}

func (n *neural) Probabilities(_ context.Context, views []env.View) ([][]float32, error) {
	all := make([][]float32, len(views))
	n.score(len(views), func(i int) env.View { return views[i] }, func(i int, scores []float32) {
		n.scores.Policy(scores, scores)
		all[i] = slices.Clone(scores)
	})
	return all, nil
}

// scorer hands use a number for each legal action of count views. A view is valid only until the next is asked for.
type scorer func(ctx context.Context, count int, view func(i int) env.View, use func(i int, scores []float32)) error

// logitsOf returns a scorer of a policy's logits. Action values are sharpened to serve as such.
func logitsOf(policy Policy) scorer {
	const logitsPerPoint = 50 // of an action value
	if n, ok := policy.(*neural); ok {
		return func(ctx context.Context, count int, view func(int) env.View, use func(int, []float32)) error {
			n.score(count, view, func(i int, scores []float32) {
				if n.scores == nn.ActionValues {
					scale(scores, logitsPerPoint)
				}
				use(i, scores)
			})
			return ctx.Err()
		}
	}
	return func(ctx context.Context, count int, view func(int) env.View, use func(int, []float32)) error {
		for i := range count {
			all, err := policy.Probabilities(ctx, []env.View{view(i)})
			if err != nil {
				return err
			}
			logits := make([]float32, len(all[0]))
			for j, p := range all[0] {
				logits[j] = float32(math.Log(float64(p)))
			}
			use(i, logits)
		}
		return ctx.Err()
	}
}

func scale(scores []float32, by float32) {
	for i := range scores {
		scores[i] *= by
	}
}
