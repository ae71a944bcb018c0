package train_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
)

// scored is tiny, with a point of the curve at every other update.
func scored() train.Config {
	c := tiny()
	c.EvalGames, c.EvalEvery = 60, 500
	return c
}

func pointsOf(dir string) []train.Metrics {
	return slices.DeleteFunc(must(train.ReadMetrics(dir)), func(m train.Metrics) bool { return m.Score == nil })
}

func TestTheBestModelIsThatOfTheHighestPoint(t *testing.T) {
	t.Parallel()
	c, dir := scored(), t.TempDir()
	c.EvalAgainst, c.LearningRate, c.FinalLearningRate = "heuristic", 0, 0.5 // it learns, and is then ruined
	summary := must(train.Run(t.Context(), dir, c, train.Options{}))
	points := pointsOf(dir)
	best := points[0]
	for _, m := range points {
		if m.Score.Mean > best.Score.Mean {
			best = m
		}
	}
	if len(points) != 7 || summary.Best.Decisions != best.Decisions || best.Decisions == c.Steps {
		t.Fatalf("the best is at %d of %v", summary.Best.Decisions, points)
	}
	game := must(env.Make(c.Game, c.Options))
	play := func(seed uint64) eval.Interval {
		agent, against := must(agents.New(summary.Best.Model, game, agents.Options{})), must(agents.New("heuristic", game, agents.Options{}))
		return must(eval.Run(t.Context(), game, agent, against, eval.Options{Games: 60, Seed: seed})).Score
	}
	if onCurve, onFinal := play(env.Stream(c.Seed, "progress")), play(c.Seed); onCurve != *best.Score || onFinal == *best.Score {
		t.Errorf("it had %v, and has %v on the curve's deals and %v on the final ones", best.Score, onCurve, onFinal)
	}
}

func TestARunWithNoScoresSavesItsModelLongBeforeItsSecondCheckpoint(t *testing.T) {
	t.Parallel()
	dir, models := t.TempDir(), map[string]bool{}
	must(train.Run(t.Context(), dir, tiny(), train.Options{OnUpdate: func(m train.Metrics) {
		if m.Update > 0 && m.Update <= 8 {
			models[string(must(must(agents.LoadModel(dir)).Marshal()))] = true
		}
	}}))
	if len(models) < 4 {
		t.Errorf("8 updates saved %d models", len(models))
	}
}

func TestARunStopsAtItsTargetAndCanBeSentFurther(t *testing.T) {
	t.Parallel()
	c, dir := scored(), t.TempDir()
	c.Steps, c.EvalAgainst, c.StopAt = 50_000, "random", new(0.15)
	summary := must(train.Run(t.Context(), dir, c, train.Options{}))
	points := pointsOf(dir)
	first := slices.IndexFunc(points, func(m train.Metrics) bool { return m.Score.Low >= 0.15 })
	if summary.Stopped != train.ReachedTarget || first < 1 || points[first].Decisions != summary.Decisions {
		t.Fatalf("got %+v, and point %d was the first to reach the target", summary, first)
	}
	if again := must(resume(t, dir, nil, train.Options{})); again.Decisions != summary.Decisions {
		t.Errorf("a resume went on to %d decisions", again.Decisions)
	}
	steps := summary.Decisions + 500
	if further := must(resume(t, dir, func(c *train.Config) { c.StopAt, c.Steps = nil, steps }, train.Options{})); further.Decisions != steps || further.Stopped != "" {
		t.Errorf("with no target: %+v", further)
	}
}

func TestPatienceCountsAcrossAResume(t *testing.T) {
	t.Parallel()
	c, dir := scored(), t.TempDir()
	c.LearningRate, c.Patience = 0, 3
	stopAt(t, dir, c, 3)
	summary := must(resume(t, dir, nil, train.Options{}))
	if summary.Stopped != train.StoppedRising || len(pointsOf(dir)) != 4 || summary.Best.Decisions != 0 {
		t.Errorf("got %+v after %d points", summary, len(pointsOf(dir)))
	}
}

