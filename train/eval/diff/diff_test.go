package diff_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/advice"
	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/docs/examples/kuhn"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/eval/diff"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// run spends next to nothing on positions.
func run(t *testing.T, game env.Game, o diff.Options) diff.Result {
	o.Candidates, o.Positions, o.Playouts = 1, 1, 2
	return must(diff.Run(t.Context(), game, o))
}

// agree reports whether two independent estimates are within about three standard errors.
func agree(x, y eval.Interval) bool {
	return math.Abs(x.Mean-y.Mean) <= 1.5*math.Hypot(x.Margin(), y.Margin())
}

func negative(i eval.Interval) eval.Interval {
	return eval.Interval{Mean: -i.Mean, Low: -i.High, High: -i.Low}
}

func tables() []env.Game {
	return []env.Game{
		must(env.Make("ruler", env.Options{"ranks": 6})),
		must(env.Make("ruler", env.Options{"ranks": 5, "players": 3, "variants": []string{"president", "re-enter", "revolution"}})),
		must(env.Make("ruler", env.Options{"ranks": 3, "players": 3, "rounds": 14})),
		must(env.Make("ladder", env.Options{"variants": []string{"multi", "speed", "adjustable"}})),
	}
}

func TestCostsAddUpToTheScoreOfTheSameGames(t *testing.T) {
	t.Parallel()
	for _, game := range tables() {
		heuristic := must(agents.New("heuristic", game, agents.Options{}))
		for seed := range uint64(9) {
			pair := [][2]agents.Agent{{agents.Random(), heuristic}, {agents.Greedy(), agents.Random()}, {agents.Greedy(), heuristic}}[seed%3]
			r := run(t, game, diff.Options{A: pair[0], B: pair[1], Games: 12, Seed: seed})
			sum, decisions, grouped := 0.0, 0, 0
			for _, l := range r.ByKind {
				sum, decisions = sum+l.Cost.Mean, decisions+l.Decisions
				if l.Early != nil && l.Late != nil && math.Abs(l.Early.Mean+l.Late.Mean-l.Cost.Mean) > 1e-9 {
					t.Errorf("%s: %v and %v make %v", l.Kind, l.Early, l.Late, l.Cost)
				}
			}
			for _, s := range r.BySituation {
				grouped += s.Disagreements
			}
			if math.Abs(r.Total.Cost.Mean+r.Score.Mean) > 1e-9 || math.Abs(sum-r.Total.Cost.Mean) > 1e-9 ||
				decisions != r.Decisions || r.Disagreements == 0 || grouped > r.Disagreements {
				t.Errorf("%v, seed %d: the score is %v, the total %+v, and the kinds %+v", game.Spec().Table, seed, r.Score, r.Total, r.ByKind)
			}
		}
	}
}

func TestTheTotalAgreesWithEval(t *testing.T) {
	t.Parallel()
	own := env.NewRand(7)
	botLike := agents.Func(func(view env.View, _ *env.Rand) env.Action { return view.Legal()[own.IntN(len(view.Legal()))] })
	for _, game := range append(tables(), must(kuhn.Rules().New(nil))) {
		games := 900 / game.Spec().Rounds
		played := must(eval.Run(t.Context(), game, agents.Greedy(), agents.Random(), eval.Options{Games: 4 * games}))
		for _, b := range []agents.Agent{agents.Random(), botLike} {
			if r := run(t, game, diff.Options{A: agents.Greedy(), B: b, Games: games, Workers: 1}); !agree(r.Total.Cost, negative(played.Score)) {
				t.Errorf("%v: the costs add up to %v, and the score is %v", game.Spec().Table, r.Total.Cost, played.Score)
			}
		}
	}
}

func TestByDefaultTheTotalIsPreciseWhateverTheWorkers(t *testing.T) {
	t.Parallel()
	game := must(kuhn.Rules().New(nil))
	o := diff.Options{A: agents.Random(), B: agents.Greedy(), Workers: 1}
	r := run(t, game, o)
	if o.Workers = 2; r.Total.Cost.Margin() > diff.Precision || !reflect.DeepEqual(r.BySituation, run(t, game, o).BySituation) {
		t.Errorf("got %+v", r)
	}
	if len(r.BySituation) == 0 || !slices.Contains([]string{"A bets where B passes", "A passes where B bets"}, r.BySituation[0].Situation) {
		t.Errorf("a game that offers no facts got %+v", r.BySituation)
	}
}

// faulty is greedy with two faults, of which the second can be mended.
func faulty(mended bool) agents.Agent {
	return agents.Func(func(view env.View, _ *env.Rand) env.Action {
		v := view.(*ruler.View)
		top, _ := v.Top()
		switch _, count := ruler.Cards(top); {
		case v.Trading():
			return v.Legal()[len(v.Legal())-1]
		case !mended && count == 1 && v.CardsLeft(v.Player()) <= 4:
			return ruler.Pass
		}
		return v.Greedy()
	})
}

