package ruler_test

import (
	"fmt"
	"log"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// An agent asks its view what the house rules would make of each play.
func ExampleHouseRules() {
	game, err := ruler.Rules().Make(env.Options{"variants": []string{"president"}})
	if err != nil {
		log.Fatal(err)
	}
	position := ruler.Position{Hand: cards.Counts{cards.Two: 1, cards.Seven: 1, cards.King: 2}, Top: ruler.Play(cards.Seven, 1)}
	view, _, err := position.View(game, new(env.NewRand(1)))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("hand:", view.Order().Show(view.Hand()))
	for _, play := range view.Legal()[1:] {
		fmt.Println(game.ActionName(play), "skips:", view.Skips(play), "clears:", view.Clears(play))
	}
	// Output:
	// hand: 7 K K 2
	// 7x1 skips: true clears: false
	// Kx1 skips: false clears: false
	// 2x1 skips: false clears: true
}
