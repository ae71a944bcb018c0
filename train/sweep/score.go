package sweep

import (
	"cmp"
	"context"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
)

// curvePoints is about how many snapshots of a trial are scored, for its learning curve. They share as many games as one score has.
const curvePoints = 10

// scorer measures models on deals that are the same for every trial.
type scorer struct {
	game    env.Game
	against agents.Agent
	kernel  string
	deals   uint64
}

func (s *Sweep) newScorer(trial int) (scorer, error) {
	config := s.plan.config(trial)
	game, err := env.Make(config.Game, config.Options)
	if err = cmp.Or(config.Check(), err); err != nil {
		return scorer{}, err // this program lacks a part that the plan names
	}
	against, err := agents.New(s.plan.asBegun(s.plan.Against, config.Table), game, s.catalog)
	return scorer{game, against, config.Kernel, env.Stream(s.plan.Seed, "sweep choice")}, err
}

func (s scorer) close() { _ = agents.Close(s.against) } // its moves are all made

func (s scorer) score(ctx context.Context, model string, games int) (eval.Result, error) {
	network, err := agents.LoadModel(model)
	if err == nil && s.kernel != "" {
		err = network.UseKernel(s.kernel)
	}
	if err != nil {
		return eval.Result{}, err
	}
	agent, err := agents.Neural(network, s.game, false)
	if err != nil {
		return eval.Result{}, err
	}
	return eval.Run(ctx, s.game, agent, s.against, eval.Options{Games: games, Seed: s.deals, Workers: 1})
}

// measure scores a trial that has been trained through a stage.
func (s *Sweep) measure(ctx context.Context, trial, stage int, by scorer) (o outcome, err error) {
	o, err = s.scoreModel(ctx, trial, stage == s.plan.Rungs, by)
	if err == nil && stage < s.plan.Rungs {
		o.Snapshots, err = s.scoreSnapshots(ctx, trial, stage, by, s.games(by.game))
	}
	return o, err
}

func (s *Sweep) games(game env.Game) int {
	return cmp.Or(s.plan.Games, settings.DefaultGames(game.Spec()))
}

// scoreModel scores a trial's model as it stands, on the deals that pick or on the fresh ones.
func (s *Sweep) scoreModel(ctx context.Context, trial int, fresh bool, by scorer) (outcome, error) {
	games, model := s.games(by.game), s.model(trial)
	if fresh {
		games, by.deals = cmp.Or(s.plan.FinalGames, games), env.Stream(s.plan.Seed, "sweep final")
	}
	result, err := by.score(ctx, s.runDir(trial), games)
	if err != nil {
		return outcome{}, err
	}
	last, err := lastUpdate(s.runDir(trial))
	return outcome{Score: &result.Score, Model: model, Games: result.Games, Decisions: last.Decisions, Seconds: last.Seconds, CPUSeconds: last.CPUSeconds}, err
}

// scoreSnapshots scores some of those that a trial took on its way to a rung, since the rung before.
func (s *Sweep) scoreSnapshots(ctx context.Context, trial, rung int, by scorer, games int) (points []Point, err error) {
	paths := map[int]string{}
	for _, path := range train.Snapshots(s.runDir(trial)) {
		decisions, _ := strconv.Atoi(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))) // it is named for them
		paths[decisions] = path
	}
	const slack = 0.8 // since a snapshot waits for the end of an update
	due := 0.0
	if rung > 0 {
		due = s.plan.share(rung-1) + slack/curvePoints
	}
	_, err = train.ScanMetrics(s.runDir(trial), 0, func(m train.Metrics) {
		if paths[m.Decisions] != "" && m.Progress >= due && m.Progress < s.plan.share(rung) {
			points = append(points, Point{Decisions: m.Decisions, Seconds: m.Seconds, CPUSeconds: m.CPUSeconds})
			due = m.Progress + slack/curvePoints
		}
	})
	for i := 0; i < len(points) && err == nil; i++ {
		var result eval.Result
		result, err = by.score(ctx, paths[points[i].Decisions], max(games/curvePoints, min(games, 10*by.game.Spec().Players)))
		points[i].Score = result.Score
	}
	return points, err
}
