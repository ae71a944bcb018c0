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
	return job.Stage{Name: "shards", Tasks: j.Plan.Shards(), Last: true}, nil
}

// Do plays a shard.
func (j Job) Do(ctx context.Context, _, shard int, _ func(float64)) error {
	return j.PlayAlone(ctx, []int{shard})
}

// GiveUp ends the job: a tournament needs every shard.
func (Job) GiveUp(_, _ int, cause error) error { return cause }

// PlayAlone starts the agents, and plays some shards on one core.
func (j Job) PlayAlone(ctx context.Context, shards []int) error {
	players := Players{Workers: 1}
	defer func() { _ = agents.Close(players.Agents...) }() // their moves are all made
	for _, name := range j.Plan.Agents {
		agent, err := agents.New(job.Anchor(j.Base, j.Plan.sameVersion(name, j.Game)), j.Game, j.Catalog)
		if err != nil {
			return err
		}
		players.Agents = append(players.Agents, agent)
	}
	return j.Play(ctx, shards, players)
}
