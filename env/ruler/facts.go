package ruler

import (
	"math"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/internal/common"
)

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

// PositionFacts makes the view an [env.Describer].
func (v *View) PositionFacts() []string {
	if v.Trading() {
		return []string{"giving a card back"}
	}
	facts := []string{"leading"}
	if top, owner := v.Top(); owner != env.Nobody {
		rank, count := Cards(top)
		facts = []string{"following " + setName(count), "when the top play is " + v.height(rank), "with others still to answer"}
		if p := v.public; firstFrom(p.holding&^p.passed|1<<p.owner, p.turn+1) == p.owner {
			facts[2] = "as the last to answer"
		}
	}
	shortest, opponents := math.MaxInt, 0
	for player := range v.Players() {
		if left := v.CardsLeft(player); player != v.player && left > 0 {
			shortest, opponents = min(shortest, left), opponents+1
		}
	}
	facts = append(facts, "holding "+common.Band(v.CardsLeft(v.player), 4, 8)+" cards", "when the shortest other hand has "+common.Band(shortest, 2, 5)+" cards")
	if opponents == 1 && v.Players() > 2 {
		facts = append(facts, "against the last opponent")
	}
	return facts
}

// MoveFacts makes the view an [env.Describer].
func (v *View) MoveFacts(a env.Action) (facts []string) {
	if a == Pass {
		return []string{"passes"}
	}
	note := func(holds bool, fact string) {
		if holds {
			facts = append(facts, fact)
		}
	}
	rank, count := Cards(a)
	hand, order := &v.own.hand, v.Order()
	held, verb := int(hand[rank]), "plays "
	if v.Trading() {
		verb = "gives "
	}
	top, owner := v.Top()
	_, toBeat := Cards(top)
	note(owner != env.Nobody, "beats it")
	note(held == 1, verb+"a lone card")
	note(held > 1 && count == held, "plays a whole set")
	note(held == 2 && count < held, "splits a pair")
	note(held > 2 && count < held, "splits a set of three or more")
	note(owner == env.Nobody && count > 0, verb+setName(count))
	if owner != env.Nobody && count > toBeat {
		_, fewest := Cards(v.Greedy())
		note(count > fewest, "plays more cards than it must")
		note(count == fewest, "outnumbers it for lack of a higher rank")
	}
	note(true, verb+v.height(rank))
	note(rank == order.weakest(hand), verb+"its weakest rank")
	note(rank == order.strongest(hand), verb+"its strongest rank")
	if count > 0 {
		note(owner != env.Nobody && a == v.Greedy(), "makes its weakest legal play")
		note(count == hand.Len(), "goes out")
		note(v.Clears(a), "clears the trick")
		note(v.Skips(a), "skips the next player")
		note(v.game.reverses(count), "starts a revolution")
	}
	return facts
}

func setName(count int) string {
	return [...]string{"", "a single card", "a pair", "three or more cards"}[min(count, 3)]
}

// height words the third of the order in force that a rank lies in: "a low rank (2 to 6)".
func (v *View) height(rank cards.Rank) string {
	const thirds = 3
	plain, ranks := v.PlainOrder(), v.Ranks()
	third := plain.Strength(rank) * thirds / ranks
	first, last := plain.Rank((third*ranks+thirds-1)/thirds), plain.Rank(((third+1)*ranks-1)/thirds)
	if v.Reversed() {
		third, first, last = thirds-1-third, last, first
	}
	span := first.String()
	if last != first {
		span += " to " + last.String()
	}
	return "a " + [...]string{"low", "middle", "high"}[third] + " rank (" + span + ")"
}
