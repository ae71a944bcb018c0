package ruler

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/internal/common"
)

// Position is as much as a person remembers of their turn. They are player 0, and
// the others count clockwise from them. All but the hand may be left out.
type Position struct {
	Hand      cards.Counts
	Top       env.Action   // the play to beat, or Pass at a lead
	Played    cards.Counts // in this round, by anyone; the cards of Top are added if it lacks them
	CardsLeft []int        // of players 1 and up
	Passed    []int        // the players who are out of this trick; under ReEnter, who passed on Top
	Title     string       // from the last round, or "" in the first; President and Scum are titles too
	Gave, Got cards.Counts // in this round's trade
	Reversed  bool         // by a revolution
	Round     int          // from 1; if 0, it is the second for a player who has a title or a trade, and else the first

	// History, unless it is nil, has every play and pass of the round, and the rest must agree with it.
	// If it lies within one trick and the hand is too short for that to be the first, it is the latest trick.
	History []env.Action
}

var errNotRuler = errors.New("the table is not Ruler's")

// View completes the position, and says in sentences what it assumed. Without the whole round's
// History the view has none, though its JSON has a made-up one. The error names what is impossible.
func (p Position) View(table env.Game, rng *env.Rand) (*View, []string, error) {
	g, ok := table.(*game)
	if !ok {
		return nil, nil, errNotRuler
	}
	var assumed []string
	if p.Round == 0 && !p.titled() {
		assumed = append(assumed, "It is the first round, with no titles.")
	} else if p.Round == 0 && g.rounds > 2 {
		assumed = append(assumed, fmt.Sprintf("It is round 2 of %d.", g.rounds))
	}
	if err := p.check(g); err != nil {
		return nil, nil, err
	}
	view, more, err := p.complete(g, rng)
	if err != nil {
		return nil, nil, err
	}
	if assumed = append(assumed, more...); view.tradeUnknown() {
		assumed = append(assumed, "Nothing is known of the cards that you traded.")
	}
	return view, assumed, nil
}

// complete replays a checked position's history, or else makes up what that would have told.
func (p *Position) complete(g *game, rng *env.Rand) (view *View, assumed []string, err error) {
	if p.History != nil {
		view, oneTrick, err := p.replay(g)
		if err != nil {
			return nil, nil, err
		}
		// With no move made, the player may still have cards to give back.
		if err := p.checkReplay(view); err == nil || !oneTrick || len(p.History) > 0 && p.Hand.Len() >= view.CardsLeft(0) {
			return view, nil, err
		}
		if len(p.History) > 0 {
			assumed = append(assumed, fmt.Sprintf("The history is the latest trick alone, since as the whole round it would leave you %d cards.", view.CardsLeft(0)))
		}
		if err := p.takeTrick(view); err != nil {
			return nil, nil, err
		}
	}
	if p.Round > 1 && p.Title == "" {
		return nil, nil, errors.New("cards are traded only between titles, and every round but the first has them: give your title")
	}
	seats, err := p.seats(g)
	for _, seat := range seats {
		b := viewBuilder{Position: *p, game: g, me: seat, rng: rng, assumed: slices.Clip(assumed)}
		misfit := b.complete()
		if misfit == nil {
			return b.view, b.assumed, nil
		}
		if err == nil {
			err = misfit
		}
	}
	return nil, nil, err
}

// check refuses what is impossible in any seat. It adds the top play to the played cards.
func (p *Position) check(g *game) error {
	top, count := Cards(p.Top)
	if p.Top != Pass && (count < 1 || count > g.copies) {
		return fmt.Errorf("the play to beat must be 1 to %d cards of a rank", g.copies)
	}
	p.Played[top] = max(p.Played[top], uint8(count))
	if err := cmp.Or(g.checkCounts(p.Hand, p.Played), p.checkRound(g)); err != nil {
		return err
	}
	switch {
	case p.Hand.Len() == 0:
		return errors.New("the hand is empty")
	case p.CardsLeft != nil && len(p.CardsLeft) != g.players-1:
		return fmt.Errorf("the cards left need a number for each of the %d other players, not %d", g.players-1, len(p.CardsLeft))
	case p.CardsLeft != nil && (slices.Min(p.CardsLeft) < 0 || slices.Max(p.CardsLeft) == 0):
		return errors.New("nobody can hold fewer than 0 cards, and the round is over unless another player holds some")
	case len(p.Passed) > 0 && p.Top == Pass && len(p.History) == 0:
		return errors.New("nobody has passed at a lead: give the play to beat")
	case len(p.Passed) > 0 && (slices.Min(p.Passed) < 1 || slices.Max(p.Passed) >= g.players):
		return fmt.Errorf("the players who passed must be from 1 to %d, counting from your left", g.players-1)
	case p.Reversed && !g.house.Has(Revolution):
		return errors.New("only the house rule revolution reverses the order")
	case p.Top != Pass && g.clears(top, g.house.Order(p.Reversed != g.reverses(count))):
		return fmt.Errorf("a play of rank %v clears the trick, so it is never the play to beat", top)
	}
	return nil
}

func (p *Position) titled() bool { return p.Title != "" || p.Gave.Len()+p.Got.Len() > 0 }

// checkRound fills in the round, and refuses one that does not fit.
func (p *Position) checkRound(g *game) error {
	if p.titled() {
		p.Round = cmp.Or(p.Round, min(2, g.rounds))
	}
	switch p.Round = cmp.Or(p.Round, 1); {
	case p.Round < 1 || p.Round > g.rounds:
		return fmt.Errorf("the round must be from 1 to %d, not %d", g.rounds, p.Round)
	case p.titled() && g.rounds == 1:
		return errors.New("titles come from an earlier round, and this table plays only one")
	case p.titled() && p.Round == 1:
		return errors.New("the first round has no titles and no trades")
	}
	return nil
}

// checkCounts refuses a hand and played cards that the deck cannot supply.
func (g *game) checkCounts(hand, played cards.Counts) error {
	for rank := range cards.Rank(cards.Ranks) {
		switch n := int(hand[rank]) + int(played[rank]); {
		case n > 0 && g.all[rank] == 0:
			return g.noSuchRank(rank)
		case n > g.copies && played[rank] == 0:
			return fmt.Errorf("the hand has %d cards of rank %v, and this table has only %d", n, rank, g.copies)
		case n > g.copies:
			return fmt.Errorf("there are %d cards of rank %v, %d in the hand and %d played, and this table has only %d",
				n, rank, hand[rank], played[rank], g.copies)
		}
	}
	return nil
}

// seats lists where the player may sit, likeliest first.
func (p *Position) seats(g *game) (seats []int, err error) {
	wanted := strings.NewReplacer("president", "ruler", "scum", "peasant").Replace(common.Key(p.Title))
	var titles []string
	for seat := range g.players {
		title, _ := g.title(seat)
		titles = append(titles, title)
		if p.Title == "" || wanted == common.Key(title) {
			seats = append(seats, seat)
		}
	}
	if seats == nil {
		return nil, fmt.Errorf("%d players have no title %.40q: theirs are %s",
			g.players, p.Title, strings.Join(slices.Compact(titles), ", "))
	}
	if p.Top != Pass { // seat 0 is the least likely to follow, since it leads first
		seats = append(seats[1:], seats[0])
	}
	return seats, nil
}
