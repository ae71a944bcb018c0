package env_test

import (
	"fmt"
	"log"

	"github.com/rlcard/rlcard/env"
	_ "github.com/rlcard/rlcard/env/games"
)

func Example() {
	game, err := env.Make("ruler", env.Options{"players": 3, "rounds": 1})
	if err != nil {
		log.Fatal(err)
	}
	e, observation := game.New(), make([]float32, game.Spec().Observation)
	for e.Reset(1); ; {
		e.Observe(observation, e.Player())
		result, err := e.Step(e.View(e.Player()).Greedy())
		if err != nil {
			log.Fatal(err)
		}
		if result.Done {
			fmt.Println(result.Rewards)
			break
		}
	}
	// Output: [0 -1 1]
}
