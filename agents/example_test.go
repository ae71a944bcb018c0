package agents_test

import (
	"fmt"
	"log"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

// A registered agent works wherever a name does, and "rlcard tune" finds its parameters.
func ExampleRegister() {
	agents.Register("sloppy", func(arguments string, _ env.Game, options agents.Options) (agents.Agent, error) {
		p := struct {
			Slip float64 `min:"0" max:"1" tune:"0:0.5" help:"the chance of a random move"`
		}{Slip: 0.1}
		err := options.ParseArguments(arguments, &p)
		return agents.Func(func(view env.View, rng *env.Rand) env.Action {
			if legal := view.Legal(); rng.Float64() < p.Slip {
				return legal[rng.IntN(len(legal))]
			}
			return view.Greedy()
		}), err
	})

	game, err := env.Make("ruler", nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(agents.Parameters("sloppy:slip=0.2", game))
	fmt.Println(agents.New("sloppy:slip=2", game, agents.Options{}))
	// Output:
	// [{slip the chance of a random move 0.2 0 0.5 false}] <nil>
	// <nil> sloppy:slip=2: slip must be from 0 to 1, not 2
}
