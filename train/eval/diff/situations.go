package diff

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

const (
	maxSituations = 6
	maxFacts      = 5    // in one: three, and up to two more
	factPenalty   = 1.05 // how much better each fact must make it
	maxExamples   = 6    // that are judged, to choose one for a situation
)

// Situation is a group of disagreements, measured on games that had no part in choosing it.
type Situation struct {
	Situation string `json:"situation"`
	// Decisions counts A's moves that fit the description, and Disagreements those at which B's does too.
	Decisions     int           `json:"decisions"`
	Disagreements int           `json:"disagreements"`
	Cost          eval.Interval `json:"cost"` // in points a round
	// The rest is one example.
	A       string          `json:"a"`
	B       string          `json:"b"`
	Text    string          `json:"text"`
	Request json.RawMessage `json:"request"` // of the bot protocol
}

// subject is what a fact is about.
type subject byte

const (
	position subject = iota + 1
	moveOfA
	moveOfB
)

type fact struct {
	about subject
	text  string
}

// facts describes a decision. Each list starts with the main fact of the position.
type facts struct {
	own      []fact // of the position and of A's move
	contrast []fact // of the position, and of each move where the other differs; nil if they agree
}

func factsOf(game env.Game, view env.View, d *decision) (f facts) {
	faced, describe := []string{classOf(view, d.a).kind}, func(a env.Action) []string { return []string{game.Describe(a)} }
	if describer, ok := view.(env.Describer); ok {
		faced, describe = describer.PositionFacts(), describer.MoveFacts
	}
	if len(faced) == 0 {
		faced = []string{""}
	}
	add := func(list []fact, about subject, texts, except []string) []fact {
		list = slices.Grow(slices.Clip(list), len(texts))
		for _, text := range texts {
			if !slices.Contains(except, text) {
				list = append(list, fact{about, text})
			}
		}
		return list
	}
	common, a := add(nil, position, faced, nil), describe(d.a)
	if f.own = add(common, moveOfA, a, nil); d.a != d.b {
		b := describe(d.b)
		f.contrast = add(add(common, moveOfA, a, b), moveOfB, b, a)
	}
	return f
}

// group is some facts in their order, followed by zeros. It stands for the decisions of which they all hold.
type group [maxFacts]fact

// eachGroup yields every group that has the first of some facts and any of the others.
func eachGroup(facts []fact, most int, yield func(g group, size int)) {
	var grow func(g group, size int, rest []fact)
	grow = func(g group, size int, rest []fact) {
		yield(g, size)
		for i := 0; i < len(rest) && size < most; i++ {
			g[size] = rest[i]
			grow(g, size+1, rest[i+1:])
		}
	}
	if len(facts) > 0 {
		grow(group{facts[0]}, 1, facts[1:])
	}
}

func (g group) has(about subject) bool {
	return slices.ContainsFunc(g[:], func(f fact) bool { return f.about == about })
}

// own is the group without what it says of B.
func (g group) own() group {
	for i, f := range g {
		if f.about == moveOfB {
			g[i] = fact{}
		}
	}
	return g
}

func (g group) holdsOf(facts []fact) bool {
	return !slices.ContainsFunc(g[:], func(f fact) bool { return f.about != 0 && !slices.Contains(facts, f) })
}

// String is the group as a sentence: "Following a pair, holding 9 or more cards, A passes where B splits a set".
func (g group) String() string {
	texts := map[subject][]string{}
	for _, f := range g {
		if f.text != "" {
			texts[f.about] = append(texts[f.about], f.text)
		}
	}
	contrast := "A " + strings.Join(texts[moveOfA], " and ") + " where B " + strings.Join(texts[moveOfB], " and ")
	sentence := []rune(strings.Join(append(texts[position], contrast), ", "))
	sentence[0] = unicode.ToUpper(sentence[0])
	return string(sentence)
}

// evidence sums the decisions that share some facts.
type evidence struct{ count, cost, squares float64 }

func (e *evidence) add(other evidence) {
	e.count, e.cost, e.squares = e.count+other.count, e.cost+other.cost, e.squares+other.squares
}

// description is all the facts that some decisions have alike.
type description struct {
	facts []fact
	evidence
}

// descriptions are kept in the order that they were met in, so that ties fall the same way every time.
type descriptions struct {
	list  []*description
	index map[string]*description
}

func (all *descriptions) add(facts []fact, cost float64) {
	key := make([]byte, 0, 512)
	for _, f := range facts {
		key = append(append(key, byte(f.about)), f.text...)
	}
	d := all.index[string(key)]
	if d == nil {
		if all.index == nil {
			all.index = map[string]*description{}
		}
		d = &description{facts: facts}
		all.list, all.index[string(key)] = append(all.list, d), d
	}
	d.add(evidence{1, cost, cost * cost})
}

// finder chooses the situations.
type finder struct{ own, contrasts descriptions }

func (f *finder) add(d *decision) {
	if f.own.add(d.own, 0); d.a != d.b {
		f.contrasts.add(d.contrast, d.cost)
	}
}

// best returns the groups of the most merit that share no disagreement.
func (f *finder) best() (chosen []*situation) {
	decisions := map[group]float64{}
	for _, d := range f.own.list {
		eachGroup(d.facts, maxFacts-1, func(g group, _ int) { decisions[g] += d.count })
	}
	type candidate struct {
		group
		evidence
		size    int
		members []*description
		merit   float64
	}
	var candidates []*candidate
	index := map[group]*candidate{}
	for _, d := range f.contrasts.list {
		eachGroup(d.facts, maxFacts, func(g group, size int) {
			if !g.has(moveOfA) || !g.has(moveOfB) {
				return
			}
			c := index[g]
			if c == nil {
				c = &candidate{group: g, size: size}
				candidates, index[g] = append(candidates, c), c
			}
			c.add(d.evidence)
			c.members = append(c.members, d)
		})
	}
	for _, c := range candidates {
		share := c.count / decisions[c.own()]
		c.merit = (c.cost - math.Sqrt(c.squares)) * share * share / math.Pow(factPenalty, float64(c.size))
	}
	candidates = slices.DeleteFunc(candidates, func(c *candidate) bool { return c.merit <= 1e-9 })
	slices.SortStableFunc(candidates, func(x, y *candidate) int { return cmp.Compare(y.merit, x.merit) })
	taken := map[*description]bool{}
	for _, c := range candidates {
		if len(chosen) < maxSituations && !slices.ContainsFunc(c.members, func(d *description) bool { return taken[d] }) {
			chosen = append(chosen, &situation{group: c.group})
			for _, d := range c.members {
				taken[d] = true
			}
		}
	}
	return chosen
}

// situation is a chosen group, as it is measured.
type situation struct {
	group
	account
	examples []*decision
}

// addToSituations counts a decision in each situation that A's move fits, and a disagreement in the first that B's fits too.
func addToSituations(situations []*situation, d *decision) {
	counted := false
	for _, s := range situations {
		switch {
		case !counted && s.holdsOf(d.contrast):
			counted = true
			if s.add(d); len(s.examples) < maxExamples {
				s.examples = append(s.examples, d)
			}
		case s.own().holdsOf(d.own):
			s.decisions++
		}
	}
}
