package ruler

import (
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler/internal/vector"
)

// evidence is what the titles and the moves of a round say about each hand. It is the same for every player.
type evidence struct {
	table  *beliefTable
	seats  []vector.Series // the weights of each hand's counts, by level
	public public          // after the moves that have been read
	moves  int             // how many those are
	latest [2]rows
}

var noEvidence = vector.Series{vector.Ones, vector.Ones, vector.Ones, vector.Ones}

func newEvidence(g *game, table *beliefTable) evidence {
	return evidence{table: table, seats: make([]vector.Series, g.players)}
}

// begin forgets the last round, and takes in the titles of this one.
func (e *evidence) begin(g *game, round *public) {
	e.public.beginPlay(g, round.round, round.playerAt)
	e.moves = 0
	for seat := range e.seats {
		title := round.rowsOfTitle(g, seat)
		e.table.weigh(&e.seats[seat], &noEvidence, &title)
	}
	if round.origin != nil {
		if e.public = *round.origin; e.public.order != g.order {
			e.reverse(g)
		}
	}
}

// catchUp reads the moves of a round's history that are new.
func (e *evidence) catchUp(g *game, history []move) {
	for _, m := range history[e.moves:] {
		e.read(g, env.Action(m.action))
	}
}

// read multiplies the weights of the mover's hand by the rows of their move.
func (e *evidence) read(g *game, a env.Action) {
	p := &e.public
	hand, order := &e.seats[p.turn], p.order
	if play := g.levels[one(order.reversed)].plays[uint8(a)]; a != Pass {
		takeOut(hand, int(play.level), int(play.count))
	}
	p.rowsOfMove(&e.latest, g, a)
	p.play(g, a)
	for i := range e.latest {
		e.table.weigh(hand, hand, &e.latest[i])
	}
	if e.moves++; p.order != order {
		e.reverse(g)
	}
}

// reverse turns the levels round, for a revolution.
func (e *evidence) reverse(g *game) {
	for seat := range e.seats {
		for count := range e.seats[seat] {
			slices.Reverse(e.seats[seat][count][cards.Ranks-g.ranks : cards.Ranks])
		}
	}
}

// takeOut changes a hand's weights to those of what it holds beyond some cards of a level.
func takeOut(hand *vector.Series, level, count int) {
	weight := func(count int) float32 { return hand[min(count, 4)-1][level] }
	per := 1 / weight(count)
	hand.Set(level, vector.Terms{weight(count+1) * per, weight(count+2) * per, weight(4) * per, weight(4) * per})
}
