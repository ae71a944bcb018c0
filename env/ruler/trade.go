package ruler

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// givenIn returns how many cards have been given back in a trade.
func (p *public) givenIn(g *game, t trade) int {
	return min(max(p.given-t.high*g.trades[0].cards, 0), t.cards)
}

// ceiling returns the strength of the best card that the player's partner can have kept from the deal.
func (v *View) ceiling() int {
	if order := v.game.order; v.own.got.Len() > 0 && v.seat() < v.game.partner(v.seat()) {
		return order.Strength(order.weakest(&v.own.got))
	}
	return cards.Ranks - 1
}

// split takes the gifts to be the low seat's lowest cards, and returns them with
// the cards of the high seat that can then have been the tribute.
func (t trade) split(order Order, h *hands, given int) (gifts, tributes cards.Counts) {
	kept := h[t.low]
	for range given {
		rank := order.weakest(&kept)
		kept[rank]--
		gifts[rank]++
	}
	return gifts, order.between(h[t.high], order.Strength(order.strongest(&kept)), cards.Ranks-1)
}

// explain invents the cards of a trade that led to these hands. While the trade
// is open no card has been played, so it swaps cards until the tribute fits.
func (t trade) explain(order Order, h *hands, given int, rng *env.Rand) (tribute, gifts cards.Counts) {
	gifts, tributes := t.split(order, h, given)
	for given < t.cards && tributes.Len() < t.cards {
		up, down := order.strongest(&h[t.low]), order.weakest(&h[t.high])
		h[t.low][up]--
		h[t.high][up]++
		h[t.high][down]--
		h[t.low][down]++
		gifts, tributes = t.split(order, h, given)
	}
	if tributes.Len() < t.cards {
		best := order.List(h[t.low])
		for _, rank := range best[len(best)-t.cards:] {
			tribute[rank]++
		}
		return tribute, tribute
	}
	list := tributes.List()
	env.Shuffle(list, rng)
	for _, rank := range list[:t.cards] {
		tribute[rank]++
	}
	return tribute, gifts
}
