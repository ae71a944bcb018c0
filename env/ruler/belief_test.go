package ruler_test

import (
	"cmp"
	"math"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

var beliefTables = []env.Options{
	{"players": 2}, {"players": 3, "ranks": 4}, {"players": 4}, {"players": 3, "decks": 4, "rounds": 2}, {"players": 6, "rounds": 2},
	{"players": 5, "variants": []string{"president"}}, {"players": 20, "ranks": 6, "rounds": 2},
	{"players": 4, "decks": 2, "ranks": 7, "variants": []string{"revolution", "re-enter", "twos-high"}},
}

// eachBelief visits the belief of some player at every so many positions of a random game.
func eachBelief(t *testing.T, options env.Options, every int, visit func(e env.Env, view *ruler.View, belief env.Belief)) {
	t.Helper()
	game, rng := makeGame(t, options), env.NewRand(1)
	eachPosition(t, game, 3, func(e env.Env) {
		if view := e.View(rng.IntN(game.Spec().Players)).(*ruler.View); rng.IntN(every) == 0 {
			visit(e, view, env.Believe(view))
		}
	})
}

func handOf(e env.Env, player int) cards.Counts { return e.View(player).(*ruler.View).Hand() }

// Random players are the least like those that the belief was fitted on.
func TestTheOddsAddUpAndAllowTheTruth(t *testing.T) {
	t.Parallel()
	for _, options := range beliefTables {
		eachBelief(t, options, 5, func(e env.Env, view *ruler.View, belief env.Belief) {
			var byRank [cards.Ranks]float64
			for player := range view.Players() {
				size := 0.0
				for strength, odds := range belief.Odds(player) {
					rank := view.PlainOrder().Rank(strength)
					if odds.Rank != rank.String() || !(odds.Counts[handOf(e, player)[rank]] > 0) {
						t.Fatalf("player %d's odds are %v, seen by %d at\n%v", player, odds, view.Player(), e)
					}
					size, byRank[rank] = size+odds.Expected(), byRank[rank]+odds.Expected()
				}
				if math.Abs(size-float64(view.CardsLeft(player))) > 0.05 {
					t.Fatalf("player %d is expected to hold %.3f cards at\n%v", player, size, view)
				}
			}
			for rank, sum := range byRank {
				if math.Abs(sum-float64(view.Unseen()[rank]+view.Hand()[rank])) > 0.05 {
					t.Fatalf("%.3f cards of rank %v are expected at\n%v", sum, cards.Rank(rank), view)
				}
			}
		})
	}
}

// The two are worked out in different ways, from the same weights.
func TestSamplesAgreeWithTheOdds(t *testing.T) {
	t.Parallel()
	const samples = 300
	for _, options := range beliefTables {
		rng, off, counts := env.NewRand(2), 0.0, 0
		eachBelief(t, options, options.Int("players")*cmp.Or(options.Int("ranks"), 13)/2, func(_ env.Env, view *ruler.View, belief env.Belief) {
			player := (view.Player() + 1) % view.Players()
			var sums [cards.Ranks]float64
			for range samples {
				for _, rank := range handOf(belief.Sample(&rng), player).List() {
					sums[rank]++
				}
			}
			for strength, odds := range belief.Odds(player) {
				off, counts = off+math.Abs(sums[view.PlainOrder().Rank(strength)]/samples-odds.Expected()), counts+1
			}
		})
		if mean := off / float64(counts); !(mean < 0.06*math.Sqrt(float64(makeGame(t, options).Spec().Table.Options.Int("decks")))) {
			t.Errorf("%v: a sampled count is off by %.3f cards", options, mean)
		}
	}
}

func TestAPassIsEvidenceOfNoHigherCard(t *testing.T) {
	view, err := makeGame(t, nil).ParseView(3, []byte(`{"round":1,"seats":[0,1,2,3],"cards_left":[12,13,12,13],`+
		`"hand":["2","2","3","3","4","4","5","5","6","6","7","7","A"],"top":{"player":2,"action":"9x1"},"passed":[1],"finished":[],"gave":[],"got":[],`+
		`"history":[{"player":0,"action":"8x1"},{"player":1,"action":"pass"},{"player":2,"action":"9x1"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	belief := env.Believe(view)
	if passer, leader := belief.Odds(1)[cards.Ten].Counts[1], belief.Odds(0)[cards.Ten].Counts[1]; passer > leader/2 {
		t.Errorf("the player who passed on an 8 holds a lone 10 with chance %.2f, and the leader with %.2f", passer, leader)
	}
	if more := 1 - belief.Odds(2)[cards.Nine].Counts[0]; more > 0.3 {
		t.Errorf("the player who played one 9 holds another with chance %.2f", more)
	}
}

func BenchmarkEncodings(b *testing.B) {
	game := makeGame(b, nil)
	for _, name := range []string{"v1", "v2", "v3"} {
		encoder, _ := env.MakeEncoder(name, game)
		b.Run(name, func(b *testing.B) {
			e, floats := game.New(), make([]float32, 4096)
			for seed := uint64(0); b.Loop(); {
				for len(e.Legal()) < 2 {
					if e.Player() == env.Nobody {
						seed++
						e.Reset(seed)
					} else {
						_, _ = e.Step(e.Legal()[0])
					}
				}
				view := e.View(e.Player())
				encoder.Observe(floats, view)
				encoder.Features(floats[1024:], view)
				_, _ = e.Step(view.Greedy())
			}
		})
	}
}