func TestAnotherBudgetTakesARunPastItsEarlyStop(t *testing.T) {
	t.Parallel()
	c, dir := scored(), t.TempDir()
	c.LearningRate, c.Patience = 0, 2
	stopped := must(train.Run(t.Context(), dir, c, train.Options{})).Decisions
	if further := must(resume(t, dir, func(c *train.Config) { c.Steps = 4000 }, train.Options{})); further.Decisions < stopped+900 {
		t.Errorf("it went from %d to %d decisions", stopped, further.Decisions)
	}
	given := train.NewSettings(train.Defaults())
	if err := given.Set("steps", "4000"); err != nil {
		t.Fatal(err)
	}
	c = must(given.Resumed(must(train.ReadConfig(dir)), true))
	if whole := must(train.Resume(t.Context(), dir, c, train.Options{})); whole.Decisions != 4000 {
		t.Errorf("given its budget again, it stopped at %d", whole.Decisions)
	}
}

func TestAnExtensionReplacesTheModelOnlyIfItIsStronger(t *testing.T) {
	t.Parallel()
	for reward, wantKept := range map[string]bool{"points": false, "turncoat": true} {
		c, dir := tiny(), t.TempDir()
		c.Options["rounds"], c.Reward, c.Steps, c.EvalGames, c.Workers = 1, reward, 1500, 6, 1
		turned.Store(false)
		must(train.Run(t.Context(), dir, c, train.Options{}))
		before := model(dir)
		turned.Store(true)
		summary := must(resume(t, dir, func(c *train.Config) { c.Steps = 8000 }, train.Options{OnUpdate: func(train.Metrics) {
			if wantKept && !bytes.Equal(model(dir), before) {
				t.Error("a weaker model was saved on the way")
			}
		}}))
		if bytes.Equal(model(dir), before) != wantKept || !bytes.Equal(must(summary.Network.Marshal()), model(dir)) {
			t.Errorf("with the reward %s, want the old model kept: %v", reward, wantKept)
		}
	}
}

// turned has the reward "turncoat" pay for losing.
var turned atomic.Bool

func init() {
	env.RegisterReward("turncoat", func(string, env.Game) (env.Reward, error) {
		return func(rewards []float64, _ env.Transition) {
			for i := 0; i < len(rewards) && turned.Load(); i++ {
				rewards[i] = -rewards[i]
			}
		}, nil
	})
}

// slow is a bot that takes a while over each move.
type slow time.Duration

func (s slow) Act(ctx context.Context, dst []env.Action, turns []agents.Turn) error {
	for i, turn := range turns {
		select {
		case <-time.After(time.Duration(s)):
			dst[i] = turn.View.Greedy()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func TestScoringTakesUnderATenthOfATimedRun(t *testing.T) {
	for move, wantPoints := range map[time.Duration]bool{5 * time.Millisecond: true, time.Second: false} {
		synctest.Test(t, func(t *testing.T) {
			const limit = 100 * time.Second
			c, options, dir := scored(), wantNotice(t, "over a tenth of the time"), t.TempDir()
			c.Workers, c.Steps, c.Time, c.EvalAgainst = 1, 0, train.Duration(limit), "slow"
			options.Agents = map[string]agents.Agent{"slow": slow(move)}
			training := time.Duration(0)
			options.OnUpdate = func(train.Metrics) {
				time.Sleep(5 * time.Second)
				training += 5 * time.Second
			}
			start := time.Now()
			must(train.Run(t.Context(), dir, c, options))
			if scoring := time.Since(start) - training; scoring > limit/10 || (len(pointsOf(dir)) > 1) != wantPoints {
				t.Errorf("at %v a move, %d points took %v", move, len(pointsOf(dir)), scoring)
			}
		})
	}
}

func TestAStallDoesNotChangeTheCurveOfAnUntimedRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, dir := scored(), t.TempDir()
		c.Workers, c.EvalAgainst = 1, "stalled"
		stall := sync.OnceFunc(func() { time.Sleep(5 * time.Second) })
		stalled := agents.Func(func(view env.View, _ *env.Rand) env.Action { stall(); return view.Greedy() })
		must(train.Run(t.Context(), dir, c, train.Options{Agents: map[string]agents.Agent{"stalled": stalled}}))
		if points := pointsOf(dir); len(points) != 7 {
			t.Errorf("it has %d points", len(points))
		}
	})
}

