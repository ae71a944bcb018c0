package lookahead

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// mostlyGreedy gives the greedy move 80%, and shares the rest among all the moves.
func mostlyGreedy(view env.View) []float32 {
	legal := view.Legal()
	p := slices.Repeat([]float32{0.2 / float32(len(legal))}, len(legal))
	p[slices.Index(legal, view.Greedy())] += 0.8
	return p
}

func scoreMostlyGreedy(_ context.Context, count int, view func(int) env.View, use func(int, []float32)) error {
	for i := range count {
		use(i, mostlyGreedy(view(i)))
	}
	return nil
}

// secondRound returns a game some moves into its second round, so that there have been trades.
func secondRound(t *testing.T, options env.Options, seed uint64, moves int) env.Env {
	t.Helper()
	game, err := ruler.Rules().Make(options)
	if err != nil {
		t.Fatal(err)
	}
	e, rng := game.New(), env.NewRand(seed)
	for e.Reset(seed); ; {
		view := e.View(e.Player()).(*ruler.View)
		if round, _ := view.Round(); round > 1 && len(view.History()) >= moves {
			return e
		}
		if _, err := e.Step(view.Legal()[rng.Pick(mostlyGreedy(view))]); err != nil {
			t.Fatal(err)
		}
	}
}

// meanHands returns how many cards of each rank each player holds, on average over some beliefs.
func meanHands(players int, beliefs ...Belief) []float64 {
	means := make([]float64, players*cards.Ranks)
	for _, d := range slices.Concat(beliefs...) {
		for i := range means {
			hand := d.Game.View(i / cards.Ranks).(*ruler.View).Hand()
			means[i] += d.Weight * float64(hand[i%cards.Ranks]) / float64(len(beliefs))
		}
	}
	return means
}

func TestChainsAgreeWithWeighingManyDeals(t *testing.T) {
	model := func(_ context.Context, views []env.View) (all [][]float32, _ error) {
		for _, view := range views {
			all = append(all, mostlyGreedy(view))
		}
		return all, nil
	}
	differ := func(x, y []float64) bool {
		return !slices.EqualFunc(x, y, func(a, b float64) bool { return math.Abs(a-b) < 0.15 })
	}
	rng, informed := env.NewRand(1), 0
	e := secondRound(t, env.Options{"ranks": 6, "variants": []string{"twos-high"}}, 1, 7)
	for player := range 4 { // each has another part in the trades
		view := e.View(player)
		weighed, err := Believe(t.Context(), view, model, 4000, 1, &rng)
		if err != nil {
			t.Fatal(err)
		}
		sample, err := NewSampler(view, scoreMostlyGreedy, 50, 8, &rng)
		beliefs := make([]Belief, 40)
		for i := 0; i < len(beliefs) && err == nil; i++ {
			beliefs[i], err = sample(t.Context())
		}
		if err != nil {
			t.Fatal(err)
		}
		got := meanHands(4, beliefs...)
		if want := meanHands(4, weighed); differ(got, want) {
			t.Errorf("player %d:\ngot  %.2f\nwant %.2f", player, got, want)
		}
		if blind, _ := Believe(t.Context(), view, nil, 500, 1, &rng); differ(got, meanHands(4, blind)) {
			informed++
		}
	}
	if informed < 2 {
		t.Errorf("the moves told only %d players anything", informed)
	}
}

func TestSampledDealsFitTheView(t *testing.T) {
	rng := env.NewRand(1)
	for _, options := range []env.Options{
		{"players": 2}, {"players": 3, "ranks": 5}, {"players": 7, "variants": []string{"president", "re-enter", "revolution"}}, {"players": 20},
	} {
		e := secondRound(t, options, 2, 12)
		players := options.Int("players")
		for _, player := range []int{0, 1, players - 1} {
			view := e.View(e.View(0).(*ruler.View).Seats()[player]).(*ruler.View)
			sample, err := NewSampler(view, scoreMostlyGreedy, 3, 4, &rng)
			if err != nil {
				t.Fatal(err)
			}
			belief, err := sample(t.Context())
			if err != nil || len(belief) != 3 {
				t.Fatalf("%d deals, %v", len(belief), err)
			}
			for _, d := range belief {
				var held cards.Counts
				for other := range players {
					hand := d.Game.View(other).(*ruler.View).Hand()
					if held = held.Plus(hand); hand.Len() != view.CardsLeft(other) {
						t.Errorf("%v: player %d holds %v", options, other, hand)
					}
				}
				if got := d.Game.View(view.Player()); got.String() != view.String() || held != view.Unseen().Plus(view.Hand()) {
					t.Errorf("%v: the hands hold %v in\n%v\nand not in\n%v", options, held, got, view)
				}
			}
		}
	}
}
