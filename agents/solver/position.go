package solver

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"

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

	Rules    ruler.HouseRules
	Reversed bool // by a revolution
	Ranks    int  // of the table, which say what clears a trick; 0 for all 13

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
	p := Position{Hand: view.Hand(), Other: view.Unseen(), Top: top, Rules: view.HouseRules(), Reversed: view.Reversed()}
	if view.Has(ruler.TopClears) {
		p.Ranks = view.Ranks()
	}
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
	held := p.Rules.Order(false).Sort(p.Hand.Plus(p.Other))
	switch top, count := ruler.Cards(p.Top); {
	case p.Hand.Len() == 0 || p.Other.Len() == 0:
		return errors.New("the round is over: both players must hold cards")
	case p.Top != ruler.Pass && (count < 1 || count > maxCopies):
		return fmt.Errorf("the play to beat must be 1 to %d cards of a rank", maxCopies)
	case p.Reversed && (p.Gifts > 0 || !p.Rules.Has(ruler.Revolution)):
		return errors.New("only a play under the house rule revolution reverses the order")
	case count > 0 && p.Rules.Has(ruler.TopClears) && top == p.strongest(p.Reversed != p.reverses(count)):
		return fmt.Errorf("a play of rank %v clears the trick, so it is never the play to beat", top)
	case p.Ranks < 0 || p.Ranks > cards.Ranks || p.Ranks > 0 && (bits.Len16(held.AtLeast(1)) > p.Ranks):
		return fmt.Errorf("the hands do not fit a table of %d ranks", p.Ranks)
	case p.Gifts < 0 || p.Gifts > maxGifts:
		return fmt.Errorf("a trade has up to %d gifts, not %d", maxGifts, p.Gifts)
	case p.Gifts > 0 && (p.Top != ruler.Pass || p.Gifts >= p.Hand.Len()):
		return errors.New("gifts come before the first lead, and must leave a card to lead")
	}
	return nil
}

func (p Position) order() ruler.Order { return p.Rules.Order(p.Reversed) }

func (p Position) reverses(count int) bool {
	return p.Rules.Has(ruler.Revolution) && count >= ruler.RevolutionSize
}

// strongest returns the table's strongest rank, in the plain order or the reversed one.
func (p Position) strongest(reversed bool) cards.Rank {
	if reversed {
		return p.Rules.Order(false).Rank(0)
	}
	return p.Rules.Order(false).Rank(cmp.Or(p.Ranks, cards.Ranks) - 1)
}

// legal yields the mover's actions in the order of the rules.
func (p Position) legal(yield func(env.Action) bool) {
	if p.Top != ruler.Pass && !yield(ruler.Pass) {
		return
	}
	n := p.node()
	for count := 1; n.mover.atLeast[count] != 0 && (count == 1 || p.Gifts == 0); count++ {
		for ranks := n.beating(p.Rules, count); ranks != 0; ranks &= ranks - 1 {
			if !yield(ruler.Play(p.order().Rank(int(lowest(ranks))), count-min(p.Gifts, 1))) {
				return
			}
		}
	}
}

// after returns the position that follows an action, and whether the same player moves in it.
func (p Position) after(a env.Action) (next Position, again bool) {
	rank, count := ruler.Cards(a)
	next = Position{Hand: p.Hand, Other: p.Other, Rules: p.Rules, Reversed: p.Reversed, Ranks: p.Ranks}
	switch {
	case p.Gifts > 0:
		next.Hand[rank]--
		next.Other[rank]++
		next.Gifts, again = p.Gifts-1, true
	case a == ruler.Pass && p.inherits && !p.otherPassed: // the opponent has yet to be asked
		next.Top, next.orphan, next.otherPassed = p.Top, true, !p.Rules.Has(ruler.ReEnter)
	case a == ruler.Pass:
		again = p.inherits
	default:
		next.Hand[rank] -= uint8(count)
		next.Reversed = p.Reversed != p.reverses(count)
		if again = p.otherPassed || a == p.Top || p.Rules.Has(ruler.TopClears) && rank == p.strongest(p.Reversed); !again {
			next.Top = a
		}
	}
	if !again {
		next.Hand, next.Other = next.Other, next.Hand
	}
	return next, again
}
