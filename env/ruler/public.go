package ruler

import (
	"math/bits"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// public is what everyone at the table knows of a round. Turns depend on nothing else.
// Seats count clockwise from the dealer's left, so after the first round a seat is a title.
type public struct {
	round    int               // from 0
	playerAt [maxPlayers]uint8 // by seat
	seatOf   [maxPlayers]uint8 // by player

	turn  int        // the seat to move, or env.Nobody when the round is over
	given int        // gifts made so far; game.gifts once play begins
	top   env.Action // the play to beat, or Pass at a lead
	owner int        // the seat that made it

	order  Order  // in force
	effect Effect // of the latest move

	holding, passed uint32 // a bit for each seat
	finished        [maxPlayers]uint8
	out             int // how many seats have finished

	seats  [maxPlayers]seat
	played cards.Counts

	origin *public // where the history starts, in a round that a Position joined after the first lead; else nil
}

// seat is what everyone knows of one player.
type seat struct {
	played cards.Counts
	left   uint8
	// declined has, for singles, pairs and triples, how weak a play they have
	// passed on: from 0 for none, through 1 for the strongest rank, to 13 for the weakest.
	declined [3]uint8
}

// private is what one player alone knows.
type private struct{ hand, gave, got cards.Counts }

// move is an entry of a round's history.
type move struct{ player, action uint8 }

// begin starts a round with the players in their seats and any tribute paid.
func (p *public) begin(g *game, round int, playerAt [maxPlayers]uint8) {
	*p = public{round: round, playerAt: playerAt, holding: 1<<g.players - 1, order: g.order, effect: noEffect}
	for s := range g.players {
		p.seatOf[playerAt[s]] = uint8(s)
		p.seats[s].left = uint8(g.dealt(s))
	}
	if round == 0 {
		p.given = g.gifts
		return
	}
	for _, t := range g.trades {
		p.seats[t.high].left += uint8(t.cards)
		p.seats[t.low].left -= uint8(t.cards)
	}
}

// beginPlay starts a round at its first lead.
func (p *public) beginPlay(g *game, round int, playerAt [maxPlayers]uint8) {
	for p.begin(g, round, playerAt); p.trading(g); {
		p.give(g)
	}
}

func (p *public) trading(g *game) bool { return p.given < g.gifts }

// partner returns the seat with which a seat trades, if it trades at all.
func (g *game) partner(seat int) int { return g.players - 1 - seat }

// give records that the mover has given a card back.
func (p *public) give(g *game) {
	p.seats[p.turn].left--
	p.seats[g.partner(p.turn)].left++
	p.given++
	p.turn = 0
	if p.trading(g) && p.given == g.trades[0].cards {
		p.turn = g.trades[1].high
	}
}

// play records the mover's play or pass, and finds the next mover.
func (p *public) play(g *game, a env.Action) {
	mover, before := &p.seats[p.turn], p.top
	if a == Pass {
		p.passed |= 1 << p.turn
		if rank, count := Cards(p.top); count <= len(mover.declined) {
			mover.declined[count-1] = max(mover.declined[count-1], uint8(cards.Ranks-p.order.Strength(rank)))
		}
	} else {
		rank, count := Cards(a)
		p.top, p.owner = a, p.turn
		p.played[rank] += uint8(count)
		mover.played[rank] += uint8(count)
		mover.left -= uint8(count)
		if mover.left == 0 {
			p.finish(p.turn)
			if p.out == g.players-1 {
				p.finish(bits.TrailingZeros32(p.holding))
				p.turn, p.effect = env.Nobody, noEffect
				return
			}
		}
	}
	if g.house != 0 {
		p.nextByHouseRules(g, a, before)
	} else if waiting := p.holding &^ p.passed &^ (1 << p.owner); waiting != 0 {
		p.turn = firstFrom(waiting, p.turn+1)
	} else {
		p.endTrick()
	}
}

func (p *public) endTrick() { p.turn, p.top, p.passed = firstFrom(p.holding, p.owner), Pass, 0 }

func (p *public) finish(seat int) {
	p.holding &^= 1 << seat
	p.finished[p.out] = uint8(seat)
	p.out++
}

// firstFrom returns the first of some seats, going clockwise from start.
func firstFrom(seats uint32, start int) int {
	twice := uint64(seats)<<32 | uint64(seats)
	return (start + bits.TrailingZeros64(twice>>(start&63))) & 31
}
