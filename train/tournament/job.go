package tournament

import (
	"context"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/job"
)

// Job is a tournament as a job.Job of one stage, with a task for each shard.
type Job struct {
	*Folder
	Base    string // the folder that the paths of the agents start from
	Catalog agents.Options
}

// Begin describes the only stage.
func (j Job) Begin(int) (job.Stage, error) {
	return job.Stage{Name: "shards", Tasks: j.Plan.shards(), Last: true}, nil
}

// Do plays a shard.
func (j Job) Do(ctx context.Context, _, shard int, _ func(float64)) error {
	return j.Play(ctx, []int{shard})
}

// GiveUp ends the job: a tournament needs every shard.
func (Job) GiveUp(_, _ int, cause error) error { return cause }

// Play starts the agents, and plays some shards on one core.
func (j Job) Play(ctx context.Context, shards []int) error {
	l := newLineup(j.game, nil, j.Catalog)
	defer l.close()
	l.base = j.Base
	players, err := l.players(j.Plan, Options{Workers: 1})
	if err != nil {
		return err
	}
	return j.play(ctx, shards, players)
}
