package ladder

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/internal/common"
)

// ParseView rebuilds the public facts from the history, and holds the rest of the
// view against them. A player whose turn it seems to be is taken to be the mover.
func (g *game) ParseView(player int, data []byte) (env.View, error) {
	r := reader{View: &View{g, player, new(public), new(private), new(actionList)}}
	err := common.ParseView("Ladder", player, g.players, data, &r.wire, r.readHand, r.readHistory, r.checkPublic, r.readPhase, r.checkCards)
	if err != nil {
		return nil, err
	}
	if r.own.asked != waiting {
		r.actions.fill(r.own.legal(r.public))
	}
	return r.View, nil
}

// reader fills in a View from its JSON.
type reader struct {
	*View
	wire wireView
	// turns has a bit for each value that public.turn may have. There can be
	// several, since the history does not say which cards were played in a race.
	turns uint16
}

func (r *reader) readHand() error {
	for _, name := range r.wire.Hand {
		rung, err := r.game.parseRung(name)
		if err != nil {
			return fmt.Errorf("hand: %w", err)
		}
		r.own.add(uint8(rung))
		if r.own.hand[rung] > cards.Suits {
			return fmt.Errorf("hand: the deck has only %d cards of rank %v", cards.Suits, r.Rank(rung))
		}
	}
	return nil
}

func (r *reader) readHistory() error {
	g, p, history := r.game, r.public, r.wire.History
	if len(history) > 3*maxMoves { // a visible move may bring two hidden passes
		return fmt.Errorf("no game has a history of %d moves", len(history))
	}
	actions, unplayed := make([]env.Action, len(history)), r.own.hand
	for i, m := range history {
		var err error
		if actions[i], err = g.ParseAction(m.Action); err != nil {
			return fmt.Errorf("history, move %d: %w", i+1, err)
		}
		if rung, plays := Rung(actions[i]); plays && m.Player == r.player {
			unplayed[rung]++
		}
	}
	p.begin(g, 0)
	r.turns = p.holding
	for i, m := range history {
		// Once the stock is empty, the player's hand is all that they have yet to play.
		hidden := actions[i] == Pass && m.Player == r.player &&
			(p.stock > 0 || slices.ContainsFunc(p.neededRungs(), func(rung uint8) bool { return unplayed[rung] > 0 }))
		if m.Player < 0 || m.Player >= g.players || r.CardsLeft(m.Player) == 0 || p.over() || p.moves == maxMoves ||
			hidden && !r.readHiddenPass() || !hidden && !r.readMove(m.Player, actions[i]) {
			return fmt.Errorf("history, move %d: player %d cannot %s there", i+1, m.Player, g.ActionName(actions[i]))
		}
		if rung, plays := Rung(actions[i]); plays && m.Player == r.player {
			unplayed[rung]--
		}
	}
	return nil
}

// goesOn reports whether a player's last move may have let them play or pass next.
func (r *reader) goesOn(player int) bool {
	last, a := r.public.last()
	rung, plays := Rung(a)
	return last == player && (a == Draw || plays && rung < lastRung && r.game.has(adjustable))
}

// readHiddenPass records a pass by choice, and reports whether one can come next.
func (r *reader) readHiddenPass() bool {
	passes := &r.own.passes[r.public.moves]
	*passes++
	return r.public.moves > 0 && *passes <= bit(r.goesOn(r.player))+bit(r.game.has(speed))
}

// readMove records a visible move, and reports whether it can come next.
func (r *reader) readMove(player int, a env.Action) bool {
	g, p := r.game, r.public
	inTurn, outOfTurn := r.turns>>player&1 == 1, false
	switch rung, plays := Rung(a); {
	case plays:
		if !r.Needed(rung) || p.played[rung] == cards.Suits {
			return false
		}
		_, last := p.last()
		outOfTurn = g.has(speed) && p.moves > 0 || r.goesOn(player) && (last == Draw || a == last+1)
	case a == Claim:
		inTurn, outOfTurn = false, p.kingsToWin(g) <= min(p.seats[player].left, cards.Suits-p.played[g.king])
	case (a == Draw) != (p.stock > 0), p.moves == 0 && player != 0:
		return false
	default:
		inTurn = inTurn || p.drawer(g) == player
	}
	p.record(g, player, a)
	before := r.turns
	r.turns = 0
	if inTurn {
		r.turns = 1 << p.after(player)
	}
	for ; outOfTurn && before != 0; before &= before - 1 {
		r.turns |= 1 << firstFrom(p.holding, lowest(before))
	}
	return r.turns != 0
}

