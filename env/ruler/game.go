// Package ruler is Peasant to Ruler, by Dave Eyerly: a climbing game whose
// finishing order gives titles, seats and a trade of cards in the next round. It is
// of the President family, and can be played by that game's [HouseRules].
//
// docs/ruler.md has the rules and the encodings.
package ruler

import (
	"fmt"
	"slices"
	"sync"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/internal/common"
)

const (
	maxPlayers = 20
	maxDecks   = 4
	maxCopies  = maxDecks * cards.Suits
	minHand    = 3
)

const summary = `By Dave Eyerly, for ages 4 and up. Get rid of your cards before the others do,
and you are the Ruler!

Actions: pass, 7x2 (two 7s), give:7.
`

// Rules describes the game. Rules().Make(nil) sets up the default table.
func Rules() env.Rules {
	return env.Rules{
		Name:  "ruler",
		Title: "Peasant to Ruler",
		Text:  summary,
		Options: []env.Option{
			{Name: "players", Help: "players at the table", Min: 2, Max: maxPlayers, Default: 4},
			{Name: "decks", Help: "decks shuffled together; by default one for every 5 players", Min: 1, Max: maxDecks},
			{Name: "ranks", Help: "play with the lowest N ranks only", Min: 2, Max: cards.Ranks, Default: cards.Ranks},
			{Name: "rounds", Help: "rounds in a game", Min: 1, Max: 1000, Default: 3},
			{Name: "variants", Help: "house rules; president is short for the first four", Choices: slices.Clone(houseRuleNames)},
		},
		New: newGame,
	}
}

// game is what never changes at a table.
type game struct {
	players, decks, ranks, rounds int
	house                         HouseRules

	order  Order        // before any revolution
	copies int          // cards of each rank
	deck   []cards.Card // in order
	all    cards.Counts // the deck by rank
	trades []trade      // in the order in which cards are given back
	gifts  int          // cards given back in a round

	levels [2]*levels              // encoding 2's, in the plain order and reversed
	points [maxPlayers + 2]float32 // by place

	outlooks sync.Pool // of encoding 3
}

// trade is an exchange between two seats: the low one's best cards for any of the high one's.
type trade struct{ high, low, cards int }

func newGame(options env.Options) (env.Game, error) {
	g := &game{players: options.Int("players"), decks: options.Int("decks"), ranks: options.Int("ranks"), rounds: options.Int("rounds")}
	if g.decks == 0 {
		g.decks = (g.players + 4) / 5
	}
	var err error
	if g.house, err = parseHouseRules(options.List("variants")); err != nil {
		return nil, err
	}
	g.order, g.copies, g.deck = g.house.Order(false), g.decks*cards.Suits, cards.Deck(g.decks, g.ranks)
	if len(g.deck) < minHand*g.players {
		return nil, fmt.Errorf("ruler: %d cards are too few for %d players, who need %d each: use more decks or ranks, or fewer players",
			len(g.deck), g.players, minHand)
	}
	for i, card := range g.deck { // the lowest ranks of this table's order
		rank := g.order.Rank(int(card.Rank()))
		g.deck[i] = cards.Spade(rank) + card%cards.Suits
		g.all[rank]++
	}
	for i, order := range []Order{g.order, g.house.Order(true)} {
		g.levels[i] = newLevels(order, order.strongest(&g.all))
	}
	for place := range g.players {
		_, points := g.title(place)
		g.points[place] = float32(points)
	}
	g.trades, g.gifts = []trade{{0, g.players - 1, 2}}, 2
	if g.players >= 4 {
		g.trades, g.gifts = append(g.trades, trade{1, g.players - 2, 1}), 3
	}
	return g, nil
}

func (g *game) Spec() env.Spec {
	titles := make([]string, g.players)
	for place := range titles {
		titles[place], _ = g.title(place)
	}
	options := env.Options{"players": g.players, "decks": g.decks, "ranks": g.ranks, "rounds": g.rounds}
	if g.house != 0 {
		options["variants"] = common.VariantNames(g.house, houseRuleNames)
	}
	encoding := g.ownEncoding()
	return env.Spec{
		Table:       env.Table{Game: "ruler", Options: options},
		Players:     g.players,
		Rounds:      g.rounds,
		Encoding:    encoding.Version,
		Actions:     g.actions(),
		Observation: encoding.Observation,
		Features:    encoding.Features,
		Titles:      titles,
	}
}

func (g *game) New() env.Env {
	e := g.newEnvironment(state{})
	e.Reset(0)
	return e
}

func (g *game) actions() int { return 1 + (g.copies+1)*cards.Ranks }

// title returns the name and the points of a finishing place.
func (g *game) title(place int) (string, float64) {
	switch last := g.players - 1; {
	case place == 0:
		return "Ruler", 1
	case place == last:
		return "Peasant", -1
	case g.players >= 4 && place == 1:
		return "Vice Ruler", 0.5
	case g.players >= 4 && place == last-1:
		return "Vice Peasant", -0.5
	}
	return "Commoner", 0
}

// dealt returns the size of a seat's hand, after the deal and again after the trades.
func (g *game) dealt(seat int) int { return (len(g.deck) - seat + g.players - 1) / g.players }
