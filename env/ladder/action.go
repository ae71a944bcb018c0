package ladder

import (
	"fmt"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// The actions that play no card. The plays lie between Pass and Draw, in rung order.
const (
	Pass  env.Action = 0
	Draw  env.Action = 1 + Rungs
	Claim env.Action = 2 + Rungs

	actionCount = 3 + Rungs
)

// Play returns the action of playing a rung.
func Play(rung int) env.Action { return env.Action(1 + rung) }

// Rung returns the rung that an action plays, if it plays one.
func Rung(a env.Action) (rung int, plays bool) { return int(a) - 1, uint32(a-1) < Rungs }

func (g *game) ActionName(a env.Action) string {
	switch rung, plays := Rung(a); {
	case plays:
		return "play:" + g.rankName(rung)
	case a == Pass:
		return "pass"
	case a == Draw:
		return "draw"
	case a == Claim:
		return "claim"
	}
	return fmt.Sprintf("#%d", a)
}

// ParseAction also takes a card by the name that people see: "play:Mary".
func (g *game) ParseAction(name string) (env.Action, error) {
	text := strings.ToLower(strings.TrimSpace(name))
	for _, a := range [...]env.Action{Pass, Draw, Claim} {
		if text == g.ActionName(a) {
			return a, nil
		}
	}
	if card, ok := strings.CutPrefix(text, "play:"); ok {
		if rung, err := g.parseRung(card); err == nil {
			return Play(rung), nil
		}
	}
	return 0, fmt.Errorf("%.40q is not an action: write play:7, draw, pass or claim", name)
}

func (g *game) Describe(a env.Action) string {
	switch rung, plays := Rung(a); {
	case plays:
		return "plays " + g.cardName(rung)
	case a == Draw:
		return "draws"
	case a == Claim && g.has(jacob):
		return "claims the win with a hand of Gods"
	case a == Claim:
		return "claims the win with a hand of kings"
	}
	return "passes"
}

var jacobsNames = map[cards.Rank]string{cards.Jack: "Jesus", cards.Queen: "Mary", cards.King: "God"}

// rankName names a rung for programs.
func (g *game) rankName(rung int) string { return g.rankOf[rung].String() }

// cardName names a rung for people.
func (g *game) cardName(rung int) string {
	if name, ok := jacobsNames[g.rankOf[rung]]; ok && g.has(jacob) {
		return name
	}
	return g.rankName(rung)
}

// parseRung reads a rung by either of its names.
func (g *game) parseRung(name string) (int, error) {
	rank, err := cards.ParseRank(name)
	if err == nil {
		return int(g.rungOf[rank]), nil
	}
	for rung := range Rungs {
		if strings.EqualFold(strings.TrimSpace(name), g.cardName(rung)) {
			return rung, nil
		}
	}
	return 0, err
}

// Shed makes the game an [env.Shedding].
func (g *game) Shed(a env.Action) int {
	_, plays := Rung(a)
	return int(bit(plays))
}
