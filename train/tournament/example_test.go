package tournament_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/tournament"
)

func ExampleRun() {
	game, err := env.Make("ruler", nil)
	if err != nil {
		log.Fatal(err)
	}
	strongest := agents.Func(func(view env.View, _ *env.Rand) env.Action {
		legal := view.Legal()
		return legal[len(legal)-1]
	})
	result, err := tournament.Run(context.Background(), game, []tournament.Entrant{
		{Name: "random", Agent: agents.Random()},
		{Name: "strongest first", Agent: strongest},
		{Name: "greedy", Agent: agents.Greedy()},
	}, tournament.Options{Games: 200, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range result.Ratings {
		fmt.Printf("%s %+.0f [%+.0f, %+.0f]\n", r.Agent, r.Rating, r.Low, r.High)
	}
	// Output:
	// greedy +260 [+248, +273]
	// random -80 [-87, -73]
	// strongest first -180 [-191, -169]
}
