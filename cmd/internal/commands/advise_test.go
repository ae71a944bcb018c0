package commands_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
)

type adviceJSON struct {
	Best, Better string
	Exact        bool
	Assumed      []string
	Actions      []struct {
		Action                        string
		Probability, Value, Low, High float64
	}
}

func (a adviceJSON) names(t *testing.T) (names []string) {
	t.Helper()
	total := 0.0
	for _, action := range a.Actions {
		if names, total = append(names, action.Action), total+action.Probability; action.Low > action.Value || action.Value > action.High {
			t.Errorf("the interval of %+v lacks its value", action)
		}
	}
	if math.Abs(total-1) > 1e-4 || !slices.Contains(names, a.Best) {
		t.Errorf("the probabilities sum to %v in %+v", total, a)
	}
	return names
}

func TestAdviseReadsCardsAsPeopleTypeThem(t *testing.T) {
	advise := func(hand, top string) string {
		return mustRun(t, "advise", "--agent", "greedy", "--deals", "20", "--json", "--cards", hand, "--top", top)
	}
	want := advise("3 3 10 K", "7x1")
	for _, typed := range [][2]string{{"k,T,3,3", "7"}, {" 3♠, 3h  10♦️ KC\r\n", "7♥"}, {"3x2 t k", "7X1"}, {`["3","3","10","K"]`, "7S"}} {
		if got := advise(typed[0], typed[1]); got != want {
			t.Errorf("%q gave %s, not %s", typed, got, want)
		}
	}
	var a adviceJSON
	if err := json.Unmarshal([]byte(want), &a); err != nil {
		t.Fatal(err)
	}
	if names := a.names(t); a.Best != "10x1" || !slices.Equal(names, []string{"pass", "10x1", "Kx1", "3x2"}) {
		t.Errorf("greedy advises %s of %v", a.Best, names)
	}
}

func TestAdviseSaysWhatItAssumed(t *testing.T) {
	vague := mustRun(t, "advise", "--deals", "20", "--cards", "3 3 9 K", "--top", "7x1")
	exact := mustRun(t, "advise", "--ranks", "4", "--cards", "2 5", "--top", "4", "--title", "Vice-Peasant", "--cards-left", "2,1,3", "--played", "2x2 3x2 4x2 5x2")
	for _, assumption := range []string{"first round", "Cards left", "drawn at random"} {
		if !strings.Contains(vague, assumption) || strings.Contains(exact, assumption) {
			t.Errorf("%q belongs in the first alone:\n%s\n%s", assumption, vague, exact)
		}
	}
}

func TestAdviceFromDifferentSeedsAgrees(t *testing.T) {
	t.Parallel()
	highestLow, lowestHigh := -1.0, 1.0
	for _, seed := range []string{"1", "2", "3", "4", "5", "6"} {
		var a adviceJSON
		runJSON(t, &a, "advise", "--cards", "3 3 9 K", "--top", "7x1", "--deals", "400", "--seed", seed)
		highestLow, lowestHigh = max(highestLow, a.Actions[1].Low), min(lowestHigh, a.Actions[1].High)
	}
	if highestLow > lowestHigh {
		t.Errorf("one interval ends at %v, and another starts at %v", lowestHigh, highestLow)
	}
	var a adviceJSON
	if runJSON(t, &a, "advise", "--cards", "3 9 K", "--cards-left", "0,3,0", "--deals", "20"); a.Exact {
		t.Error("values cannot be exact while the other hand is drawn at random")
	}
}

func TestAdviseSaysWhenAnotherMoveScoresBest(t *testing.T) {
	t.Parallel()
	endgame := []string{"advise", "--ranks", "4", "--cards", "2 5", "--cards-left", "0,1,0", "--played", "2x3 3x3 4x4 5x3", "--agent"}
	if out := mustRun(t, append(endgame, "greedy")...); !strings.Contains(out, "greedy plays 2. But 5x1 scores best: 0.50 more") {
		t.Errorf("got\n%s", out)
	}
	var a adviceJSON
	if runJSON(t, &a, append(endgame, "search")...); a.Best != "5x1" || a.Better != "" {
		t.Errorf("got %+v", a)
	}
}

