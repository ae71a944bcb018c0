package agents

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models"
)

// Neural returns an agent that plays a network's most likely action or, with
// sample, draws from its policy. It refuses a table that the network does not fit.
func Neural(network *models.Network, game env.Game, sample bool) (Policy, error) {
	if err := Fit(network, game); err != nil {
		return nil, err
	}
	n := &neural{sample: sample}
	n.scratch.New = func() any { return &scratch{models.NewBatch(network.Shape()), models.NewEvaluator(network)} }
	return n, nil
}

// Fit reports why a network cannot play at a table. It can when the game, the
// encoding's version and the shapes all agree.
func Fit(network *models.Network, game env.Game) error {
	spec, shape, label := game.Spec(), network.Shape(), network.Label
	switch {
	case label.Game == spec.Table.Game && label.Encoding > spec.Encoding:
		return fmt.Errorf("the model reads encoding %d of %s, and this rlcard has %d: upgrade rlcard",
			label.Encoding, label.Game, spec.Encoding)
	case label.Game != spec.Table.Game || label.Encoding != spec.Encoding ||
		shape.Inputs != spec.Observation || shape.Actions != spec.Actions || shape.Features != spec.Features:
		return fmt.Errorf("the model was trained for %v and does not fit %v: use its table, or train one for this",
			tableOf(network), spec.Table)
	}
	return nil
}

func tableOf(network *models.Network) env.Table {
	table := env.Table{Game: network.Label.Game}
	_ = json.Unmarshal(network.Label.Options, &table.Options) // unreadable options leave the game's defaults
	return table
}

type neural struct {
	sample  bool
	scratch sync.Pool
}

// scratch is one goroutine's working memory.
type scratch struct {
	batch     *models.Batch
	evaluator *models.Evaluator
}

// score runs the network on count views, and hands each one's scores to use.
func (n *neural) score(count int, view func(i int) env.View, use func(i int, scores []float32)) {
	s := n.scratch.Get().(*scratch)
	defer n.scratch.Put(s)
	s.batch.Reset()
	for i := range count {
		v := view(i)
		observation, features := models.AddRow(s.batch, v.Legal())
		v.Observe(observation)
		v.Features(features)
	}
	scores, _ := s.evaluator.Run(s.batch)
	for i := range count {
		from, to := s.batch.Span(i)
		use(i, scores[from:to])
	}
}

func (n *neural) Act(_ context.Context, dst []env.Action, turns []Turn) error {
	n.score(len(turns), func(i int) env.View { return turns[i].View }, func(i int, scores []float32) {
		choice := models.Best(scores)
		if n.sample {
			models.Softmax(scores, scores)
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
			models.Softmax(scores, scores)
		}
		all[i] = slices.Clone(scores)
	})
	return all, nil
}
