package playout_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/playout"
	"github.com/rlcard/rlcard/env"
)

// What is each opening lead worth, if everyone plays greedily after it?
func ExampleValues() {
	game, err := env.Make("ruler", env.Options{"ranks": 3})
	if err != nil {
		log.Fatal(err)
	}
	rng := env.NewRand(1)
	values, err := playout.Values(context.Background(), game.New().View(0), agents.Greedy(), &rng, playout.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, value := range values {
		fmt.Printf("%s %+.1f\n", game.ActionName(value.Action), value.Reward.Mean)
	}
	// Output:
	// 2x1 +0.9
	// 4x1 -0.0
	// 4x2 +0.7
}
