package sweep

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/train"
)

const tiny = "steps = 2000\nrollout = 200\nminibatch = 200\ntables = 4\nhidden = 4\nranks = 5\nrounds = 1\ngames = 40\nsnapshot-every = '1M'\n"

func create(t *testing.T, text string) *Sweep {
	t.Helper()
	s, err := Create(t.TempDir(), mustParse(t, text), agents.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func run(t *testing.T, s *Sweep) *Result {
	t.Helper()
	r, err := s.Run(t.Context(), 2, nil)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestHalvingKeepsTheBestAndChangesNoSurvivor(t *testing.T) {
	s := create(t, tiny+"seeds = [1, 2]\n[grid]\nlearning-rate = [0, 0.001, 0.01, 0.03]\n[halving]\n")
	r := run(t, s)
	ranking := r.Tables[0].Ranking
	for i, want := range []struct {
		status      string
		rungs, from int
	}{{Finished, 3, 2000}, {Dropped, 2, 1000}, {Dropped, 1, 500}, {Dropped, 1, 500}} {
		got, trial := ranking[i], r.Trials[ranking[i].Trials[0]]
		if got.Status != want.status || len(got.Rungs) != want.rungs || trial.Decisions < want.from || trial.Decisions > want.from+250 {
			t.Fatalf("place %d is %s after %d rungs and %d decisions", i+1, got.Status, len(got.Rungs), trial.Decisions)
		}
		if rung := want.rungs - 1; i > 0 && ranking[i-1].Rungs[rung].Mean < got.Rungs[rung].Mean {
			t.Errorf("place %d beat the one above it", i+1)
		}
	}
	survivor, dir := ranking[0].Trials[1], t.TempDir()
	_, err := train.Run(t.Context(), dir, s.plan.config(survivor), train.Options{})
	must(t, err)
	if !bytes.Equal(read(t, dir, agents.ModelFile), read(t, r.Trials[survivor].Run, agents.ModelFile)) {
		t.Error("the survivor is not the model of an unbroken run")
	}
}

func TestTheWinnersFigureComesFromOtherDeals(t *testing.T) {
	r := run(t, create(t, tiny+"seeds = [1, 2]\nfinalists = 2\n[grid]\nlearning-rate = [0, 0.01, 0.03]\n"))
	table := r.Tables[0]
	winner := r.Trials[slices.IndexFunc(r.Trials, func(trial Trial) bool { return trial.Run == r.Best.Run })]
	if r.Best.Name != table.Ranking[0].Name || r.Best.Score != *winner.Fresh || *winner.Fresh == *winner.Score {
		t.Errorf("the best is %+v, from %+v", r.Best, winner)
	}
	for _, trial := range table.Ranking[0].Trials {
		if r.Trials[trial].Score.Mean > winner.Score.Mean {
			t.Error("another seed of the winner scored more")
		}
	}
	if table.Ranking[2].Fresh != nil || len(table.Tournament.Ratings) != 3 {
		t.Errorf("the final has %+v", table.Tournament.Ratings)
	}
}

func TestEachTableHasItsOwnWinner(t *testing.T) {
	r := run(t, create(t, tiny+"seeds = [1]\n[grid]\nplayers = [2, 3]\n"))
	if len(r.Tables) != 2 || r.Best != r.Tables[0].Best || r.Tables[1].Best.Name != "players=3" || r.Tables[1].Tournament.Table.Options.Int("players") != 3 {
		t.Errorf("got %+v", r.Tables)
	}
}

func TestASweepResumesToTheSameResult(t *testing.T) {
	const text = tiny + "seeds = [1]\n[grid]\nlearning-rate = [0.01, 0.03]\n[halving]\nrungs = 2\n"
	want, s := run(t, create(t, text)), create(t, text)
	for stops := 0; ; stops++ {
		ctx, cancel := context.WithCancel(t.Context())
		reports := 0
		_, err := s.Run(ctx, 1, func(string, float64) {
			if reports++; reports > 6 {
				cancel()
			}
		})
		if cancel(); err == nil && stops > 1 {
			break
		} else if !errors.Is(err, context.Canceled) || stops > 50 {
			t.Fatalf("after %d stops: %v", stops, err)
		}
	}
	// A crash between a trial's checkpoint and its score must not train it further.
	for trial := range 2 {
		if o, _ := s.outcome(trial, 1); o.Score == nil {
			must(t, os.Remove(s.outcomePath(trial, 0)))
		}
	}
	got := run(t, s)
	for i, trial := range got.Trials {
		if *trial.Score != *want.Trials[i].Score || !bytes.Equal(read(t, trial.Run, agents.ModelFile), read(t, want.Trials[i].Run, agents.ModelFile)) {
			t.Errorf("trial %d differs", i)
		}
	}
	if !reflect.DeepEqual(got.Tables[0].Tournament, want.Tables[0].Tournament) {
		t.Error("the final differs")
	}
}

func TestAFailedTrialStopsNoOtherAndIsTriedAgain(t *testing.T) {
	s := create(t, tiny+"seeds = [1]\n[grid]\nlearning-rate = [0.01, 0.03]\n")
	obstacle := filepath.Join(s.runDir(0), "metrics.jsonl")
	must(t, os.MkdirAll(obstacle, 0o777))
	r := run(t, s)
	if failed := r.Trials[0]; failed.Status != Failed || !strings.Contains(failed.Error, "metrics.jsonl") || r.Best.Run != r.Trials[1].Run {
		t.Fatalf("got %+v", r.Trials)
	}
	must(t, os.Remove(obstacle))
	if r = run(t, s); r.Trials[0].Status != Finished || len(r.Tables[0].Tournament.Ratings) != 3 {
		t.Errorf("got %+v", r.Trials)
	}
}

func TestATrialsCurveScoresItsSnapshots(t *testing.T) {
	s := create(t, strings.Replace(tiny, "'1M'", "400", 1)+"seeds = [1]\n[halving]\nrungs = 2\n")
	trial := run(t, s).Trials[0]
	curve := trial.Curve
	if len(curve) < 6 || curve[0].Decisions != 0 || curve[len(curve)-1].Score != *trial.Score {
		t.Fatalf("got %+v", curve)
	}
	for i, p := range curve[1:] {
		if p.Decisions <= curve[i].Decisions || p.CPUSeconds < curve[i].CPUSeconds || p.Score.Low == p.Score.High {
			t.Errorf("%+v follows %+v", p, curve[i])
		}
	}
}

func TestTrialsVaryTheirEncoderAndReward(t *testing.T) {
	r := run(t, create(t, tiny+"seeds = [1]\n[grid]\nencoder = ['', 'v2']\nreward = ['', 'win']\n[halving]\nrungs = 2"))
	models := map[string]bool{}
	for _, trial := range r.Trials {
		models[string(read(t, trial.Run, agents.ModelFile))] = true
	}
	if len(models) != 4 || len(r.Failures()) > 0 {
		t.Errorf("%d different models, and the failures %+v", len(models), r.Failures())
	}
}

func TestOnlyANewSweepFineTunesGently(t *testing.T) {
	const text = "init = 'pretrained'\n"
	old, dir := mustParse(t, text), t.TempDir()
	if got := old.config(0).LearningRate; got != train.FineTuning("pretrained").LearningRate {
		t.Errorf("a new sweep has the learning rate %v", got)
	}
	c, first := &old.Candidates[0].Config, train.DefaultsOf(1)
	*c = c.AsBegun(first)
	c.LearningRate, c.Entropy, c.FinalEntropy = first.LearningRate, first.Entropy, first.FinalEntropy
	_, err := Create(dir, old, agents.Options{})
	must(t, err)
	if s, err := Create(dir, mustParse(t, text), agents.Options{}); err != nil || s.plan.config(0).LearningRate != first.LearningRate {
		t.Errorf("an older one did not go on as it began: %v", err)
	}
	if _, err := Create(create(t, text).dir, mustParse(t, text+"learning-rate = 0.004"), agents.Options{}); err == nil {
		t.Error("another learning rate continued the sweep")
	}
}

func TestAReplacedAgentIsNamed(t *testing.T) {
	var models [2]string
	for i := range models {
		config := mustParse(t, tiny).config(i)
		models[i], config.Steps = t.TempDir(), 200
		_, err := train.Run(t.Context(), models[i], config, train.Options{})
		must(t, err)
	}
	begun := map[string]string{}
	for _, key := range []string{"opponent", "teacher", "init", "against"} {
		text := tiny + fmt.Sprintf("%s = %q", key, models[0])
		begun[text] = create(t, text).dir
	}
	must(t, os.Rename(filepath.Join(models[1], agents.ModelFile), filepath.Join(models[0], agents.ModelFile)))
	for text, dir := range begun {
		if _, err := Create(dir, mustParse(t, text), agents.Options{}); err == nil || !strings.Contains(err.Error(), "another version of "+models[0]) {
			t.Errorf("%s: got %v", strings.TrimPrefix(text, tiny), err)
		}
	}
}

func TestRecordsAreFoundFromAnyFolder(t *testing.T) {
	if got := mustParse(t, "algo = 'bc'\nrecords = 'games.jsonl'").config(0).Records; !filepath.IsAbs(got) {
		t.Errorf("a worker elsewhere would look for %s", got)
	}
}

func TestASweepOfTheFirstReleaseKeepsItsBuiltInModel(t *testing.T) {
	s := create(t, "init = 'pretrained'\nopponents = ['pretrained?sample', 'past']")
	s.plan.Pins = nil
	config := s.runConfig(0)
	game, err := env.Make(config.Game, config.Options)
	must(t, err)
	first := agents.Digest("pretrained:v1", game)
	if agents.Digest(config.Init, game) != first || agents.Digest(config.Opponents[0], game) != first || config.Opponents[1] != "past" {
		t.Errorf("got %q and %q", config.Init, config.Opponents)
	}
}

func TestALostScoreHasAWayOut(t *testing.T) {
	s := create(t, tiny+"seeds = [1]\n[halving]\nrungs = 2\n")
	want, wayOut := *run(t, s).Trials[0].Score, "Remove the folder "+s.runDir(0)
	must(t, os.WriteFile(s.outcomePath(0, 0), []byte(`{"sco`), 0o644))
	if _, err := s.Run(t.Context(), 1, nil); err == nil || !strings.Contains(err.Error(), wayOut) {
		t.Errorf("a damaged score: got %v", err)
	}
	must(t, os.Remove(s.outcomePath(0, 0)))
	if got := run(t, s).Trials[0]; !strings.Contains(got.Error, wayOut) {
		t.Errorf("the first rung was scored with a later model: %+v", got)
	}
	must(t, os.RemoveAll(s.runDir(0)))
	if got := run(t, s).Trials[0]; got.Score == nil || *got.Score != want {
		t.Errorf("got %+v, want %v", got, want)
	}
}

func TestATrialThatWasTrainedFurtherIsScoredAgain(t *testing.T) {
	s := create(t, tiny+"seeds = [1]\n[grid]\nlearning-rate = [0.01, 0.03]\n[halving]\nrungs = 2\n")
	before := run(t, s)
	for _, trial := range before.Trials { // the winner, and one that was dropped
		config, err := train.ReadConfig(trial.Run)
		must(t, err)
		config.Steps = 8000
		_, err = train.Resume(t.Context(), trial.Run, config, train.Options{})
		must(t, err)
	}
	if _, err := Load(s.dir); err == nil || !strings.Contains(err.Error(), "trained further") {
		t.Errorf("the old result was loaded: %v", err)
	}
	after := run(t, s)
	for i, trial := range after.Trials {
		by, err := s.newScorer(i)
		must(t, err)
		want, err := by.score(t.Context(), trial.Run, 40)
		if must(t, err); *trial.Score != want.Score || trial.Decisions < 8000 || *trial.Ranked().Score != *before.Trials[i].Score {
			t.Errorf("got %+v, and its model scores %v", trial, want.Score)
		}
	}
	if a, b := after.Tables[0], before.Tables[0]; !reflect.DeepEqual(a.Ranking, b.Ranking) || a.Best.Score == b.Best.Score || reflect.DeepEqual(a.Tournament, b.Tournament) {
		t.Errorf("got %+v, after %+v", a, b)
	}
	_, err := Load(s.dir)
	must(t, err)
}

func TestAFolderHoldsOneSweep(t *testing.T) {
	s := create(t, simple)
	if _, err := Create(s.dir, mustParse(t, "clip = 1\n"+simple), agents.Options{}); err == nil || !strings.Contains(err.Error(), "trials.001.clip is") {
		t.Errorf("another plan: got %v", err)
	}
	unlock, err := store.Lock(s.dir)
	must(t, err)
	defer unlock()
	if _, err := s.Run(t.Context(), 1, nil); !errors.Is(err, store.ErrLocked) {
		t.Errorf("a second process: got %v", err)
	}
}

func TestStoredFormats(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
	s, err := Open(dir, agents.Options{})
	must(t, err)
	if o, err := s.outcome(1, 0); err != nil || o.Score == nil || o.Score.Mean != -0.3 || s.plan.Trials() != 2 || s.plan.config(1).LearningRate != 0.1 {
		t.Errorf("got %+v, %+v, %v", s.plan, o, err)
	}
	r, err := Load(dir)
	must(t, err)
	if r.Best.Name != "learning-rate=0" || len(r.Tables[0].Tournament.Ratings) != 3 {
		t.Errorf("got the result %+v", r)
	}
	must(t, os.WriteFile(filepath.Join(dir, kind.Plan), []byte(`{"format":2,"seeds":"new"}`), 0o644))
	if _, err := Open(dir, agents.Options{}); err == nil || !strings.Contains(err.Error(), "upgrade rlcard") {
		t.Errorf("a newer format: got %v", err)
	}
}

func TestASweepFileOfFormat1Opens(t *testing.T) {
	plan, err := Read("testdata/format1.toml", Options{Seed: 1})
	must(t, err)
	if last := plan.config(plan.Trials() - 1); plan.Trials() != 16 || plan.Rungs != 2 || last.Algo != "dmc" || last.Seed != 2 {
		t.Errorf("got %d trials in %d rungs, and the last is %+v", plan.Trials(), plan.Rungs, last)
	}
}
