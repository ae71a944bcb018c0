package agents_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

// renamed is another game, as far as the registries can tell.
type renamed struct {
	env.Game
	name string
}

func (r renamed) Spec() env.Spec {
	spec := r.Game.Spec()
	spec.Table.Game = r.name
	return spec
}

// nth takes one place in the list of legal actions.
type nth struct{ Place int }

func (n *nth) Choose(view env.View, _ *env.Rand) env.Action { return view.Legal()[n.Place] }

// lastWins is a solver for which the policy's last choice always wins.
type lastWins struct{ agents.Endgame }

func (lastWins) Open(env.View) bool { return true }
func (lastWins) FirstWin(_ context.Context, _ env.View, actions []env.Action) int {
	return len(actions) - 1
}

func init() {
	agents.RegisterExpertise("hearts", agents.Expertise{
		Heuristic: func(env.Game) agents.RuleBased { return &nth{1} },
		Endgame:   func(int) agents.Endgame { return lastWins{} },
	})
}

func TestAnOutsideGameBringsItsOwnExpertise(t *testing.T) {
	game, rng := renamed{table(t, "ruler", nil), "hearts"}, env.NewRand(1)
	view := game.New().View(0)
	for name, want := range map[string]int{"heuristic": 1, "expert:place=2": 2, "search:model=mostly-greedy": len(view.Legal()) - 1} {
		move := []env.Action{0}
		if err := newAgent(t, name, game).Act(t.Context(), move, []agents.Turn{{View: view, Rand: &rng}}); err != nil || move[0] != view.Legal()[want] {
			t.Errorf("%s chose %v of %v: %v", name, move, view.Legal(), err)
		}
	}
	if !slices.Contains(agents.Baselines(game), "heuristic") {
		t.Error("its heuristic is no baseline")
	}
}

func TestAGameWithoutAHeuristicSaysSo(t *testing.T) {
	game := renamed{table(t, "ruler", nil), "whist"}
	_, err := agents.New("heuristic", game, agents.Options{})
	if !errors.Is(err, agents.ErrBadName) || !strings.Contains(err.Error(), "whist has no heuristic") || slices.Contains(agents.Baselines(game), "heuristic") {
		t.Errorf("got %v, and the baselines %v", err, agents.Baselines(game))
	}
}