func TestTimeHoldsAgainstABotThatWouldTakeMinutesOverOneBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, options := tiny(), wantNotice(t, "the time ran out")
		c.Workers, c.Tables, c.Time, c.Opponents, c.OpponentShare = 1, 128, train.Duration(2*time.Second), []string{"slow"}, 1
		options.Agents = map[string]agents.Agent{"slow": slow(time.Second / 2)}
		if summary := must(train.Run(t.Context(), "", c, options)); summary.Seconds > 3 {
			t.Errorf("it took %v seconds", summary.Seconds)
		}
	})
}

func TestTheCurveShortensVeryLongGames(t *testing.T) {
	t.Parallel()
	c, longest := scored(), 0
	c.Options["rounds"], c.Workers, c.Steps, c.EvalAgainst = 1000, 1, 250, "counter"
	moves := 0
	counter := agents.Func(func(view env.View, _ *env.Rand) env.Action { moves++; return view.Greedy() })
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := train.Run(ctx, "", c, train.Options{Agents: map[string]agents.Agent{"counter": counter}, OnUpdate: func(train.Metrics) {
		longest = moves
		cancel()
	}})
	if !errors.Is(err, context.Canceled) || longest < 600 || longest > 600*30 { // two sets of whole games would be 6,000 rounds
		t.Errorf("a point took %d moves: %v", longest, err)
	}
}

func TestARunFromAModelEndsWithItsGain(t *testing.T) {
	t.Parallel()
	c, first, second := tiny(), t.TempDir(), t.TempDir()
	c.Steps = 1
	must(train.Run(t.Context(), first, c, train.Options{}))
	c.Init, c.Steps, c.EvalGames = first, 6000, 300
	stopAt(t, second, c, 2)
	game := must(env.Make(c.Game, c.Options))
	before := must(agents.New(first, game, agents.Options{}))
	if err := os.RemoveAll(first); err != nil { // the run has its own copy
		t.Fatal(err)
	}
	summary := must(resume(t, second, nil, train.Options{}))
	want := must(eval.Run(t.Context(), game, must(agents.New(second, game, agents.Options{})), before, eval.Options{Games: 300, Seed: c.Seed}))
	if stored := must(train.ReadSummary(second)); *summary.Gain != want.Score || want.Score.Low <= 0 || *stored.Gain != want.Score {
		t.Errorf("the gain is %v, and %v in the folder; want %v", summary.Gain, stored.Gain, want.Score)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	c = must(train.ReadConfig(second))
	c.Steps *= 2
	if _, err := train.Resume(ctx, second, c, train.Options{}); err == nil || must(train.ReadSummary(second)) != nil {
		t.Error("an extended run kept its old summary")
	}
}

func TestAMixScoresEachOfItsTables(t *testing.T) {
	t.Parallel()
	c, dir := scored(), t.TempDir()
	c.Format, c.Encoder = 1, ""
	c.Options, c.Mix, c.Opponents = env.Options{"ranks": 6, "decks": 1}, "3, 6, Players=4 decks=3 variant=twos-high+re-enter", []string{"past", "heuristic"}
	summary := must(train.Run(t.Context(), dir, c, train.Options{}))
	var tables []string
	for _, results := range summary.Mix {
		tables = append(tables, results.Table.String())
	}
	want := []string{
		"ruler (players 3, decks 1, ranks 6, rounds 3)", "ruler (players 6, decks 2, ranks 6, rounds 3)",
		"ruler (players 4, decks 3, ranks 6, rounds 3, variants twos-high+re-enter)",
	}
	last := pointsOf(dir)[6]
	scores := last.Scores
	mean := (scores[0].Mean + scores[1].Mean + scores[2].Mean) / 3
	if !slices.Equal(tables, want) || last.Score.Mean != mean || last.Score.Margin() >= scores[0].Margin() || summary.Network.Label.Encoder != "v2" {
		t.Errorf("the tables are %q, the last point is %+v, and the label %+v", tables, last, summary.Network.Label)
	}
	broken := t.TempDir()
	stopAt(t, broken, c, 5)
	if must(resume(t, broken, nil, train.Options{})); !bytes.Equal(model(broken), model(dir)) {
		t.Error("a resume changed the run")
	}
	for mix, want := range map[string]string{"3,99": `"99" in the mix`, "hand=3": "an option of ladder", "three": "whole number", "2,3,4,5,6,7,8": "raise tables"} {
		c.Mix = mix
		wantError(t, c.Check(), want)
	}
	c.Mix, c.Encoder = "3,4", "v1"
	wantError(t, c.Check(), "cannot read both")
}
