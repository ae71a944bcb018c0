package train_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train"
)

// wantNotice returns options under which a run must give one notice, and no other.
func wantNotice(t *testing.T, want string) train.Options {
	var got []string
	t.Cleanup(func() {
		if len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("got the notices %q, want %q", got, want)
		}
	})
	return train.Options{Catalog: agents.Options{Notice: func(line string) { got = append(got, line) }}}
}

func TestARunSaysWhatIsUnusual(t *testing.T) {
	c, dir := tiny(), t.TempDir()
	stopAt(t, dir, c, 10)
	must(resume(t, dir, func(c *train.Config) { c.Workers = 1 }, wantNotice(t, "from 2 workers to 1")))

	c.Init, c.Steps, c.Options["rounds"] = dir, 200, 1
	must(train.Run(t.Context(), t.TempDir(), c, wantNotice(t, "was trained for ruler (players 3, decks 1, ranks 5, rounds 3)")))

	c.Init, c.Steps, c.Tables = "", 1, 128
	must(train.Run(t.Context(), t.TempDir(), c, wantNotice(t, "needs more steps")))
}

func TestARunSaysWhenItStartsFromOneThatIsStillTraining(t *testing.T) {
	dir := t.TempDir()
	must(train.Run(t.Context(), dir, tiny(), train.Options{OnUpdate: func(m train.Metrics) {
		if c := tiny(); m.Update == 1 {
			c.Init, c.Steps = dir, 200
			must(train.Run(t.Context(), "", c, wantNotice(t, "still training")))
		}
	}}))
}

func TestAResumeSaysWhenAnOpponentHasBeenReplaced(t *testing.T) {
	t.Parallel()
	c, opponent, dir := tiny(), t.TempDir(), t.TempDir()
	must(train.Run(t.Context(), opponent, c, train.Options{}))
	c.Opponents = []string{opponent, "past", "greedy"}
	stopAt(t, dir, c, 2)
	must(resume(t, dir, nil, train.Options{Catalog: agents.Options{Notice: func(line string) { t.Error(line) }}}))

	must(resume(t, opponent, func(c *train.Config) { c.Steps = 3500 }, train.Options{}))
	must(resume(t, dir, nil, wantNotice(t, opponent+" has changed")))
}

func TestAResponseIsMeasuredAgainstTheVersionThatItTrainedOn(t *testing.T) {
	t.Parallel()
	c, dir := tiny(), t.TempDir()
	c.Table, c.Steps, c.EvalGames = env.Table{Game: "ruler"}, 500, 40
	want := must(train.BestResponse(t.Context(), dir, "pretrained:v1", c, train.Options{})).Eval["pretrained:v1"]
	path := filepath.Join(dir, "config.json") // as the first release left it
	if err := os.WriteFile(path, bytes.ReplaceAll(must(os.ReadFile(path)), []byte("pretrained:v1"), []byte("pretrained")), 0o666); err != nil {
		t.Fatal(err)
	}
	got := must(train.BestResponse(t.Context(), dir, "pretrained", c, wantNotice(t, "goes on as pretrained:v1"))).Eval["pretrained"]
	if got.Score != want.Score {
		t.Errorf("it scores %v, and %v against the version that it trained on", got.Score, want.Score)
	}
}

func TestAConfigStartsFromTheBuiltInModelThatHasItsEncoder(t *testing.T) {
	t.Parallel()
	c := tiny()
	c.Table, c.Steps = env.Table{Game: "ruler", Options: env.Options{"ranks": 10}}, 500
	c.Init, c.Encoder = "pretrained", "v1"
	must(train.Run(t.Context(), "", c, wantNotice(t, "starts from pretrained:v1")))
}

func TestASlowFirstUpdateIsExplained(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, options := tiny(), wantNotice(t, "a rollout below 250")
		c.Steps = 500
		seatSlowOpponent(&c, &options, sync.OnceFunc(func() { time.Sleep(time.Minute) }))
		must(train.Run(t.Context(), t.TempDir(), c, options))
	})
}