func TestAdviseKnowsSureThings(t *testing.T) {
	var a adviceJSON
	runJSON(t, &a, "advise", "--cards", "9 9", "--top", "7", "--deals", "50")
	if a.names(t); a.Actions[2].Value != 1 || a.Actions[0].Value >= 1 {
		t.Errorf("going out first makes a Ruler: %+v", a)
	}
	// Against the last card, a 3, the five must go first.
	runJSON(t, &a, "advise", "--ranks", "4", "--cards", "2 5", "--cards-left", "0,1,0", "--played", "2x3 3x3 4x4 5x3")
	if !a.Exact || a.Actions[0].Value != -1 || a.Actions[1].Value != -0.5 {
		t.Errorf("the endgame: %+v", a)
	}
	runJSON(t, &a, "advise", "--ranks", "4", "--cards", "2 3 3 4 5 5", "--title", "ruler", "--got", "5 5", "--deals", "50")
	if names := a.names(t); !slices.Equal(names, []string{"give:2", "give:3", "give:4", "give:5"}) {
		t.Errorf("a Ruler with the tribute may choose from %v", names)
	}
}

func TestAdviseNamesWhatIsImpossible(t *testing.T) {
	for want, args := range map[string][]string{
		"5 cards of rank K":            {"--cards", "K K K K K"},
		"4 in the hand and 1 played":   {"--cards", "Kx4", "--top", "K"},
		"7S is named 2 times":          {"--cards", "7S 8", "--played", "7♠"},
		"has no K":                     {"--cards", "K", "--ranks", "5"},
		`"Z" is not a card`:            {"--cards", "3 Z"},
		"more than 16":                 {"--cards", "3x9 3x9223372036854775807"},
		"cards of one rank":            {"--cards", "3", "--top", "7 8"},
		"hand is empty":                {"--cards", ""},
		"are dealt 13":                 {"--cards", "2x4 3x4 4x4 5x2"},
		"each of the 3 other players":  {"--cards", "3", "--cards-left", "4,4"},
		"cannot hold 14":               {"--cards", "3", "--cards-left", "14,4,4"},
		"round is over":                {"--cards", "3", "--cards-left", "0,0,0"},
		"only 3 are neither":           {"--cards", "3", "--ranks", "4", "--played", "2x4 4x4 5x4", "--cards-left", "2,1,1"},
		"nobody can have played 7x1":   {"--cards", "3", "--top", "7", "--cards-left", "13,13,13"},
		`no title "vice ruler"`:        {"--cards", "3", "--players", "3", "--title", "vice ruler"},
		"has given 2 cards and got 2":  {"--cards", "3", "--title", "peasant", "--gave", "A"},
		"nobody has passed at a lead":  {"--cards", "3", "--passed", "1"},
		"give your hand":               {},
		"--phase is no part":           {"--cards", "3", "--phase", "run"},
		"so drop --cards":              {"--cards", "3", "--request", "-"},
		"--deals must be from 2 to 20": {"--cards", "3", "--deals", "1M"},
	} {
		if r := rlcard(t, append([]string{"advise"}, args...)...); r.code != 2 || !strings.Contains(r.err, want) || r.out != "" {
			t.Errorf("%q: want %q, got %+v", args, want, r)
		}
	}
}

func TestAdviseTakesAPositionOfLadder(t *testing.T) {
	for typed, want := range map[string]string{
		"--cards 2,5,8,8,J --top 4":                                       "play:5",
		"--cards 2,5,8,8,J":                                               "draw",
		"--cards 2,5,8,8,J --top 4 --phase Drawn":                         "pass play:5",
		"--cards 2,3,8 --top 4 --phase drawn --variant down":              "pass play:3",
		"--cards a,5,9 --top 4,8 --variant multi --agent search":          "play:A play:5 play:9",
		"--cards 5,6 --top 4 --phase run --variant adjustable":            "pass play:5",
		"--cards 5,6 --top 4 --phase race --variant speed":                "pass play:5",
		"--cards Kx3 --top 4 --variant wise-men --agent heuristic":        "claim",
		"--cards 3 --top 4 --cards-left 9,9,3 --taken 2 --variant scored": "pass",
	} {
		var a adviceJSON
		runJSON(t, &a, strings.Fields("advise --game ladder --deals 20 "+typed)...)
		if got := strings.Join(a.names(t), " "); got != want || !strings.Contains(strings.Join(a.Assumed, " "), "made up") {
			t.Errorf("%s: want %s, got %+v", typed, want, a)
		}
	}
	var a adviceJSON
	runJSON(t, &a, strings.Fields("advise --game ladder --variant speed --cards 5 --top 4 --phase race --deals 50")...)
	if a.Actions[1].Value != 1 || a.Actions[0].Value >= 1 || !slices.Contains(a.Assumed, "Ladders finished so far: 1.") {
		t.Errorf("the last card wins, and six of seven cannot have gone on four rungs: %+v", a)
	}
}