func TestAPlantedFaultIsPutIntoWords(t *testing.T) {
	t.Parallel()
	game := must(env.Make("ruler", env.Options{"ranks": 8, "rounds": 1}))
	r := run(t, game, diff.Options{A: faulty(false), B: agents.Greedy(), Games: 2000})
	gain := must(eval.Run(t.Context(), game, faulty(true), agents.Greedy(), eval.Options{Versus: faulty(false), Games: 4000})).Difference
	s := r.BySituation[0]
	if s.Situation != "Following a single card, holding at most 4 cards, A passes where B beats it" && s.Situation != "Following a single card, A passes where B beats it" ||
		s.Disagreements != r.Disagreements || s.Decisions != s.Disagreements || s.Cost.Low < 0.1 || !agree(s.Cost, *gain) {
		t.Errorf("mending the fault gains %v, and got %+v", gain, r.BySituation)
	}
	if r.ByKind[0].Kind != "pass" || r.ByKind[0].Cost != r.Total.Cost {
		t.Errorf("got %+v", r.ByKind)
	}
}

func TestATradeIsChargedWithWhatItCosts(t *testing.T) {
	t.Parallel()
	r := run(t, must(env.Make("ruler", env.Options{"ranks": 8})), diff.Options{A: faulty(true), B: agents.Greedy(), Games: 600})
	if l := r.ByKind[0]; l.Kind != "trade" || l.Cost != r.Total.Cost || l.Cost.Low <= 0 {
		t.Errorf("got %+v", r.ByKind)
	}
}

// reversed plays as random does, with other draws.
var reversed = agents.Func(func(view env.View, rng *env.Rand) env.Action {
	legal := view.Legal()
	return legal[len(legal)-1-rng.IntN(len(legal))]
})

// Between equals at Ladder no move is much better than another, so groups are chosen by luck, which their costs must not carry.
func TestSituationsAreMeasuredOnFreshGames(t *testing.T) {
	t.Parallel()
	game := must(env.Make("ladder", env.Options{"variants": []string{"multi"}}))
	var costs eval.Tally
	for seed := range uint64(30) {
		sum := 0.0
		for _, s := range run(t, game, diff.Options{A: reversed, B: agents.Random(), Games: 40, Seed: seed}).BySituation {
			sum += s.Cost.Mean
		}
		costs.Add(sum, 1)
	}
	if mean, standardError := costs.Mean(); mean > 3*standardError || standardError == 0 {
		t.Errorf("the situations cost %v", costs.Interval(-2, 2))
	}
}

// With so few playouts the stages select mostly by luck, which the reported costs must not carry.
func TestPositionsHaveNoWinnersCurse(t *testing.T) {
	t.Parallel()
	game := must(env.Make("ruler", env.Options{"ranks": 6, "rounds": 1}))
	o := diff.Options{A: reversed, B: agents.Random(), Games: 1600, Candidates: 400, Positions: 60, Playouts: 16, Seed: 1}
	r, adviser := must(diff.Run(t.Context(), game, o)), advice.New(game, agents.Greedy())
	adviser.Player = o.B
	var bias eval.Tally
	covered := 0
	for _, p := range r.Positions {
		_, view, err := protocol.Parse(p.Request)
		if err != nil {
			t.Fatal(err)
		}
		values := map[string]float64{}
		for _, action := range must(adviser.Advise(t.Context(), view, 9)).Actions {
			values[action.Name] = action.Value
		}
		truth := values[p.B] - values[p.A]
		if bias.Add(p.Cost.Mean-truth, 1); p.Cost.Low <= truth && truth <= p.Cost.High {
			covered++
		}
	}
	if mean, standardError := bias.Mean(); len(r.Positions) != 60 || math.Abs(mean) > 3*standardError || covered < 52 {
		t.Errorf("costs are off by %.3f ± %.3f, and %d of %d intervals hold the truth", mean, standardError, covered, len(r.Positions))
	}
}

func TestChanceFailsMostSavedTests(t *testing.T) {
	t.Parallel()
	game := must(env.Make("ruler", nil))
	o := diff.Options{A: agents.Greedy(), B: must(agents.New("heuristic", game, agents.Options{})), Games: 120, Candidates: 60, Positions: 8, Playouts: 200}
	var chance eval.Tally
	for _, p := range must(diff.Run(t.Context(), game, o)).Positions {
		if p.Test != nil {
			if chance.Add(p.Test.Chance(), 1); p.Test.Passes(p.Test.View.Greedy()) {
				t.Errorf("A passes %+v", p.Test)
			}
		}
	}
	if mean, _ := chance.Mean(); chance.Samples() < 6 || mean >= 0.5 {
		t.Errorf("chance passes %.2f of %d tests", mean, chance.Samples())
	}
}
