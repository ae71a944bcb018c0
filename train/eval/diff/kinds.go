package diff

import (
	"cmp"
	"math"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// Kinder is an [env.View] that can sort its player's decision, given what they chose.
// The stage is "early", "late", or "" in a game that has no stages.
type Kinder interface {
	Kind(chosen env.Action) (kind, stage string)
}

// Loss is what A's decisions of some kind lose to B's.
type Loss struct {
	Kind          string `json:"kind,omitempty"`
	Decisions     int    `json:"decisions"`
	Disagreements int    `json:"disagreements"`
	// Cost is in points a round. Early and Late are its two parts, and nil for a stage that never came.
	Cost  eval.Interval  `json:"cost"`
	Early *eval.Interval `json:"early,omitempty"`
	Late  *eval.Interval `json:"late,omitempty"`
}

// class is a kind of decision at one stage.
type class struct{ kind, stage string }

func classOf(view env.View, chosen env.Action) (c class) {
	if kinder, ok := view.(Kinder); ok {
		c.kind, c.stage = kinder.Kind(chosen)
	}
	return c
}

// census counts all of A's decisions, of which only a sample is played out.
type census struct {
	games, rounds            int
	decisions, disagreements map[class]int
}

// losses adds up the candidates' costs: in all, and for each kind, the costliest first.
func (c census) losses(candidates []*candidate, disagreements int) (total Loss, byKind []Loss) {
	byGame := perGame(candidates)
	weight := float64(disagreements) / float64(max(len(candidates), 1))
	byKind = []Loss{}
	for class := range c.decisions {
		if class.kind != "" && !slices.ContainsFunc(byKind, func(l Loss) bool { return l.Kind == class.kind }) {
			byKind = append(byKind, c.loss(class.kind, byGame, weight))
		}
	}
	slices.SortFunc(byKind, func(a, b Loss) int { return cmp.Or(cmp.Compare(b.Cost.Mean, a.Cost.Mean), cmp.Compare(a.Kind, b.Kind)) })
	return c.loss("", byGame, weight), byKind
}

// loss sums one kind, or all for "". Each candidate stands for weight disagreements.
func (c census) loss(kind string, byGame [][]*candidate, weight float64) Loss {
	// A game is one sample, and counts as 0 if none of its disagreements was drawn.
	cost := func(stage string) *eval.Interval {
		var tally eval.Tally
		for game := range c.games {
			sum := 0.0
			if game < len(byGame) {
				for _, candidate := range byGame[game] {
					if candidate.within(kind, stage) {
						sum += weight * candidate.cost.Mean
					}
				}
			}
			tally.Add(sum, float64(c.rounds))
		}
		mean, _ := tally.Mean()
		limit := max(maxCost, math.Abs(mean)) // a few candidates of great weight can take the estimate past what is possible
		return new(tally.Interval(-limit, limit))
	}
	l := Loss{Kind: kind, Cost: *cost("")}
	for class, n := range c.decisions {
		if class.within(kind, "") {
			l.Decisions, l.Disagreements = l.Decisions+n, l.Disagreements+c.disagreements[class]
		}
		if class.within(kind, "early") {
			l.Early = cost("early")
		} else if class.within(kind, "late") {
			l.Late = cost("late")
		}
	}
	return l
}

// within reports whether the class is of a kind and a stage, where "" stands for any.
func (c class) within(kind, stage string) bool {
	return (kind == "" || kind == c.kind) && (stage == "" || stage == c.stage)
}

// perGame sorts the candidates by their games, and returns those of each game that has any.
func perGame(candidates []*candidate) (byGame [][]*candidate) {
	slices.SortStableFunc(candidates, func(x, y *candidate) int { return x.game - y.game })
	for i, c := range candidates {
		if i == 0 || candidates[i-1].game != c.game {
			byGame = append(byGame, nil)
		}
		byGame[len(byGame)-1] = append(byGame[len(byGame)-1], c)
	}
	return byGame
}

// meanCost is the cost of one disagreement. It counts those of one game as one sample.
func meanCost(candidates []*candidate) eval.Interval {
	var tally eval.Tally
	for _, game := range perGame(candidates) {
		sum := 0.0
		for _, c := range game {
			sum += c.cost.Mean
		}
		tally.Add(sum, float64(len(game)))
	}
	return tally.Interval(-maxCost, maxCost)
}