func (r *reader) checkPublic() error {
	w, want := &r.wire, r.position()
	var needed uint16
	for _, name := range w.Needed {
		rung, err := r.game.parseRung(name)
		if err != nil {
			return fmt.Errorf("needed: %w", err)
		}
		needed |= 1 << rung
	}
	slices.SortFunc(w.Ladders, func(a, b int) int { return b - a })
	switch {
	case !slices.Equal(w.CardsLeft, want.CardsLeft):
		return fmt.Errorf("cards_left must be %v, which the history leaves", want.CardsLeft)
	case len(w.Hand) != r.CardsLeft(r.player):
		return fmt.Errorf("the hand's size is %d, but cards_left says %d", len(w.Hand), r.CardsLeft(r.player))
	case w.Stock != want.Stock:
		return fmt.Errorf("stock is %d, but the history leaves %d", w.Stock, want.Stock)
	case !slices.Equal(w.Ladders, want.Ladders):
		return fmt.Errorf("ladders must be %v, which the history builds", want.Ladders)
	case needed != r.public.needed:
		return fmt.Errorf("needed must be %s, which the history leaves playable", strings.Join(want.Needed, " and "))
	case r.game.has(scored) && !slices.Equal(w.Taken, want.Taken):
		return fmt.Errorf("taken must be %v, which the history gives", want.Taken)
	}
	return nil
}

// readPhase works out what the player is asked, and whose turn comes next.
func (r *reader) readPhase() error {
	g, p, own, w := r.game, r.public, r.own, &r.wire
	phase := Phase(strings.ToLower(strings.TrimSpace(string(w.Phase))))
	last, a := p.last()
	fresh, playable := last == r.player && own.passes[p.moves] == 0, own.held&p.needed != 0

	possible := true
	switch {
	case phase != PhaseOver && !slices.Contains(phases[:], phase):
		return fmt.Errorf("phase must be turn, drawn, run, race or over, not %.20q", w.Phase)
	case p.over():
	case own.hand[g.king] >= p.kingsToWin(g):
		own.asked = onClaim
	case phase == PhaseDrawn:
		own.asked, possible = onDrawn, fresh && a == Draw && playable
	case phase == PhaseRun:
		own.asked, possible = onRun, fresh && own.canRun(g, a)
		own.raced = g.has(speed) && (w.OutOfTurn || w.Turn != r.player)
	case phase == PhaseRace:
		own.asked, possible = onRace, g.has(speed) && p.moves > 0 && playable
	case w.Turn == r.player:
		own.asked, possible = onTurn, p.drawer(g) != r.player || !playable
	}
	if !possible || phase != r.Phase() {
		return fmt.Errorf("the hand and the history do not lead to phase %q", phase)
	}

	switch {
	case p.over():
		return nil
	case own.asked == onDrawn, own.asked == onRun && !own.raced, w.Turn != env.Nobody && w.Turn == p.drawer(g):
		p.turn = p.after(last)
	default:
		p.turn = w.Turn
	}
	if r.turns>>uint(p.turn)&1 == 0 || r.Turn() != w.Turn {
		return fmt.Errorf("the history does not lead to player %d's turn", w.Turn)
	}
	return nil
}

// checkCards makes sure that some deal leads to this view, as Sample requires.
func (r *reader) checkCards() error {
	for rung, n := range r.own.hand {
		n += r.public.played[rung]
		if n > cards.Suits {
			return fmt.Errorf("it accounts for %d cards of rank %v, and the deck has %d", n, r.Rank(rung), cards.Suits)
		}
	}
	evidence, ok := r.evidence()
	switch {
	case ok && !match(evidence[r.player].slots, r.own.hand.list()):
		return errors.New("the hand does not fit the player's own draws and passes")
	case !ok || !match(r.hidden(&evidence), r.Unseen().list()):
		return errors.New("no deal fits the history: someone drew or passed who had to play")
	}
	return nil
}
