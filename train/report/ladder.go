package report

import (
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ladder"
)

// ladderChances are the moments at which a player of Ladder may hold a card back.
var ladderChances = [...]struct {
	phase      ladder.Phase
	row, habit string
}{
	{ladder.PhaseDrawn, "drawn", "Keeps a drawn card that it could play"},
	{ladder.PhaseRun, "in a run", "Stops a run that it could go on with"},
	{ladder.PhaseRace, "in a race", "Sits out a race"},
}

// ladderObserver watches the two choices in Ladder: whether to play, and which card.
type ladderObserver struct {
	holds, holdsByRung, holdsByHand *shares // by chance
	picks                           *shares
}

func newLadderObserver(game env.Game, n *notebook) observer {
	view, rungs := game.New().View(0).(*ladder.View), make([]string, ladder.Rungs)
	for rung := range rungs {
		rungs[rung] = view.Rank(rung).String()
	}
	var rows []string
	for _, chance := range ladderChances {
		rows = append(rows, chance.row)
	}
	return &ladderObserver{n.grid(rows, []string{""}), n.grid(rows, rungs), n.grid(rows, upTo(12)), n.series(rungs)}
}

func (o *ladderObserver) see(view env.View, chosen env.Action) {
	v := view.(*ladder.View)
	plays, held := v.Legal(), chosen == ladder.Pass
	if plays[0] == ladder.Pass {
		plays = plays[1:]
	}
	for row, chance := range ladderChances {
		if chance.phase != v.Phase() {
			continue
		}
		o.holds.note(row, 0, held)
		o.holdsByHand.note(row, v.CardsLeft(v.Player())-1, held)
		for _, a := range plays {
			rung, _ := ladder.Rung(a)
			o.holdsByRung.note(row, rung, held)
		}
	}
	for _, a := range plays {
		if rung, _ := ladder.Rung(a); len(plays) > 1 && !held {
			o.picks.note(0, rung, a == chosen)
		}
	}
}

func (o *ladderObserver) habits() (habits []habit) {
	for row, chance := range ladderChances {
		habits = append(habits, habit{chance.habit, o.holds.at(row, 0)})
	}
	return habits
}

func (o *ladderObserver) figures() []Figure {
	return slices.Concat(
		o.holdsByRung.heat("Which cards it holds back",
			"Free to play this card or not, the percentage of times that it keeps it. Greedy never does.", "card that it could play"),
		o.holdsByHand.heat("When it holds back", "The same choice, by the size of its hand.", "cards in hand"),
		o.picks.bars("Which ladder it builds",
			"With several cards to choose from, how often it plays this one.", "card that it could play", "played"),
	)
}
