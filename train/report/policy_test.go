package report

import (
	"errors"
	"math"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/internal/chart"
)

// observe shows an observer some games of a policy whose habits are known.
func observe(t *testing.T, table env.Table, newObserver func(env.Game, *notebook) observer, policy func(env.View) env.Action) observer {
	t.Helper()
	game, err := env.Make(table.Game, table.Options)
	if err != nil {
		t.Fatal(err)
	}
	var n notebook
	o, e := newObserver(game, &n), game.New()
	for seed := range uint64(200) {
		for e.Reset(seed); e.Player() != env.Nobody; {
			view := e.View(e.Player())
			move := policy(view)
			if len(view.Legal()) > 1 {
				o.see(view, move)
			}
			if _, err := e.Step(move); err != nil {
				t.Fatal(err)
			}
		}
		n.endGame()
	}
	return o
}

// timid passes whenever it may, and otherwise plays its weakest action.
func timid(view env.View) env.Action { return view.Legal()[0] }

func TestHabitsOfKnownPolicies(t *testing.T) {
	const unchecked = -1
	ruler := env.Table{Game: "ruler"}
	ladder := env.Table{Game: "ladder", Options: env.Options{"variants": []string{"speed", "adjustable", "multi"}}}
	for name, c := range map[string]struct {
		observer observer
		want     []float64
	}{
		"greedy at Ruler":  {observe(t, ruler, newObserver, env.View.Greedy), []float64{1, 0, 0, unchecked, 1}},
		"timid at Ruler":   {observe(t, ruler, newObserver, timid), []float64{1, 1, 1, math.NaN(), 1}},
		"greedy at Ladder": {observe(t, ladder, newObserver, env.View.Greedy), []float64{0, 0, 0}},
		"timid at Ladder":  {observe(t, ladder, newObserver, timid), []float64{1, 1, 1}},
		"any other game":   {observe(t, ladder, newActionObserver, env.View.Greedy), []float64{1}},
	} {
		for i, h := range c.observer.habits() {
			if want := c.want[i]; want != unchecked && h.share.Mean != want && (known(h.share) || !math.IsNaN(want)) {
				t.Errorf("%s: %q is %v, want %v", name, h.name, h.share, want)
			}
		}
		if len(c.observer.figures()) == 0 {
			t.Errorf("%s has no pictures", name)
		}
	}
}

func TestGreedyAlwaysLeadsAndGivesItsTwos(t *testing.T) {
	figures := observe(t, env.Table{Game: "ruler", Options: env.Options{"ranks": 9}}, newObserver, env.View.Greedy).figures()
	for _, figure := range figures[:2] {
		heat := figure.Chart.(chart.Heat)
		twos, tens := heat.Shares[0][0], heat.Shares[0][8]
		if heat.Rows[0] != "single" || len(heat.X.Names) != 9 || heat.X.Names[8] != "10" || twos.Mean != 1 || twos.Low == 1 || tens.Mean != 0 {
			t.Errorf("%s: a two %v and a ten %v, in %v by %v", figure.Title, twos, tens, heat.Rows, heat.X.Names)
		}
	}
}

func TestAHugeNetworkIsGivenUpMidGameUnlessAskedFor(t *testing.T) {
	game, err := env.Make("ruler", nil)
	if err != nil {
		t.Fatal(err)
	}
	s := selfPlay{game: game, agent: agents.Greedy(), weights: 1e8, limited: true}
	if _, err := s.play(t.Context(), []uint64{1, 2}); !errors.Is(err, errTooMuchWork) || s.work > 1.2*workLimit {
		t.Errorf("got %v after %g of work", err, s.work)
	}
	s.limited = false
	if moves, err := s.play(t.Context(), []uint64{1, 2}); err != nil || len(moves[1]) < 100 {
		t.Errorf("got %v and %v", moves, err)
	}
}
