package sweep

import (
	"cmp"
	"context"
	"fmt"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/models/pretrained"
	"github.com/rlcard/rlcard/train/tournament"
)

// final sets up the tournament of a table: the best trial of each finalist, and the agent that they were scored against.
// Its folder is named for its plan, since a failed trial that is tried again may change who plays, and for any model that has changed.
func (s *Sweep) final(finalists []*entrant) (*tournament.Folder, error) {
	var names []string
	changed := ""
	for _, e := range finalists {
		trial := e.bestTrial(s.plan.Rungs - 1)
		names, changed = append(names, s.plan.runName(trial)), changed+s.changedModel(e, trial)
	}
	table := s.plan.Candidates[finalists[0].candidate].Config.Table
	against := s.plan.asBegun(s.plan.Against, table)
	if name := agents.ParseName(against); name.Model == "pretrained" && s.plan.Pins != nil {
		against = name.WithModel(fmt.Sprint("pretrained:v", pretrained.Version())) // a tournament with no pins would play the first
	}
	names = append(names, against)
	game, err := env.Make(table.Game, table.Options)
	if err != nil {
		return nil, err
	}
	games, pairs := cmp.Or(s.plan.FinalGames, s.plan.Games, settings.DefaultGames(game.Spec())), len(names)*(len(names)-1)/2
	plan := tournament.NewPlan(game, names, games/pairs, env.Stream(s.plan.Seed, "sweep tournament"))
	named := plan
	named.Format = 1 // a final that has begun is found whatever its format
	dir := digest(named)
	if changed != "" {
		dir += "-" + digest(changed)
	}
	return tournament.Create(s.finalDir(dir), plan)
}

func (s *Sweep) playFinal(ctx context.Context, t task) error {
	final, err := tournament.Open(s.finalDir(t.Final))
	if err != nil {
		return err
	}
	return tournament.Job{Folder: final, Base: s.dir, Catalog: s.catalog}.Play(ctx, t.Shards)
}
