package ruler

import "github.com/rlcard/rlcard/env"

// Kind sorts the mover's decision, given what they chose: it is a trade, a lead, a follow or
// a pass. Its stage is late once they hold at most half the cards that they were dealt.
func (v *View) Kind(chosen env.Action) (kind, stage string) {
	stage = "early"
	if 2*v.CardsLeft(v.player) <= v.game.dealt(v.seat()) {
		stage = "late"
	}
	switch _, owner := v.Top(); {
	case v.Trading():
		return "trade", "early"
	case owner == env.Nobody:
		return "lead", stage
	case chosen == Pass:
		return "pass", stage
	}
	return "follow", stage
}
