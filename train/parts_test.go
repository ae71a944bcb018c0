package train_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/algo"
	"github.com/rlcard/rlcard/train/rollout"
)

// watcher is a learner that takes the second legal action, and shows its rollouts to a test.
type watcher func(*rollout.Buffer)

func (watcher) Policies(t algo.Trainer) []algo.Policy {
	second := func([]float32, float32, *env.Rand) rollout.Choice { return rollout.Choice{Index: 1} }
	return []algo.Policy{{Network: t.Network(algo.Model), Choose: second}}
}

func (w watcher) Learn(t algo.Trainer) error {
	w(t.Rollouts()[0])
	return nil
}

var watching watcher

// legalCount is an encoder of one float.
type legalCount struct{ actions int }

func (l legalCount) Encoding() env.Encoding {
	return env.Encoding{Version: 1, Observation: 1, Actions: l.actions}
}
func (legalCount) Observe(dst []float32, view env.View) { dst[0] = float32(len(view.Legal())) }
func (legalCount) Features([]float32, env.View)         {}

func init() {
	algo.Register("canceller", func(_ string, settings algo.Settings) (algo.Algorithm, error) {
		inner, err := algo.New("dmc", settings)
		return &canceller{Algorithm: inner}, err
	})
	algo.Register("watcher", func(string, algo.Settings) (algo.Algorithm, error) { return watching, nil })
	env.RegisterEncoder("legal-count", func(_ string, game env.Game) (env.Encoder, error) { return legalCount{game.Spec().Actions}, nil })
	env.RegisterReward("each-move", func(string, env.Game) (env.Reward, error) {
		return func(rewards []float64, step env.Transition) { rewards[step.Player] += 8 }, nil
	})
}

func TestEachSeatLearnsFromItsOwnRewardsWheneverTheyArePaid(t *testing.T) {
	for reward, perMove := range map[string]float32{"": 0, "each-move": 8} {
		c := tiny()
		c.Options, c.Algo, c.Reward, c.RoundGamma = env.Options{"players": 5, "rounds": 2}, "watcher", reward, 1
		c.Tables, c.Steps, c.Rollout = 1, 500, 500

		// Play the run's first game beside it, and add up what follows each decision.
		var movers []int
		var want, got []float32
		e := must(env.Make("ruler", c.Options)).New()
		for e.Reset(env.Nth(env.Nth(env.Stream(env.Stream(c.Seed, "training"), "deals"), 0), 0)); e.Player() != env.Nobody; {
			mover := e.Player()
			if len(e.Legal()) > 1 {
				movers, want = append(movers, mover), append(want, 0)
			}
			result := must(e.Step(e.Legal()[1%len(e.Legal())]))
			for row, player := range movers {
				if want[row] += float32(result.Rewards[player]); player == mover {
					want[row] += perMove
				}
			}
		}
		watching = func(b *rollout.Buffer) {
			b.GAE(1)
			for _, s := range b.Samples[:len(want)] {
				got = append(got, s.Return)
			}
		}
		if must(train.Run(t.Context(), "", c, train.Options{})); !slices.Equal(got, want) {
			t.Errorf("with the reward %q, the returns are\n%v, want\n%v", reward, got, want)
		}
	}
}

func TestTheMatchRewardAddsUpToWhoWonTheMatch(t *testing.T) {
	c := tiny()
	c.Options, c.Algo, c.Reward, c.RoundGamma = env.Options{"rounds": 2}, "watcher", "match", 1
	c.Tables, c.Steps, c.Rollout = 1, 2000, 2000
	var samples []rollout.Sample
	watching = func(b *rollout.Buffer) {
		b.GAE(1)
		samples = slices.Clone(b.Samples)
	}
	must(train.Run(t.Context(), "", c, train.Options{}))

	e, row, ties := must(env.Make("ruler", c.Options)).New(), 0, 0
	for game := range 16 { // the run's first, played again
		first, totals := map[int]int{}, make([]float64, 4)
		for e.Reset(env.Nth(env.Nth(env.Stream(env.Stream(c.Seed, "training"), "deals"), 0), game)); e.Player() != env.Nobody; {
			if _, seen := first[e.Player()]; len(e.Legal()) > 1 {
				if row++; !seen {
					first[e.Player()] = row - 1
				}
			}
			for player, reward := range must(e.Step(e.Legal()[1%len(e.Legal())])).Rewards {
				totals[player] += reward
			}
		}
		winners := len(slices.DeleteFunc(slices.Clone(totals), func(total float64) bool { return total < slices.Max(totals) }))
		ties += winners - 1
		for player, row := range first {
			want := -1.0 / 3
			if totals[player] == slices.Max(totals) {
				want += 4.0 / 3 / float64(winners)
			}
			if got := float64(samples[row].Return); math.Abs(got-want) > 1e-5 {
				t.Errorf("in game %d, with the totals %v, player %d was paid %v", game, totals, player, got)
			}
		}
	}
	if ties == 0 {
		t.Error("no game was tied")
	}
}

func TestARewardAppliesOnlyFromItsPlaceInTheSchedule(t *testing.T) {
	c := tiny()
	c.Algo, c.Reward, c.RewardFrom, c.Workers, c.Steps = "watcher", "each-move", 0.5, 1, 1000
	var shaped []bool
	watching = func(b *rollout.Buffer) {
		shaped = append(shaped, slices.ContainsFunc(b.Samples, func(s rollout.Sample) bool { return s.Reward > 4 }))
	}
	if must(train.Run(t.Context(), "", c, train.Options{})); !slices.Equal(shaped, []bool{false, false, true, true}) {
		t.Errorf("got %v", shaped)
	}
}

