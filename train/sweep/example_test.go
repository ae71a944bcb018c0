package sweep_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/train/sweep"
)

// A network that learns beats one that stands still.
func Example() {
	plan, err := sweep.Parse([]byte(`
		ranks = 5
		steps = "10k"
		rollout = 500
		hidden = 8
		games = 400
		seeds = [1, 2]
		[grid]
		learning-rate = [0, 0.02]`), sweep.Options{})
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "sweep")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	s, err := sweep.Create(dir, plan, agents.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := s.Run(context.Background(), 0, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Best.Name, "is the best of", len(result.Trials), "trials")
	// Output: learning-rate=0.02 is the best of 4 trials
}