func TestAdviseNamesWhatIsImpossibleInLadder(t *testing.T) {
	for typed, want := range map[string]string{
		"--cards Kx5":                                    "5 cards of rank K",
		"--cards 2x4 --top 3":                            "4 in the hand and 1 in ladders",
		"--cards 7S --top 7♠":                            "7S is named 2 times",
		"--cards 2 --top K":                              "cleared away",
		"--cards 2 --top 3,4":                            "only the variant multi",
		"--cards 2 --top 3 --taken 4":                    "only 4 ladders",
		"--cards 2 --taken 1,1":                          "each of the 4 players",
		"--cards 2 --cards-left 1,1":                     "each of the 3 other players",
		"--cards 2 --cards-left 1,0,1":                   "the game is over",
		"--cards 2 --cards-left 20,20,20":                "the players hold 61 cards",
		"--cards 2 --top 3 --taken 0":                    "the ladders have only 3",
		"--cards 5,5 --top 4 --phase drawn":              "has 2 that can be played",
		"--cards 5 --top 4 --phase run":                  "only the variant adjustable",
		"--cards 6 --top 4 --phase race --variant speed": "a card that can be played",
		"--cards 5 --phase over":                         "turn, drawn, run or race",
		"--cards 5 --title ruler":                        "--title is no part",
	} {
		if r := rlcard(t, strings.Fields("advise --game ladder "+typed)...); r.code != 2 || !strings.Contains(r.err, want) {
			t.Errorf("%s: want %q, got %+v", typed, want, r)
		}
	}
}

func TestAdviseAnswersRequestsOfBothGames(t *testing.T) {
	for name, options := range map[string]env.Options{"ruler": {"players": 5}, "ladder": {"variants": []string{"multi"}}} {
		game, err := env.Make(name, options)
		if err != nil {
			t.Fatal(err)
		}
		e := game.New()
		for moves := 0; moves < 6 || len(e.Legal()) == 1; moves++ {
			if _, err := e.Step(e.View(e.Player()).Greedy()); err != nil {
				t.Fatal(err)
			}
		}
		request, err := protocol.Marshal(game, e.View(e.Player()))
		if err != nil {
			t.Fatal(err)
		}
		var a adviceJSON
		r := piped(t, "\ufeff"+string(request)+"\r\n", "advise", "--request", "-", "--deals", "20", "--json")
		if err := json.Unmarshal([]byte(r.out), &a); err != nil || !slices.Equal(a.names(t), env.Names(game, e.Legal())) || len(a.Assumed) > 0 {
			t.Errorf("%s: %+v", name, r)
		}
		if r := piped(t, string(request), "advise", "--request", "-", "--players", "3"); r.code != 2 {
			t.Errorf("%s, with the flags of another table: %+v", name, r)
		}
		if r := piped(t, string(request[:40]), "advise", "--request", "-"); r.code != 1 || !strings.Contains(r.err, "not a request") {
			t.Errorf("%s, cut short: %+v", name, r)
		}
	}
}

func TestAdviseSaysWhatTheOthersProbablyHold(t *testing.T) {
	var a struct {
		Beliefs []struct {
			Player int
			Cards  map[string]float64
		}
		Reading struct{ Text string }
	}
	position := []string{"advise", "--deals", "2", "--cards", "2 3 3 5 6 8 8 9 10 J Q K A", "--history", "5 p 7 p 9 J p 4"}
	runJSON(t, &a, position...)
	for i, size := range []float64{11, 13, 10} {
		held := 0.0
		for _, cards := range a.Beliefs[i].Cards {
			held += cards
		}
		if a.Beliefs[i].Player != i+1 || len(a.Beliefs[i].Cards) != 13 || math.Abs(held-size) > 0.05 {
			t.Errorf("got %+v, for a hand of %v", a.Beliefs[i], size)
		}
	}
	if out := mustRun(t, position...); !strings.Contains(a.Reading.Text, "probably") || !strings.Contains(out, a.Reading.Text) || !strings.Contains(out, "cards to expect") {
		t.Errorf("it reads %q, and shows\n%s", a.Reading.Text, out)
	}
	if out := mustRun(t, "advise", "--players", "2", "--ranks", "2", "--cards", "2 2 2 3"); !strings.Contains(out, "all the cards that you cannot see: 2 3 3 3.") {
		t.Errorf("with nothing hidden it shows\n%s", out)
	}
	if out := mustRun(t, "advise", "--game", "ladder", "--cards", "2", "--deals", "2", "--json"); strings.Contains(out, "beliefs") {
		t.Errorf("Ladder has no odds, and gives %s", out)
	}
}
