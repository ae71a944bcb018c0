package ruler

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// hands holds a hand for each seat.
type hands [maxPlayers]cards.Counts

// candidates is how many deals Sample chooses among when others have traded.
const candidates = 32

// Sample deals the other hands. The game that it returns stands before this
// round's first lead, and the moves are the round's history.
//
// The player's own trade binds the deal. Other trades only weigh it, since a
// tribute may have been handed back: deals count for more when the gifts can
// have been low cards.
func (v *View) Sample(rng *env.Rand) (env.Env, []env.Action) {
	g, p := v.game, v.public
	trades, tries := v.othersTrades(), 1
	if len(trades) > 0 {
		tries = candidates
	}
	var chosen hands
	total := 0.0
	for range tries {
		deal, weight := v.sampleHands(rng), 1.0
		for _, t := range trades {
			weight *= t.plausibility(g.order, &deal, p.givenIn(g, t))
		}
		total += weight
		if rng.Float64()*total <= weight {
			chosen = deal
		}
	}

	s := state{public: *p, chance: env.Seeded(rng.Uint64())}
	s.private[v.player] = *v.own
	for _, t := range trades {
		tribute, gifts := t.explain(g.order, &chosen, p.givenIn(g, t), rng)
		*s.at(t.high), *s.at(t.low) = private{gave: gifts, got: tribute}, private{gave: tribute, got: gifts}
	}
	if partner := g.partner(v.seat()); partner != v.seat() {
		s.at(partner).gave, s.at(partner).got = v.own.got, v.own.gave
	}
	if len(*v.history) > 0 {
		s.beginPlay(g, p.round, p.playerAt)
	}
	for seat := range g.players {
		s.at(seat).hand = chosen[seat].Minus(s.seats[seat].played)
	}
	moves := make([]env.Action, len(*v.history))
	for i, m := range *v.history {
		moves[i] = env.Action(m.action)
	}
	return g.newEnvironment(s), moves
}

// beginPlay starts a round at its first lead.
func (p *public) beginPlay(g *game, round int, playerAt [maxPlayers]uint8) {
	for p.begin(g, round, playerAt); p.trading(g); {
		p.give(g)
	}
}

// givenIn returns how many cards have been given back in a trade.
func (p *public) givenIn(g *game, t trade) int {
	return min(max(p.given-t.high*g.trades[0].cards, 0), t.cards)
}

func (v *View) othersTrades() (trades []trade) {
	for _, t := range v.game.trades {
		if v.public.round > 0 && t.high != v.seat() && t.low != v.seat() {
			trades = append(trades, t)
		}
	}
	return trades
}

// ceiling returns the strength of the best card that the player's partner can have kept from the deal.
func (v *View) ceiling() int {
	if order := v.game.order; v.own.got.Len() > 0 && v.seat() < v.game.partner(v.seat()) {
		return order.Strength(order.weakest(&v.own.got))
	}
	return cards.Ranks - 1
}

// sampleHands shares out the unseen cards. Each hand includes what its seat has played.
func (v *View) sampleHands(rng *env.Rand) (deal hands) {
	me, partner := v.seat(), v.game.partner(v.seat())
	v.withPartner(&deal[partner])
	var buffer [maxCopies * cards.Ranks]cards.Rank
	pool, eligible, ceiling, order := buffer[:0], 0, v.ceiling(), v.game.order
	for strength, n := range order.Sort(v.Unseen().Minus(deal[partner])) {
		for range n {
			pool = append(pool, order.Rank(strength))
		}
		if strength == ceiling {
			eligible = len(pool)
		}
	}
	fill := func(seat, from int) { // from the first cards of the pool
		for range int(v.public.seats[seat].left) - deal[seat].Len() {
			i := rng.IntN(from)
			deal[seat][pool[i]]++
			pool[i], pool, from = pool[0], pool[1:], from-1
		}
	}
	deal[me] = v.own.hand
	fill(partner, eligible)
	for seat := range v.game.players {
		fill(seat, len(pool))
		deal[seat] = deal[seat].Plus(v.public.seats[seat].played)
	}
	return deal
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

// plausibility counts the ways in which the high seat can hold the tribute.
func (t trade) plausibility(order Order, h *hands, given int) float64 {
	const handedBack = 0.01
	_, tributes := t.split(order, h, given)
	ways := 1.0
	for i := range t.cards {
		ways *= float64(tributes.Len()-i) / float64(i+1)
	}
	return ways + handedBack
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
