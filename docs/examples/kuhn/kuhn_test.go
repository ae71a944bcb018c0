package kuhn_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/docs/examples/kuhn"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/envtest"
	"github.com/rlcard/rlcard/train"
)

func TestMain(m *testing.M) {
	env.Register(kuhn.Rules())
	m.Run()
}

func newGame(t *testing.T) env.Game {
	t.Helper()
	game, err := env.Make("kuhn", nil)
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func TestContract(t *testing.T) { envtest.Run(t, newGame(t)) }

func TestImpossibleViewsAreRefused(t *testing.T) {
	for view, cause := range map[string]string{
		`{"card":"A"}`:                                "J, Q or K",
		`{"card":"K","history":["raise"]}`:            "not an action",
		`{"card":"K","history":["bet","bet","pass"]}`: "illegal",
	} {
		if _, err := newGame(t).ParseView(0, []byte(view)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want an error that says %q", view, err, cause)
		}
	}
}

func TestUniformPlayHasThePublishedNashConv(t *testing.T) {
	roots := deals(t)
	if got := nashConv(roots, tabulate(roots, func(env.View) float64 { return 0.5 })); math.Abs(got-11.0/12) > 1e-12 {
		t.Errorf("got %v, want 11/12", got)
	}
}

// Kuhn's equilibria differ in how often the first player bluffs with the jack.
func TestTheFirstPlayerLosesAnEighteenthAtEquilibrium(t *testing.T) {
	roots := deals(t)
	for _, bluff := range []float64{0, 0.2, 1.0 / 3} {
		bets := map[string]float64{ // and never anywhere else
			"J": bluff, "K": 3 * bluff, "Q pass bet": bluff + 1.0/3, "K pass bet": 1,
			"J pass": 1.0 / 3, "K pass": 1, "Q bet": 1.0 / 3, "K bet": 1,
		}
		profile := tabulate(roots, func(view env.View) float64 {
			var seen struct {
				Card    string
				History []string
			}
			if data, err := view.MarshalJSON(); err != nil || json.Unmarshal(data, &seen) != nil {
				t.Fatalf("%s, %v", data, err)
			}
			return bets[strings.Join(append([]string{seen.Card}, seen.History...), " ")]
		})
		if gap, chips := nashConv(roots, profile), value(roots, profile); math.Abs(gap) > 1e-12 || math.Abs(chips+1.0/18) > 1e-12 {
			t.Errorf("bluffing %v of the time: NashConv %v and value %v, want 0 and -1/18", bluff, gap, chips)
		}
	}
}

// settings names all that shapes the learning, since the defaults are tuned for Ruler.
// Self-play circles a mixed equilibrium: the entropy bonus damps that, and momentum would feed it.
func settings() train.Config {
	c := train.Defaults()
	c.Table, c.Algo, c.Seed, c.Workers, c.EvalGames = env.Table{Game: "kuhn"}, "ppo", 1, 1, 0
	c.Steps, c.Hidden, c.Opponents = 2_000_000, []int{32}, nil
	c.Tables, c.Rollout, c.Minibatch, c.Epochs = 64, 2048, 2048, 1
	c.LearningRate, c.FinalLearningRate, c.MaxGradNorm = 0.012, 0, 0.5
	c.Beta1, c.Beta2, c.Epsilon, c.Refresh = 0, 0.99, 1e-5, 0
	c.Gamma, c.Lambda, c.Clip, c.ValueWeight = 1, 1, 0.2, 0.5
	c.Entropy, c.FinalEntropy = 0.12, 0.07
	return c
}

func TestSelfPlayNearsEquilibrium(t *testing.T) {
	summary, err := train.Run(t.Context(), t.TempDir(), settings(), train.Options{})
	if err != nil {
		t.Fatal(err)
	}
	agent, err := agents.New(summary.Model, newGame(t), agents.Options{})
	if err != nil {
		t.Fatal(err)
	}
	roots := deals(t)
	profile := tabulate(roots, func(view env.View) float64 {
		chances, err := agent.(agents.Policy).Probabilities(t.Context(), []env.View{view})
		if err != nil {
			t.Fatal(err)
		}
		return float64(chances[0][kuhn.Bet])
	})
	gap := nashConv(roots, profile)
	t.Logf("NashConv %.4f, and the first player's value %.4f", gap, value(roots, profile))
	if !(gap < 0.1) {
		t.Errorf("NashConv is %.4f, want under 0.1: %v", gap, profile)
	}
}
