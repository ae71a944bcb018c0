package diff

import (
	"math"
	"slices"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// The costs of a player's moves, each judged by B's play afterwards, add up to all that it scores below B.
func TestCostsAddUpToTheScore(t *testing.T) {
	t.Parallel()
	game, err := env.Make("ruler", env.Options{"ranks": 6, "rounds": 1})
	if err != nil {
		t.Fatal(err)
	}
	a, b := agents.Greedy(), agents.Random() // random's moves say nothing of its cards, as the sampled deals assume
	r, err := Run(t.Context(), game, Options{A: a, B: b, Games: 2000, Candidates: 2500, Positions: 1, Playouts: 64, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	played, _ := eval.Run(t.Context(), game, a, b, eval.Options{Games: 20_000})
	if total := r.Total.Cost; math.Abs(total.Mean+played.Score.Mean) > total.Margin()+played.Score.Margin() || total.Margin() > 0.07 {
		t.Errorf("the costs add up to %v, and the score is %v", total, played.Score)
	}
	sum, decisions := 0.0, 0
	for _, l := range r.ByKind {
		if sum, decisions = sum+l.Cost.Mean, decisions+l.Decisions; math.Abs(l.Early.Mean+l.Late.Mean-l.Cost.Mean) > 1e-9 {
			t.Errorf("%s: %v and %v make %v", l.Kind, l.Early, l.Late, l.Cost)
		}
	}
	if math.Abs(sum-r.Total.Cost.Mean) > 1e-9 || decisions != r.Decisions || r.Total.Disagreements != r.Disagreements {
		t.Errorf("the kinds %+v make %+v", r.ByKind, r.Total)
	}
}

func TestTheCostFallsOnTheKindOfDecisionThatIsWrong(t *testing.T) {
	t.Parallel()
	game, err := env.Make("ruler", env.Options{"rounds": 2})
	if err != nil {
		t.Fatal(err)
	}
	for _, wrong := range []string{"trade", "lead", "pass"} {
		a := agents.Func(func(view env.View, _ *env.Rand) env.Action {
			legal := view.Legal()
			worst := legal[len(legal)-1]
			if wrong == "pass" {
				worst = legal[0]
			}
			if classOf(view, worst).kind == wrong {
				return worst
			}
			return view.Greedy()
		})
		r, err := Run(t.Context(), game, Options{A: a, B: agents.Greedy(), Games: 200, Candidates: 300, Positions: 1, Playouts: 160})
		if err != nil {
			t.Fatal(err)
		}
		at := slices.IndexFunc(r.ByKind, func(l Loss) bool { return l.Kind == wrong })
		if l := r.ByKind[at]; l.Cost != r.Total.Cost || l.Disagreements != r.Disagreements || wrong != "pass" && (at != 0 || l.Cost.Low <= 0) {
			t.Errorf("wrong in each %s: got %+v", wrong, r.ByKind)
		}
	}
}
