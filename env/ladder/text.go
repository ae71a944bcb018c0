package ladder

import (
	"fmt"
	"strings"
)

// String shows the table as its player sees it.
func (v *View) String() string {
	return v.public.text(v.game, v.situation(), func(player int) string {
		if player == v.player {
			return v.game.show(v.own.hand.list())
		}
		return fmt.Sprintf("[%d left]", v.CardsLeft(player))
	})
}

func (e *environment) String() string {
	g := e.game
	text := e.text(g, e.views[max(e.mover, 0)].situation(), func(player int) string { return g.show(e.private[player].hand.list()) })
	if e.stock > 0 {
		text += "\n  stock, top last: " + g.show(e.pile[:e.stock])
	}
	return text
}

func (v *View) situation() string {
	switch v.own.asked {
	case onDrawn:
		return fmt.Sprintf("Player %d may play the card just drawn, or keep it", v.player)
	case onRun:
		return fmt.Sprintf("Player %d may play the following rung too", v.player)
	case onRace:
		return fmt.Sprintf("Player %d may race to play before player %d's turn", v.player, v.Turn())
	case onClaim:
		return fmt.Sprintf("Player %d %s", v.player, v.game.Describe(Claim))
	}
	if v.public.over() {
		return "The game is over"
	}
	return fmt.Sprintf("Player %d's turn", v.Turn())
}

// text lists the ladders and the players, with each player's cards as hand words them.
func (p *public) text(g *game, situation string, hand func(player int) string) string {
	label := "ladder"
	if g.has(jacob) && g.has(down) {
		label = "the way down from heaven"
	} else if g.has(jacob) {
		label = "the way up to heaven"
	}
	lines := []string{fmt.Sprintf("%s. Needed: %s. Stock: %d.",
		situation, strings.Join(spell(p.neededRungs(), g.cardName), " or "), p.stock)}
	for _, height := range p.ladders() {
		rungs := make([]uint8, height)
		for rung := range rungs {
			rungs[rung] = uint8(rung)
		}
		lines = append(lines, fmt.Sprintf("  %s: %s", label, g.show(rungs)))
	}
	if len(lines) == 1 {
		lines = append(lines, fmt.Sprintf("  %s: not begun", label))
	}
	for player, s := range p.seats[:g.players] {
		line := fmt.Sprintf("  player %d  ", player)
		if s.left == 0 {
			line += "out"
		} else {
			line += hand(player)
		}
		if g.has(scored) {
			line += fmt.Sprintf("  (%d taken)", s.taken)
		}
		if p.winners == 1<<g.players-1 {
			line += "  (ties)"
		} else if p.winners>>player&1 == 1 {
			line += "  (wins)"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func (p *public) neededRungs() (rungs []uint8) {
	for set := p.needed; set != 0; set &= set - 1 {
		rungs = append(rungs, uint8(lowest(set)))
	}
	return rungs
}

// show words cards for people.
func (g *game) show(rungs []uint8) string { return strings.Join(spell(rungs, g.cardName), " ") }

// spell names each rung. The result is never nil.
func spell(rungs []uint8, name func(rung int) string) []string {
	names := make([]string, len(rungs))
	for i, rung := range rungs {
		names[i] = name(int(rung))
	}
	return names
}
