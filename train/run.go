package train

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models"
	"github.com/rlcard/rlcard/train/eval"
)

// run is a training run in memory.
type run struct {
	progress
	config    Config
	options   Options
	game      env.Game
	network   *models.Network
	opponents *opponents

	folder  *folder
	log     *metricsLog
	workers []*worker
	crew    *crew
	clock   time.Time // when Done.Seconds was last brought up to date
}

// restore takes up the run's checkpoint. A run that died before its first starts over.
func (r *run) restore() error {
	saved, err := readCheckpoint(r.folder.path(checkpointFile))
	if errors.Is(err, fs.ErrNotExist) {
		if len(Snapshots(r.folder.dir)) > 1 {
			return fmt.Errorf("%s has lost its checkpoint: start a new run from its model, with --init", r.folder.dir)
		}
		return r.begin()
	} else if err != nil {
		return err
	}
	r.progress = saved.Progress
	if r.network, err = models.Read(bytes.NewReader(saved.Model)); err != nil {
		return err
	}
	if !r.matchesConfig() {
		return fmt.Errorf("%s no longer matches the checkpoint: undo the edit, or start a new run with --init", r.folder.path(configFile))
	}
	restart, err := r.config.rebudget(&r.progress)
	if r.Budget = r.config.budget(); restart {
		r.Schedule, r.ScheduleStart = r.config.schedule(), r.Done
		r.options.notice("the budget has changed, so the learning rate and entropy schedules restart at %d decisions", r.Done.Decisions)
	}
	return err
}

// matchesConfig reports whether the settings that a checkpoint also holds are the config's.
func (r *run) matchesConfig() bool {
	c, o := r.config, r.Optimizer
	return len(r.Tables) == c.Tables && slices.Equal(r.network.Shape().Hidden, c.Hidden) &&
		agents.Fit(r.network, r.game) == nil && r.network.Label.Algo == c.Algo &&
		o.Beta1 == c.Beta1 && o.Beta2 == c.Beta2 && o.Epsilon == c.Epsilon && o.MaxNorm == c.MaxGradNorm && o.Refresh == c.Refresh
}

// train runs the loop in a locked folder, from wherever progress stands.
func (r *run) train(ctx context.Context) (err error) {
	if err := r.network.UseKernel(r.config.Kernel); err != nil {
		return err
	}
	if err := r.folder.writeConfig(r.config); err != nil {
		return err
	}
	if r.log, err = openMetrics(r.folder.path(metricsFile), r.MetricsBytes); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, r.log.file.Close()) }()
	if err := errors.Join(r.folder.tidy(r.Done.Decisions), r.recall(0)); err != nil {
		return err
	}
	if err := r.hire(); err != nil {
		return err
	}
	defer r.crew.dismiss()

	r.clock = time.Now()
	if r.MetricsBytes == 0 {
		if err := r.conclude(ctx, Metrics{}, r.Done); err != nil {
			return err
		}
	}
	for saved := (time.Time{}); !r.Budget.spent(r.Done); {
		if time.Since(saved) >= time.Duration(r.config.CheckpointEvery) {
			if err := r.save(); err != nil {
				return err
			}
			saved = time.Now()
		}
		before := r.Done
		m, err := r.update(ctx)
		if err != nil && ctx.Err() != nil && !errors.Is(err, errDiverged) {
			return cmp.Or(r.save(), ctx.Err())
		}
		if err == nil {
			err = r.conclude(ctx, m, before)
		}
		if err != nil {
			return err
		}
	}
	return r.save()
}

// conclude ends an update: it takes any snapshot and score that are due, and logs it.
func (r *run) conclude(ctx context.Context, m Metrics, before effort) error {
	now := time.Now()
	r.Done.Seconds, r.clock = r.Done.Seconds+now.Sub(r.clock).Seconds(), now
	m.Update, m.Decisions, m.Moves, m.Seconds = r.Updates, r.Done.Decisions, r.Done.Moves, r.Done.Seconds
	m.Progress = r.Budget.fraction(effort{}, r.Done)
	m.DecisionsPerSecond = perSecond(r.Done.Decisions-before.Decisions, r.Done.Seconds-before.Seconds)

	if every := r.config.snapshotEvery(); r.Updates == 0 || r.Done.Decisions/every > before.Decisions/every {
		if err := r.snapshot(); err != nil {
			return err
		}
	}
	if games := r.scoreGames(m.Progress); games > 0 {
		// The update has happened, so it must reach the log even after Ctrl-C.
		result, err := r.evaluate(context.WithoutCancel(ctx), agents.Greedy(), eval.Options{Games: games, Seed: env.Stream(r.config.Seed, "progress")})
		if err != nil {
			return err
		}
		m.Score, r.LastScored = &result.Score, r.Done
	}
	if err := r.log.append(m); err != nil {
		return err
	}
	if r.options.OnUpdate != nil {
		r.options.OnUpdate(m)
	}
	return nil
}

func perSecond(count int, seconds float64) float64 { return float64(count) / max(seconds, 1e-9) }

// model returns the network as a file, which it cannot be if its weights have blown up.
func (r *run) model() ([]byte, error) {
	model, err := r.network.Marshal()
	if err != nil {
		return nil, diverged(r.Updates, err)
	}
	return model, nil
}

func (r *run) snapshot() error {
	model, err := r.model()
	if err != nil {
		return err
	}
	if err := r.folder.writeSnapshot(r.Done.Decisions, model); err != nil {
		return err
	}
	r.Snapshots = append(r.Snapshots, r.Done.Decisions)
	return r.recall(len(r.Snapshots) - 1)
}

// recall seats the latest snapshots, from the nth on, if the run plays its past selves.
func (r *run) recall(n int) error {
	if !slices.Contains(r.opponents.draw, anyPast) {
		return nil
	}
	for n = max(n, len(r.Snapshots)-pastSelves); n < len(r.Snapshots); n++ {
		snapshot, err := models.Load(r.folder.path(snapshotName(r.Snapshots[n])))
		if err != nil {
			return err
		}
		if err := errors.Join(snapshot.UseKernel(r.config.Kernel), r.opponents.remember(n, snapshot, r.game)); err != nil {
			return err
		}
	}
	return nil
}

// save writes the checkpoint, and then the model, which a resume can write again from it.
func (r *run) save() error {
	model, err := r.model()
	if err != nil {
		return err
	}
	if err := r.log.file.Sync(); err != nil {
		return err
	}
	r.MetricsBytes = r.log.size
	data, err := (&checkpoint{r.progress, model}).marshal()
	if err != nil {
		return err
	}
	if err := r.folder.write(checkpointFile, data); err != nil {
		return err
	}
	return r.folder.write(agents.ModelFile, model)
}
