package report

import (
	"math"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

func mustMake(t *testing.T, name string, options env.Options) env.Game {
	t.Helper()
	game, err := env.Make(name, options)
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func mustWatch(t *testing.T, game env.Game, agent agents.Agent) habitCounts {
	t.Helper()
	c, err := new(schedule).watch(t.Context(), rival{game: game, agents: []agents.Agent{agent}, games: 200})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// timid passes whenever it may, and otherwise plays its weakest action.
var timid = agents.Func(func(view env.View, _ *env.Rand) env.Action { return view.Legal()[0] })

func TestHabitsOfKnownPolicies(t *testing.T) {
	const unchecked = -1
	ruler, ladder := mustMake(t, "ruler", nil), mustMake(t, "ladder", env.Options{"variants": []string{"speed", "adjustable", "multi"}})
	for name, c := range map[string]struct {
		habitCounts
		want []float64
	}{
		"greedy at Ruler":  {mustWatch(t, ruler, agents.Greedy()), []float64{1, 0, 0, unchecked, 1}},
		"timid at Ruler":   {mustWatch(t, ruler, timid), []float64{1, 1, 1, math.NaN(), 1}},
		"greedy at Ladder": {mustWatch(t, ladder, agents.Greedy()), []float64{0, 0, 0}},
		"timid at Ladder":  {mustWatch(t, ladder, timid), []float64{1, 1, 1}},
		"any other game":   {mustWatch(t, struct{ env.Game }{ladder}, agents.Greedy()), []float64{1}},
	} {
		for i, want := range c.want {
			if got := c.habits[i].shares(0)[0]; want != unchecked && got.Mean != want && (known(got) || !math.IsNaN(want)) {
				t.Errorf("%s: %q is %v, want %v", name, c.habits[i].Name, got, want)
			}
		}
		if len(habitFigures(c.habitCounts)) == 0 {
			t.Errorf("%s has no pictures", name)
		}
	}
}

func habitFigures(c habitCounts) (figures []figure) {
	for i := range c.habits {
		figures = append(figures, picture(i, c)...)
	}
	return figures
}

func TestGreedyAlwaysLeadsAndGivesItsWeakestRank(t *testing.T) {
	for variant, ends := range map[string]string{"re-enter": "2 10", "twos-high": "3 J", "revolution": "2 10"} {
		c := mustWatch(t, mustMake(t, "ruler", env.Options{"ranks": 9, "variants": []string{variant}}), agents.Greedy())
		for _, f := range habitFigures(c)[:2] {
			if heat, singles := f.Heat, f.Heat.Rows[0]; len(heat.Head) != 10 || heat.Head[1]+" "+heat.Head[9] != ends || singles[1].Text != "100" || singles[9].Text != "0" {
				t.Errorf("%s, %s: got %v", variant, f.Title, heat)
			}
		}
	}
}

func TestHouseRulesBringHabitsOfTheirOwn(t *testing.T) {
	for variant, want := range map[string]string{"top-clears": "Clears", "equal-skips": "Skips", "revolution": "revolution"} {
		facts := mustWatch(t, mustMake(t, "ruler", env.Options{"variants": []string{variant}}), agents.Greedy()).facts()
		if len(facts) != 6 || !strings.Contains(facts[5].Name, want) || variant == "equal-skips" && facts[5].Value.Text != "100.0%" {
			t.Errorf("%s: got %v", variant, facts)
		}
	}
}

func TestAHugeNetworkPlaysOnlyIfAsked(t *testing.T) {
	all := groups{{runs: []Run{untrained(t, mustMake(t, "ruler", env.Options{"players": 20}), "huge", 1, 1024, 1024)}}}
	for games, rivals := range []int{0, 1} {
		if s, err := newSchedule(t.Context(), Options{Games: games}, all); err != nil || len(s.rivals) != rivals || len(s.notes) != 1-rivals || s.fault != nil {
			t.Errorf("with %d games: got %+v, %v", games, s, err)
		}
	}
}
