package train_test

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/train"
)

func shortRun(net string, steps int) train.Config {
	c := train.DefaultsOf(1)
	c.Net, c.Hidden, c.Workers, c.EvalGames = net, []int{32}, 2, 0
	c.Steps, c.ScheduleSteps, c.Rollout, c.Minibatch, c.Tables, c.LearningRate = steps, 12_000, 1024, 256, 16, 0.01
	return c
}

func TestEachNetworkLearns(t *testing.T) {
	t.Parallel()
	for _, net := range []string{"residual", "history"} {
		c := shortRun(net, 12_000)
		c.EvalGames = 200
		if score := must(train.Run(t.Context(), "", c, train.Options{})).Eval["greedy"].Score; score.Mean < 0.4 { // an untrained network scores -0.9
			t.Errorf("%s scores %v against greedy", net, score)
		}
	}
}

func TestEachNetworkRepeatsAndGoesOnWithEachLearner(t *testing.T) {
	t.Parallel()
	for _, test := range [][2]string{{"residual", "dqn:replay=700"}, {"history", "nfsp:replay=700,reservoir=300"}, {"history:heads=1", "dmc"}} {
		var models [2][]byte
		for i := range models {
			c, dir := shortRun(test[0], 1024), filepath.Join(t.TempDir(), "run")
			c.Algo = test[1]
			must(train.Run(t.Context(), dir, c, train.Options{}))
			c.Steps *= 2
			models[i] = must(must(train.Continue(t.Context(), dir, c, train.Options{})).Network.Marshal())
		}
		if !bytes.Equal(models[0], models[1]) {
			t.Errorf("%v gave two models", test)
		}
	}
}

func TestARunTakesTheNetworkOfItsFirstModel(t *testing.T) {
	t.Parallel()
	first, dir := filepath.Join(t.TempDir(), "first"), filepath.Join(t.TempDir(), "second")
	must(train.Run(t.Context(), first, shortRun("History", 500), train.Options{}))
	c := shortRun("", 500)
	c.Init = first
	for range 2 {
		if n := must(train.Continue(t.Context(), dir, c, train.Options{})).Network; n.Shape().Name() != "history" || n.Label.Encoder != "history" {
			t.Errorf("got %+v and %+v", n.Shape(), n.Label)
		}
	}
	c.Net = "mlp"
	if _, err := train.Run(t.Context(), "", c, train.Options{}); !errors.Is(err, train.ErrBadConfig) || !strings.Contains(err.Error(), "drop --net") {
		t.Errorf("got %v", err)
	}
}
