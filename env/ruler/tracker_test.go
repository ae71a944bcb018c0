package ruler_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// fromSeat describes a view without the players' numbers, which a Tracker chooses for itself.
func fromSeat(v *ruler.View) string {
	round, _ := v.Round()
	facts := []any{round, v.Seat(v.Player()), v.Hand(), v.Gave(), v.Got(), v.Legal(), v.Reversed()}
	for _, player := range v.Seats() {
		facts = append(facts, v.CardsLeft(player), v.Played(player), v.Passed(player))
	}
	for _, move := range v.History() {
		facts = append(facts, v.Seat(move.Player), move.Action)
	}
	text, _ := json.Marshal(facts)
	return string(text)
}

func TestATrackerAndAHistoryGiveTheViewsOfRealGames(t *testing.T) {
	for _, options := range []env.Options{
		nil, {"players": 2, "ranks": 4}, {"players": 3, "variants": []string{"re-enter"}}, {"players": 5, "rounds": 4},
		{"players": 7, "variants": []string{"president"}}, {"players": 6, "ranks": 5, "variants": []string{"revolution", "equal-skips"}},
	} {
		game, err := env.Make("ruler", options)
		if err != nil {
			t.Fatal(err)
		}
		for seed := range 30 {
			trackGame(t, game, uint64(seed), seed%game.Spec().Players)
		}
	}
}

// trackGame tells a Tracker what one player sees of a random game.
func trackGame(t *testing.T, game env.Game, seed uint64, me int) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("%v, seed %d: %v", game.Spec().Table, seed, err)
		}
	}
	tracker, err := ruler.Position{}.Track(game)
	must(err)
	e, rng := game.New(), env.NewRand(seed)
	for e.Reset(seed); e.Player() != env.Nobody; {
		view := e.View(me).(*ruler.View)
		round, _ := view.Round()
		if tracker.Need() == ruler.NeedHand && tracker.Round() == round {
			must(tracker.Deal(view.Hand().Plus(view.Gave()).Minus(view.Got())))
		}
		if tracker.Need() == ruler.NeedLeader {
			must(tracker.Lead((view.Players() - me) % view.Players()))
		}
		if tracker.Need() == ruler.NeedTrade && (!view.Trading() || e.Player() == me) {
			must(tracker.Receive(view.Got()))
		}
		if e.Player() == me && fromSeat(tracker.View()) != fromSeat(view) {
			t.Fatalf("the tracker has\n%v\nand the game\n%v", tracker.View(), view)
		}
		if e.Player() == me && !view.Trading() {
			p := ruler.Position{Hand: view.Hand(), Gave: view.Gave(), Got: view.Got(), Round: round, History: []env.Action{}}
			for _, move := range view.History() {
				p.History = append(p.History, move.Action)
			}
			typed, _, err := p.View(game, &rng)
			if must(err); fromSeat(typed) != fromSeat(view) {
				t.Fatalf("the history gives\n%v\nand the game\n%v", typed, view)
			}
		}
		action := e.Legal()[rng.IntN(len(e.Legal()))]
		if e.Player() == me || !view.Trading() {
			must(tracker.Move(action))
		}
		result, err := e.Step(action)
		if must(err); result.RoundOver && tracker.Place() != e.Places()[me] {
			t.Fatalf("the tracker has place %d of %v", tracker.Place(), e.Places())
		}
	}
	if tracker.Need() != ruler.NeedNothing {
		t.Errorf("after the game it needs %d", tracker.Need())
	}
}

func TestATrackerNamesWhatIsImpossibleAndLosesNothing(t *testing.T) {
	game, _ := env.Make("ruler", env.Options{"players": 3, "ranks": 6})
	counts := func(text string) (c cards.Counts) {
		for _, name := range strings.Fields(text) {
			rank, _ := cards.ParseRank(name)
			c[rank]++
		}
		return c
	}
	tracker, _ := ruler.Position{Round: 2}.Track(game)
	// The player is Ruler, and keeps 2 2 3 3 4 5 5 6. Player 2, the Peasant, has a 7 and a 2, and no other card above a 5.
	for _, step := range []struct{ enter, refusal string }{
		{"deal 2 2 2", "dealt 8 cards, not 3"}, {"deal 2 2 2 3 3 4 6 K", "has no K"}, {"deal 2 2 2 3 3 4 6 7", ""},
		{"lead", ""},
		{"get 5", "is 2, not 1"}, {"get 2 2", "5 cards of rank 2"}, {"get 5 5", ""},
		{"2x1", "give a card back"}, {"give:8", "hold no 8"}, {"give:7", ""}, {"give:2", ""},
		{"pass", "may not pass"}, {"4x2", "you hold 1 of rank 4"}, {"4x1", ""},
		{"3x1", "3x1 does not beat 4x1"}, {"5x3", "you hold 2 and 0 have been played"}, {"7x4", "must still hold the 2 7"}, {"give:3", "no card is given"}, {"pass", ""},
		{"6x1", "gave you their best cards, 5 5, and so kept no 6"}, {"7x1", ""},
	} {
		var before string
		if tracker.View() != nil {
			before = fromSeat(tracker.View())
		}
		var err error
		switch verb, rest, _ := strings.Cut(step.enter, " "); verb {
		case "deal":
			err = tracker.Deal(counts(rest))
		case "lead":
			err = tracker.Lead(0)
		case "get":
			err = tracker.Receive(counts(rest))
		default:
			action, _ := game.ParseAction(verb)
			err = tracker.Move(action)
		}
		if (err == nil) != (step.refusal == "") || err != nil && !strings.Contains(err.Error(), step.refusal) {
			t.Fatalf("%s: got %v, want %q", step.enter, err, step.refusal)
		}
		if err != nil && before != "" && fromSeat(tracker.View()) != before {
			t.Errorf("%s was refused, and left\n%v", step.enter, tracker.View())
		}
	}
	if got := env.Names(game, tracker.View().Legal()); !slices.Equal(got, []string{"pass", "2x2", "3x2", "5x2"}) {
		t.Errorf("the player may choose from %v", got)
	}
}

// A typed position has no history, so the moves that follow it must be read from where it stands.
func TestTheBeliefFollowsAGameFromATypedPosition(t *testing.T) {
	game, _ := env.Make("ruler", env.Options{"variants": []string{"revolution"}})
	encoder, _ := env.MakeEncoder("v3", game)
	rng, floats := env.NewRand(1), make([]float32, encoder.Encoding().Observation)
	for i := range 40 {
		position := ruler.Position{Hand: cards.Counts{1: 2, 7: 1, 11: 1}, Top: ruler.Play(5, 1), Reversed: i%2 == 0}
		view, _, err := position.View(game, &rng)
		if err != nil {
			t.Fatal(err)
		}
		for e := env.Believe(view).Sample(&rng); e.Player() != env.Nobody; e = e.Clone() {
			mover := e.View(e.Player())
			if encoder.Observe(floats, mover); env.Believe(mover).Sample(&rng).View(e.Player()).String() != mover.String() {
				t.Fatalf("a sample differs from\n%v", mover)
			}
			if _, err := e.Step(e.Legal()[rng.IntN(len(e.Legal()))]); err != nil {
				t.Fatal(err)
			}
		}
	}
}
