package ruler

import (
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
}

// View completes the position, and says in sentences what it assumed. The view has
// no history, though its JSON has a made-up one. The error names what is impossible.
func (p Position) View(table env.Game, rng *env.Rand) (view *View, assumed []string, err error) {
	g, ok := table.(*game)
	if !ok {
		return nil, nil, errors.New("the table is not Ruler's")
	}
	if err := p.check(g); err != nil {
		return nil, nil, err
	}
	seats, err := p.seats(g)
	for _, seat := range seats {
		b := viewBuilder{Position: p, game: g, me: seat, rng: rng}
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
	for rank := range cards.Rank(cards.Ranks) {
		switch n := int(p.Hand[rank]) + int(p.Played[rank]); {
		case n > 0 && g.all[rank] == 0:
			return fmt.Errorf("this table has no %v: its ranks run from %v to %v", rank, g.order.Rank(0), g.order.Rank(g.ranks-1))
		case n > g.copies && p.Played[rank] == 0:
			return fmt.Errorf("the hand has %d cards of rank %v, and this table has only %d",
				n, rank, g.copies)
		case n > g.copies:
			return fmt.Errorf("there are %d cards of rank %v, %d in the hand and %d played, and this table has only %d",
				n, rank, p.Hand[rank], p.Played[rank], g.copies)
		}
	}
	switch {
	case p.Hand.Len() == 0:
		return errors.New("the hand is empty")
	case p.CardsLeft != nil && len(p.CardsLeft) != g.players-1:
		return fmt.Errorf("the cards left need a number for each of the %d other players, not %d", g.players-1, len(p.CardsLeft))
	case p.CardsLeft != nil && (slices.Min(p.CardsLeft) < 0 || slices.Max(p.CardsLeft) == 0):
		return errors.New("nobody can hold fewer than 0 cards, and the round is over unless another player holds some")
	case len(p.Passed) > 0 && p.Top == Pass:
		return errors.New("nobody has passed at a lead: give the play to beat")
	case len(p.Passed) > 0 && (slices.Min(p.Passed) < 1 || slices.Max(p.Passed) >= g.players):
		return fmt.Errorf("the players who passed must be from 1 to %d, counting from your left", g.players-1)
	case p.Reversed && !g.house.Has(Revolution):
		return errors.New("only the house rule revolution reverses the order")
	case p.Top != Pass && g.clears(top, g.house.Order(p.Reversed != g.reverses(count))):
		return fmt.Errorf("a play of rank %v clears the trick, so it is never the play to beat", top)
	case p.Title == "" && p.Gave.Len()+p.Got.Len() > 0:
		return errors.New("cards are traded only between titles: give your title")
	}
	return nil
}

// seats lists where the player may sit, likeliest first.
func (p *Position) seats(g *game) (seats []int, err error) {
	if p.Title != "" && g.rounds == 1 {
		return nil, errors.New("titles come from an earlier round, and this table plays only one")
	}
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
