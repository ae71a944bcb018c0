package ladder

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/internal/common"
)

// The search for a history starts afresh when it is stuck, since early choices can doom it.
const historyTries, movesPerTry = 200, 150

var errNoHistory = errors.New("no game seems to lead to this position, and a request needs the game's history: check who holds how many cards")

// historyInTurns makes up a history for a Position's view in which, unlike in its own, the players take turns.
func (v *View) historyInTurns() ([]common.Move, error) {
	rng := env.NewRand(env.Stream(0, fmt.Sprint(v.History())))
	for range historyTries {
		start := public{}
		start.begin(v.game, 0)
		h := historySearch{goal: v, wire: v.position(), rng: &rng, budget: movesPerTry}
		if h.extend(start, start.holding) {
			return h.wire.History, nil
		}
	}
	return nil, errNoHistory
}

// historySearch is a random depth-first search for moves that lead to a view.
type historySearch struct {
	goal   *View
	wire   wireView
	rng    *env.Rand
	budget int
}

// extend adds moves to p until they lead to the goal, and reports whether they do. Turns is as in a reader.
func (h *historySearch) extend(p public, turns uint16) bool {
	g, goal, own := h.goal.game, h.goal.public, *h.goal.own
	r := reader{View: &View{g, h.goal.player, &p, &own, nil}, wire: h.wire, turns: turns}
	if own.asked = waiting; p.played == goal.played && p.stock == goal.stock {
		if r.readPhase() == nil && r.checkPublic() == nil && r.checkCards() == nil {
			h.wire.History = common.Spell(g, r.History())
			return true
		}
	}
	for _, m := range h.moves(&p) {
		next := p
		r.public, r.turns = &next, turns
		if !r.readMove(m.Player, m.Action) || next.over() || !h.inReach(&next) {
			continue
		}
		if h.budget--; h.budget < 0 {
			return false
		} else if h.extend(next, r.turns) {
			return true
		}
	}
	return false
}

// moves lists what might come next, in a random order that tends to bring the hands to their sizes together.
func (h *historySearch) moves(p *public) (moves []env.Move) {
	g, goal := h.goal.game, h.goal.public
	draws, plays := float64(p.stock-goal.stock), float64(common.Sum(goal.played[:])-common.Sum(p.played[:]))
	players := []int{0, 1, 2, 3, 4, 5, 6}[:g.players]
	env.Shuffle(players, h.rng)
	for _, player := range players {
		if p.seats[player].left == 0 || p.moves == maxMoves {
			continue
		}
		first := len(moves)
		for _, rung := range p.neededRungs() {
			moves = append(moves, env.Move{Player: player, Action: Play(int(rung))})
		}
		env.Shuffle(moves[first:], h.rng)
		surplus := float64(g.players) * (float64(p.seats[player].left) - float64(goal.seats[player].left))
		if h.rng.Float64()*(draws+plays) > draws-(surplus-plays+draws) {
			first = len(moves)
		}
		moves = slices.Insert(moves, first, env.Move{Player: player, Action: Draw}, env.Move{Player: player, Action: Pass})
	}
	return moves
}

// inReach reports whether the plays and draws that are still to come can bring each hand to its size.
func (h *historySearch) inReach(p *public) bool {
	goal, plays, surplus := h.goal.public, 0, 0
	for rung, n := range p.played {
		if n > goal.played[rung] {
			return false
		}
		plays += int(goal.played[rung] - n)
	}
	for player := range h.goal.game.players {
		surplus += max(int(p.seats[player].left)-int(goal.seats[player].left), 0)
		if h.goal.game.has(scored) && p.seats[player].taken > goal.seats[player].taken {
			return false
		}
	}
	if h.goal.own.asked == onDrawn && p.stock == goal.stock && plays > 0 { // the last move must be a draw
		return false
	}
	return p.stock >= goal.stock && surplus <= plays
}
