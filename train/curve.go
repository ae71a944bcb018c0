package train

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// The size of a point of the learning curve, in rounds.
const leastRounds, mostRounds = 600, 6000

// curve is the observer that scores the model as it learns, and keeps the best.
type curve struct {
	run     *run
	games   []env.Game // by task, like against
	against []agents.Agent

	secondsPerRound float64 // as last seen
	slow            bool    // the clock has cut a point short
}

// curveState is the part of the curve that a checkpoint holds.
type curveState struct {
	Seconds float64 // spent on scoring
	Latest  *eval.Interval

	BestModel     []byte // a model file, of the point with the highest score
	BestScore     float64
	BestDecisions int
	SinceBest     int // points
}

// newCurve finds the curve's games and opponents. Where two sets of whole games
// would be more than a point, it plays games of fewer rounds.
func newCurve(r *run) (*curve, error) {
	c := &curve{run: r}
	for _, task := range r.tasks {
		game, spec := task.game, task.game.Spec()
		if rounds := max(leastRounds/(2*spec.Players), 1); spec.Table.Options.Int("rounds") > rounds {
			options := maps.Clone(spec.Table.Options)
			options["rounds"] = rounds
			if short, err := env.Make(spec.Table.Game, options); err == nil && agents.Fit(r.network, short) == nil {
				game = short
			}
		}
		against, err := r.agents.find(r.config.Against(), game)
		if err != nil {
			return nil, err
		}
		c.games, c.against = append(c.games, game), append(c.against, against)
	}
	return c, nil
}

// Against names the opponent of the learning curve.
func (c *Config) Against() string { return cmp.Or(c.EvalAgainst, "greedy") }

// roundsDue returns the size of the curve's next point, or 0 if none is due. By default
// a run has up to 20 points, sized to cost a few percent of the work between them.
func (c *curve) roundsDue(progress float64) int {
	const points, leastWork = 20, 50_000
	r := c.run
	work := max(r.Done.Decisions-r.LastScored.Decisions, (r.Done.Moves-r.LastScored.Moves)/movesPerStep)
	due := work >= leastWork && progress-r.Budget.fraction(effort{}, r.LastScored) >= 1.0/points
	if every := r.config.EvalEvery; every > 0 {
		due = r.Done.Decisions/every > r.LastScored.Decisions/every
	}
	if r.config.EvalGames == 0 || !due && r.Updates > 0 && progress < 1 {
		return 0
	}
	workPerRound := 500
	if c.againstRules() {
		workPerRound = 250
	}
	return min(max(work/workPerRound, leastRounds), mostRounds)
}

// againstRules reports whether the opponent is a plain function, such as greedy, and so likely to be quick.
func (c *curve) againstRules() bool {
	_, ok := c.against[0].(agents.Func)
	return ok
}

// timeLeft keeps scoring to a tenth of a timed run. Any other has a head start, so that a busy
// machine does not meet the limit against a quick opponent, since the clock would keep a run from repeating.
func (c *curve) timeLeft() (seconds float64) {
	r, headStart := c.run, 2.0
	if r.config.Time > 0 {
		headStart = max(r.config.Time.seconds()/5, 1) / 12
	} else if c.againstRules() {
		headStart = 60
	}
	return r.Done.Seconds/12 + headStart - r.Curve.Seconds
}

// observe adds a point of the curve to an update's metrics, if one is due and there is time for it.
func (c *curve) observe(ctx context.Context, m *Metrics) error {
	r, rounds := c.run, c.roundsDue(m.Progress)
	if rounds == 0 {
		return nil
	}
	// The update has happened, so after Ctrl-C its point still has a moment to reach the log.
	scoring, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, cancel) })()

	scores, err := c.playPoint(scoring, rounds)
	if scores == nil {
		return err
	}
	mean := meanOf(scores)
	if m.Score, r.Curve.Latest, r.LastScored = &mean, &mean, r.Done; r.config.Mix != "" {
		m.Scores = scores
	}
	if s := &r.Curve; s.BestModel != nil && mean.Mean <= s.BestScore {
		s.SinceBest++
	} else {
		s.BestScore, s.BestDecisions, s.SinceBest = mean.Mean, r.Done.Decisions, 0
		if s.BestModel, err = r.network.Marshal(); err != nil {
			return diverged(err)
		}
	}
	return nil
}

// playPoint shares some rounds among the tasks, or as many as there is time for.
// It returns each one's score, or nil if it could not finish two sets of deals at each.
func (c *curve) playPoint(ctx context.Context, rounds int) (scores []eval.Interval, err error) {
	r, left, least := c.run, c.timeLeft(), 0
	for _, game := range c.games {
		least += min(2*game.Spec().Players, r.config.EvalGames) * game.Spec().Rounds
	}
	if affordable := left / (1.5*c.secondsPerRound + 1e-12); affordable < float64(least) {
		c.noticeSlow()
		return nil, nil
	} else if affordable < float64(rounds) {
		c.noticeSlow()
		rounds = int(affordable)
	}
	start, played := time.Now(), 0
	defer func() {
		seconds := time.Since(start).Seconds()
		r.Curve.Seconds, c.secondsPerRound = r.Curve.Seconds+seconds, seconds/float64(max(played, least))
	}()
	ctx, cancel := context.WithTimeout(ctx, time.Duration(left*float64(time.Second)))
	defer cancel()
	for i, game := range c.games {
		spec := game.Spec()
		games := min(max(rounds/len(c.games)/spec.Rounds, 2*spec.Players), r.config.EvalGames)
		options := eval.Options{Games: games, Seed: taskSeed(env.Stream(r.config.Seed, "progress"), i), Workers: r.config.Workers}
		result, err := evaluate(ctx, game, r.network, c.against[i], options)
		if err != nil && ctx.Err() == nil {
			return nil, err
		} else if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			c.noticeSlow()
		}
		if played += result.Games * spec.Rounds; result.Games < min(games, 2*spec.Players) {
			return nil, nil
		}
		scores = append(scores, result.Score)
	}
	return scores, nil
}

func (c *curve) noticeSlow() {
	if !c.slow {
		c.slow = true
		c.run.options.notice("scoring against %s would take over a tenth of the time, so the learning curve has fewer games or points", c.run.config.Against())
	}
}

// taskSeed gives each table of a mix deals of its own, so that their scores are independent.
func taskSeed(seed uint64, task int) uint64 {
	if task == 0 {
		return seed
	}
	return env.Nth(seed, task)
}

// meanOf returns the mean of independent estimates, whose margins add in squares.
func meanOf(all []eval.Interval) eval.Interval {
	if len(all) == 1 {
		return all[0]
	}
	var sum, below, above float64
	for _, i := range all {
		sum, below, above = sum+i.Mean, math.Hypot(below, i.Mean-i.Low), math.Hypot(above, i.High-i.Mean)
	}
	n := float64(len(all))
	return eval.Interval{Mean: sum / n, Low: (sum - below) / n, High: (sum + above) / n}
}

// The values of Summary.Stopped.
const (
	ReachedTarget = "target"
	StoppedRising = "plateau"
)

// stopReason returns the reason for which the curve ends the run early, if it does.
func (s *curveState) stopReason(c *Config) string {
	switch {
	case c.StopAt != nil && s.Latest != nil && s.Latest.Low >= *c.StopAt:
		return ReachedTarget
	case c.Patience > 0 && s.SinceBest >= c.Patience:
		return StoppedRising
	}
	return ""
}
