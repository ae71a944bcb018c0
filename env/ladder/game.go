// Package ladder is Alan's Ladder, a counting game, with all its variants.
//
// Cards are handled as rungs, from 0 for the first of a ladder to 12 for the last,
// whichever ranks those are at the table.
//
// docs/ladder.md has the rules and the encoding.
package ladder

import (
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// Rungs is the height of a finished ladder.
const Rungs = cards.Ranks

const (
	lastRung   = Rungs - 1
	deckSize   = Rungs * cards.Suits
	minPlayers = 2
	maxPlayers = 7
	usualHand  = 7
	// maxMoves bounds a game's visible moves: at worst, each card is drawn, then
	// waits while all the others pass, then is played.
	maxMoves = deckSize * (maxPlayers + 1)
)

const summary = `Alan's counting game for children, in which everybody builds a ladder of cards.

Actions: play:7, draw, pass, claim (a win with kings).
`

// Rules describes the game. Rules().Make(nil) sets up the default table.
func Rules() env.Rules {
	return env.Rules{
		Name:  "ladder",
		Title: "Alan's Ladder",
		Text:  summary,
		Options: []env.Option{
			{Name: "players", Help: "players at the table", Min: minPlayers, Max: maxPlayers, Default: 4},
			{
				Name: "hand", Help: "cards dealt to each player: more for a slow game, fewer for a quick one",
				Min: 1, Max: deckSize / minPlayers, Default: usualHand,
			},
			{Name: "variants", Help: "variations on the rules", Choices: slices.Clone(variantNames), Cosmetic: jacob.names()},
		},
		New: newGame,
	}
}

// game is what never changes at a table.
type game struct {
	players, hand int
	variants

	deck   []cards.Card      // in order
	rankOf [Rungs]cards.Rank // by rung
	rungOf [Rungs]uint8      // by rank
	king   int               // the kings' rung
}

func newGame(options env.Options) (env.Game, error) {
	g := &game{players: options.Int("players"), hand: options.Int("hand"), deck: cards.Deck(1, cards.Ranks)}
	var err error
	if g.variants, err = parseVariants(options.List("variants")); err != nil {
		return nil, fmt.Errorf("ladder: %w", err)
	}
	if g.players*g.hand > deckSize {
		return nil, fmt.Errorf("ladder: the deck has %d cards, so %d players can have a hand of 1 to %d cards, not %d",
			deckSize, g.players, deckSize/g.players, g.hand)
	}
	bottom := cards.Ace
	if g.has(aceHigh) {
		bottom = 0
	}
	for rung := range g.rankOf {
		g.rankOf[rung] = (bottom + cards.Rank(rung)) % cards.Ranks
	}
	if g.has(down) {
		slices.Reverse(g.rankOf[:])
	}
	for rung, rank := range g.rankOf {
		g.rungOf[rank] = uint8(rung)
	}
	g.king = int(g.rungOf[cards.King])
	return g, nil
}

func (g *game) Spec() env.Spec {
	return env.Spec{
		Table:       env.Table{Game: "ladder", Options: env.Options{"players": g.players, "hand": g.hand, "variants": g.names()}},
		Players:     g.players,
		Rounds:      1,
		Encoding:    encodingVersion,
		Actions:     actionCount,
		Observation: observationSize,
		Features:    featureCount,
	}
}

func (g *game) New() env.Env {
	e := g.newEnvironment(&state{})
	e.Reset(0)
	return e
}
