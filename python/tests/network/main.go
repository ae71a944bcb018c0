// Command network gives the Python tests the Go network's outputs. It reads a model, a
// seed and each step's actions, and judges every position that they pass through.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/batch"
	"github.com/rlcard/rlcard/models/nn"
)

func main() {
	var job struct {
		Model   string
		Seed    uint64
		Actions [][]env.Action
	}
	check(json.NewDecoder(os.Stdin).Decode(&job))
	network, err := agents.LoadModel(job.Model)
	check(err)
	table, _ := agents.TableOf(job.Model)
	game, err := env.Make(table.Game, table.Options)
	check(err)

	var probabilities [][]float32
	var values []float32
	tables, evaluator := batch.New(game, len(job.Actions[0]), job.Seed), nn.NewEvaluator(network)
	for _, actions := range job.Actions {
		for i := range actions {
			view, position := tables.View(i), nn.NewBatch(network.Shape())
			observation, features := nn.AddRow(position, view.Legal())
			view.Observe(observation)
			view.Features(features)
			scores, value := evaluator.Run(position)
			nn.Softmax(scores, scores)
			row := make([]float32, game.Spec().Actions)
			for j, a := range view.Legal() {
				row[a] = scores[j]
			}
			probabilities, values = append(probabilities, row), append(values, value[0])
		}
		_, _, err := tables.Step(actions)
		check(err)
	}
	check(json.NewEncoder(os.Stdout).Encode(map[string]any{"probabilities": probabilities, "values": values}))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
