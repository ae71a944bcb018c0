package ruler

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/env/internal/common"
)

// replay returns the view of whoever is to move after a checked position's History, with its
// hand. It reports whether the history lies within one trick.
func (p *Position) replay(g *game) (view *View, oneTrick bool, err error) {
	seat := 0
	for range 2 { // first to find the seat, and then to sit in it
		view, oneTrick = g.newView(0, private{p.Hand, p.Gave, p.Got}), true
		view.public.beginPlay(g, p.Round-1, g.seatedAt(seat))
		for i, a := range p.History {
			if err := view.checkMove(a); err != nil {
				return nil, false, fmt.Errorf("move %d of the history, %s: %w", i+1, g.ActionName(a), err)
			}
			view.follow(a)
			oneTrick = oneTrick && view.public.top != Pass
		}
		if seat = view.public.turn; seat < 0 {
			return nil, false, errors.New("the round is over after that history")
		}
	}
	view.actions.fill(g, view.public, &view.own.hand)
	return view, oneTrick, nil
}

// checkReplay holds the rest of the position against the view that a whole round's history gave.
func (p *Position) checkReplay(v *View) error {
	g := v.game
	var left []int
	for player := 1; player < g.players; player++ {
		left = append(left, v.CardsLeft(player))
	}
	seats, err := p.seats(g)
	title, _ := g.title(v.seat())
	unplayed := p.Played.Minus(v.public.played)
	switch {
	case err != nil:
		return err
	case p.Hand.Len() != v.CardsLeft(0):
		return fmt.Errorf("the hand has %d cards, but the player who is to move after that history has %d: give the cards that you hold now, and every move of the round, passes included",
			p.Hand.Len(), v.CardsLeft(0))
	case !slices.Contains(seats, v.seat()):
		return fmt.Errorf("after that history it is the %s who is to move", title)
	case p.Top != Pass && p.Top != v.public.top:
		return fmt.Errorf("that history does not leave %s to beat", g.ActionName(p.Top))
	case p.CardsLeft != nil && !slices.Equal(p.CardsLeft, left):
		return fmt.Errorf("that history leaves the others %s cards", common.Join(left))
	case unplayed.Len() > 0:
		return fmt.Errorf("that history lacks the played cards %s", g.order.Show(unplayed))
	case slices.ContainsFunc(p.Passed, func(player int) bool { return !v.Passed(player) && !v.Has(ReEnter) }):
		return errors.New("that history does not put all those players out of the trick")
	case p.Reversed && !v.Reversed():
		return errors.New("that history does not leave the order reversed")
	}
	if err := g.checkCounts(p.Hand, v.public.played); err != nil {
		return err
	}
	return v.checkTrade()
}

// takeTrick makes the position one with no history, from the view that its latest trick gave.
func (p *Position) takeTrick(v *View) error {
	switch {
	case p.Top != Pass && p.Top != v.public.top:
		return fmt.Errorf("that history does not leave %s to beat", v.game.ActionName(p.Top))
	case slices.Contains(p.CardsLeft, 0) || p.Reversed:
		return errors.New("once a player is out or the order is reversed, the history must be that of the whole round")
	}
	p.History, p.Top, p.Reversed = nil, v.public.top, v.Reversed()
	p.Played, p.Passed = p.Played.Plus(v.public.played.Minus(p.Played)), nil
	for player := range v.Players() {
		if v.Passed(player) {
			p.Passed = append(p.Passed, player)
		}
	}
	return p.check(v.game)
}
