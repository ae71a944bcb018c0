package main

import (
	"strings"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
	"github.com/rlcard/rlcard/train/eval"
)

func TestAdvice(t *testing.T) {
	game, err := env.Make("ruler", nil)
	if err != nil {
		t.Fatal(err)
	}
	action := func(name string) env.Action {
		a, err := game.ParseAction(name)
		if err != nil {
			t.Fatal(err)
		}
		return a
	}
	for _, c := range []struct {
		hand, top   string
		passed      []int
		usual, want string
	}{
		{"3 6 8 8 J K K", "5x2", nil, "8x2", "pass"},
		{"3 6 8 8 J K K", "5x2", []int{1, 2}, "8x2", "8x2"},
		{"3 6 8 8 K K", "5x2", nil, "8x2", "8x2"},
		{"3 4 4 6 7 7 9 J", "Kx1", nil, "4x2", "pass"},
		{"3 4 4 6 7 7 9", "Kx1", nil, "4x2", "4x2"},
		{"3 5 6 9 K", "Jx1", nil, "Kx1", "pass"},
		{"3 5 6 K A", "Jx1", nil, "Kx1", "Kx1"},
		{"3 6 10 10", "5x2", nil, "10x2", "pass"},
		{"3 8 8 J K K", "5x2", nil, "pass", "8x2"},
		{"3 8 8 J", "5x2", nil, "pass", "pass"},
		{"3 5 8 J", "pass", nil, "3x1", "5x1"},
		{"3 5 8", "pass", nil, "3x1", "3x1"},
	} {
		position := ruler.Position{Top: action(c.top), Passed: c.passed, CardsLeft: []int{7, 7, 7}}
		for name := range strings.FieldsSeq(c.hand) {
			rank, err := cards.ParseRank(name)
			if err != nil {
				t.Fatal(err)
			}
			position.Hand[rank]++
		}
		view, _, err := position.View(game, new(env.NewRand(1)))
		if err != nil {
			t.Fatal(err)
		}
		if got := game.ActionName(follow(points, view, action(c.usual))); got != c.want {
			t.Errorf("%+v: the advice is %s", c, got)
		}
	}
}

// The heuristic never makes a move that changes its own, and gains nothing over itself.
func TestReport(t *testing.T) {
	var out strings.Builder
	if err := report(t.Context(), &out, "heuristic", "greedy", eval.Options{Games: 40, Seed: 1}); err != nil {
		t.Fatal(err)
	}
	table := out.String()
	if strings.Count(table, "| 0% |") != len(points)+1 || strings.Contains(table, "| 0.00 |") || !strings.Contains(table, "itself | | | +0.000") {
		t.Errorf("unexpected table:\n%s", table)
	}
}
