package ladder_test

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ladder"
)

// arrange starts a game whose deck begins with these cards, and makes some moves.
func arrange(t testing.TB, game env.Game, top, moves string, races ...[]int) env.Env {
	t.Helper()
	var deck []cards.Card
	for _, name := range strings.Fields(top) {
		card, err := cards.Parse(name)
		if err != nil {
			t.Fatal(err)
		}
		deck = append(deck, card)
	}
	for _, card := range cards.Deck(1, cards.Ranks) {
		if !slices.Contains(deck, card) {
			deck = append(deck, card)
		}
	}
	script, e := env.Script{Deals: [][]cards.Card{deck}, Races: races}, game.New()
	e.Start(script.Replay())
	for _, name := range strings.Fields(moves) {
		a, err := game.ParseAction(name)
		if err != nil {
			t.Fatal(err)
		}
		step(t, e, a)
	}
	if err := script.Err(); err != nil {
		t.Fatal(err)
	}
	return e
}

func marshal(t testing.TB, v env.View) string {
	t.Helper()
	data, err := v.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func encode(game env.Game, v env.View) []float32 {
	spec := game.Spec()
	floats := make([]float32, spec.Observation+len(v.Legal())*spec.Features)
	v.Observe(floats)
	v.Features(floats[spec.Observation:])
	return floats
}

func sameView(t testing.TB, game env.Game, got, want env.View) {
	t.Helper()
	if marshal(t, got) != marshal(t, want) || got.String() != want.String() ||
		!slices.Equal(got.Legal(), want.Legal()) || !slices.Equal(encode(game, got), encode(game, want)) {
		t.Fatalf("%v: views differ:\n%v\n%s\nwant\n%v\n%s", game.Spec().Table, got, marshal(t, got), want, marshal(t, want))
	}
}

func TestViewJSON(t *testing.T) {
	e := arrange(t, makeGame(t, 2, 3, "multi down jacob"), "KS 5S QS 6S 2S 7S KH", "play:K draw pass play:Mary")
	want := `{"phase":"turn","turn":1,"hand":["K","7","6","5"],"cards_left":[1,4],"needed":["K","J"],"ladders":[2],"stock":45,"taken":[0,0],` +
		`"history":[{"player":0,"action":"play:K"},{"player":1,"action":"draw"},{"player":1,"action":"pass"},{"player":0,"action":"play:Q"}]}`
	if got := marshal(t, e.View(1)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestJacobsNamesAreForPeople(t *testing.T) {
	game := makeGame(t, 2, 3, "down jacob")
	e := arrange(t, game, "KS 5S QS JS 2S 7S", "play:K")
	want := "Player 1's turn. Needed: Mary. Stock: 46.\n  the way down from heaven: God\n  player 0  [2 left]\n  player 1  Jesus 7 5"
	if got := e.View(1).String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if a := ladder.Play(1); game.Describe(a) != "plays Mary" || game.ActionName(a) != "play:Q" || strings.ContainsAny(e.String(), "QK") {
		t.Errorf("%q, %q, at\n%v", game.Describe(a), game.ActionName(a), e)
	}
}

// Each case has two games that differ in player 1's cards, and so in what player 1 is asked.
func TestOthersChoicesAreHidden(t *testing.T) {
	for _, c := range []struct{ variants, holds, lacks, moves string }{
		{"", "AS 5S 9S 5H 6S 9H 2S", "AS 5S 9S 5H 6S 9H 7S", "play:A draw"},
		{"adjustable", "5H AS 9S 6H 2S 9H", "5H AS 9S 6H 7S 9H", "play:A"},
		{"speed", "5H AS 9S 6H 2S 9H", "5H AS 9S 6H 7S 9H", "play:A"},
	} {
		game := makeGame(t, 3, 2, c.variants)
		holds, lacks := arrange(t, game, c.holds, c.moves), arrange(t, game, c.lacks, c.moves)
		if holds.Player() != 1 || lacks.Player() != 2 {
			t.Fatalf("the case is wrong:\n%v\n%v", holds, lacks)
		}
		sameView(t, game, holds.View(0), lacks.View(0))
		step(t, holds, ladder.Pass)
		sameView(t, game, holds.View(0), lacks.View(0))
		sameView(t, game, holds.View(2), lacks.View(2))
		if own := marshal(t, holds.View(1)); !strings.HasSuffix(own, `{"player":1,"action":"pass"}]}`) {
			t.Errorf("the pass is not in its player's history: %s", own)
		}
	}
}

func TestPendingChoicesAreHidden(t *testing.T) {
	crazy := makeGame(t, 3, 2, "crazy")
	fits, misses := arrange(t, crazy, "AS 5S 9S 5H 6S 9H 2S", "play:A draw"), arrange(t, crazy, "AS 5S 9S 5H 6S 9H 7S", "play:A draw")
	sameView(t, crazy, fits.View(0), misses.View(0))
	sameView(t, crazy, fits.View(2), misses.View(2))

	speed := makeGame(t, 3, 2, "speed")
	first, second := arrange(t, speed, "AS 2S 2H 5H 6S 9H", "play:A", []int{2, 1}), arrange(t, speed, "AS 2S 2H 5H 6S 9H", "play:A pass", []int{1, 2})
	sameView(t, speed, first.View(0), second.View(0))
	sameView(t, speed, first.View(2), second.View(2))
}

func TestAHiddenPassChangesNoOtherWaitingView(t *testing.T) {
	passes := 0
	for _, game := range spread(t) {
		eachPosition(t, game, 1, func(e env.Env) {
			if len(e.Legal()) < 2 || e.Legal()[0] != ladder.Pass {
				return
			}
			after := e.Clone()
			step(t, after, ladder.Pass)
			passes++
			for player := range game.Spec().Players {
				if player != e.Player() && player != after.Player() {
					sameView(t, game, after.View(player), e.View(player))
				}
			}
		})
	}
	if passes < 50 {
		t.Errorf("only %d passes were tried", passes)
	}
}

// The shared suite covers movers at a few tables. This covers any seat, at many.
func TestAnyViewParsesAndSamples(t *testing.T) {
	all, rng := mixes(), env.NewRand(2)
	for seed := range uint64(25) {
		players := 2 + rng.IntN(6)
		game := makeGame(t, players, 1+rng.IntN(52/players), all[rng.IntN(len(all))])
		eachPosition(t, game, seed, func(e env.Env) {
			view := e.View(rng.IntN(players))
			parsed, err := game.ParseView(view.Player(), []byte(marshal(t, view)))
			if err != nil || marshal(t, parsed) != marshal(t, view) {
				t.Fatalf("%v: player %d: %v\n%s", game.Spec().Table, view.Player(), err, marshal(t, view))
			}
			guess, _ := parsed.Sample(&rng)
			if len(view.Legal()) > 0 {
				sameView(t, game, parsed, view)
				sameView(t, game, guess.View(view.Player()), view)
			}
			guess, _ = view.Sample(&rng)
			for player := range players { // each guessed hand must fit what its player did
				if _, err := game.ParseView(player, []byte(marshal(t, guess.View(player)))); err != nil {
					t.Fatalf("%v: player %d: %v\n%v\nguessed at\n%v", game.Spec().Table, player, err, guess, e)
				}
			}
		})
	}
}

func TestSamplesFollowForcedMoves(t *testing.T) {
	const tries = 2000
	for _, c := range []struct {
		name, variants, top, moves string
		rung, copies               int
		low, high                  float64 // bounds on how often player 1 has that many copies
	}{
		{"only the drawn card can be the two: 4 of 48", "", "AS 5S 5H 6S 9H 7S 8S", "play:A draw", 1, 1, 0.06, 0.11},
		{"so there are never two", "", "AS 5S 5H 6S 9H 7S 8S", "play:A draw", 1, 2, 0, 0},
		{"any of four cards can be a three: 1 - C(45,4)/C(49,4)", "", "AS 5S 5H 6S 9H 7S 8S", "play:A draw", 2, 1, 0.27, 0.36},
		{"whoever stops drawing has found it", "crazy", "AS 5S 5H 6S 9H 7S 8S 2S", "play:A draw draw pass", 1, 1, 1, 1},
		{"nobody could open", "", "4S 5S 5H 6S 9H 7S 8S", "draw", 0, 1, 0, 0},
		{"two kings would have claimed", "down double-jeopardy", "KS 5S 5H 6S 9H 7S 8S", "play:K draw", 0, 2, 0, 0},
	} {
		view, rng, hits := arrange(t, makeGame(t, 2, 3, c.variants), c.top, c.moves).View(0), env.NewRand(3), 0.0
		for range tries {
			if guess, _ := view.Sample(&rng); int(guess.View(1).(*ladder.View).Hand()[c.rung]) >= c.copies {
				hits++
			}
		}
		if share := hits / tries; share < c.low || share > c.high {
			t.Errorf("%s: got a share of %.3f, want %v to %v", c.name, share, c.low, c.high)
		}
	}
}

func TestImpossibleViewsAreRefused(t *testing.T) {
	game := makeGame(t, 2, 2, "scored")
	good := marshal(t, arrange(t, game, "AS 5S 9H 6S 2S", "play:A draw").View(1))
	for _, c := range []struct{ old, with, want string }{
		{`"drawn"`, `"race"`, `do not lead to phase "race"`},
		{`"drawn"`, `"nap"`, "phase must be turn, drawn"},
		{`"turn":1`, `"turn":-7`, "does not lead to player -7's turn"},
		{`"5",`, `"X",`, `hand: "X" is not a rank`},
		{`"5",`, ``, "the hand's size is 2"},
		{`"5",`, `"2",`, "does not fit the player's own draws"},
		{`"5",`, `"5","5","5","5","5",`, "only 4 cards of rank 5"},
		{`[1,3]`, `[1]`, "cards_left must be [1 3]"},
		{`"needed":["2"]`, `"needed":["3"]`, "needed must be 2"},
		{`"ladders":[1]`, `"ladders":[]`, "ladders must be [1]"},
		{`"stock":47`, `"stock":4`, "the history leaves 47"},
		{`"taken":[0,0]`, `"taken":[1,0]`, "taken must be [0 0]"},
		{`play:A`, `play:4`, "move 1: player 0 cannot play:4"},
		{`play:A`, `jump`, `move 1: "jump" is not an action`},
		{`"player":1`, `"player":0`, "move 2: player 0 cannot draw"},
		{`"player":1`, `"player":9`, "move 2: player 9 cannot draw"},
		{`"stock":47`, `"stock":"x"`, "not Ladder's"},
	} {
		if _, err := game.ParseView(1, []byte(strings.Replace(good, c.old, c.with, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s for %s gave %v, want %q", c.with, c.old, err, c.want)
		}
	}
}

// Whatever ParseView accepts must be safe to show, encode, sample and play out.
func FuzzParseView(f *testing.F) {
	games := spread(f)
	for i, game := range games {
		moves := 0
		eachPosition(f, game, 4, func(e env.Env) {
			if moves++; moves < 4 || moves%16 == 0 || e.Player() == env.Nobody {
				f.Add(uint8(i), e.Player(), marshal(f, e.View(max(e.Player(), 0))))
			}
		})
	}
	f.Fuzz(func(t *testing.T, table uint8, player int, data string) {
		game, rng := games[int(table)%len(games)], env.NewRand(1)
		view, err := game.ParseView(player, []byte(data))
		if err != nil {
			return
		}
		again, err := game.ParseView(player, []byte(marshal(t, view)))
		if err != nil {
			t.Fatal(err)
		}
		sameView(t, game, again, view)
		guess, _ := view.Sample(&rng)
		if len(view.Legal()) > 0 {
			sameView(t, game, guess.View(player), view)
		}
		for guess.Player() != env.Nobody {
			step(t, guess, guess.View(guess.Player()).Greedy())
		}
	})
}

func TestDirectionDoesNotChangeTheEncoding(t *testing.T) {
	up, down := makeGame(t, 2, 3, ""), makeGame(t, 2, 3, "down ace-high jacob")
	a := arrange(t, up, "AS 5S 3H 6S 9H 7S 2S", "play:A draw").View(1)
	b := arrange(t, down, "AS 10S QH 9S 6H 8S KS", "play:A draw").View(1)
	if !slices.Equal(encode(up, a), encode(down, b)) || !slices.Equal(a.Legal(), b.Legal()) || len(a.Legal()) != 2 {
		t.Errorf("these encode differently:\n%v\n%v", a, b)
	}
}

// Stored models depend on the encoding. If this fails, raise encodingVersion.
func TestEncodingIsPinned(t *testing.T) {
	sum := fnv.New64a()
	for _, game := range spread(t) {
		if s := game.Spec(); s.Encoding != 1 || s.Actions != 16 || s.Observation != 140 || s.Features != 24 {
			t.Fatalf("the shapes have changed: %+v", s)
		}
		eachPosition(t, game, 5, func(e env.Env) {
			var steps []int
			for _, x := range encode(game, e.View(max(e.Player(), 0))) {
				steps = append(steps, int(math.Floor(float64(x)*128+0.37))) // coarse and off the round numbers, since CPUs may round differently
			}
			if err := json.NewEncoder(sum).Encode([]any{e.Legal(), steps}); err != nil {
				t.Fatal(err)
			}
		})
	}
	if got, want := fmt.Sprintf("%016x", sum.Sum64()), "db72a21f8091e915"; got != want {
		t.Errorf("the encoding's checksum is %s, want %s", got, want)
	}
}
