package ruler_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// eachPosition plays a random game, and visits it before each move.
func eachPosition(t testing.TB, game env.Game, seed uint64, visit func(env.Env)) {
	e, rng := game.New(), env.NewRand(seed)
	for e.Reset(seed); e.Player() != env.Nobody; {
		visit(e)
		if _, err := e.Step(e.Legal()[rng.IntN(len(e.Legal()))]); err != nil {
			t.Fatal(err)
		}
	}
}

type tradeView struct {
	Seats           []int
	Hand, Gave, Got []string
	History         []any
}

func decode(t testing.TB, view env.View) (v tradeView) {
	if data, err := json.Marshal(view); err != nil || json.Unmarshal(data, &v) != nil {
		t.Fatal(err)
	}
	return v
}

func TestSampledDealsRespectTheTrades(t *testing.T) {
	rng, samples, trueDeals := env.NewRand(1), 0, 0
	for players, variants := range [][]string{3: nil, 4: {"twos-high", "revolution"}, 5: nil, 6: {"president"}} {
		if players < 3 {
			continue
		}
		game := makeGame(t, env.Options{"players": players, "rounds": 4, "variants": variants})
		order := rankNames
		if variants != nil {
			order = append(slices.Clone(order[1:]), "2")
		}
		rank := func(name string) int { return slices.Index(order, name) }
		eachPosition(t, game, 1, func(e env.Env) {
			view := e.View(rng.IntN(players))
			guess := env.Believe(view).Sample(&rng)
			seats := decode(t, view).Seats
			for seat := players/2 + players%2; seat < players; seat++ {
				// Before the gifts, the low seat held nothing above its tribute.
				lowView := guess.View(seats[seat]).(*ruler.View)
				low := decode(t, lowView)
				low.Hand = lowView.Hand().Plus(lowView.Played(seats[seat])).Names()
				slices.SortFunc(low.Hand, func(a, b string) int { return rank(a) - rank(b) })
				for _, gift := range low.Got {
					i := slices.Index(low.Hand, gift)
					low.Hand = slices.Delete(low.Hand, i, i+1)
				}
				if len(low.Gave) > 0 && rank(low.Hand[len(low.Hand)-1]) > rank(low.Gave[0]) {
					t.Fatalf("player %d kept %v but paid %v, in a guess from\n%v", seats[seat], low.Hand, low.Gave, view)
				}
			}
			if guess.View(view.Player()).String() != view.String() {
				t.Fatalf("the guess\n%v\ndoes not show\n%v", guess, view)
			}
			if len(view.(*ruler.View).History()) < 10 {
				if samples++; guess.String() == e.String() {
					trueDeals++
				}
			}
		})
	}
	if samples < 100 || trueDeals > 0 {
		t.Errorf("%d of %d early guesses were the true deal", trueDeals, samples)
	}
}

const smallView = `{"round":1,"seats":[0,1],"hand":["2","3","3","3"],"cards_left":[3,4],"top":{"player":0,"action":"2x1"},` +
	`"passed":[],"finished":[],"gave":[],"got":[],"history":[{"player":0,"action":"2x1"}]}`

func TestImpossibleViewsAreRefused(t *testing.T) {
	game := makeGame(t, env.Options{"players": 2, "ranks": 2})
	if view, err := game.ParseView(1, []byte(smallView)); err != nil || fmt.Sprint(env.Names(game, view.Legal())) != "[pass 3x1 3x2 3x3]" {
		t.Fatalf("the good view gave %v, %v", view, err)
	}
	for _, test := range [][3]string{
		{`"round":1`, `"round":4`, "round must be from 1 to 3"},
		{`[0,1]`, `[0,0]`, "seats lacks player 1"},
		{`"2","3","3","3"`, `"2","2","2","2"`, "5 cards of rank 2"},
		{`"2","3"`, `"K","3"`, "only 0 cards of rank K"},
		{`[3,4]`, `[4,4]`, "the history leaves [3 4]"},
		{`[{"player":0`, `[{"player":1`, "player 1 cannot play 2x1"},
		{`"gave":[]`, `"gave":["2"]`, "given 0 cards"},
	} {
		if _, err := game.ParseView(1, []byte(strings.Replace(smallView, test[0], test[1], 1))); err == nil || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("%s gave %v, want %q", test[1], err, test[2])
		}
	}
}

func FuzzParseView(f *testing.F) {
	game := makeGame(f, env.Options{"ranks": 4})
	eachPosition(f, game, 1, func(e env.Env) {
		data, _ := json.Marshal(e.View(e.Player()))
		f.Add(e.Player(), data)
	})
	floats := make([]float32, 4096)
	f.Fuzz(func(t *testing.T, player int, data []byte) {
		view, err := game.ParseView(player, data)
		if err != nil {
			return
		}
		view.Observe(floats)
		view.Features(floats)
		rng := env.NewRand(1)
		if guess := env.Believe(view).Sample(&rng); guess.View(player).String() != view.String() {
			t.Errorf("the guess\n%v\ndoes not show\n%v", guess, view)
		}
	})
}

func TestBeatsAgreesWithTheLegalActions(t *testing.T) {
	t.Parallel()
	for _, mix := range mixes() {
		eachPosition(t, makeGame(t, env.Options{"decks": 2, "ranks": 5, "rounds": 1, "variants": mix}), 1, func(e env.Env) {
			view := e.View(e.Player()).(*ruler.View)
			top, _ := view.Top()
			for rank, held := range view.Hand() {
				for count := 1; count <= int(held); count++ {
					if a := ruler.Play(cards.Rank(rank), count); view.Beats(a, top) != slices.Contains(view.Legal(), a) {
						t.Fatalf("%v: Beats is %v for %d of rank %v at\n%v", mix, view.Beats(a, top), count, cards.Rank(rank), e)
					}
				}
			}
		})
	}
}
