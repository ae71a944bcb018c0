package ruler

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// The search for a history starts afresh when it is stuck, since early choices can doom it.
const (
	historyTries = 1000
	movesPerCard = 2 // that one try may examine, for each player
)

var errNoHistory = errors.New("no round seems to lead to this position, and a request needs the round's history: check who holds how many cards, and who has passed")

// typed reports whether the view comes from a Position, and so lacks a history or a trade.
func (v *View) typed() bool {
	return v.tradeUnknown() || len(*v.history) == 0 && (v.public.played.Len() > 0 || v.checkCards() != nil)
}

// withHistory returns a view of the same cards and the same trick, with a made-up round
// that leads to it. Who played which of the played cards is made up too, and so
// is the seat, where the player's title leaves it open.
func (v *View) withHistory() (*View, error) {
	if len(*v.history) > 0 { // it lacks the trade alone
		made := v.supposing(v.public, new(*v.own))
		made.makeUpTrade()
		return made, made.checkCards()
	}
	g, rng := v.game, env.NewRand(env.Stream(0, fmt.Sprint(v.public.seats)))
	for try := range historyTries {
		goal, ok := v.reseated(try % g.players)
		if !ok {
			continue
		}
		start := goal
		if !v.Trading() {
			start.beginPlay(g, goal.round, goal.playerAt)
		}
		h := historySearch{&goal, g.newView(v.player, *v.own), &rng, movesPerCard * g.players * (1 + goal.played.Len()), try >= historyTries/2}
		if !h.extend(start) {
			continue
		}
		if v.own.gave.Len()+v.own.got.Len() == 0 {
			h.made.makeUpTrade()
		}
		if h.made.checkCards() == nil {
			return h.made, nil
		}
	}
	return nil, errNoHistory
}

// reseated returns the public facts with everyone moved some seats to the left. It
// reports false if that changes the player's title, or someone holds more than they were dealt.
func (v *View) reseated(by int) (p public, ok bool) {
	g, p := v.game, *v.public
	to := func(seat int) int { return (seat + by) % g.players }
	p.turn, p.owner, p.passed = to(p.turn), to(p.owner), 0
	for seat := range g.players {
		p.playerAt[to(seat)], p.seats[to(seat)] = v.public.playerAt[seat], v.public.seats[seat]
		p.passed |= v.public.passed >> seat & 1 << to(seat)
		if by > 0 && int(v.public.seats[seat].left) > g.dealt(to(seat)) {
			return p, false
		}
	}
	before, _ := g.title(v.seat())
	after, _ := g.title(to(v.seat()))
	return p, p.round == 0 || before == after
}

// historySearch is a random depth-first search for moves that lead to some public facts.
type historySearch struct {
	goal       *public
	made       *View
	rng        *env.Rand
	budget     int
	morePasses bool // than the goal has, since a person may not have listed them all
}

// extend adds moves to the history until it leads from p to the goal, and reports whether it does.
func (h *historySearch) extend(p public) bool {
	goal, history := h.goal, h.made.history
	passed := p.passed == goal.passed || h.morePasses && p.passed&goal.passed == goal.passed
	if p.played == goal.played && p.turn == goal.turn && p.top == goal.top && passed && p.order == goal.order {
		*h.made.public = p
		return true
	}
	for _, a := range h.moves(&p) {
		if h.budget--; h.budget < 0 {
			return false
		}
		next := p
		next.play(h.made.game, a)
		if *history = append(*history, move{p.playerAt[p.turn], uint8(a)}); h.extend(next) {
			return true
		}
		*history = (*history)[:len(*history)-1]
	}
	return false
}

// moves lists what the mover can do on the way to the goal, in the order to try it.
func (h *historySearch) moves(p *public) []env.Action {
	g, goal := h.made.game, h.goal
	rank, count := Cards(goal.top)
	owed := func(seat int) int { // the cards that it has yet to play, before the goal's top play
		if seat == goal.owner {
			return int(p.seats[seat].left) - int(goal.seats[seat].left) - count
		}
		return int(p.seats[seat].left) - int(goal.seats[seat].left)
	}
	var last cards.Counts
	last[rank] = uint8(count)
	pool := goal.played.Minus(p.played).Minus(last)
	moves := slices.DeleteFunc(p.legal(nil, g, &pool), func(a env.Action) bool {
		_, n := Cards(a)
		return a == Pass || n > owed(p.turn)
	})
	env.Shuffle(moves, h.rng)
	if pool.Len() == 0 && p.turn == goal.owner && p.played != goal.played && slices.Contains(p.legal(nil, g, &last), goal.top) {
		moves = append(moves, goal.top)
	}
	if p.top == Pass {
		return moves
	}
	if owed(p.turn) < owed(h.rng.IntN(g.players)) && owed(p.owner) > 0 { // so that all get through their cards together
		return slices.Insert(moves, 0, Pass)
	}
	return append(moves, Pass)
}

// makeUpTrade has the player trade strong cards for weak ones, or the other way round, as their title requires.
func (v *View) makeUpTrade() {
	g, p, me := v.game, v.public, v.seat()
	own := g.order.List(v.own.hand.Plus(p.seats[me].played))
	others := g.order.List(v.Unseen().Plus(p.seats[g.partner(me)].played))
	count := func(ranks []cards.Rank) (counts cards.Counts) {
		for _, rank := range ranks {
			counts[rank]++
		}
		return counts
	}
	for _, t := range g.trades {
		if given := p.givenIn(g, t); p.round > 0 && t.high == me {
			v.own.got, v.own.gave = count(own[len(own)-t.cards:]), count(others[:given])
		} else if p.round > 0 && t.low == me {
			v.own.got, v.own.gave = count(own[:given]), count(others[len(others)-t.cards:])
		}
	}
}
