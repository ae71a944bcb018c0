package commands_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

const wholeHand = "2 3 3 5 6 8 8 9 10 J Q K A"

func TestAHistoryGivesTheValuesOfTheSameRequest(t *testing.T) {
	t.Parallel()
	for players, variants := range map[int][]string{4: {"revolution"}, 5: {"president"}} {
		game, err := env.Make("ruler", env.Options{"players": players, "variants": variants})
		if err != nil {
			t.Fatal(err)
		}
		for e, moves := game.New(), 0; e.Player() != env.Nobody; moves++ {
			view := e.View(e.Player()).(*ruler.View)
			if moves%11 == 0 && !view.Trading() {
				request, _ := protocol.Marshal(game, view)
				var history []string
				for _, move := range view.History() {
					history = append(history, game.ActionName(move.Action))
				}
				round, _ := view.Round()
				var typed, requested adviceJSON
				runJSON(t, &typed, "advise", "--deals", "10", "--players", fmt.Sprint(players), "--variant", variants[0], "--round", fmt.Sprint(round),
					"--cards", view.Hand().String(), "--gave", view.Gave().String(), "--got", view.Got().String(), "--history", strings.Join(history, " "))
				r := piped(t, string(request), "advise", "--deals", "10", "--request", "-", "--json")
				if err := json.Unmarshal([]byte(r.out), &requested); err != nil || !reflect.DeepEqual(typed.Actions, requested.Actions) {
					t.Fatalf("the history gives %+v, and %+v comes of %s", typed, r, request)
				}
			}
			if _, err := e.Step(view.Greedy()); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestAHistoryIsReadAsPeopleTypeIt(t *testing.T) {
	advise := func(history string) string {
		return mustRun(t, "advise", "--deals", "4", "--cards", wholeHand, "--history", history)
	}
	want := advise("5x1 pass 7x2")
	for _, typed := range []string{"5 p 77", "5♠, PASS, 7 7", `["5x1","pass","7X2"]`, "five\r\npass\r\n7h 7d\r\n"} {
		if got := advise(typed); got != want {
			t.Errorf("%q gave %s, not %s", typed, got, want)
		}
	}
	if out := mustRun(t, "advise", "--deals", "4", "--cards", "3 3 9 K", "--history", "5x1 pass 7x1"); !strings.Contains(out, "latest trick alone") || !strings.Contains(out, "Passed: 2.") {
		t.Errorf("one trick late in a round gave\n%s", out)
	}
	if out := mustRun(t, "advise", "--deals", "4", "--cards", wholeHand, "--history", "5 p 7", "--title", "peasant", "--save", t.TempDir()+"/tests"); !strings.Contains(out, "Nothing is known of the cards that you traded") {
		t.Errorf("a title with no trade gave\n%s", out)
	}
}

func TestAdviseNamesWhatIsImpossibleInAHistory(t *testing.T) {
	for want, args := range map[string][]string{
		"move 2 of the history, 5x1: 5x1 does not beat 7x1": {"7 5"},
		`move 2 of the history: "z" is not a move`:          {"7 z"},
		"may not pass":                 {"pass"},
		"2 in the hand and 3 played":   {"8x3"},
		"after that history has 12":    {"4 5 p p"},
		"it is the Vice Ruler":         {"4", "--title", "ruler"},
		"does not leave 5x1 to beat":   {"4", "--top", "5"},
		"leaves the others 13, 13, 12": {"4", "--cards-left", "13,12,13"},
		"round must be from 1 to 3":    {"4", "--round", "4"},
		"and so kept no A":             {"4 5 p A", "--gave", "4 7", "--got", "K Q", "--cards", wholeHand[2:]},
		"--history is no part":         {"4", "--game", "ladder"},
	} {
		if !slices.Contains(args, "--cards") {
			args = append(args, "--cards", wholeHand)
		}
		if r := rlcard(t, append([]string{"advise", "--history"}, args...)...); r.code != 2 || !strings.Contains(r.err, want) {
			t.Errorf("%q: want %q, got %+v", args, want, r)
		}
	}
}

func TestLiveAdviceEqualsThatOfTheHistoryWhateverWasMistyped(t *testing.T) {
	advice := func(hand, history string) (a adviceJSON) {
		runJSON(t, &a, "advise", "--deals", "10", "--cards", hand, "--history", history)
		a.Assumed = []string{}
		return a
	}
	want := []adviceJSON{advice(wholeHand, "4"), advice(strings.Replace(wholeHand, " 5", "", 1), "4 5 6 p 9")}
	typed := "\ufeff2 2 3\r\n" + wholeHand + "\r\n\r\n9\nright\npass\n4\n7\n5\n7 7\nundo\n3\n6\nP\nAx4\n9x1\n"
	r := piped(t, typed, "advise", "--live", "--deals", "10", "--json")
	var got []adviceJSON
	for line := range strings.Lines(r.out) {
		got = append(got, adviceJSON{})
		if err := json.Unmarshal([]byte(line), &got[len(got)-1]); err != nil {
			t.Fatal(err)
		}
	}
	if r.code != 0 || !reflect.DeepEqual(got, want) || strings.Count(r.err, "Sorry") != 6 {
		t.Errorf("got %+v, want %+v", r, want)
	}
}

func TestLiveAdviceGoesOnToTheTradeAndTheNextRound(t *testing.T) {
	typed := strings.Join([]string{
		"2 3 4 4", "me", "2", "p", "p", "44", "p", "p", "3", // the person is out first
		"4",                        // and the others may play on
		"2 2 3 4", "4 4", "2", "2", // as Ruler
		"444", "p", "p", "3", "new", "2 2 3 3",
	}, "\n")
	r := piped(t, typed, "advise", "--live", "--players", "3", "--ranks", "3", "--rounds", "2", "--deals", "10")
	rest := r.out
	for _, want := range []string{
		"You finish as Ruler: +1 point.", "Player 1 plays 4.", "You are Ruler", "Which 2 cards did player 2 give you?", "pretrained gives",
		"You (2 3 4 4 4) to give a card back", "You (3 4 4 4) to lead", "The game is over", "Who leads?",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found || strings.Contains(r.out, "Sorry") {
			t.Fatalf("want %q next, and no refusal, in\n%s%s", want, r.out, r.err)
		}
	}
	for _, args := range [][]string{{"--game", "ladder"}, {"--top", "7"}, {"--request", "-"}, {"--cards", "2"}} {
		if r := rlcard(t, append([]string{"advise", "--live"}, args...)...); r.code != 2 || r.out != "" {
			t.Errorf("%q gave %+v", args, r)
		}
	}
}
