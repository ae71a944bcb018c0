package agents_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

// renamed is a third game, as far as the catalog can tell.
type renamed struct{ env.Game }

func (r renamed) Spec() env.Spec {
	spec := r.Game.Spec()
	spec.Table.Game = "whist"
	return spec
}

func TestAGameWithoutAHeuristicSaysSo(t *testing.T) {
	ruler, err := env.Make("ruler", nil)
	if err != nil {
		t.Fatal(err)
	}
	_, err = agents.New("heuristic", renamed{ruler}, agents.Options{})
	if !errors.Is(err, agents.ErrBadName) || !strings.Contains(err.Error(), "whist has no heuristic") {
		t.Errorf("got %v", err)
	}
	if !slices.Contains(agents.Baselines(ruler), "heuristic") || slices.Contains(agents.Baselines(renamed{ruler}), "heuristic") {
		t.Error("heuristic must be a baseline where there is one, and only there")
	}
}
