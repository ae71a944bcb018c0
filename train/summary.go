package train

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/eval"
)

// Summary describes a finished run. Its scores are on deals that the run never trained on or chose by.
type Summary struct {
	Run                string  `json:"run"` // empty, like Model, if it kept no folder
	Model              string  `json:"model"`
	Decisions          int     `json:"decisions"`
	Moves              int     `json:"moves"`
	Seconds            float64 `json:"seconds"` // of training, without the final evaluation
	DecisionsPerSecond float64 `json:"decisions_per_second"`
	// Eval has the result against each baseline. With a mix, that is at its first table.
	Eval map[string]eval.Result `json:"eval"`

	// Mix has the results at each table of Config.Mix.
	Mix []TableResults `json:"mix,omitempty"`
	// Gain is the model's score against copies of Config.Init. With a mix, it is the mean over the tables.
	Gain *eval.Interval `json:"gain,omitempty"`
	// Agreement is how often the model makes the moves of Config.Records, unless they were too few to hold any out.
	Agreement *Agreement `json:"agreement,omitempty"`
	// Best is the model that had the highest score on the learning curve.
	Best *Best `json:"best,omitempty"`
	// Stopped is ReachedTarget or StoppedRising, if the run ended before its budget.
	Stopped string `json:"stopped,omitempty"`

	// Network is the model, which agents.Neural can play.
	Network *nn.Network `json:"-"`

	versions map[string]string // as the roster's
}

// TableResults has the result against each baseline at one table.
type TableResults struct {
	Table env.Table              `json:"table"`
	Eval  map[string]eval.Result `json:"eval"`
}

// Best is a run's best model. It has no score here, since the one that chose it is too high on average.
type Best struct {
	Model     string      `json:"model"`
	Decisions int         `json:"decisions"`
	Network   *nn.Network `json:"-"`
}

// storedSummary is the content of summaryFile.
type storedSummary struct {
	Format int `json:"format"`
	Summary
}

// ReadSummary returns the summary, without its networks, of the run in dir. It is nil until the run has finished.
func ReadSummary(dir string) (*Summary, error) {
	var s storedSummary
	if err := store.ReadJSON(filepath.Join(dir, summaryFile), runFormat, &s); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if s.Run, s.Model = dir, filepath.Join(dir, agents.ModelFile); s.Best != nil { // the folder may have moved
		s.Best.Model = filepath.Join(dir, bestFile)
	}
	return &s.Summary, nil
}

// summarize evaluates the finished run, and keeps the summary in its folder.
func summarize(ctx context.Context, r *run) (s Summary, err error) {
	s = Summary{
		Run: r.folder.path(""), Model: r.folder.path(agents.ModelFile),
		Decisions: r.Done.Decisions, Moves: r.Done.Moves, Seconds: r.Done.Seconds,
		DecisionsPerSecond: perSecond(r.Done.Decisions, r.Done.Seconds), Eval: map[string]eval.Result{}, versions: r.agents.versions,
	}
	if s.Network, err = r.model(); err != nil {
		return s, err
	}
	if !r.Budget.spent(r.Done) {
		s.Stopped = r.Curve.stopReason(&r.config)
	}
	if r.Curve.BestModel != nil {
		s.Best = &Best{Model: r.folder.path(bestFile), Decisions: r.Curve.BestDecisions}
		s.Best.Network, err = nn.Read(bytes.NewReader(r.Curve.BestModel))
	}
	if r.config.EvalGames > 0 && err == nil {
		err = scoreBaselines(ctx, r, &s)
	}
	if r.config.EvalGames > 0 && r.config.Init != "" && err == nil {
		s.Gain, err = gain(ctx, r, s.Network)
	}
	if r.records != nil && err == nil {
		s.Agreement, err = r.records.agreement(ctx, s.Network)
	}
	if path := r.folder.path(summaryFile); err == nil && path != "" && (len(s.Eval) > 0 || !store.Exists(path)) {
		err = store.WriteJSON(path, storedSummary{runFormat, s}, "  ")
	}
	return s, err
}

func scoreBaselines(ctx context.Context, r *run, s *Summary) error {
	for i, task := range r.tasks {
		results := TableResults{task.game.Spec().Table, map[string]eval.Result{}}
		for _, name := range agents.Baselines(task.game) {
			baseline, err := agents.New(name, task.game, agents.Options{})
			if err == nil {
				results.Eval[name], err = evaluate(ctx, task.game, s.Network, baseline, finalOptions(r, i, name))
			}
			if err != nil {
				return err
			}
		}
		s.Mix = append(s.Mix, results)
	}
	if s.Eval = s.Mix[0].Eval; r.config.Mix == "" {
		s.Mix = nil
	}
	return nil
}

// gain measures the model against the one that the run began with.
func gain(ctx context.Context, r *run, model *nn.Network) (_ *eval.Interval, err error) {
	if r.initial == nil {
		if r.initial, err = r.loadSnapshot(0); err != nil {
			r.options.notice("there is no gain to show, since the run's first snapshot cannot be read: %v", err)
			return nil, nil
		}
	}
	score, err := headToHead(ctx, r.tasks, model, r.initial, func(task int) eval.Options { return finalOptions(r, task, r.config.Init) })
	return &score, err
}

// finalOptions are those of a task's share of EvalGames, which is at least ten sets if EvalGames is.
func finalOptions(r *run, task int, against string) eval.Options {
	c := &r.config
	games := max(c.EvalGames/len(r.tasks), min(c.EvalGames, 10*r.tasks[task].game.Spec().Players))
	return eval.Options{Games: games, Seed: taskSeed(c.Seed, task), Workers: c.Workers, Progress: r.options.progress(against)}
}

func evaluate(ctx context.Context, game env.Game, model *nn.Network, against agents.Agent, options eval.Options) (eval.Result, error) {
	agent, err := agents.Neural(model, game, false)
	if err != nil {
		return eval.Result{}, err
	}
	return eval.Run(ctx, game, agent, against, options)
}

// progress returns the eval.Options.Progress of an evaluation against an agent.
func (o Options) progress(against string) func(string, float64) {
	if o.Progress == nil {
		return nil
	}
	return func(_ string, fraction float64) { o.Progress("evaluating against "+against, fraction) }
}
