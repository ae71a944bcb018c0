package exact

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// Dealer is an optional interface of a Game in which suits play no part. It lets deals that
// differ in nothing that matters count as one. Without it, every order of the deck is a deal.
type Dealer interface {
	// Piles lists the places in the shuffled deck, grouped so that the order within a group
	// makes no difference: each player's hand, say.
	Piles() [][]int
}

// deal is a shuffled deck, and the probability of all the decks that it stands for.
type deal struct {
	deck        []cards.Card
	probability float64
}

// start begins a game with the deal. The script reports any further random event as an error.
func (d deal) start(e env.Env) *env.Script {
	script := &env.Script{Deals: [][]cards.Card{d.deck}}
	e.Start(script.Replay())
	return script
}

// listDeals returns every deal of a game that shuffles once.
func listDeals(game env.Game) ([]deal, error) {
	var script env.Script
	game.New().Start(script.Record(0))
	if game.Spec().Rounds > 1 || len(script.Deals) != 1 {
		return nil, fmt.Errorf("%w: it must be a single round, with a single deal", ErrTooLarge)
	}
	l := lister{deck: script.Deals[0]}
	kind := func(card cards.Card) int { return int(card) }
	if dealer, ok := game.(Dealer); ok {
		l.piles, kind = dealer.Piles(), func(card cards.Card) int { return int(card.Rank()) }
	} else {
		for place := range l.deck {
			l.piles = append(l.piles, []int{place})
		}
	}
	l.kinds = make([][]cards.Card, kind(slices.Max(l.deck))+1)
	for _, card := range l.deck {
		l.kinds[kind(card)] = append(l.kinds[kind(card)], card)
	}
	if l.fill(0, 0, 0, len(l.deck), 1); len(l.deals) > maxDeals {
		return nil, fmt.Errorf("%w: it has over %d deals", ErrTooLarge, maxDeals)
	}
	return l.deals, nil
}

// lister shares the cards out among the piles in every way.
type lister struct {
	piles [][]int
	kinds [][]cards.Card // the cards still to be dealt, grouped with those that play alike
	deck  []cards.Card
	deals []deal
}

// fill completes a pile that holds some cards, from the given kind up, and then the later piles.
// A pile is a hypergeometric draw from the cards that were left when it was begun.
func (l *lister) fill(pile, held, kind, left int, probability float64) {
	switch {
	case len(l.deals) > maxDeals:
	case pile == len(l.piles):
		l.deals = append(l.deals, deal{slices.Clone(l.deck), probability})
	case held == len(l.piles[pile]):
		l.fill(pile+1, 0, 0, left-held, probability/combin.GeneralizedBinomial(float64(left), float64(held)))
	default:
		places, all, later := l.piles[pile][held:], l.kinds[kind], 0
		for _, others := range l.kinds[kind+1:] {
			later += len(others)
		}
		for n := max(len(places)-later, 0); n <= min(len(places), len(all)); n++ {
			for i, card := range all[:n] {
				l.deck[places[i]] = card
			}
			l.kinds[kind] = all[n:]
			l.fill(pile, held+n, kind+1, left, probability*float64(combin.Binomial(len(all), n)))
		}
		l.kinds[kind] = all
	}
}
