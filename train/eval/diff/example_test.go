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
	result, err := diff.Run(context.Background(), game, diff.Options{A: agents.Random(), B: agents.Greedy(), Games: 50, Candidates: 300, Positions: 1, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	worst := result.Positions[0]
	fmt.Printf("random chose %s, and greedy %s, at a cost of %v\n", worst.A, worst.B, worst.Cost)
	// Output: random chose pass, and greedy 5x1, at a cost of 1.500 [1.474, 1.504]
}
