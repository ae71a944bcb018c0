package heuristic

import (
	"fmt"
	"math"
	"runtime"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	_ "github.com/rlcard/rlcard/env/games"
	"github.com/rlcard/rlcard/internal/fields"
)

var players = map[string]func() Player{"ruler": Ruler, "ladder": Ladder}

// againstGreedy returns a player's mean score on duplicate deals. An illegal move fails the test.
func againstGreedy(t *testing.T, name string, options env.Options, settings string, games int) float64 {
	t.Helper()
	game, err := env.Make(name, options)
	if err != nil {
		t.Fatal(err)
	}
	player := players[name]()
	if err := fields.Parse(settings, player); err != nil {
		t.Fatal(err)
	}
	spec, e, points := game.Spec(), game.New(), 0.0
	for i := range games {
		for e.Reset(uint64(i / spec.Players)); e.Player() != env.Nobody; {
			view := e.View(e.Player())
			action := view.Greedy()
			if e.Player() == i%spec.Players {
				action = player.Choose(view, nil)
			}
			result, err := e.Step(action)
			if err != nil {
				t.Fatalf("%v at %v", err, spec.Table)
			}
			points += result.Rewards[i%spec.Players]
		}
	}
	return points / float64(games*spec.Rounds)
}

func TestItBeatsGreedy(t *testing.T) {
	for _, c := range []struct {
		game    string
		options env.Options
		games   int
		least   float64
	}{
		{"ruler", nil, 600, 0.75},
		{"ruler", env.Options{"players": 2}, 100, 0.8},
		{"ruler", env.Options{"players": 3}, 150, 0.7},
		{"ruler", env.Options{"players": 7}, 70, 0.6},
		{"ruler", env.Options{"players": 20}, 100, 0.15},
		{"ruler", env.Options{"players": 2, "decks": 4}, 20, 0.5},
		{"ruler", env.Options{"players": 2, "ranks": 2}, 200, 0},
		{"ruler", env.Options{"variants": []string{"twos-high"}}, 100, 0.3},
		{"ruler", env.Options{"variants": []string{"same-size"}}, 100, 0.3},
		{"ruler", env.Options{"variants": []string{"top-clears"}}, 100, 0.3},
		{"ruler", env.Options{"variants": []string{"equal-skips"}}, 100, 0.3},
		{"ruler", env.Options{"variants": []string{"re-enter"}}, 100, 0.3},
		{"ruler", env.Options{"variants": []string{"revolution"}}, 100, 0.3},
		{"ruler", env.Options{"variants": []string{"president"}}, 200, 0.1},
		{"ladder", env.Options{"players": 2}, 10000, 0.005},
		{"ladder", env.Options{"variants": []string{"multi"}}, 2000, 0.08},
		{"ladder", env.Options{"variants": []string{"speed"}}, 4000, 0.01},
		{"ladder", env.Options{"variants": []string{"multi", "scored", "adjustable", "double-jeopardy", "down"}}, 2000, 0},
		{"ladder", env.Options{"variants": []string{"multi", "old-maid", "crazy"}}, 2000, 0},
	} {
		if score := againstGreedy(t, c.game, c.options, "", c.games); score < c.least {
			t.Errorf("%s %v: scored %.3f, want at least %v", c.game, c.options, score, c.least)
		}
	}
}

func TestEveryParameterChangesThePlay(t *testing.T) {
	for game, options := range map[string]env.Options{"ruler": nil, "ladder": {"variants": []string{"multi", "speed", "scored", "double-jeopardy"}}} {
		table, _ := env.Make(game, options)
		for _, p := range fields.Of(players[table.Spec().Table.Game]()) {
			if againstGreedy(t, game, options, p.Name+"=100", 60) == againstGreedy(t, game, options, p.Name+"=-100", 60) {
				t.Errorf("%s: %s has no effect", game, p.Name)
			}
		}
	}
}

// The heuristic is a yardstick, so its moves at the inventors' tables must never change.
func TestItsMovesArePinned(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("other CPUs round differently")
	}
	got := fmt.Sprintf("%.6f %.6f %.6f", againstGreedy(t, "ruler", nil, "", 200), againstGreedy(t, "ruler", env.Options{"players": 9}, "", 90),
		againstGreedy(t, "ladder", env.Options{"variants": []string{"multi", "speed"}}, "", 400))
	if got != "0.835833 0.548148 0.030000" {
		t.Errorf("it scored %s", got)
	}
}

func TestCountingCards(t *testing.T) {
	// One opponent holds 2 of the unseen 3 3 K K: of the 6 hands, one is each pair.
	c := count{unseen: cards.Counts{1: 2, cards.King: 2}}
	c.laterTricks.add(2, 4, 2)
	for what, got := range map[string][2]float64{
		"a king":           {c.laterTricks[2][1], 5.0 / 6},
		"both kings":       {c.laterTricks[2][2], 1.0 / 6},
		"two queens stand": {c.stands(&c.laterTricks, cards.Queen, 2), 5.0 / 6},
		"two kings stand":  {c.stands(&c.laterTricks, cards.King, 2), 1},
		"K K 2 runs out":   {c.runsOut(cards.Counts{0: 1, cards.King: 2}), 1},
		"Q Q 2 runs out":   {c.runsOut(cards.Counts{0: 1, cards.Queen: 2}), 5.0 / 6},
	} {
		if math.Abs(got[0]-got[1]) > 1e-12 {
			t.Errorf("%s: got %v, want %v", what, got[0], got[1])
		}
	}
}
