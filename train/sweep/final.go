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

// final sets up the tournament of a table: the best trial of each finalist, and the
// agent that they were scored against. Its folder is named for its plan, because a failed
// trial that is tried again may change who plays.
func (s *Sweep) final(finalists []*entrant) (*tournament.Folder, error) {
	var names []string
	for _, e := range finalists {
		names = append(names, s.plan.runName(e.bestTrial(s.plan.Rungs-1)))
	}
	table := s.plan.Candidates[finalists[0].candidate].Config.Table
	against := s.plan.asBegun(s.plan.Against, table)
	if name := agents.ParseName(against); name.Model == "pretrained" && s.plan.Agents != nil && pretrained.Version() > 1 {
		against = name.WithModel(fmt.Sprint("pretrained:v", pretrained.Version())) // a tournament with no digests would play the first
	}
	names = append(names, against)
	game, err := env.Make(table.Game, table.Options)
	if err != nil {
		return nil, err
	}
	games, pairs := cmp.Or(s.plan.FinalGames, s.plan.Games, settings.DefaultGames(game.Spec())), len(names)*(len(names)-1)/2
	plan, err := tournament.NewPlan(game, names, games/pairs, env.Stream(s.plan.Seed, "sweep tournament"))
	if err != nil {
		return nil, err
	}
	return tournament.Create(s.finalDir(digest(plan)), plan)
}

func (s *Sweep) playFinal(ctx context.Context, t task) error {
	final, err := tournament.Open(s.finalDir(t.Final))
	if err != nil {
		return err
	}
	return tournament.Job{Folder: final, Base: s.dir, Catalog: s.catalog}.PlayAlone(ctx, t.Shards)
}
