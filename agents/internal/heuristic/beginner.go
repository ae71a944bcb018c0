package heuristic

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

// HastyRuler plays whenever it can, although that splits its sets and spends its high cards early.
// It is greedy, except that it never misses a chance to go out.
func HastyRuler(view env.View, _ *env.Rand) env.Action {
	hand := view.(*ruler.View).Hand()
	for _, action := range view.Legal() {
		if _, count := ruler.Cards(action); count == hand.Len() {
			return action
		}
	}
	return view.Greedy()
}

var defaultRuler = Ruler().(*rulerPlayer)

// ForgetfulRuler is the heuristic of a player who has forgotten what was played, and so fears cards that are long gone.
// Like any beginner, it leads its weakest set and gives its weakest card.
func ForgetfulRuler(view env.View, _ *env.Rand) env.Action {
	v := view.(*ruler.View)
	if top, _ := v.Top(); top == ruler.Pass {
		return v.Greedy()
	}
	unseen := v.Unseen()
	for player := range v.Players() {
		unseen = unseen.Plus(v.Played(player))
	}
	return defaultRuler.choose(v, unseen)
}
