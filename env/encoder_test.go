package env_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/env"
)

func table(t *testing.T, name string, options env.Options) env.Game {
	t.Helper()
	game, err := env.Make(name, options)
	if err != nil {
		t.Fatal(err)
	}
	return game
}

// longer is the table's own encoding, and one more float.
type longer struct{ env.Encoder }

func (l longer) Encoding() env.Encoding {
	e := l.Encoder.Encoding()
	e.Observation++
	return e
}

func init() {
	env.RegisterEncoder("longer", func(_ string, game env.Game) (env.Encoder, error) { return longer{env.OwnEncoder(game)}, nil })
}

func TestAnEncodersNameMakesItAgain(t *testing.T) {
	plain, president := table(t, "ruler", nil), table(t, "ruler", env.Options{"variants": []string{"president"}})
	for _, test := range []struct {
		game        env.Game
		typed, want string
	}{
		{plain, "", ""},
		{plain, " V1 ", ""},
		{plain, "v2", "v2"},
		{president, "", "v2"},
		{president, "Longer:x", "longer:x"},
		{plain, "v1:without=Unseen+hand+hand", "v1:without=hand+unseen"},
	} {
		for _, name := range []string{test.typed, test.want} {
			encoder, err := env.MakeEncoder(name, test.game)
			if err != nil {
				t.Fatal(err)
			}
			e := encoder.Encoding()
			if low, _ := e.Bounds(); e.Name != test.want || low != nil && len(low) != e.Observation {
				t.Errorf("%q is named %q, want %q; it has %d bounds for %d floats", name, e.Name, test.want, len(low), e.Observation)
			}
		}
	}
}

func TestBlocksCanBeLeftOut(t *testing.T) {
	game := table(t, "ruler", nil)
	encoder, err := env.MakeEncoder("v1:without=unseen+features", game)
	if err != nil {
		t.Fatal(err)
	}
	view, got, want := game.New().View(0), make([]float32, 261), make([]float32, 261)
	encoder.Observe(got, view)
	encoder.Features(nil, view)
	if view.Observe(want); slices.Equal(got, want) || encoder.Encoding().Features != 0 {
		t.Error("nothing was left out")
	}
	if clear(want[52:104]); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBadEncodersAndRewardsAreRefused(t *testing.T) {
	ruler, ladder := table(t, "ruler", nil), table(t, "ladder", nil)
	encoder := func(name string, game env.Game) error { _, err := env.MakeEncoder(name, game); return err }
	reward := func(name string) error { _, err := env.MakeReward(name, ruler); return err }
	for want, err := range map[string]error{
		"is not registered":              encoder("mine", ruler),
		"ladder has only encoding 1":     encoder("v2", ladder),
		"the blocks are hand, unseen":    encoder("v1:without=suits", ruler),
		"from their features alone":      encoder("v2:without=features", ruler),
		"as in v1:without=unseen+seats":  encoder("v1:without=hand,top", ruler),
		"the rewards are points, win":    reward("fun"),
		"bonus must be from -1 to 1":     reward("shed:bonus=2"),
		"reward win: it takes no parame": reward("win:x=1"),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheBuiltInRewards(t *testing.T) {
	game := table(t, "ruler", env.Options{"rounds": 1})
	// Each returns what a player should be paid over the round.
	for name, want := range map[string]func(place, shed int) float64{
		"points":         func(place, _ int) float64 { return []float64{1, 0.5, -0.5, -1}[place] },
		"win":            func(place, _ int) float64 { return []float64{1, -1. / 3, -1. / 3, -1. / 3}[place] },
		"shed:bonus=0.1": func(place, shed int) float64 { return []float64{1, 0.5, -0.5, -1}[place] + 0.1*float64(shed) },
	} {
		reward, err := env.MakeReward(name, game)
		if err != nil {
			t.Fatal(err)
		}
		e, buffer, paid, shed := game.New(), make([]float64, 4), make([]float64, 4), make([]int, 4)
		for e.Player() != env.Nobody {
			step := env.Transition{Player: e.Player(), Action: e.View(e.Player()).Greedy(), Env: e}
			step.Result, _ = e.Step(step.Action)
			var count int
			_, cards, _ := strings.Cut(game.ActionName(step.Action), "x")
			_, _ = fmt.Sscan(cards, &count) // a pass sheds none
			shed[step.Player] += count
			for player, r := range reward.Pay(buffer, step) {
				paid[player] += r
			}
		}
		for player, place := range e.Places() {
			if math.Abs(paid[player]-want(place, shed[player])) > 1e-9 {
				t.Errorf("%s paid %v for places %v, after %v cards", name, paid, e.Places(), shed)
			}
		}
	}
}
