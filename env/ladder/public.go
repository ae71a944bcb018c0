package ladder

import (
	"math/bits"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// public is what everyone at the table knows. Only visible moves change it, so it
// does not say who is to move: that would give away who holds a playable card.
type public struct {
	turn    int    // whose ordinary turn is next, once the last visible move's is over
	stock   int    // cards left to draw
	needed  uint16 // a bit for each playable rung
	holding uint16 // a bit for each player who has cards
	winners uint16 // a bit for each, once the game is over

	played Counts
	seats  [maxPlayers]seat

	moves   int
	history [maxMoves]move
}

// seat is what everyone knows of one player.
type seat struct {
	left, taken uint8
	received    uint8 // cards dealt and drawn
	// ruledOut has, for each rung, how many of the cards received cannot be in
	// hand as that rung: they were there when the player lacked it, or were played as it.
	ruledOut Counts
}

// move is an entry of the history.
type move struct{ player, action uint8 }

func (m move) is(player int, a env.Action) bool { return m == move{uint8(player), uint8(a)} }

// begin starts a game at its first move.
func (p *public) begin(g *game, opener int) {
	p.turn, p.stock, p.needed = opener, deckSize-g.players*g.hand, 1
	p.holding, p.winners, p.played, p.moves = 1<<g.players-1, 0, Counts{}, 0
	for player := range g.players {
		p.seats[player] = seat{left: uint8(g.hand), received: uint8(g.hand)}
	}
}

func (p *public) over() bool { return p.winners != 0 }

// last returns the latest visible move, which is nobody's pass before the first.
func (p *public) last() (player int, a env.Action) {
	if p.moves == 0 {
		return env.Nobody, Pass
	}
	m := p.history[p.moves-1]
	return int(m.player), env.Action(m.action)
}

// drawer returns who may still be drawing in Crazy Ladder, or env.Nobody.
func (p *public) drawer(g *game) int {
	if player, a := p.last(); g.has(crazy) && a == Draw && p.stock > 0 {
		return player
	}
	return env.Nobody
}

// record writes down a visible move, and works out what follows from it. If it
// uses up the player's ordinary turn, call endTurn too.
func (p *public) record(g *game, player int, a env.Action) {
	switch a {
	case Pass, Draw:
		p.miss(g, player, a)
	case Claim:
		p.claim(player)
	default:
		p.play(g, player, a)
	}
}

func (p *public) write(player int, a env.Action) {
	p.history[p.moves] = move{uint8(player), uint8(a)}
	p.moves++
}

func (p *public) claim(player int) {
	p.write(player, Claim)
	p.winners = 1 << player
}

// miss records a turn on which the player had nothing to play.
func (p *public) miss(g *game, player int, a env.Action) {
	s := &p.seats[player]
	for rungs := p.needed; rungs != 0; rungs &= rungs - 1 {
		s.ruledOut[lowest(rungs)] = s.received
	}
	if p.moves == 0 { // nobody could open
		for other := range g.players {
			p.seats[other].ruledOut[0] = uint8(g.hand)
		}
	}
	p.write(player, a)
	if a == Draw {
		s.left++
		s.received++
		p.stock--
	}
}

func (p *public) play(g *game, player int, a env.Action) {
	p.write(player, a)
	rung, _ := Rung(a)
	s := &p.seats[player]
	s.left--
	s.ruledOut[rung]++
	p.played[rung]++

	following := uint16(2) << rung
	if rung == lastRung {
		s.taken++
		following = 1
	}
	if !g.has(multi) || rung > 0 && p.played[rung] == p.played[rung-1] {
		p.needed &^= 1 << rung
	}
	p.needed |= following

	if s.left == 0 {
		p.goOut(g, player)
	}
}

func (p *public) goOut(g *game, player int) {
	p.holding &^= 1 << player
	p.turn = firstFrom(p.holding, p.turn)
	switch {
	case g.has(scored):
		most := slices.MaxFunc(p.seats[:g.players], func(a, b seat) int { return int(a.taken) - int(b.taken) }).taken
		for other := range g.players {
			if p.seats[other].taken == most {
				p.winners |= 1 << other
			}
		}
	case !g.has(oldMaid):
		p.winners = 1 << player
	case bits.OnesCount16(p.holding) == 1:
		p.winners = (1<<g.players - 1) &^ p.holding
	}
}

func (p *public) endTurn(player int) { p.turn = p.after(player) }

// after returns the next player clockwise who has cards.
func (p *public) after(player int) int { return firstFrom(p.holding, player+1) }

// kingsToWin returns how many kings in one hand win at once: more than there are, if none do.
func (p *public) kingsToWin(g *game) uint8 {
	switch {
	case g.has(doubleJeopardy) && p.played[g.king] > 0:
		return 2
	case g.has(wiseMen):
		return 3
	}
	return cards.Suits + 1
}

// ladders returns the height of each open ladder, tallest first.
func (p *public) ladders() []int {
	heights := []int{}
	for height := lastRung; height > 0; height-- {
		for range p.played[height-1] - p.played[height] {
			heights = append(heights, height)
		}
	}
	return heights
}

// firstFrom returns the first of some players, going clockwise from start.
func firstFrom(players uint16, start int) int {
	return (start + bits.TrailingZeros32(uint32(players)*0x10001>>(start&15))) & 15
}

func lowest(set uint16) int { return bits.TrailingZeros16(set) }
