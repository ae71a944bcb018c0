package games

import (
	"cmp"

	"github.com/rlcard/rlcard/env"
)

// Position is a person's turn, as far as they have typed it. Each game reads the fields that it has flags for.
type Position struct {
	Hand, Top, Played, Gave, Got Cards
	CardsLeft, Passed, Taken     []int
	Title, Phase                 string
	Reversed                     bool
}

// View draws what the position leaves open, and says in sentences what it assumed.
// The game must be one whose positions can be typed.
func (p Position) View(game env.Game, rng *env.Rand) (env.View, []string, error) {
	spec := game.Spec()
	if len(p.CardsLeft) == spec.Players && p.CardsLeft[0] == p.Hand.Counts.Len() { // they began with their own
		p.CardsLeft = p.CardsLeft[1:]
	}
	decks := max(spec.Table.Options.Int("decks"), 1)
	if err := cmp.Or(CheckSuits(decks, &p.Hand, &p.Played), CheckSuits(decks, &p.Hand, &p.Top)); err != nil {
		return nil, nil, err
	}
	return Lookup(spec.Table.Game).Complete(&p, game, rng)
}
