package heuristic

import (
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

// HastyRuler plays whenever it can, although that splits its sets and spends its high cards early.
// It is greedy, except that it never misses a chance to go out.
func HastyRuler(view env.View, _ *env.Rand) env.Action {
	if out, ok := goingOut(view.(*ruler.View)); ok {
		return out
	}
	return view.Greedy()
}

// goingOut returns the play of the whole hand, if it is legal.
func goingOut(v *ruler.View) (env.Action, bool) {
	hand := v.Hand()
	for _, action := range v.Legal() {
		if _, count := ruler.Cards(action); count == hand.Len() {
			return action, true
		}
	}
	return ruler.Pass, false
}

// AbsurdInRuler reports whether a move misses a chance to go out, or leads or gives away the
// best rank of a long hand. A strong player may have a reason for it, but it looks like a blunder.
func AbsurdInRuler(view env.View, action env.Action) bool {
	const shortHand = 4 // ranks
	v := view.(*ruler.View)
	if out, ok := goingOut(v); ok {
		return action != out
	}
	ranks := slices.Compact(v.Order().List(v.Hand()))
	rank, _ := ruler.Cards(action)
	top, _ := v.Top()
	return top == ruler.Pass && len(ranks) > shortHand && rank == ranks[len(ranks)-1]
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
