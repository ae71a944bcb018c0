package exact_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"reflect"
	"sync/atomic"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/docs/examples/kuhn"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/exact"
)

func ExampleBestResponse() {
	game, err := env.Make("ruler", env.Options{"players": 3, "ranks": 3, "rounds": 1})
	if err != nil {
		log.Fatal(err)
	}
	result, err := exact.BestResponse(context.Background(), game, agents.Greedy(), exact.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.6f over %d deals\n", result.Gain, result.Deals)
	// Output: 0.432477 over 120 deals
}

func ruler(t *testing.T, players, ranks, rounds int, variants ...string) env.Game {
	t.Helper()
	game, err := env.Make("ruler", env.Options{"players": players, "ranks": ranks, "rounds": rounds, "variants": variants})
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func respond(t *testing.T, game env.Game, agent agents.Agent, workers int) exact.Result {
	t.Helper()
	result, err := exact.BestResponse(t.Context(), game, agent, exact.Options{Workers: workers})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestGreedyAtFourPlayersWithAnyWorkers(t *testing.T) {
	t.Parallel()
	one, three := respond(t, ruler(t, 4, 3, 1), agents.Greedy(), 1), respond(t, ruler(t, 4, 3, 1), agents.Greedy(), 3)
	if math.Abs(one.Gain-0.278074) > 5e-7 || !reflect.DeepEqual(one, three) {
		t.Errorf("got %+v and %+v", one, three)
	}
}

// Against uniform play in Kuhn poker, the first player wins 1/2 of a chip and the second 5/12.
func TestKuhnPoker(t *testing.T) {
	t.Parallel()
	game, err := kuhn.Rules().Make(nil)
	if err != nil {
		t.Fatal(err)
	}
	got := respond(t, game, exact.Uniform(), 0)
	if got.Deals != 6 || math.Abs(got.Seats[0]*kuhn.MaxChips-1.0/2) > 1e-9 || math.Abs(got.Seats[1]*kuhn.MaxChips-5.0/12) > 1e-9 {
		t.Errorf("got %+v", got)
	}
}

func TestPerfectPlayCannotBeExploited(t *testing.T) {
	t.Parallel()
	game := ruler(t, 2, 3, 1)
	solver, err := agents.New("solver", game, agents.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := respond(t, game, solver, 0); math.Abs(got.Gain) > 1e-9 {
		t.Errorf("got %+v", got)
	}
}

func TestTwosHighOnlyRenamesTheRanks(t *testing.T) {
	t.Parallel()
	if got := respond(t, ruler(t, 3, 3, 1, "twos-high"), agents.Greedy(), 0); math.Abs(got.Gain-0.432477) > 5e-7 {
		t.Errorf("got %+v", got)
	}
}

// undrawn has probabilities, and does not play by them.
type undrawn struct {
	agents.Agent
	exactPolicy
}

type exactPolicy interface {
	Probabilities(context.Context, []env.View) ([][]float32, error)
}

func TestAnAgentIsJudgedByHowItPlays(t *testing.T) {
	t.Parallel()
	if got := respond(t, ruler(t, 3, 3, 1), undrawn{agents.Greedy(), exact.Uniform()}, 0); math.Abs(got.Gain-0.432477) > 5e-7 {
		t.Errorf("got %+v", got)
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	var calls atomic.Int64
	fickle := agents.Func(func(view env.View, _ *env.Rand) env.Action { return view.Legal()[calls.Add(1)%2] })
	for name, c := range map[string]struct {
		game  env.Game
		agent agents.Agent
		want  error
	}{
		"many deals":          {ruler(t, 4, 13, 1), agents.Greedy(), exact.ErrTooLarge},
		"two rounds":          {ruler(t, 3, 3, 2), agents.Greedy(), exact.ErrTooLarge},
		"many positions":      {ruler(t, 4, 4, 1), exact.Uniform(), exact.ErrTooLarge},
		"no probabilities":    {ruler(t, 3, 3, 1), struct{ agents.Agent }{agents.Random()}, exact.ErrRandom},
		"a source of its own": {ruler(t, 3, 3, 1), fickle, exact.ErrRandom},
	} {
		if _, err := exact.BestResponse(t.Context(), c.game, c.agent, exact.Options{}); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
