package ladder

import (
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

const (
	anyRung = 1<<Rungs - 1
	inStock = maxPlayers // the owner of a slot in the stock
)

// slot is a face-down card.
type slot struct {
	rungs uint16 // a bit for each that it could be
	owner uint8
}

// constraint is what the visible moves show of one hand.
type constraint struct {
	slots []slot // oldest first
	kings uint8  // the most that it can have without a claim
}

// evidence reads the history for what it shows of each hand, and reports whether
// each card played could have been held.
func (v *View) evidence() (all [maxPlayers]constraint, ok bool) {
	g, history := v.game, v.public.history[:v.public.moves]
	var p public
	p.begin(g, 0)
	for player := range g.players {
		all[player] = constraint{slices.Repeat([]slot{{anyRung, uint8(player)}}, g.hand), cards.Suits}
	}
	v.noteOpening(&all)
	for i := 0; ; i++ {
		for player := range g.players {
			all[player].kings = min(all[player].kings, p.kingsToWin(g)-1)
		}
		if i == len(history) {
			return all, true
		}
		player, a := int(history[i].player), env.Action(history[i].action)
		h := &all[player]
		if rung, plays := Rung(a); plays && !h.play(rung, rung == g.king) {
			return all, false
		} else if a == Pass || a == Draw {
			h.ruleOut(p.needed)
		}
		p.record(g, player, a)
		if a == Draw {
			drawn := slot{anyRung, uint8(player)}
			if p.drawer(g) == player && v.stoppedDrawing(i) {
				drawn.rungs = p.needed
			}
			h.slots = append(h.slots, drawn)
			h.kings++
		}
	}
}

// noteOpening applies what the choice of the first player shows.
func (v *View) noteOpening(all *[maxPlayers]constraint) {
	p := v.public
	if p.moves == 0 && p.turn != v.player {
		all[p.turn].slots[0].rungs = 1
	} else if p.moves == 0 && p.turn != 0 {
		all[v.player].slots[0].rungs = 1
	} else if p.moves == 0 && v.own.hand[0] == 0 || p.moves > 0 && p.history[0].is(0, Draw) {
		for player := range all {
			all[player].ruleOut(1)
		}
	}
}

// stoppedDrawing reports whether the draw at an index of the history is known to
// be the last of its turn, other than by a claim.
func (v *View) stoppedDrawing(i int) bool {
	p := v.public
	player := int(p.history[i].player)
	if i+1 == p.moves {
		return v.Turn() != player || v.own.asked == onDrawn
	}
	return !p.history[i+1].is(player, Draw) && !p.history[i+1].is(player, Claim)
}

func (h *constraint) ruleOut(rungs uint16) {
	for i := range h.slots {
		h.slots[i].rungs &^= rungs
	}
}

// play removes the oldest card that could be a rung, and reports whether there
// is one. Whatever else that card could be, so could any newer candidate, so
// this choice rules out no possible hand.
func (h *constraint) play(rung int, king bool) bool {
	i := slices.IndexFunc(h.slots, func(s slot) bool { return s.rungs>>rung&1 == 1 })
	if i < 0 {
		return false
	}
	h.slots = slices.Delete(h.slots, i, i+1)
	h.kings -= min(h.kings, bit(king))
	return true
}

// hidden lists the slots of the other hands, then those of the stock.
func (v *View) hidden(all *[maxPlayers]constraint) []slot {
	slots := make([]slot, 0, deckSize)
	for player, h := range all {
		if player != v.player {
			slots = append(slots, h.slots...)
		}
	}
	for range v.public.stock {
		slots = append(slots, slot{anyRung, inStock})
	}
	return slots
}

// match reorders as many cards as there are slots so that each fits its own, and
// reports whether that can be done. It finds augmenting paths, one slot at a time.
func match(slots []slot, rungs []uint8) bool {
	var seen uint64
	// fill gives a slot a card that fits: a spare one from rungs[next:], or that
	// of an earlier slot which can take another. The spare ends up at index next.
	var fill func(at, next int) bool
	fill = func(at, next int) bool {
		fits := func(rung uint8) bool { return slots[at].rungs>>rung&1 == 1 }
		if i := slices.IndexFunc(rungs[next:], fits); i >= 0 {
			rungs[next], rungs[next+i] = rungs[next+i], rungs[next]
			return true
		}
		for other, rung := range rungs[:next] {
			if seen>>other&1 == 0 && fits(rung) {
				seen |= 1 << other
				if fill(other, next) {
					rungs[other], rungs[next] = rungs[next], rungs[other]
					return true
				}
			}
		}
		return false
	}
	for next := range slots {
		seen = 0
		if !fill(next, next) {
			return false
		}
	}
	return true
}
