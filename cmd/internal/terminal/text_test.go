package terminal

import (
	"strings"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/cmd/internal/match"
	"github.com/rlcard/rlcard/env"
)

// outsider is a built-in game under a name that has no presenter.
type outsider struct{ env.Game }

func (o outsider) Spec() env.Spec {
	spec := o.Game.Spec()
	spec.Table.Game = "outsider"
	return spec
}

func TestAnOutsideGameIsPlayedThroughItsTextAndKeepsItsSecrets(t *testing.T) {
	t.Parallel()
	game := outsider{makeGame(t, "ruler", env.Options{"players": 5, "ranks": 4, "rounds": 2})}
	greedy := agents.Greedy()
	setup := match.Setup{Game: game, Agents: []agents.Agent{greedy, greedy, greedy, greedy, greedy}, Names: make([]string, 5), Seed: 1}
	var out strings.Builder
	finished := false
	err := Play(t.Context(), setup, Options{
		In: strings.NewReader("hint\nbest\nundo\nfinish\n"), Out: &out,
		Clean: strings.Clone, Finished: func(m *match.Match) error { _, err := m.Record(); finished = true; return err },
	})
	for _, want := range []string{"player 0 leads", "x1, ", "You choose “", " plays ", " moves.", "no choice"} {
		if err != nil || !finished || !strings.Contains(out.String(), want) {
			t.Fatalf("%v; want %q in\n%s", err, want, &out)
		}
	}
	if strings.Contains(out.String(), " gives 2") {
		t.Errorf("a trade between others is told:\n%s", &out)
	}
}