// canceller is DMC, but it cancels its run as it starts to learn from the third rollout.
type canceller struct {
	algo.Algorithm
	updates int
}

var cancelRun = func() {}

func (c *canceller) Learn(t algo.Trainer) error {
	if c.updates++; c.updates == 3 {
		cancelRun()
	}
	return c.Algorithm.Learn(t)
}

func TestCtrlCAbandonsLearningOnlyWhenThatLosesNoOtherWork(t *testing.T) {
	c, whole := tiny(), t.TempDir()
	c.Algo, cancelRun = "canceller", func() {}
	must(train.Run(t.Context(), whole, c, train.Options{}))
	for every, wantUpdates := range map[time.Duration]int{0: 2, time.Hour: 3} {
		ctx, cancel := context.WithCancel(t.Context())
		dir := t.TempDir()
		c.CheckpointEvery, cancelRun = train.Duration(every), cancel
		if _, err := train.Run(ctx, dir, c, train.Options{}); !errors.Is(err, context.Canceled) || len(must(train.ReadMetrics(dir))) != 1+wantUpdates {
			t.Errorf("with a checkpoint every %v: %v, after %+v", every, err, must(train.ReadMetrics(dir)))
		}
		if must(resume(t, dir, nil, train.Options{})); !bytes.Equal(model(dir), model(whole)) {
			t.Errorf("with a checkpoint every %v, Ctrl-C changed the run", every)
		}
	}
}

func TestScoresIgnoreTheTrainingReward(t *testing.T) {
	t.Parallel()
	c := tiny()
	c.LearningRate, c.Steps, c.EvalGames = 0, 250, 30
	plain := must(train.Run(t.Context(), "", c, train.Options{}))
	c.Reward = "each-move"
	if shaped := must(train.Run(t.Context(), "", c, train.Options{})); shaped.Eval["greedy"].Score != plain.Eval["greedy"].Score {
		t.Errorf("got %v, and with the game's points %v", shaped.Eval, plain.Eval)
	}
}

func TestAModelKeepsItsEncoder(t *testing.T) {
	t.Parallel()
	c, dir := tiny(), t.TempDir()
	c.Encoder, c.Steps, c.EvalGames = "Legal-Count", 500, 6
	must(train.Run(t.Context(), dir, c, train.Options{}))
	must(resume(t, dir, func(c *train.Config) { c.Steps = 750 }, train.Options{}))
	c.Encoder, c.Init = "", dir
	if n := must(train.Run(t.Context(), "", c, train.Options{})).Network; n.Label.Encoder != "legal-count" || n.Shape().Inputs != 1 {
		t.Errorf("got %+v, %+v", n.Label, n.Shape())
	}
	c.Encoder = "v1"
	_, err := train.Run(t.Context(), "", c, train.Options{})
	wantError(t, err, "drop --encoder")
}

func TestARunFromAModelOfAnEarlierEncodingKeepsIt(t *testing.T) {
	t.Parallel()
	for version, model := range map[int]string{1: t.TempDir(), 2: t.TempDir()} {
		first := train.Defaults()
		first.Encoder, first.Hidden, first.Steps, first.Tables, first.EvalGames = fmt.Sprint("v", version), []int{4}, 100, 2, 0
		must(train.Run(t.Context(), model, first, train.Options{}))
		c, dir := train.FineTuning(model), t.TempDir()
		c.Steps, c.Tables, c.EvalGames = 100, 2, 0
		for range 2 { // it starts, and is continued
			if label := must(train.Continue(t.Context(), dir, c, train.Options{})).Network.Label; label.Encoding != version {
				t.Errorf("from %s, it has encoding %d", model, label.Encoding)
			}
		}
	}
}

func TestARunWithNoFolderIsTheSameRun(t *testing.T) {
	t.Chdir(t.TempDir())
	c, dir := tiny(), t.TempDir()
	c.Opponents, c.SnapshotEvery = []string{"past"}, 500
	must(train.Run(t.Context(), dir, c, train.Options{}))
	summary := must(train.Run(t.Context(), "", c, train.Options{}))
	if left := must(os.ReadDir(".")); !bytes.Equal(must(summary.Network.Marshal()), model(dir)) || len(left) > 0 || summary.Model != "" {
		t.Errorf("the models differ, or it left %v and %q", left, summary.Model)
	}
}

func TestScanningALogReadsOnlyWhatIsNew(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var updates []int
	scan := func(from int64) int64 {
		return must(train.ScanMetrics(dir, from, func(m train.Metrics) { updates = append(updates, m.Update) }))
	}
	stopAt(t, dir, tiny(), 2)
	next := scan(scan(0))
	must(resume(t, dir, func(c *train.Config) { c.Steps = 900 }, train.Options{}))
	scan(scan(next) + 1000) // as if the log had been cut back
	if want := []int{0, 1, 2, 3, 4, 0, 1, 2, 3, 4}; !slices.Equal(updates, want) {
		t.Errorf("got %v, want %v", updates, want)
	}
}

// How much can a player who always passes, or else plays their weakest cards, be beaten by?
func ExampleBestResponse() {
	cautious := agents.Func(func(view env.View, _ *env.Rand) env.Action { return view.Legal()[0] })
	config := train.Defaults()
	config.Hidden, config.Steps, config.EvalGames = []int{16}, 5000, 100
	options := train.Options{Agents: map[string]agents.Agent{"cautious": cautious}}
	summary, err := train.BestResponse(context.Background(), "", "cautious", config, options)
	fmt.Println(summary.Eval["cautious"].Score.Low > 0.5, err)
	// Output: true <nil>
}
