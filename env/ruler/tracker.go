package ruler

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// Need is what a Tracker must be told next.
type Need int

// The needs, each with the method that meets it.
const (
	NeedHand    Need = iota // Deal
	NeedLeader              // Lead
	NeedTrade               // Receive
	NeedMove                // Move
	NeedNothing             // the player's last round is over
)

// Tracker follows a game that is played elsewhere, from one player's seat. They are player 0, and
// in each round the others count clockwise from them. So the player's round ends when they go
// out, since their own title settles their next seat. A call that fails changes nothing.
type Tracker struct {
	game  *game
	need  Need
	round int          // from 0
	dealt cards.Counts // the player's hand, until their seat is known
	view  *View        // nil until the first seat is known
}

// Track returns a Tracker that starts at the position, if that has a History of its whole round.
// Otherwise it starts before the deal of the position's Round.
func (p Position) Track(table env.Game) (*Tracker, error) {
	g, ok := table.(*game)
	if !ok {
		return nil, errNotRuler
	}
	if p.History == nil {
		err := p.checkRound(g)
		return &Tracker{game: g, round: p.Round - 1}, err
	}
	if err := p.check(g); err != nil {
		return nil, err
	}
	view, _, err := p.replay(g)
	if err != nil {
		return nil, err
	}
	return &Tracker{game: g, need: NeedMove, round: p.Round - 1, view: view}, p.checkReplay(view)
}

// Need returns what must come next.
func (t *Tracker) Need() Need { return t.need }

// Round returns the round that is being dealt or played, from 1.
func (t *Tracker) Round() int { return t.round + 1 }

// View returns the latest round as the player knows it, or nil before the first. It is valid until the next change.
func (t *Tracker) View() *View { return t.view }

// Mover returns who is to move in the View, or env.Nobody.
func (t *Tracker) Mover() int {
	if t.view == nil {
		return env.Nobody
	}
	return t.view.public.mover()
}

// Place returns where the player finished in the View's round, from 0, or -1 if they have not.
func (t *Tracker) Place() int {
	if t.view == nil {
		return -1
	}
	return slices.Index(t.view.Finished(), 0)
}

// Trade returns how many cards the player receives in the View's round, and from whom.
func (t *Tracker) Trade() (size, partner int) {
	size, _ = t.view.trade()
	return size, int(t.view.public.playerAt[t.game.partner(t.view.seat())])
}

var errOutOfTurn = errors.New("that does not come next")

// Deal takes the player's hand as it was dealt, before any trade.
func (t *Tracker) Deal(hand cards.Counts) error {
	g := t.game
	if t.need != NeedHand {
		return errOutOfTurn
	}
	if err := g.checkCounts(hand, cards.Counts{}); err != nil {
		return err
	}
	if seat := t.Place(); seat >= 0 {
		return t.sit(seat, hand)
	}
	if n := hand.Len(); n > g.dealt(0) || n < g.dealt(g.players-1) {
		return wrongSize(hand, g.dealt(0), g.dealt(g.players-1))
	}
	t.need, t.dealt = NeedLeader, hand
	return nil
}

func wrongSize(hand cards.Counts, most, least int) error {
	if most > least {
		return fmt.Errorf("you are dealt %d or %d cards, not %d", least, most, hand.Len())
	}
	return fmt.Errorf("you are dealt %d cards, not %d", most, hand.Len())
}

// Lead takes the player who leads the first trick.
func (t *Tracker) Lead(player int) error {
	switch players := t.game.players; {
	case t.need != NeedLeader:
		return errOutOfTurn
	case player < 0 || player >= players:
		return fmt.Errorf("the players are 0 to %d", players-1)
	default:
		return t.sit((players-player)%players, t.dealt)
	}
}

// sit begins the round, and pays any tribute that the player owes.
func (t *Tracker) sit(seat int, hand cards.Counts) error {
	g := t.game
	if dealt := g.dealt(seat); hand.Len() != dealt {
		return fmt.Errorf("in that seat %w", wrongSize(hand, dealt, dealt))
	}
	v := g.newView(0, private{hand: hand})
	v.public.begin(g, t.round, g.seatedAt(seat))
	size, high := v.trade()
	for !high && v.own.gave.Len() < size {
		v.handOver(g.order.strongest(&v.own.hand))
	}
	if t.view, t.need = v, NeedTrade; size == 0 {
		t.proceed()
	}
	return nil
}

func (v *View) handOver(rank cards.Rank) {
	v.own.hand[rank]--
	v.own.gave[rank]++
}

// Receive takes the cards that the player gets in the trade: the tribute, or the gifts in return for it.
func (t *Tracker) Receive(got cards.Counts) error {
	if t.need != NeedTrade {
		return errOutOfTurn
	}
	g, v := t.game, t.view
	size, high := v.trade()
	if got.Len() != size {
		return fmt.Errorf("the number of cards that you get is %d, not %d", size, got.Len())
	}
	trial, own := *v.public, private{v.own.hand.Plus(got), v.own.gave, got}
	for !high && trial.trading(g) {
		trial.give(g)
	}
	if err := g.checkCounts(own.hand, cards.Counts{}); err != nil {
		return err
	}
	if err := v.supposing(&trial, &own).checkTrade(); err != nil {
		return err
	}
	*v.own = own
	t.proceed()
	return nil
}

// supposing returns the view with other facts, to check them before they are taken on.
func (v View) supposing(p *public, own *private) *View {
	v.public, v.own = p, own
	return &v
}

// Move takes the next play or pass, by whoever is to move, or the player's own gift.
// It also takes the others' moves after the player is out, though nothing needs them.
func (t *Tracker) Move(a env.Action) error {
	if t.view == nil || t.need == NeedLeader || t.need == NeedTrade {
		return errOutOfTurn
	}
	g, v := t.game, t.view
	rank, count := Cards(a)
	if v.Trading() {
		if a == Pass || count > 0 {
			return errors.New("you must give a card back first")
		} else if v.own.hand[rank] == 0 {
			return fmt.Errorf("you hold no %v", rank)
		}
		v.handOver(rank)
		v.public.give(g)
		t.proceed()
		return nil
	}
	if err := v.checkMove(a); err != nil {
		return err
	}
	trial, own := *v.public, *v.own
	switch mine, held := t.Mover() == 0, int(own.hand[rank]); {
	case mine && count > held:
		return fmt.Errorf("it is your turn, and you hold %d of rank %v", held, rank)
	case mine:
		own.hand[rank] -= uint8(count)
	case count > int(v.Unseen()[rank]):
		return fmt.Errorf("of the %d cards of rank %v, you hold %d and %d have been played", g.copies, rank, held, trial.played[rank])
	}
	trial.play(g, a)
	if err := v.supposing(&trial, &own).checkTrade(); err != nil {
		return err
	}
	*v.own = own
	if v.follow(a); t.need == NeedMove {
		t.proceed()
	}
	return nil
}

// proceed passes over the others' gifts, which the player does not see, and finds what is needed next.
func (t *Tracker) proceed() {
	g, v := t.game, t.view
	for v.Trading() && t.Mover() != 0 {
		v.public.give(g)
	}
	switch {
	case t.Place() < 0:
		t.need = NeedMove
		v.actions.fill(g, v.public, &v.own.hand)
	case t.Round() < g.rounds:
		t.need, t.round = NeedHand, t.round+1
	default:
		t.need = NeedNothing
	}
}
