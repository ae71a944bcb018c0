package agents

import (
	"context"
	"slices"
	"sync"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/nn"
)

// Neural returns an agent that plays a network's most likely action or, with
// sample, draws from its policy. It refuses a table that the network does not fit.
func Neural(network *nn.Network, game env.Game, sample bool) (Policy, error) {
	encoder, err := encoderOf(network, game)
	if err != nil {
		return nil, err
	}
	n := &neural{encoder: encoder, sample: sample}
	n.scratch.New = func() any { return &scratch{nn.NewBatch(network.Shape()), nn.NewEvaluator(network)} }
	return n, nil
}

type neural struct {
	encoder env.Encoder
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
			nn.Softmax(scores, scores)
			choice = turns[i].Rand.Pick(scores)
		}
		dst[i] = turns[i].View.Legal()[choice]
	})
	return nil
}

func (n *neural) Probabilities(_ context.Context, views []env.View) ([][]float32, error) {
	all := make([][]float32, len(views))
	n.score(len(views), func(i int) env.View { return views[i] }, func(i int, scores []float32) {
		if len(scores) > 0 {
			nn.Softmax(scores, scores)
		}
		all[i] = slices.Clone(scores)
	})
	return all, nil
}
