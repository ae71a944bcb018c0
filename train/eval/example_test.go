package eval_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
	"github.com/rlcard/rlcard/train/eval"
)

// Is it worth keeping sets together? Write the rule, and measure it against greedy.
func Example() {
	wholeSets := agents.Func(func(view env.View, _ *env.Rand) env.Action {
		v := view.(*ruler.View)
		for _, action := range v.Legal() { // weakest first
			if rank, count := ruler.Cards(action); count > 0 && count == int(v.Hand()[rank]) {
				return action
			}
		}
		return v.Legal()[0] // pass, or give the lowest card
	})

	game, err := env.Make("ruler", nil)
	if err != nil {
		log.Fatal(err)
	}
	result, err := eval.Run(context.Background(), game, wholeSets, agents.Greedy(), eval.Options{Games: 4000, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Score)
	// Output: 0.580 [0.564, 0.596]
}

// A sequential test plays only as many games as its verdict needs.
func ExampleSPRT() {
	game, err := env.Make("ruler", nil)
	if err != nil {
		log.Fatal(err)
	}
	options := eval.Options{Games: 1_000_000, SPRT: &eval.SPRT{H0: 0, H1: 0.02}}
	result, err := eval.Run(context.Background(), game, agents.Greedy(), agents.Random(), options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict, "after", result.Games, "games")
	// Output: better after 800 games
}
