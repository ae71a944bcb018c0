package games

import (
	"cmp"

	"github.com/rlcard/rlcard/agents/advice"
	"github.com/rlcard/rlcard/env"
)

// Position is a person's turn, as far as they have typed it. Each game reads the fields that it has flags for.
type Position struct {
	Hand, Top, Played, Gave, Got Cards
	CardsLeft, Passed, Taken     []int
	Title, Phase                 string
	Reversed                     bool
	Round                        int
	History                      *string // nil if none was given
}

// Sketch returns the position at a table, whose game must be one that can be typed.
func (p Position) Sketch(game env.Game) advice.Sketch {
	spec := game.Spec()
	if len(p.CardsLeft) == spec.Players && p.CardsLeft[0] == p.Hand.Counts.Len() { // they began with their own
		p.CardsLeft = p.CardsLeft[1:]
	}
	decks := max(spec.Table.Options.Int("decks"), 1)
	twice := cmp.Or(CheckSuits(decks, &p.Hand, &p.Played), CheckSuits(decks, &p.Hand, &p.Top))
	return advice.Sketch{Guessed: p.CardsLeft == nil, Draw: func(cardsLeft []int, rng *env.Rand) (env.View, []string, error) {
		drawn := p
		if twice != nil {
			return nil, nil, twice
		} else if cardsLeft != nil {
			drawn.CardsLeft = cardsLeft
		}
		return Lookup(spec.Table.Game).Complete(&drawn, game, rng)
	}}
}
