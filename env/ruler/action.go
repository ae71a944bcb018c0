package ruler

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// Pass is the action of passing. Gifts follow it, then plays by count and rank.
const Pass env.Action = 0

// Play returns the action of playing count cards of a rank. With count 0, it gives
// a card of that rank back in a trade. By the inventor's rules a greater action beats
// a lesser. [View.Beats] knows the house rules too.
func Play(rank cards.Rank, count int) env.Action {
	return env.Action(1 + count*cards.Ranks + int(rank))
}

// Cards takes an action apart. A gift has count 0, and Pass has rank 0 too.
func Cards(a env.Action) (rank cards.Rank, count int) {
	n := uint32(max(a-1, 0))
	return cards.Rank(n % cards.Ranks), int(n / cards.Ranks)
}

// actionNames spells out the largest table's actions, and actionsByName reads them. Long records need both to be quick.
var actionNames, actionsByName = func() ([]string, map[string]env.Action) {
	names, actions := []string{"pass"}, map[string]env.Action{"pass": Pass}
	for a := Pass + 1; a <= Play(cards.Ace, maxCopies); a++ {
		rank, count := Cards(a)
		name := fmt.Sprintf("%vx%d", rank, count)
		if count == 0 {
			name = "give:" + rank.String()
		}
		names, actions[name] = append(names, name), a
	}
	return names, actions
}()

func (g *game) ActionName(a env.Action) string {
	if a < 0 || int(a) >= g.actions() {
		return fmt.Sprintf("#%d", a)
	}
	return actionNames[a]
}

func (g *game) ParseAction(name string) (env.Action, error) {
	if a, ok := actionsByName[name]; ok && int(a) < g.actions() {
		return a, nil
	}
	text := strings.ToLower(strings.TrimSpace(name))
	if text == "pass" {
		return Pass, nil
	}
	if gift, ok := strings.CutPrefix(text, "give:"); ok {
		if rank, err := cards.ParseRank(gift); err == nil {
			return Play(rank, 0), nil
		}
	}
	rankText, countText, _ := strings.Cut(text, "x")
	rank, err := cards.ParseRank(rankText)
	count, _ := strconv.Atoi(strings.TrimSpace(countText))
	if err != nil || count < 1 || count > g.copies {
		return 0, fmt.Errorf("%.40q is not an action: write pass, give:7, or 7x1 to 7x%d", name, g.copies)
	}
	return Play(rank, count), nil
}

func (g *game) Describe(a env.Action) string {
	switch rank, count := Cards(a); {
	case a == Pass:
		return "passes"
	case count == 0:
		return "gives " + rank.String()
	default:
		return "plays" + strings.Repeat(" "+rank.String(), count)
	}
}

// Shed makes the game an [env.Shedding]. A gift sheds nothing.
func (g *game) Shed(a env.Action) int {
	_, count := Cards(a)
	return count
}
