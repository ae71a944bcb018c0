package ladder

import (
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
)

// holdingPhases are those in which a player may hold a card back.
var holdingPhases = []Phase{PhaseDrawn, PhaseRun, PhaseRace}

// Habits describes the two choices in Ladder: whether to play, and which card.
func (g *game) Habits() []env.Habit {
	phases, rungs := []string{"drawn", "in a run", "in a race"}, make([]string, Rungs)
	for rung := range rungs {
		rungs[rung] = g.rankName(rung)
	}
	return []env.Habit{
		holdsIn(PhaseDrawn, "Keeps a drawn card that it could play"),
		holdsIn(PhaseRun, "Stops a run that it could go on with"),
		holdsIn(PhaseRace, "Sits out a race"),
		{
			Name: "Which cards it holds back", Caption: "Free to play this card or not, the percentage of times that it keeps it. Greedy never does.",
			Rows: phases, Columns: rungs, Across: "card that it could play", Count: holdsByRung,
		},
		{
			Name: "When it holds back", Caption: "The same choice, by the size of its hand.",
			Rows: phases, Columns: strings.Fields("1 2 3 4 5 6 7 8 9 10 11 12+"), Across: "cards in hand", Count: holdsByHand,
		},
		{
			Name: "Which ladder it builds", Caption: "With several cards to choose from, how often it plays this one.",
			Columns: rungs, Across: "card that it could play", Count: picksByRung,
		},
	}
}

func holdsIn(phase Phase, name string) env.Habit {
	return env.Habit{Name: name, Count: func(view env.View, chosen env.Action, chance func(int, int, bool)) {
		if view.(*View).Phase() == phase {
			chance(0, 0, chosen == Pass)
		}
	}}
}

func holdsByRung(view env.View, chosen env.Action, chance func(int, int, bool)) {
	row := slices.Index(holdingPhases, view.(*View).Phase())
	for _, a := range view.Legal() {
		if rung, plays := Rung(a); plays && row >= 0 {
			chance(row, rung, chosen == Pass)
		}
	}
}

func holdsByHand(view env.View, chosen env.Action, chance func(int, int, bool)) {
	v := view.(*View)
	if row := slices.Index(holdingPhases, v.Phase()); row >= 0 {
		chance(row, v.CardsLeft(v.Player())-1, chosen == Pass)
	}
}

func picksByRung(view env.View, chosen env.Action, chance func(int, int, bool)) {
	plays := slices.DeleteFunc(slices.Clone(view.Legal()), func(a env.Action) bool { return a == Pass })
	for _, a := range plays {
		if rung, _ := Rung(a); len(plays) > 1 && chosen != Pass {
			chance(0, rung, a == chosen)
		}
	}
}
