package ruler

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/internal/common"
)

// ParseView rebuilds the public facts from the history, and holds the rest of the view against them.
func (g *game) ParseView(player int, data []byte) (env.View, error) {
	r := reader{View: g.newView(player, private{})}
	err := common.ParseView("Ruler", player, g.players, data, &r.given, r.readSeats, r.readHistory, r.checkPublic, r.readCards, r.checkCards)
	if err != nil {
		return nil, err
	}
	r.actions.fill(g, r.public, &r.own.hand)
	return r.View, nil
}

// reader fills in a View from its JSON.
type reader struct {
	*View
	given wireView
}

// readSeats starts the round, and makes as many gifts as the view shows.
func (r *reader) readSeats() error {
	g, p, w := r.game, r.public, &r.given
	if w.Round < 1 || w.Round > g.rounds {
		return fmt.Errorf("round must be from 1 to %d, not %d", g.rounds, w.Round)
	}
	if len(w.Seats) != g.players || len(w.CardsLeft) != g.players {
		return fmt.Errorf("seats and cards_left need an entry for each of the %d players", g.players)
	}
	var playerAt [maxPlayers]uint8
	for player := range g.players {
		seat := slices.Index(w.Seats, player)
		if seat < 0 {
			return fmt.Errorf("seats lacks player %d", player)
		}
		playerAt[seat] = uint8(player)
	}
	p.begin(g, w.Round-1, playerAt)
	for p.trading(g) && (len(w.History) > 0 || !slices.Equal(r.wire().CardsLeft, w.CardsLeft)) {
		p.give(g)
	}
	return nil
}

func (r *reader) readHistory() error {
	for i, m := range r.given.History {
		a, err := r.game.ParseAction(m.Action)
		if err != nil {
			return fmt.Errorf("history, move %d: %w", i+1, err)
		}
		if err = r.checkMove(a); err == nil && m.Player != r.public.mover() {
			err = fmt.Errorf("it is the turn of player %d", r.public.mover())
		}
		if err != nil {
			return fmt.Errorf("history, move %d: player %d cannot play %s there: %w", i+1, m.Player, m.Action, err)
		}
		r.follow(a)
	}
	return nil
}

func (r *reader) checkPublic() error {
	w, want := &r.given, r.wire()
	if w.Top != nil {
		if a, err := r.game.ParseAction(w.Top.Action); err == nil {
			w.Top.Action = r.game.ActionName(a)
		}
	}
	switch {
	case !slices.Equal(w.CardsLeft, want.CardsLeft):
		return fmt.Errorf("cards_left is %v, but the history leaves %v", w.CardsLeft, want.CardsLeft)
	case !slices.Equal(w.Passed, want.Passed):
		return fmt.Errorf("passed is %v, but the history gives %v", w.Passed, want.Passed)
	case !slices.Equal(w.Finished, want.Finished):
		return fmt.Errorf("finished is %v, but the history gives %v", w.Finished, want.Finished)
	case (w.Top == nil) != (want.Top == nil) || w.Top != nil && *w.Top != *want.Top:
		return errors.New("top is not the play that the history leaves to beat")
	case w.Reversed != nil && *w.Reversed != r.Reversed():
		return fmt.Errorf("reversed is %v, but the history gives %v", *w.Reversed, r.Reversed())
	}
	return nil
}

func (r *reader) readCards() (err error) {
	read := func(dst *cards.Counts, field string, names []string) {
		for _, name := range names {
			rank, bad := cards.ParseRank(name)
			if bad == nil && dst[rank] == r.game.all[rank] {
				bad = fmt.Errorf("this table has only %d cards of rank %v", dst[rank], rank)
			}
			if bad != nil {
				err = fmt.Errorf("%s: %w", field, bad)
				return
			}
			dst[rank]++
		}
	}
	read(&r.own.got, "got", r.given.Got)
	read(&r.own.gave, "gave", r.given.Gave)
	read(&r.own.hand, "hand", r.given.Hand)
	return err
}

// checkCards makes sure that some deal gives the player these cards, as Sample requires.
func (v *View) checkCards() error {
	g, p, me := v.game, v.public, v.seat()
	if held := v.own.hand.Len(); held != v.CardsLeft(v.player) {
		return fmt.Errorf("the hand's size is %d, but cards_left says %d", held, v.CardsLeft(v.player))
	}
	gave, got := 0, 0
	for _, t := range g.trades {
		if p.round > 0 && t.high == me {
			gave, got = p.givenIn(g, t), t.cards
		} else if p.round > 0 && t.low == me {
			gave, got = t.cards, p.givenIn(g, t)
		}
	}
	if v.own.gave.Len() != gave || v.own.got.Len() != got {
		return fmt.Errorf("at this point the player has given %d cards and got %d", gave, got)
	}
	var known cards.Counts
	v.withPartner(&known)
	for rank, n := range p.played.Plus(v.own.hand).Plus(known) {
		if n > g.all[rank] {
			return fmt.Errorf("it accounts for %d cards of rank %v, and this table has %d", n, cards.Rank(rank), g.all[rank])
		}
	}
	eligible := g.order.between(v.Unseen().Minus(known), 0, v.ceiling())
	if left := int(p.seats[g.partner(me)].left); gave+got > 0 && (known.Len() > left || known.Len()+eligible.Len() < left) {
		return errors.New("no hand of the trading partner fits the cards given and got")
	}
	return nil
}
