package sweep

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/train/tournament"
)

// shardsPerTask keeps a final's tasks long enough to be worth starting its agents for.
const shardsPerTask = 8

// final sets up the tournament of a table: the best trial of each finalist, and the
// agent that they were scored against. Its folder is named for its plan, because a failed
// trial that is tried again may change who plays.
func (s *Sweep) final(finalists []int) (*tournament.Folder, error) {
	var names []string
	for _, candidate := range finalists {
		trial, err := s.bestTrial(candidate)
		if err != nil {
			return nil, err
		}
		names = append(names, s.plan.runName(trial))
	}
	names = append(names, s.plan.Against)
	table := s.plan.Candidates[finalists[0]].Config.Table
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

func (s *Sweep) finalDir(name string) string {
	return filepath.Join(s.dir, "finals", filepath.Base(name))
}

// bestTrial returns the seed of a finalist that scored most at the last rung.
func (s *Sweep) bestTrial(candidate int) (best int, err error) {
	most := -2.0
	for _, trial := range s.plan.trialsOf(candidate) {
		o, err := s.outcome(trial, s.plan.Rungs-1)
		if err != nil {
			return 0, err
		}
		if o.Score != nil && o.Score.Mean > most {
			best, most = trial, o.Score.Mean
		}
	}
	return best, nil
}

func (s *Sweep) finalTasks(finalists []int) (tasks []task, err error) {
	final, err := s.final(finalists)
	if err != nil {
		return nil, err
	}
	for shards := range slices.Chunk(final.Pending(), shardsPerTask) {
		tasks = append(tasks, task{Final: filepath.Base(final.Dir), Shards: shards})
	}
	return tasks, nil
}

func (s *Sweep) playFinal(ctx context.Context, t task) error {
	final, err := tournament.Open(s.finalDir(t.Final))
	if err != nil {
		return err
	}
	return tournament.Job{Folder: final, Base: s.dir, Catalog: s.catalog}.PlayAlone(ctx, t.Shards)
}
