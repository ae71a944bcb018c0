package job

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

func ruler(t *testing.T) env.Game {
	game, err := env.Make("ruler", nil)
	if err != nil {
		t.Fatal(err)
	}
	return game
}

// erratic makes a share of its moves at random, from a source that no job controls. Otherwise it is
// greedy, or takes its strongest action when it has so many or more.
func erratic(seed uint64, share float64, many int) agents.Func {
	own := rand.New(rand.NewPCG(seed, 0))
	return func(view env.View, _ *env.Rand) env.Action {
		if legal := view.Legal(); own.Float64() < share {
			return legal[own.IntN(len(legal))]
		} else if len(legal) >= many {
			return legal[len(legal)-1]
		}
		return view.Greedy()
	}
}

func TestARandomAgentIsToldFromAnotherAndNotFromItself(t *testing.T) {
	game, seed := ruler(t), uint64(0)
	pin := func(share float64, many int) string {
		seed++ // the two copies share it, as if the clock had seeded them
		a, err := question(t.Context(), [2]agents.Agent{erratic(seed, share, many), erratic(seed, share, many)}, game)
		if err != nil || len(a[0]) != positions {
			t.Fatal(len(a[0]), err)
		}
		return joinPin("", a)
	}
	for range 8 {
		for _, share := range []float64{0, 0.001, 0.01, 0.1, 0.5, 1} {
			if !Same("bot", game, pin(share, 99), pin(share, 99)) {
				t.Errorf("an agent with %v of its moves at random was taken for another", share)
			}
		}
	}
	for _, c := range []struct {
		then, now float64
		many      int
	}{{0, 0, 14}, {0.1, 0.1, 10}, {0.5, 0.5, 2}, {0, 0.1, 99}, {1, 0, 99}, {0.1, 0.3, 99}} {
		if Same("bot", game, pin(c.then, 99), pin(c.now, c.many)) {
			t.Errorf("the change %+v was missed", c)
		}
	}
	if !Certain("exec:bot", pin(0, 99)) || Certain("exec:bot", pin(0.1, 99)) || Certain("exec:bot", "ca978112ca1bbdca") {
		t.Error("only the play of a bot that never varies is certain")
	}
}

func TestABotsPinFollowsWhatItImportsAndNotWhatItWrites(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	t.Chdir(t.TempDir())
	const name = `exec:sh -c '. ./strategy; while read -r line; do echo >>$0; legal=${line#*legal?:??}; choose "${legal%%?]*}"; done' log`
	game := ruler(t)
	pin := func(choice string) string {
		if err := os.WriteFile("strategy", []byte(`choose() { echo "`+choice+`"; }`), 0o666); err != nil {
			t.Fatal(err)
		}
		pin, err := Pin(t.Context(), name, game, agents.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return pin
	}
	const first, last = `${1%%\"*}`, `${1##*\"}`
	if then := pin(first); !Same(name, game, then, pin(first)) || Same(name, game, then, pin(last)) {
		t.Errorf("got %s", then)
	}
}

func TestAJobKeepsItsVersionOfABuiltInModel(t *testing.T) {
	game := ruler(t)
	for pin, want := range map[string]string{
		"": "pretrained:v1", agents.Digest("pretrained:v1", game): "pretrained:v1", agents.Digest("pretrained", game): "pretrained",
	} {
		if got := AsBegun("pretrained", game, pin); got != want {
			t.Errorf("%q: got %s, want %s", pin, got, want)
		}
	}
}
