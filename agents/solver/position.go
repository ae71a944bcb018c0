package solver

import (
	"errors"
	"fmt"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

const (
	maxCopies = 4 * cards.Suits // cards of a rank in the most decks that a table has
	maxGifts  = 2
)

// Position is a round of Ruler between two players, seen by the one to move.
type Position struct {
	Hand, Other cards.Counts // the mover's cards, and their opponent's
	Top         env.Action   // the opponent's play to beat, or ruler.Pass at a lead
	Gifts       int          // cards that the mover must give back before leading

	// At a larger table, Top may be the last play of a third player.
	orphan      bool
	otherPassed bool // the opponent is out of that trick
	inherits    bool // the mover leads if both pass on it
}

// PositionOf returns the position of a player who is to move. It reports false if
// they are not, if the game is not Ruler, or if several others hold cards, so that some are hidden.
func PositionOf(of env.View) (Position, bool) {
	view, ok := of.(*ruler.View)
	if !ok {
		return Position{}, false
	}
	me, other := view.Player(), env.Nobody
	for player := range view.Players() {
		if player != me && view.CardsLeft(player) > 0 {
			if other != env.Nobody {
				return Position{}, false
			}
			other = player
		}
	}
	if len(view.Legal()) == 0 {
		return Position{}, false
	}
	top, owner := view.Top()
	p := Position{Hand: view.Hand(), Other: view.Unseen(), Top: top}
	if view.Trading() { // which leaves the hands equal
		p.Gifts = (view.CardsLeft(me) - view.CardsLeft(other)) / 2
	}
	if top != ruler.Pass && owner != other {
		distance := func(player int) int { return (view.Seat(player) - view.Seat(owner) + view.Players()) % view.Players() }
		p.orphan, p.otherPassed, p.inherits = true, view.Passed(other), distance(me) < distance(other)
	}
	return p, true
}

// Check reports why no round can reach the position.
func (p Position) Check() error {
	for rank := range p.Hand {
		n := int(p.Hand[rank]) + int(p.Other[rank])
		if n > 0 && rank >= cards.Ranks {
			return errors.New("a hand has cards above the ace")
		}
		if n > maxCopies {
			return fmt.Errorf("the hands have %d cards of rank %v, and four decks have %d", n, cards.Rank(rank), maxCopies)
		}
	}
	switch _, count := ruler.Cards(p.Top); {
	case p.Hand.Len() == 0 || p.Other.Len() == 0:
		return errors.New("the round is over: both players must hold cards")
	case p.Top != ruler.Pass && (count < 1 || count > maxCopies):
		return fmt.Errorf("the play to beat must be 1 to %d cards of a rank", maxCopies)
	case p.Gifts < 0 || p.Gifts > maxGifts:
		return fmt.Errorf("a trade has up to %d gifts, not %d", maxGifts, p.Gifts)
	case p.Gifts > 0 && (p.Top != ruler.Pass || p.Gifts >= p.Hand.Len()):
		return errors.New("gifts come before the first lead, and must leave a card to lead")
	}
	return nil
}

// legal yields the mover's actions in the order of the rules.
func (p Position) legal(yield func(env.Action) bool) {
	if p.Top != ruler.Pass && !yield(ruler.Pass) {
		return
	}
	for a := p.Top + 1; ; a++ {
		rank, count := ruler.Cards(a)
		if count > 0 && (p.Gifts > 0 || p.Hand.AtLeast(count) == 0) {
			return
		}
		if (count > 0 || p.Gifts > 0) && int(p.Hand[rank]) >= max(count, 1) && !yield(a) {
			return
		}
	}
}

// after returns the position that follows an action, and whether the same player moves in it.
func (p Position) after(a env.Action) (next Position, again bool) {
	rank, count := ruler.Cards(a)
	if p.Gifts > 0 {
		p.Hand[rank]--
		p.Other[rank]++
		p.Gifts--
		return p, true
	}
	p.Hand[rank] -= uint8(count)
	switch {
	case p.otherPassed && (a != ruler.Pass || p.inherits):
		return Position{Hand: p.Hand, Other: p.Other}, true
	case p.orphan && !p.otherPassed && a == ruler.Pass:
		return Position{Hand: p.Other, Other: p.Hand, Top: p.Top, orphan: true, otherPassed: true, inherits: !p.inherits}, false
	}
	return Position{Hand: p.Other, Other: p.Hand, Top: a}, false
}
