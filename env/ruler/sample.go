package ruler

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// hands holds a hand for each seat.
type hands [maxPlayers]cards.Counts

// Sample draws a deal from the view's [View.Belief]. That has weighed the moves already, so there are none to return.
func (v *View) Sample(rng *env.Rand) (env.Env, []env.Action) { return v.Belief().Sample(rng), nil }

func (b *belief) Sample(rng *env.Rand) env.Env {
	v, g, p := b.view, b.view.game, b.view.public
	var deal hands // each with the cards that its seat has played
	deal[v.seat()] = v.own.hand
	if p.turn == env.Nobody && v.own.hand.Len() == 0 {
		deal[p.finished[g.players-1]] = v.Unseen()
	}
	drawn := b.draw(rng)
	for i := range b.hands {
		for rank := range cards.Ranks {
			level := v.levels().of[rank]
			deal[b.hands[i].seat][rank] = drawn[i][level] + b.hands[i].known[level]
		}
	}
	for seat := range g.players {
		deal[seat] = deal[seat].Plus(p.seats[seat].played)
	}

	s := state{public: *p, chance: env.Seeded(rng.Uint64())}
	s.private[v.player] = *v.own
	for _, t := range g.trades {
		if p.round > 0 && t.high != v.seat() && t.low != v.seat() {
			tribute, gifts := t.explain(g.order, &deal, p.givenIn(g, t), rng)
			*s.at(t.high), *s.at(t.low) = private{gave: gifts, got: tribute}, private{gave: tribute, got: gifts}
		}
	}
	// A typed position or a request may have a trade that its hand belies. The partner could believe in no deal if they knew of it.
	if partner := g.partner(v.seat()); partner != v.seat() && v.checkHand(v.Played(v.player)) == nil {
		s.at(partner).gave, s.at(partner).got = v.own.got, v.own.gave
	}
	for seat := range g.players {
		s.at(seat).hand = deal[seat].Minus(p.seats[seat].played)
	}
	e := g.newEnvironment(s)
	e.history = append(e.history, *v.history...)
	return e
}

// hiddenCard is a free card, and the index of the hidden hand that it is in.
type hiddenCard struct{ level, hand uint8 }

// draw shares out the free cards, by level. From a fair deal, it offers each card in turn for
// a random other, and accepts the swap by the Metropolis rule, until the start is forgotten.
func (b *belief) draw(rng *env.Rand) (held hands) {
	sweeps := 32 * b.view.game.decks // larger sets are slower to take apart
	var buffer [maxCopies * cards.Ranks]hiddenCard
	all := b.dealFairly(buffer[:0], rng)
	for _, card := range all {
		held[card.hand][card.level]++
	}
	gain := func(hand, level, less uint8) float32 {
		return b.gains[hand][level%16][min(held[hand][level%16]-less, cards.Suits)]
	}
	for range sweeps * min(len(b.hands)-1, 1) {
		for i := range all {
			random := rng.Uint64()
			x, y := &all[i], &all[random>>32*uint64(len(all))>>32]
			if x.hand == y.hand || x.level == y.level {
				continue
			}
			chance := float32(uint32(random)>>8) / (1 << 24)
			if chance*gain(x.hand, x.level, 1)*gain(y.hand, y.level, 1) < gain(x.hand, y.level, 0)*gain(y.hand, x.level, 0) {
				held[x.hand][x.level]--
				held[y.hand][y.level]--
				x.level, y.level = y.level, x.level
				held[x.hand][x.level]++
				held[y.hand][y.level]++
			}
		}
	}
	return held
}

// dealFairly appends the free cards, each in a hand that may hold it. Only the viewer's partner may not hold some, and so is served first.
func (b *belief) dealFairly(all []hiddenCard, rng *env.Rand) []hiddenCard {
	if len(b.hands) == 0 {
		return nil
	}
	for _, level := range b.free.List() {
		all = append(all, hiddenCard{level: uint8(level)})
	}
	env.Shuffle(all, rng)
	rest, partner := all, int(b.bySeat[b.view.game.partner(b.view.seat())])
	for i := range b.hands {
		hand := (partner + i) % len(b.hands)
		for at, need := 0, b.hands[hand].free; need > 0; at++ {
			if level := rest[at].level; b.gains[hand][level][0] > 0 {
				rest[at] = rest[0]
				rest[0] = hiddenCard{level, uint8(hand)}
				rest, at, need = rest[1:], at-1, need-1
			}
		}
		env.Shuffle(rest, rng)
	}
	return all
}
