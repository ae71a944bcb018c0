package diff

import (
	"cmp"
	"math"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// Kinder is an [env.View] that can name the kind of its player's decision, given what they chose.
// The stage is "early", "late", or "" in a game that has no stages.
type Kinder interface {
	Kind(chosen env.Action) (kind, stage string)
}

// LaterRounds is the kind that takes, in a long game, what all the moves cost more than ten rounds on.
const LaterRounds = "later rounds"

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

// class is a kind of decision at one stage. "" stands for any.
type class struct{ kind, stage string }

func classOf(view env.View, chosen env.Action) (c class) {
	if kinder, ok := view.(Kinder); ok {
		c.kind, c.stage = kinder.Kind(chosen)
	}
	return c
}

// account sums the costs of some decisions. A set of deals is one sample.
type account struct {
	decisions, disagreements int
	sum                      float64 // in the current set
	tally                    eval.Tally
}

func (a *account) add(d *decision) {
	if a.decisions++; d.a != d.b {
		a.disagreements, a.sum = a.disagreements+1, a.sum+d.cost
	}
}

// endSets takes the sum as a sample. An account that was opened late also takes a 0 for each set before.
func (a *account) endSets(sets int, rounds float64) {
	for a.tally.Samples() < sets {
		a.tally.Add(a.sum, rounds)
		a.sum = 0
	}
}

func (a *account) cost() eval.Interval { return costOf(&a.tally) }

func costOf(t *eval.Tally) eval.Interval {
	mean, _ := t.Mean()
	limit := max(maxCost, math.Abs(mean)) // a part may exceed the whole, where another makes up for it
	return t.Interval(-limit, limit)
}

// accounts gathers a Result's figures.
type accounts struct {
	spec                  env.Spec
	classes               map[class]*account
	situations            []*situation
	score, rate, meanCost eval.Tally
}

func newAccounts(spec env.Spec, situations []*situation) *accounts {
	return &accounts{spec: spec, classes: map[class]*account{{}: {}}, situations: situations}
}

func (b *accounts) of(c class) *account {
	if b.classes[c] == nil {
		b.classes[c] = new(account)
	}
	return b.classes[c]
}

func (b *accounts) add(s *set) {
	total := b.of(class{})
	before := *total
	for _, d := range s.decisions {
		total.add(d)
		if d.kind != "" {
			b.of(class{kind: d.kind}).add(d)
		}
		if d.kind != "" && d.stage != "" {
			b.of(class{stage: d.stage}).add(d)
			b.of(d.class).add(d)
		}
		addToSituations(b.situations, d)
	}
	if b.spec.Rounds > horizon {
		total.sum, b.of(class{kind: LaterRounds}).sum = total.sum+s.beyond, s.beyond
	}
	rounds, disagreements := float64(b.spec.Players*b.spec.Rounds), float64(total.disagreements-before.disagreements)
	b.score.Add(s.points, rounds)
	b.rate.Add(disagreements, float64(total.decisions-before.decisions))
	b.meanCost.Add(total.sum, disagreements)
	for _, a := range b.classes {
		a.endSets(b.score.Samples(), rounds)
	}
	for _, s := range b.situations {
		s.endSets(b.score.Samples(), rounds)
	}
}

// margin is that of the total.
func (b *accounts) margin() float64 { return b.of(class{}).cost().Margin() }

func (b *accounts) result() Result {
	r := Result{
		Games: b.score.Samples() * b.spec.Players, Score: b.score.Interval(-1, 1),
		Rate: b.rate.Interval(0, 1), MeanCost: costOf(&b.meanCost), Total: b.loss(""), ByKind: []Loss{},
	}
	r.Decisions, r.Disagreements = r.Total.Decisions, r.Total.Disagreements
	for c := range b.classes {
		if c.kind != "" && c.stage == "" {
			r.ByKind = append(r.ByKind, b.loss(c.kind))
		}
	}
	slices.SortFunc(r.ByKind, func(x, y Loss) int { return cmp.Or(cmp.Compare(y.Cost.Mean, x.Cost.Mean), cmp.Compare(x.Kind, y.Kind)) })
	return r
}

func (b *accounts) loss(kind string) Loss {
	stage := func(name string) *eval.Interval {
		if a := b.classes[class{kind, name}]; a != nil {
			return new(a.cost())
		}
		return nil
	}
	a := b.of(class{kind: kind})
	return Loss{kind, a.decisions, a.disagreements, a.cost(), stage("early"), stage("late")}
}
