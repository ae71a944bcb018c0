package advice_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/advice"
	"github.com/rlcard/rlcard/env"
)

// With two players nothing is hidden, so the values are exact.
func Example() {
	game, err := env.Make("ruler", env.Options{"players": 2, "ranks": 3})
	if err != nil {
		log.Fatal(err)
	}
	opinion, err := advice.New(game, agents.Greedy()).Advise(context.Background(), game.New().View(0), 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("greedy plays", opinion.Best)
	for _, action := range opinion.Actions {
		fmt.Printf("%s %+.0f\n", action.Name, action.Value)
	}
	// Output:
	// greedy plays 2x3
	// 2x1 -1
	// 3x1 -1
	// 4x1 -1
	// 2x2 -1
	// 4x2 +1
	// 2x3 -1
}
