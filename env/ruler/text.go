package ruler

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
)

// String shows the table as its player sees it.
func (v *View) String() string {
	text := v.public.text(v.game, func(player int) string {
		if player == v.player {
			return v.game.order.Show(v.own.hand)
		}
		return fmt.Sprintf("[%d left]", v.CardsLeft(player))
	})
	if v.own.gave.Len() > 0 {
		text += fmt.Sprintf("\nYou gave %s.", v.game.order.Show(v.own.gave))
	}
	if v.own.got.Len() > 0 {
		text += fmt.Sprintf("\nYou got %s.", v.game.order.Show(v.own.got))
	}
	return text
}

func (e *environment) String() string {
	return e.text(e.game, func(player int) string { return e.game.order.Show(e.private[player].hand) })
}

// text lists the seats, with each player's cards as hand words them.
func (p *public) text(g *game, hand func(player int) string) string {
	lines := []string{fmt.Sprintf("Round %d of %d: %s", p.round+1, g.rounds, p.situation(g))}
	for seat, player := range p.playerAt[:g.players] {
		line := fmt.Sprintf("  player %-2d ", player)
		if p.round > 0 {
			title, _ := g.title(seat)
			line += fmt.Sprintf("%-13s ", title)
		}
		if place := slices.Index(p.finished[:p.out], uint8(seat)); place >= 0 {
			title, _ := g.title(place)
			line += "finished as " + title
		} else if line += hand(int(player)); p.passed>>seat&1 == 1 {
			line += "  (passed)"
		} else if int(player) == p.effect.Skipped {
			line += "  (skipped)"
		}
		lines = append(lines, line)
	}
	if p.effect.Cleared {
		lines = append(lines, "The strongest rank cleared the last trick.")
	}
	if p.order.reversed {
		lines = append(lines, fmt.Sprintf("The order is reversed: %v is the strongest rank.", p.order.strongest(&g.all)))
	}
	return strings.Join(lines, "\n")
}

func (p *public) situation(g *game) string {
	switch {
	case p.turn == env.Nobody:
		return "the game is over"
	case p.trading(g):
		return fmt.Sprintf("player %d gives a card to player %d", p.mover(), p.playerAt[g.partner(p.turn)])
	case p.top == Pass:
		return fmt.Sprintf("player %d leads", p.mover())
	}
	verb := "beat"
	if g.house.Has(EqualSkips) {
		verb = "equal or beat"
	}
	return fmt.Sprintf("player %d must %s player %d's %s or pass", p.mover(), verb, p.playerAt[p.owner], g.ActionName(p.top))
}
