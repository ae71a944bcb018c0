package ruler

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// This file lets a View that belongs to no environment follow a round, as it is told the moves.

// seatedAt returns who sits where, when player 0 has a seat and the others count clockwise from them.
func (g *game) seatedAt(seat int) (playerAt [maxPlayers]uint8) {
	for player := range g.players {
		playerAt[(seat+player)%g.players] = uint8(player)
	}
	return playerAt
}

// checkMove says why no hand at all could make a play or a pass now.
func (v *View) checkMove(a env.Action) error {
	g, p := v.game, v.public
	switch rank, count := Cards(a); {
	case p.turn == env.Nobody:
		return errors.New("the round is over")
	case a == Pass && p.top == Pass:
		return errors.New("the leader of a trick may not pass")
	case a == Pass:
		return nil
	case count == 0:
		return errors.New("no card is given once play has begun")
	case g.all[rank] == 0:
		return g.noSuchRank(rank)
	case !p.beats(g, a, p.top):
		return fmt.Errorf("%s does not beat %s", actionNames[a], actionNames[p.top])
	case count > int(p.seats[p.turn].left):
		return fmt.Errorf("that is %d cards, from a hand of %d", count, p.seats[p.turn].left)
	case count+int(p.played[rank]) > g.copies:
		return fmt.Errorf("this table has %d cards of rank %v, and %d have been played", g.copies, rank, p.played[rank])
	}
	return nil
}

func (g *game) noSuchRank(rank cards.Rank) error {
	return fmt.Errorf("this table has no %v: its ranks run from %v to %v", rank, g.order.Rank(0), g.order.Rank(g.ranks-1))
}

// follow records a move that checkMove allows. It leaves the player's hand and actions to the caller.
func (v *View) follow(a env.Action) {
	*v.history = append(*v.history, move{uint8(v.public.mover()), uint8(a)})
	v.public.play(v.game, a)
}

// trade returns how many cards the player receives in this round's trade, and whether they are the tribute.
func (v *View) trade() (size int, high bool) {
	for _, t := range v.game.trades {
		if v.public.round > 0 && (t.high == v.seat() || t.low == v.seat()) {
			return t.cards, t.high == v.seat()
		}
	}
	return 0, false
}

// tradeUnknown reports whether the player has traded, and not said which cards.
func (v *View) tradeUnknown() bool {
	size, _ := v.trade()
	return size > 0 && v.own.gave.Len()+v.own.got.Len() == 0
}

// checkTrade says why the cards that have been played contradict the player's trade.
func (v *View) checkTrade() error {
	size, high := v.trade()
	if size == 0 || v.tradeUnknown() {
		return nil
	}
	partner := v.game.partner(v.seat())
	name, kept := v.public.playerAt[partner], v.public.seats[partner].played.Minus(v.own.gave)
	if high && kept.Len() > 0 && v.game.order.Strength(v.game.order.strongest(&kept)) > v.ceiling() {
		return fmt.Errorf("player %d gave you their best cards, %s, and so kept no %v", name, v.game.order.Show(v.own.got), v.game.order.strongest(&kept))
	}
	var known cards.Counts
	v.withPartner(&known)
	if missing := known.Minus(v.Unseen()); missing.Len() > 0 || known.Len() > v.CardsLeft(int(name)) {
		return fmt.Errorf("player %d must still hold the %s that you gave them", name, v.game.order.Show(known))
	}
	return cmp.Or(v.checkCards(), v.checkHand(v.Played(v.player)))
}

// checkHand says why the player's own hand contradicts their trade, if they have played these cards.
func (v *View) checkHand(played cards.Counts) error {
	order, got := v.game.order, v.own.got.Minus(played)
	_, high := v.trade()
	if high {
		got = got.Minus(v.own.gave)
	}
	if missing := got.Minus(v.own.hand); missing.Len() > 0 {
		return fmt.Errorf("you got %s, which you neither hold nor have played", order.Show(missing))
	}
	kept := v.own.hand.Minus(got)
	if !high && v.own.gave.Len() > 0 && kept.Len() > 0 && order.Strength(order.strongest(&kept)) > order.Strength(order.weakest(&v.own.gave)) {
		return fmt.Errorf("you gave your best cards, %s, and so kept no %v", order.Show(v.own.gave), order.strongest(&kept))
	}
	return nil
}
