package export

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/models/nn"
)

const vectorsFormat = 1

// vector is what a request must give. Its lists follow the request's legal actions.
type vector struct {
	Format        int          `json:"format"`
	Encoder       string       `json:"encoder,omitempty"`
	Encoding      int          `json:"encoding"`
	Observation   []float32    `json:"observation"`
	Actions       []env.Action `json:"actions"`
	Features      [][]float32  `json:"features"`
	Scores        []float32    `json:"scores"`
	Probabilities []float32    `json:"probabilities"`
	Value         float32      `json:"value"`
}

// SaveVectors writes a file of count test vectors, for someone who writes a model's encoder again. Each is a
// line of JSON: a request of the bot protocol, with the network's inputs and outputs in further fields.
//
// They are one in four of the decisions of some games, so that they reach every round. The model
// plays those games, with one move in four at random, so that they reach unusual positions too.
func SaveVectors(ctx context.Context, path string, network *nn.Network, game env.Game, count int, seed uint64) error {
	if err := agents.Fit(network, game); err != nil {
		return err
	}
	encoder, err := env.MakeEncoder(network.Label.Encoder, game)
	if err != nil {
		return err
	}
	file, err := store.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	const mostForced = 100_000 // moves in a row, at a table that offers no choice
	e, rng, forced := game.New(), env.NewRand(env.Stream(seed, "vectors")), 0
	batch, evaluator := nn.NewBatch(network.Shape()), nn.NewEvaluator(network)
	for e.Reset(rng.Uint64()); count > 0 && ctx.Err() == nil; {
		view := e.View(e.Player())
		legal, choice := view.Legal(), 0
		if forced++; forced > mostForced {
			return fmt.Errorf("nobody has a choice to make at %v", game.Spec().Table)
		}
		if len(legal) > 1 {
			v := newVector(view, encoder, batch, evaluator, network.Label.Scores)
			if rng.IntN(4) == 0 {
				if err := v.write(file, game, view); err != nil {
					return err
				}
				count--
			}
			if choice, forced = nn.Best(v.Scores), 0; rng.IntN(4) == 0 {
				choice = rng.IntN(len(legal))
			}
		}
		if result, err := e.Step(legal[choice]); err != nil {
			return err
		} else if result.Done {
			e.Reset(rng.Uint64())
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return file.Commit()
}

func newVector(view env.View, encoder env.Encoder, batch *nn.Batch, evaluator *nn.Evaluator, kind nn.Scores) vector {
	encoding, legal := encoder.Encoding(), view.Legal()
	batch.Reset()
	observation, features := nn.AddRow(batch, legal)
	encoder.Observe(observation, view)
	encoder.Features(features, view)
	v := vector{Format: vectorsFormat, Encoder: encoding.Name, Encoding: encoding.Version, Observation: slices.Clone(observation), Actions: legal}
	for i := range legal {
		v.Features = append(v.Features, append([]float32{}, features[i*encoding.Features:][:encoding.Features]...))
	}
	scores, values := evaluator.Run(batch)
	v.Scores, v.Probabilities, v.Value = scores, make([]float32, len(scores)), values[0]
	kind.Policy(v.Probabilities, scores)
	return v
}

// write joins the vector's fields and the request's in one object.
func (v vector) write(w io.Writer, game env.Game, view env.View) error {
	request, err := protocol.Marshal(game, view)
	if err != nil {
		return err
	}
	fields, err := json.Marshal(v)
	if err == nil {
		_, err = fmt.Fprintf(w, "%s,%s\n", fields[:len(fields)-1], request[1:])
	}
	return err
}
