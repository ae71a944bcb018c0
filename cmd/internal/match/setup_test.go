package match_test

import (
	"testing"

	"github.com/rlcard/rlcard/cmd/internal/match"
	"github.com/rlcard/rlcard/env"
)

// outside is a game for which nothing is built in.
type outside struct{ env.Game }

func (o outside) Spec() env.Spec {
	spec := o.Game.Spec()
	spec.Table.Game = "whist"
	return spec
}

func TestHintsComeFromANamedModelWhereNoneIsBuiltIn(t *testing.T) {
	ruler := must(env.Make("ruler", env.Options{"players": 3}))
	for _, c := range []struct {
		game                    env.Game
		adviser, opponent, want string
	}{
		{outside{ruler}, "", "runs/mine?sample", "runs/mine"},
		{outside{ruler}, "", "search:model=runs/mine", "runs/mine"},
		{outside{ruler}, "random", "runs/mine", "random"},
		{outside{ruler}, "", "random", "greedy"},
		{ruler, "", "runs/mine", "pretrained"},
	} {
		if names := must(match.Seating(c.game, 0, c.adviser, []string{"random", c.opponent})); names[0] != c.want {
			t.Errorf("%+v seats %q", c, names)
		}
	}
}
