package lookahead

import (
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// supposable is a game of Ruler whose hidden cards can be changed.
type supposable interface {
	env.Env
	Suppose(player int, hand, gave, got cards.Counts)
}

// holding is what a player alone knows. The hand includes the cards that they have played.
type holding struct{ hand, gave, got cards.Counts }

// hidden is what a Ruler player knows of the other hands, from the rules alone.
type hidden struct {
	order   ruler.Order    // by which trades go
	played  []cards.Counts // by player
	known   []cards.Counts // by player: what they have played, and what they hold from the player's own trade
	ceiling []int          // by player: the strength of the best card that they can hold besides
	owners  []int          // of each card that is not known; only its rank is in doubt
	trades  []trade        // between other players
}

// trade is an exchange of the low player's best cards for any of the high player's.
type trade struct{ high, low, cards int }

// newHidden reads a view, and the holdings of any deal that fits it.
func newHidden(view *ruler.View, deal []holding) hidden {
	var h hidden
	me, seats := view.Player(), view.Seats()
	if view.Has(ruler.TwosHigh) {
		h.order = ruler.TwosHigh.Order(false)
	}
	for player, p := range deal {
		seat, played := view.Seat(player), view.Played(player)
		partner := seats[len(seats)-1-seat]
		high, known, ceiling := seat < view.Seat(partner), played, cards.Ranks
		switch traded := p.got.Len(); {
		case player == me:
			known = p.hand
		case traded > 0 && partner == me && high: // the gifts may have been the tribute
			known = played.Plus(p.got.Minus(p.gave).Minus(played))
		case traded > 0 && partner == me:
			known, ceiling = played.Plus(p.got.Minus(played)), h.order.Strength(h.order.List(p.gave)[0])
		case traded > 0 && high:
			h.trades = append(h.trades, trade{player, partner, traded})
		}
		h.played, h.known, h.ceiling = append(h.played, played), append(h.known, known), append(h.ceiling, ceiling)
		h.owners = append(h.owners, slices.Repeat([]int{player}, p.hand.Len()-known.Len())...)
	}
	return h
}

// holdings reads a deal off a game.
func holdings(game env.Env) []holding {
	deal := make([]holding, game.View(0).(*ruler.View).Players())
	for player := range deal {
		v := game.View(player).(*ruler.View)
		deal[player] = holding{v.Hand().Plus(v.Played(player)), v.Gave(), v.Got()}
	}
	return deal
}

// card returns the rank of a random card of a player's, among those that are not known.
func (h *hidden) card(deal []holding, player int, rng *env.Rand) cards.Rank {
	free := deal[player].hand.Minus(h.known[player])
	rank := cards.Rank(0)
	for n := rng.IntN(free.Len()); n >= int(free[rank]); rank++ {
		n -= int(free[rank])
	}
	return rank
}

// swap has two random hidden cards change hands. It returns their owners, and whether the deal is new and possible.
func (h *hidden) swap(deal []holding, rng *env.Rand) (a, b int, ok bool) {
	a, b = h.owners[rng.IntN(len(h.owners))], h.owners[rng.IntN(len(h.owners))]
	x, y := h.card(deal, a, rng), h.card(deal, b, rng)
	deal[a].hand[x]--
	deal[b].hand[x]++
	deal[b].hand[y]--
	deal[a].hand[y]++
	return a, b, a != b && x != y && h.order.Strength(y) <= h.ceiling[a] && h.order.Strength(x) <= h.ceiling[b]
}

// explain fills in the other players' trades: the high player's best cards for the low player's worst.
func (h *hidden) explain(deal []holding) {
	for _, t := range h.trades {
		high, low := &deal[t.high], &deal[t.low]
		gifts, tribute := h.end(low.hand, t.cards, 0, 1), h.end(high.hand, t.cards, cards.Ranks-1, -1)
		high.gave, high.got, low.gave, low.got = gifts, tribute, tribute, gifts
	}
}

// plausibility weighs a deal as View.Sample does: by the ways in which each high player can hold the tribute.
func (h *hidden) plausibility(deal []holding) float64 {
	const handedBack = 0.01
	weight := 1.0
	for _, t := range h.trades {
		tributes, ways := 0, 1.0
		for strength := cards.Ranks - 1; strength >= 0; strength-- {
			rank := h.order.Rank(strength)
			if tributes += int(deal[t.high].hand[rank]); deal[t.low].hand[rank] > 0 {
				break
			}
		}
		for i := range t.cards {
			ways *= float64(tributes-i) / float64(i+1)
		}
		weight *= ways + handedBack
	}
	return weight
}

// end returns the first n cards of a hand, going up or down from a strength.
func (h *hidden) end(hand cards.Counts, n, strength, step int) (first cards.Counts) {
	for ; n > 0; strength += step {
		rank := h.order.Rank(strength)
		first[rank] = min(hand[rank], uint8(n))
		n -= int(first[rank])
	}
	return first
}
