// Command consumer uses rlcard as another module would: it trains a model, and has it play a game.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train"
)

func main() {
	ctx := context.Background()
	game := must(env.Make("ruler", env.Options{"players": 3}))
	config := train.Defaults()
	config.Table, config.Steps, config.EvalGames = game.Spec().Table, 20_000, 0
	summary := must(train.Run(ctx, "run", config, train.Options{}))
	agent := must(agents.New(summary.Model, game, agents.Options{}))

	e, rng, action, moves := game.New(), env.NewRand(1), make([]env.Action, 1), 0
	for ; e.Player() != env.Nobody; moves++ {
		if err := agent.Act(ctx, action, []agents.Turn{{View: e.View(e.Player()), Rand: &rng}}); err != nil {
			log.Fatal(err)
		}
		must(e.Step(action[0]))
	}
	fmt.Printf("trained on %d decisions, then played a game of %d moves\n", summary.Decisions, moves)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
