package solver_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rlcard/rlcard/agents/solver"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

func ExampleSolver_Winning() {
	game, err := ruler.Rules().Make(env.Options{"players": 2})
	if err != nil {
		log.Fatal(err)
	}
	// 2 A A must beat a king, and the opponent holds 3 4.
	p := solver.Position{
		Hand:  cards.Counts{0: 1, cards.Ace: 2},
		Other: cards.Counts{1: 1, 2: 1},
		Top:   ruler.Play(cards.King, 1),
	}
	winning, err := solver.New(solver.Options{}).Winning(context.Background(), p)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(env.Names(game, winning))
	// Output: [pass Ax1 Ax2]
}
