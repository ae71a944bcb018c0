package diff_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval/diff"
)

func ExampleRun() {
	game, err := env.Make("ruler", nil)
	if err != nil {
		log.Fatal(err)
	}
	result, err := diff.Run(context.Background(), game, diff.Options{A: agents.Random(), B: agents.Greedy(), Games: 400, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("random scores %.3f, and its moves cost %.3f\n", result.Score.Mean, result.Total.Cost.Mean)
	fmt.Println(result.BySituation[0].Situation)
	// Output:
	// random scores -0.653, and its moves cost 0.653
	// Following a single card, when the shortest other hand has at most 2 cards, A passes where B beats it
}
