package ladder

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

// Position is what a person sees when they are to move. They are player 0, and the
// others count clockwise from them. All but the hand may be left out.
type Position struct {
	Hand      cards.Counts
	Tops      cards.Counts // the top card of each open ladder
	CardsLeft []int        // of players 1 and up
	Taken     []int        // the finished ladders: one number for all, or one for each player
	Phase     Phase        // PhaseTurn if empty
}

// View completes the position, and says in sentences what it assumed. The view's history
// is made up to fit, and takes no turns, though that in its JSON does. The error
// names what is impossible.
func (p Position) View(table env.Game, rng *env.Rand) (view *View, assumed []string, err error) {
	g, ok := table.(*game)
	if !ok {
		return nil, nil, errors.New("the table is not Ladder's")
	}
	if err := p.check(g); err != nil {
		return nil, nil, err
	}
	if p.Taken != nil {
		return p.complete(g, common.Sum(p.Taken), rng)
	}
	for finished := range cards.Suits {
		view, assumed, misfit := p.complete(g, finished, rng)
		if misfit == nil {
			return view, append(assumed, fmt.Sprintf("Ladders finished so far: %d.", finished)), nil
		}
		if err == nil {
			err = misfit
		}
	}
	return nil, nil, err
}

// check refuses what is impossible however many ladders are finished.
func (p *Position) check(g *game) error {
	switch last := g.rankOf[lastRung]; {
	case p.Hand.Len() == 0:
		return errors.New("the hand is empty")
	case p.Tops[last] > 0:
		return fmt.Errorf("a ladder that reaches %v is cleared away: count it as taken", last)
	case p.Tops.Len() > 1 && !g.has(multi):
		return fmt.Errorf("only the variant multi has several ladders: give the top card alone, not %v", p.Tops)
	case p.Taken != nil && len(p.Taken) != 1 && len(p.Taken) != g.players:
		return fmt.Errorf("the ladders taken need one number for all, or one for each of the %d players", g.players)
	case slices.ContainsFunc(p.Taken, func(n int) bool { return n < 0 || n > cards.Suits }) || common.Sum(p.Taken)+p.Tops.Len() > cards.Suits:
		return fmt.Errorf("the deck makes only %d ladders", cards.Suits)
	case p.CardsLeft == nil:
		return nil
	case len(p.CardsLeft) != g.players-1:
		return fmt.Errorf("the cards left need a number for each of the %d other players, not %d", g.players-1, len(p.CardsLeft))
	case slices.Min(p.CardsLeft) < 0 || slices.Max(p.CardsLeft) > deckSize:
		return fmt.Errorf("the cards left must be from 0 to %d", deckSize)
	case slices.Max(p.CardsLeft) == 0 || slices.Min(p.CardsLeft) == 0 && !g.has(oldMaid):
		return errors.New("with those players out of cards, the game is over")
	}
	return nil
}

// complete makes the view in which a given number of ladders are finished.
func (p *Position) complete(g *game, finished int, rng *env.Rand) (view *View, assumed []string, err error) {
	now := snapshot{game: g}
	height := finished
	for rung := lastRung; rung >= 0; rung-- {
		rank := g.rankOf[rung]
		height += int(p.Tops[rank])
		if held := int(p.Hand[rank]); held+height > cards.Suits {
			return nil, nil, fmt.Errorf("there are %d cards of rank %v, %d in the hand and %d in ladders, and the deck has only %d",
				held+height, rank, held, height, cards.Suits)
		}
		now.hands[0][rung], now.played[rung] = p.Hand[rank], uint8(height)
	}
	left := append([]int{p.Hand.Len()}, p.CardsLeft...)
	if p.CardsLeft == nil {
		left = now.assumeCardsLeft()
		assumed = append(assumed, fmt.Sprintf("Cards left, from your left: %s.", common.Join(left[1:])))
	}
	copy(now.left[:], left)
	asked, last, said, err := now.question(p.Phase)
	if err = cmp.Or(err, now.checkCounts(asked)); err != nil {
		return nil, nil, err
	}
	if len(p.Taken) == g.players {
		now.taken = p.Taken
	}
	if view = now.invent(asked, last, rng); view == nil {
		return nil, nil, errors.New("no game was found that leads to it: check the cards left and the ladders taken, or try another seed")
	}
	if view.public.moves > 0 {
		said = append(said, "Who drew and played which cards so far is made up, at random.")
	}
	return view, append(assumed, said...), nil
}

// assumeCardsLeft makes every hand the size of player 0's, or as near to it as the cards allow.
func (m *snapshot) assumeCardsLeft() []int {
	g, played := m.game, common.Sum(m.played[:])
	left := slices.Repeat([]int{common.Sum(m.hands[0][:])}, g.players)
	others := left[1:]
	for shortfall(left, g.hand) >= played && slices.Min(others) < g.hand { // leave room for a draw
		others[slices.Index(others, slices.Min(others))]++
	}
	for common.Sum(left)+played > deckSize && slices.Max(others) > 1 {
		others[slices.Index(others, slices.Max(others))]--
	}
	return left
}

func (m *snapshot) checkCounts(asked question) error {
	g, played := m.game, common.Sum(m.played[:])
	left := m.left[:g.players]
	if held := common.Sum(left); held+played > deckSize {
		return fmt.Errorf("the players hold %d cards and the ladders have %d, but the deck has only %d", held, played, deckSize)
	}
	if gone := shortfall(left, g.hand); gone > played {
		return fmt.Errorf("hands of %d have lost %d cards, but the ladders have only %d", g.hand, gone, played)
	}
	if m.draws() == 0 && (asked == onDrawn || asked == onRace && played == 0) {
		return errors.New("the cards left leave the stock whole, and this phase comes after a draw")
	}
	return nil
}

// question works out what player 0 is asked, and the move of theirs that led to it, or else Pass.
func (m *snapshot) question(phase Phase) (asked question, last env.Action, assumed []string, err error) {
	g, playable := m.game, m.playable(0)
	asked = onTurn
	switch Phase(strings.ToLower(strings.TrimSpace(string(phase)))) {
	case "":
		assumed = []string{"It is your turn, and you have not drawn yet."}
	case PhaseTurn:
	case PhaseDrawn:
		asked, last = onDrawn, Draw
		if len(playable) != 1 {
			err = fmt.Errorf("after a draw the choice is about that card alone, but the hand has %d that can be played", len(playable))
		}
	case PhaseRun:
		if !g.has(adjustable) {
			err = errors.New("only the variant adjustable has runs")
		} else if len(playable) == 0 || slices.Max(playable) == 0 {
			err = errors.New("a run needs the rung that follows a ladder's top card, and the hand lacks it")
		} else {
			top := int(slices.Max(playable)) - 1
			asked, last = onRun, Play(top)
			assumed = []string{fmt.Sprintf("You have just played %s, in your own turn.", g.cardName(top))}
		}
	case PhaseRace:
		asked, assumed = onRace, []string{"The next turn is that of the player on your left."}
		if !g.has(speed) {
			err = errors.New("only the variant speed has races")
		} else if len(playable) == 0 {
			err = errors.New("a race needs a card that can be played, and the hand has none")
		}
	default:
		err = fmt.Errorf("the phase must be turn, drawn, run or race, not %.20q", phase)
	}
	return asked, last, assumed, err
}

// shortfall returns how many cards some hands lack to be as they were dealt.
func shortfall(left []int, dealt int) (total int) {
	for _, n := range left {
		total += max(dealt-n, 0)
	}
	return total
}
