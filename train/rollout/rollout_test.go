package rollout

import (
	"slices"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
	"github.com/rlcard/rlcard/models"
)

func TestEstimateFollowsEachPlayersOwnDecisions(t *testing.T) {
	sample := func(value, reward float32, next int32, newRound bool) Sample {
		return Sample{Choice: Choice{Value: value}, reward: reward, next: next, newRound: newRound}
	}
	b := Buffer{Samples: []Sample{
		sample(0.25, 0, 2, false), sample(0, -1, 3, true), sample(0.5, 1, gameOver, true), sample(-0.5, 0, cutOff, false),
	}}
	b.Estimate(Discount{Gamma: 1, Round: 0.5}, 0.5)
	var returns []float32
	for _, s := range b.Samples[:3] {
		returns = append(returns, s.Return)
	}
	// The cut-off is no ending: the decision before it takes its value, halved for the new round.
	if !slices.Equal(returns, []float32{0.75, -1.25, 1}) || !slices.Equal(b.Rows, []int{2, 1, 0}) {
		t.Errorf("returns %v from rows %v", returns, b.Rows)
	}
}

func TestNoSeatTrainsOnAnothersReward(t *testing.T) {
	game, _ := ruler.Rules().Make(env.Options{"players": 5, "rounds": 2})
	spec := game.Spec()
	network, _ := models.New(models.Shape{Inputs: spec.Observation, Hidden: []int{4}, Actions: spec.Actions, Features: spec.Features}, 1)
	c, err := New(Setup{Game: game, Network: network, Seat: func([]int, uint64) {}}, 0, make([]TableState, 1))
	if err != nil {
		t.Fatal(err)
	}
	// Play the first game again beside the collector, and note what follows each decision.
	var movers []int
	var want []float32
	e := c.tables[0].Env.Clone()
	for e.Player() != env.Nobody {
		if len(e.Legal()) > 1 {
			movers, want = append(movers, e.Player()), append(want, 0)
		}
		result, _ := e.Step(e.Legal()[1%len(e.Legal())])
		for row, player := range movers {
			want[row] += float32(result.Rewards[player])
		}
	}
	second := func([]float32, float32, *env.Rand) Choice { return Choice{Index: 1} }
	if _, err := c.Collect(t.Context(), 0, second, Quota{Decisions: len(want) + 10, Moves: 1e6}); err != nil {
		t.Fatal(err)
	}
	c.Estimate(Discount{Gamma: 1, Round: 1}, 1)
	for row := range want {
		if got := c.Samples[row].Return; got != want[row] {
			t.Fatalf("player %d's decision %d has return %v, want %v", movers[row], row, got, want[row])
		}
	}
}
