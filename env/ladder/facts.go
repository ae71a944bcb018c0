package ladder

import (
	"math"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/internal/common"
)

// Kind sorts the mover's decision by its phase. The game has no stages.
func (v *View) Kind(env.Action) (kind, stage string) { return string(v.Phase()), "" }

var phaseFacts = map[Phase]string{
	PhaseTurn: "on an ordinary turn", PhaseDrawn: "after drawing a playable card", PhaseRun: "in a run", PhaseRace: "in a race",
}

// PositionFacts makes the view an [env.Describer].
func (v *View) PositionFacts() []string {
	shortest := math.MaxInt
	for player := range v.Players() {
		if left := v.CardsLeft(player); player != v.player && left > 0 {
			shortest = min(shortest, left)
		}
	}
	return []string{
		phaseFacts[v.Phase()],
		"holding " + common.Band(v.CardsLeft(v.player), 2, 5) + " cards",
		"when the shortest other hand has " + common.Band(shortest, 2, 5) + " cards",
		"with " + common.Band(v.Stock(), 0, 9) + " cards in the stock",
	}
}

// MoveFacts makes the view an [env.Describer].
func (v *View) MoveFacts(a env.Action) (facts []string) {
	rung, plays := Rung(a)
	if !plays {
		return []string{v.game.Describe(a)}
	}
	note := func(holds bool, fact string) {
		if holds {
			facts = append(facts, fact)
		}
	}
	top := rung == Rungs-1
	note(v.Phase() != PhaseTurn, "plays")
	note(rung == 0, "starts a ladder")
	note(top, "finishes a ladder")
	note(v.own.hand[rung] == 1, "plays its only card of a rung")
	note(v.own.hand[rung] > 1, "plays a rung that it holds more of")
	note(!top && v.own.hand[rung+1] > 0, "opens a rung that it holds")
	note(!top && v.own.hand[rung+1] == 0, "opens a rung that it lacks")
	note(true, "plays a rung with "+common.Band(int(v.unseen(rung)), 0, 1)+" unseen cards")
	note(v.CardsLeft(v.player) == 1, "goes out")
	return facts
}
