package ladder

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ladder"
	"github.com/rlcard/rlcard/internal/words"
)

//go:embed rules.tmpl
var rulesTemplate string

// table has the words for one table's rules. It takes the rungs from a view, so they are those that are played.
type table struct{ view *ladder.View }

func (t table) Has(variant string) bool { return slices.Contains(t.view.Variants(), variant) }

// word names a rung within a sentence: "7", "ace" or "Mary card".
func (t table) word(rung int) string {
	if name := t.view.CardName(rung); name != t.view.Rank(rung).String() {
		return name + " card"
	}
	return games.RankWord(t.view.CardName(rung))
}

func (t table) First() string { return t.word(0) }
func (t table) Next() string  { return "the " + t.word(4) }
func (t table) Last() string  { return "the " + t.word(ladder.Rungs-1) }
func (t table) Hand() string  { return words.Plural(t.view.CardsLeft(0), "card") }
func (t table) Stock() int    { return t.view.Stock() }

func (t table) King() string {
	if t.Has("jacob") {
		return "God card"
	}
	return "king"
}

func (t table) rungs() []string {
	names := make([]string, ladder.Rungs)
	for rung := range names {
		names[rung] = t.view.CardName(rung)
	}
	return names
}

func (t table) Order() string { return games.List(t.rungs(), "and") }

func (t table) Example() string {
	rungs := t.rungs()
	return fmt.Sprintf("%s♠ %s♥ %s♣ %s♦", rungs[0], rungs[1], rungs[2], rungs[3])
}

func (t table) Heading() string {
	switch {
	case t.Has("jacob") && t.Has("down"):
		return "The way down from heaven"
	case t.Has("jacob"):
		return "The way up to heaven"
	}
	return "From " + t.course()
}

// course says which way the ladder runs: "the ace up to the king".
func (t table) course() string {
	way := "up"
	if t.Has("down") {
		way = "down"
	}
	return fmt.Sprintf("the %s %s to %s", t.First(), way, t.Last())
}

func explain(game env.Game) games.Rulebook {
	t := table{game.New().View(0).(*ladder.View)}
	courseWith := func(variant string) string {
		other, _ := ladder.Rules().Make(env.Options{"variants": append(t.view.Variants(), variant)}) // these two go with any others
		return "Build from " + table{other.New().View(0).(*ladder.View)}.course() + "."
	}
	return games.Rulebook{
		Text:    games.Fill(rulesTemplate, t),
		Heading: "Variants",
		Variants: []games.Variant{
			{Choice: "multi", Name: "LadderS", Meaning: "Any " + t.First() + " starts another ladder."},
			{Choice: "speed", Name: "Speed", Meaning: "Race to play the next card first."},
			{Choice: "scored", Name: "Scored", Meaning: "Whoever finishes most ladders wins.", Rival: "old-maid"},
			{Choice: "down", Name: "Down the mountain", Meaning: courseWith("down")},
			{Choice: "ace-high", Name: "Ace high", Meaning: courseWith("ace-high")},
			{Choice: "adjustable", Name: "Adjustable", Meaning: "You may play a run of cards."},
			{Choice: "crazy", Name: "Crazy", Meaning: "Keep drawing until a card fits."},
			{Choice: "jacob", Name: "Jacob's", Meaning: "J, Q and K are Jesus, Mary and God."},
			{Choice: "old-maid", Name: "Old Maid", Meaning: "The last player with cards loses.", Rival: "scored"},
			{Choice: "wise-men", Name: "Three Wise Men", Meaning: fmt.Sprintf("Three %ss win at once.", t.King())},
			{Choice: "double-jeopardy", Name: "Double Jeopardy", Meaning: fmt.Sprintf("Two %ss win, once one is played.", t.King())},
		},
	}
}
