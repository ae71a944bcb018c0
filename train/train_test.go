package train_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
)

// tiny is a run of 12 short updates. It has the settings of format 1, so that the tests' figures hold when the defaults change.
func tiny() train.Config {
	c := train.DefaultsOf(1)
	c.Format, c.Encoder = train.Defaults().Format, "v1"
	c.Options, c.Hidden, c.Workers, c.EvalGames = env.Options{"players": 3, "ranks": 5}, []int{32}, 2, 0
	c.Steps, c.Rollout, c.Minibatch, c.Tables, c.Refresh = 3000, 250, 128, 6, 8
	return c
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func model(dir string) []byte { return must(os.ReadFile(filepath.Join(dir, agents.ModelFile))) }

func resume(t *testing.T, dir string, change func(*train.Config), options train.Options) (train.Summary, error) {
	config := must(train.ReadConfig(dir))
	if change != nil {
		change(&config)
	}
	return train.Resume(t.Context(), dir, config, options)
}

// stopAt runs until an update, and then cancels.
func stopAt(t *testing.T, dir string, config train.Config, update int) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := train.Run(ctx, dir, config, train.Options{OnUpdate: func(m train.Metrics) {
		if m.Update == update {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("a cancelled run gave %v", err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

// Each bar lies just under what the learner reaches against greedy over several seeds. An untrained network scores -0.9.
func TestItLearnsFromNothingAndTheSavedModelPlaysTheSame(t *testing.T) {
	if testing.Short() {
		t.Skip("trains for a second or two")
	}
	t.Parallel()
	for algo, want := range map[string]struct {
		steps int
		least float64
	}{"ppo": {120_000, 0.7}, "dmc": {400_000, 0.35}} {
		c, dir, least := train.DefaultsOf(1), t.TempDir(), want.least
		c.Algo, c.Hidden, c.Workers, c.EvalGames = algo, []int{64, 64}, 1, 400
		c.Steps, c.Rollout, c.Minibatch, c.Tables = want.steps, 4096, 512, 32
		summary := must(train.Run(t.Context(), dir, c, train.Options{}))
		first := must(train.ReadMetrics(dir))[0]
		t.Log(algo, summary.Eval["greedy"].Score)
		if first.Decisions != 0 || first.Score.High > -0.5 || summary.Eval["greedy"].Score.Mean < least || summary.Decisions != c.Steps {
			t.Errorf("%s went from %v to %v in %d decisions", algo, first.Score, summary.Eval["greedy"].Score, summary.Decisions)
		}
		game := must(env.Make("ruler", nil))
		again := must(eval.Run(t.Context(), game, must(agents.New(dir, game, agents.Options{})), agents.Greedy(), eval.Options{Games: 400, Seed: c.Seed}))
		if again.Score != summary.Eval["greedy"].Score {
			t.Errorf("%s scored %v before saving and %v after", algo, summary.Eval["greedy"].Score, again.Score)
		}
	}
}

func TestTheLearnersWithMemoriesLearn(t *testing.T) {
	t.Parallel()
	for algo, least := range map[string]float64{"dqn:reuse=2,target=4": 0.4, "nfsp:reuse=2,target=4,eta=0.5,reservoir=20k": 0.3} {
		c := tiny()
		c.Algo, c.Steps, c.Rollout, c.Minibatch, c.Tables, c.EvalGames, c.EvalEvery = algo, 60_000, 1024, 256, 16, 600, 60_000
		var curve []eval.Interval
		must(train.Run(t.Context(), "", c, train.Options{OnUpdate: func(m train.Metrics) {
			if m.Score != nil {
				curve = append(curve, *m.Score)
			}
		}}))
		t.Log(curve)
		if curve[0].High > 0 || curve[1].Mean < least {
			t.Errorf("%s went %v against greedy", algo, curve)
		}
	}
}

// With most of the best response's moves made at random, an average that took them in would be almost uniform.
func TestNFSPAveragesNoExploringMoveAndLearnsItsValue(t *testing.T) {
	t.Parallel()
	c := tiny()
	c.Algo, c.Explore, c.Workers, c.Steps, c.Rollout, c.Options["rounds"] = "nfsp:eta=0.5,target=2", 0.8, 1, 30_000, 1000, 1
	var entropy float64
	network := must(train.Run(t.Context(), "", c, train.Options{OnUpdate: func(m train.Metrics) { entropy = m.Entropy }})).Network

	game, rng, batch := must(env.Make(c.Game, c.Options)), env.NewRand(1), nn.NewBatch(network.Shape())
	var returns []float64
	var uniform float64
	for seed := range 100 {
		e, movers := game.New(), []int{}
		for e.Reset(uint64(seed)); e.Player() != env.Nobody; {
			if view := e.View(e.Player()); len(e.Legal()) > 1 {
				observation, features := nn.AddRow(batch, view.Legal())
				view.Observe(observation)
				view.Features(features)
				movers, uniform = append(movers, e.Player()), uniform+math.Log(float64(len(e.Legal())))
			}
			if result := must(e.Step(e.Legal()[rng.IntN(len(e.Legal()))])); result.Done {
				for _, player := range movers {
					returns = append(returns, result.Rewards[player])
				}
			}
		}
	}
	_, values := nn.NewEvaluator(network).Run(batch)
	var squares, errorSquares float64
	for i, value := range values {
		squares, errorSquares = squares+returns[i]*returns[i], errorSquares+math.Pow(float64(value)-returns[i], 2)
	}
	uniform /= float64(len(returns))
	t.Log(entropy, uniform, errorSquares/squares)
	if entropy > 0.75*uniform || errorSquares > 0.93*squares || network.Label.Scores != nn.Mixture {
		t.Errorf("the entropy is %.2f of %.2f, the value leaves %.2f of the variance, and the label is %+v", entropy, uniform, errorSquares/squares, network.Label)
	}
}

func TestAResumedRunIsTheUnbrokenRun(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*train.Config){
		"self-play": func(c *train.Config) { c.Epochs = 2 },
		"opponents": func(c *train.Config) { c.Opponents, c.SnapshotEvery = []string{"past", "random", "self"}, 200 },
		"dmc":       func(c *train.Config) { c.Algo, c.Kernel = "dmc", "portable" },
		"dqn":       func(c *train.Config) { c.Algo = "dqn:replay=700,target=3" },
		"nfsp": func(c *train.Config) {
			c.Algo, c.Opponents = "NFSP:replay=700,reservoir=300,eta=0.3,target=3", []string{"random"}
		},
		"teacher": func(c *train.Config) { c.Teacher = "random" },
		"bc":      func(c *train.Config) { c.Algo, c.Teacher = "bc", "heuristic" },
		"records": func(c *train.Config) { c.Algo, c.Records = "bc", recordGames(t, *c, 60, "heuristic", "random") },
		"match":   func(c *train.Config) { c.Reward, c.RoundGamma, c.RewardFrom = "match", 1, 0.5 },
		"ladder": func(c *train.Config) {
			c.Table, c.Workers = env.Table{Game: "ladder", Options: env.Options{"variants": []string{"speed"}}}, 3
		},
	} {
		c, whole := tiny(), t.TempDir()
		change(&c)
		must(train.Run(t.Context(), whole, c, train.Options{}))
		for _, update := range []int{0, 10} {
			broken := t.TempDir()
			stopAt(t, broken, c, update)
			must(resume(t, broken, nil, train.Options{}))
			same := func(a, b train.Metrics) bool {
				return a.Update == b.Update && a.LearningRate == b.LearningRate && a.ValueLoss == b.ValueLoss
			}
			if !bytes.Equal(model(broken), model(whole)) || !slices.EqualFunc(must(train.ReadMetrics(broken)), must(train.ReadMetrics(whole)), same) {
				t.Errorf("%s: stopping at update %d changed the run", name, update)
			}
		}
	}
}

func TestContinueStartsARunOrGoesOnWithIt(t *testing.T) {
	t.Parallel()
	c, first, whole, broken := tiny(), t.TempDir(), t.TempDir(), t.TempDir()
	must(train.Continue(t.Context(), first, c, train.Options{}))
	c.Init, c.Hidden = first, []int{99}
	must(train.Continue(t.Context(), whole, c, train.Options{}))
	stopAt(t, broken, c, 4)
	c.Workers = 0 // the run's own
	for range 2 {
		if must(train.Continue(t.Context(), broken, c, train.Options{})); !bytes.Equal(model(broken), model(whole)) {
			t.Error("the models differ")
		}
	}
	c.Seed++
	_, err := train.Continue(t.Context(), broken, c, train.Options{})
	wantError(t, err, "whose seed is")
}

func TestEachRunCountsItsOwnCPUTimeAcrossAResume(t *testing.T) {
	t.Parallel()
	c, dir := tiny(), t.TempDir()
	stopAt(t, dir, c, 6)
	must(resume(t, dir, nil, train.Options{}))
	log := must(train.ReadMetrics(dir))
	rising := slices.IsSortedFunc(log, func(a, b train.Metrics) int { return cmp.Compare(a.CPUSeconds, b.CPUSeconds) })
	if !rising || log[len(log)-1].CPUSeconds <= 0 {
		t.Errorf("got %+v", log)
	}
}

func TestExtendingARun(t *testing.T) {
	for scheduleSteps, schedule := range map[int]float64{0: 5000, 4000: 5000, 6000: 6000} {
		c, dir, log := tiny(), t.TempDir(), []train.Metrics{}
		c.ScheduleSteps = scheduleSteps
		must(train.Run(t.Context(), dir, c, train.Options{}))
		summary := must(resume(t, dir, func(c *train.Config) { c.Steps = 5000 }, train.Options{OnUpdate: func(m train.Metrics) { log = append(log, m) }}))
		// It starts at the rate at which it ended, and is then on the longer run's schedule.
		ended, later := c.LearningRate*(1-3000/float64(cmp.Or(scheduleSteps, 3000))), c.LearningRate*(1-float64(log[1].Decisions)/schedule)
		if summary.Decisions != 5000 || math.Abs(log[0].LearningRate-ended) > 1e-12 || math.Abs(log[2].LearningRate-later) > 1e-12 {
			t.Errorf("schedule of %d: %d decisions, and the log %+v", scheduleSteps, summary.Decisions, log)
		}
		_, err := resume(t, dir, func(c *train.Config) { c.Steps = 10 }, train.Options{})
		wantError(t, err, "already made 5000")
		_, err = resume(t, dir, func(c *train.Config) { c.Clip = 0.3 }, train.Options{})
		wantError(t, err, "whose clip is")
	}
}

func TestATimedRunCanBeExtendedBySteps(t *testing.T) {
	c, dir := tiny(), t.TempDir()
	c.Steps, c.Time = 0, train.Duration(time.Millisecond)
	steps := must(train.Run(t.Context(), dir, c, train.Options{})).Decisions + 500
	if got := must(resume(t, dir, func(c *train.Config) { c.Steps = steps }, train.Options{})); got.Decisions != steps {
		t.Errorf("made %d decisions, want %d", got.Decisions, steps)
	}
}

func TestAFolderHoldsOneRun(t *testing.T) {
	dir := t.TempDir()
	must(train.Run(t.Context(), dir, tiny(), train.Options{OnUpdate: func(m train.Metrics) {
		if m.Update == 1 {
			_, err := resume(t, dir, nil, train.Options{})
			wantError(t, err, "in use by another process")
		}
	}}))
	before := model(dir)
	_, err := train.Run(t.Context(), dir, tiny(), train.Options{})
	if wantError(t, err, "already holds a run"); !bytes.Equal(model(dir), before) {
		t.Error("the model changed")
	}
}

func TestARunRemovesOnlyItsOwnHalfWrittenFiles(t *testing.T) {
	dir := t.TempDir()
	stopAt(t, dir, tiny(), 1)
	stays := map[string]bool{".tmp-notes": true, ".tmp-checkpoint123": false, "snapshots/.tmp-000000000500.safetensors123": false}
	for name := range stays {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	must(resume(t, dir, nil, train.Options{}))
	for name, want := range stays {
		if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestANilAgentIsUnknown(t *testing.T) {
	c := tiny()
	c.Opponents = []string{"mine"}
	_, err := train.Run(t.Context(), t.TempDir(), c, train.Options{Agents: map[string]agents.Agent{"mine": nil}})
	wantError(t, err, `unknown agent "mine"`)
}

func TestDivergenceKeepsTheLastGoodCheckpoint(t *testing.T) {
	c, dir := tiny(), t.TempDir()
	c.LearningRate = 1e30
	_, err := train.Run(t.Context(), dir, c, train.Options{})
	wantError(t, err, "NaN")
	if !bytes.Equal(model(dir), must(os.ReadFile(train.Snapshots(dir)[0]))) {
		t.Error("the model is not the one of the first checkpoint")
	}
}

func TestADamagedRunIsRefused(t *testing.T) {
	for _, test := range []struct {
		file, want string
		spoil      func(string) string
	}{
		{"checkpoint", "cut off or corrupt", func(s string) string { return s[:len(s)/2] }},
		{"checkpoint", "cut off or corrupt", func(s string) string { return s[:999] + "xx" + s[1001:] }},
		{"checkpoint", "upgrade rlcard", func(s string) string { return strings.Replace(s, "checkpoint 1", "checkpoint 2", 1) }},
		{"config.json", "no longer match", func(s string) string { return strings.Replace(s, `"greedy"`, "", 1) }},
		{"metrics.jsonl", "lost lines", func(string) string { return "" }},
		{"config.json", "no longer matches", func(s string) string { return strings.Replace(s, `"tables": 6`, `"tables": 7`, 1) }},
		{"config.json", "no longer matches", func(s string) string { return strings.Replace(s, `"refresh": 8`, `"refresh": 0`, 1) }},
		{"config.json", "no longer matches", func(s string) string { return strings.Replace(s, `"ppo"`, `"dmc"`, 1) }},
	} {
		c, dir := tiny(), t.TempDir()
		c.Opponents, c.OpponentShare = []string{"greedy"}, 1
		stopAt(t, dir, c, 1)
		path := filepath.Join(dir, test.file)
		if err := os.WriteFile(path, []byte(test.spoil(string(must(os.ReadFile(path))))), 0o644); err != nil {
			t.Fatal(err)
		}
		_, err := resume(t, dir, nil, train.Options{})
		wantError(t, err, test.want)
	}
}

func TestARunThatHasLostItsCheckpointKeepsItsModel(t *testing.T) {
	t.Parallel()
	c, dir := tiny(), t.TempDir()
	must(train.Run(t.Context(), dir, c, train.Options{}))
	before := model(dir)
	for _, lost := range []string{"checkpoint", "snapshots", "evaluation.json", "metrics.jsonl"} {
		if err := os.RemoveAll(filepath.Join(dir, lost)); err != nil {
			t.Fatal(err)
		}
		_, err := train.Continue(t.Context(), dir, c, train.Options{})
		if wantError(t, err, "--init"); !bytes.Equal(model(dir), before) {
			t.Errorf("without %s, the model changed", lost)
		}
	}
	dir = t.TempDir()
	stopAt(t, dir, c, 0)
	if err := os.Remove(filepath.Join(dir, "checkpoint")); err != nil {
		t.Fatal(err)
	}
	if must(train.Continue(t.Context(), dir, c, train.Options{})); !bytes.Equal(model(dir), before) {
		t.Error("a run that died before its first checkpoint did not start over")
	}
}

func TestAMemoryTooLargeToSaveIsRefusedBeforeTraining(t *testing.T) {
	c, dir := train.Defaults(), filepath.Join(t.TempDir(), "run")
	c.Algo = "dqn:replay=3M"
	_, err := train.Run(t.Context(), dir, c, train.Options{})
	if _, statErr := os.Stat(dir); !errors.Is(err, train.ErrBadConfig) || statErr == nil {
		t.Errorf("got %v", err)
	}
	c.Steps, c.EvalGames = 100, 0 // it never fills
	must(train.Run(t.Context(), dir, c, train.Options{}))
}

func TestTheModelIsSavedAlthoughTheCheckpointFails(t *testing.T) {
	t.Parallel()
	whole, dir := t.TempDir(), t.TempDir()
	must(train.Run(t.Context(), whole, tiny(), train.Options{}))
	_, err := train.Run(t.Context(), dir, tiny(), train.Options{OnUpdate: func(m train.Metrics) {
		if m.Progress == 1 {
			_ = os.Chmod(filepath.Join(dir, "checkpoint"), 0o444)
		}
	}})
	if wantError(t, err, "checkpoint"); !bytes.Equal(model(dir), model(whole)) {
		t.Error("the last model was not saved")
	}
}

func TestInitStartsFromAModel(t *testing.T) {
	c, first, second := tiny(), t.TempDir(), t.TempDir()
	must(train.Run(t.Context(), first, c, train.Options{}))
	c.Init, c.Hidden = first, []int{99}
	if stopAt(t, second, c, 0); !bytes.Equal(model(second), model(first)) {
		t.Error("the run did not start from the model")
	}
	c.Options["players"] = 4
	_, err := train.Run(t.Context(), t.TempDir(), c, train.Options{})
	wantError(t, err, "trained for ruler (players 3, decks 1, ranks 5, rounds 3)")
}

func TestATableWithNoDecisionsEndsAndSaysSo(t *testing.T) {
	c, notice := tiny(), ""
	c.Table = env.Table{Game: "ladder", Options: env.Options{"hand": 13}} // no stock, so never a choice
	c.Rollout = 4 * c.Steps                                               // the cap holds within an update too
	summary := must(train.Run(t.Context(), t.TempDir(), c, train.Options{Catalog: agents.Options{Notice: func(line string) { notice = line }}}))
	if summary.Decisions != 0 || summary.Moves > 110*c.Steps || !strings.Contains(notice, "few decisions") {
		t.Errorf("got %+v and the notice %q", summary, notice)
	}
}

func TestMemoryStaysFlat(t *testing.T) {
	c, heap := tiny(), map[int]int{}
	c.Steps, c.Opponents, c.SnapshotEvery = 30_000, []string{"past"}, 1000
	must(train.Run(t.Context(), t.TempDir(), c, train.Options{OnUpdate: func(m train.Metrics) {
		if m.Update == 40 || m.Update == 110 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.GC() // the second empties the pools
			runtime.ReadMemStats(&stats)
			heap[m.Update] = int(stats.HeapAlloc)
		}
	}}))
	if len(heap) != 2 || heap[110]-heap[40] > 500_000 {
		t.Errorf("the heap went %v", heap)
	}
}

func TestARunOfFormat1StillResumes(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	var updates []int
	summary := must(resume(t, dir, nil, train.Options{OnUpdate: func(m train.Metrics) { updates = append(updates, m.Update) }}))
	if updates[0] != 3 || summary.Decisions != 3000 || len(must(train.ReadMetrics(dir))) != 3+len(updates) {
		t.Errorf("it went on with updates %v to %d decisions", updates, summary.Decisions)
	}
}

// Its checkpoint holds a learner's memory, two more networks and the curve's best model.
func TestARunWithAMemoryOfFormat1StillResumes(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format1-nfsp")); err != nil {
		t.Fatal(err)
	}
	summary := must(resume(t, dir, func(c *train.Config) { c.Steps = 66 }, train.Options{}))
	if log := must(train.ReadMetrics(dir)); summary.Decisions != 66 || log[3].PolicyLoss <= 0 || log[3].ValueLoss <= 0 || summary.Best.Decisions != 0 {
		t.Errorf("got %+v and %+v", summary, log)
	}
}

// It has a teacher, and its checkpoint holds an extension's ramp and incumbent.
func TestARunOfFormat2StillResumes(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format2")); err != nil {
		t.Fatal(err)
	}
	before := model(dir)
	if summary := must(resume(t, dir, nil, train.Options{})); summary.Decisions != 800 || !bytes.Equal(model(dir), before) {
		t.Errorf("opening it gave %+v", summary)
	}
	if summary := must(resume(t, dir, func(c *train.Config) { c.Steps = 1000 }, train.Options{})); summary.Decisions != 1000 {
		t.Errorf("extending it gave %+v", summary)
	}
}

// An agent of your own can sit at the learner's tables.
func ExampleRun() {
	cautious := agents.Func(func(view env.View, _ *env.Rand) env.Action {
		return view.Legal()[0] // in Ruler: pass, or else the weakest action
	})
	dir, _ := os.MkdirTemp("", "run")
	defer func() { _ = os.RemoveAll(dir) }()

	config := train.Defaults()
	config.Steps, config.EvalGames = 5000, 0
	config.Opponents = []string{"cautious"}
	summary, err := train.Run(context.Background(), dir, config, train.Options{Agents: map[string]agents.Agent{"cautious": cautious}})
	fmt.Println(summary.Decisions, filepath.Base(summary.Model), err)
	// Output: 5000 model.safetensors <nil>
}
