package arena_test

import (
	"context"
	"slices"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
	"github.com/rlcard/rlcard/internal/arena"
)

// batched hides that an agent is a Func.
type batched struct{ agents.Agent }

// paid is a game that also pays player 1 a point for every step.
type paid struct{ env.Env }

func (p paid) Step(a env.Action) (env.Result, error) {
	result, err := p.Env.Step(a)
	result.Rewards = slices.Clone(result.Rewards)
	result.Rewards[1]++
	return result, err
}

func deal(n int) (tables []*arena.Table) {
	game, _ := ruler.Rules().Make(env.Options{"ranks": 5})
	for i := range n {
		t := arena.NewTable(i, game.New(), 4)
		t.SeedAgents(t.DealNext(7))
		tables = append(tables, t)
	}
	return tables
}

func play(t *testing.T, a *arena.Arena, agent agents.Agent, tables []*arena.Table) {
	t.Helper()
	a.Add(arena.Agent[agents.Func](agent))
	if err := a.Play(context.Background(), tables); err != nil {
		t.Fatal(err)
	}
}

func TestBatchingChangesNoGame(t *testing.T) {
	t.Parallel()
	instant, inBatches := deal(9), deal(9)
	play(t, &arena.Arena{}, agents.Random(), instant)
	play(t, &arena.Arena{}, batched{agents.Random()}, inBatches)
	for i, table := range instant {
		if !table.Over() || len(table.Places) != 3*4 || !slices.Equal(table.Moves, inBatches[i].Moves) || table.Decisions != inBatches[i].Decisions {
			t.Errorf("table %d: %+v, and in batches %+v", i, table, inBatches[i])
		}
	}
}

func TestRewardsInTheMiddleOfARoundCount(t *testing.T) {
	t.Parallel()
	tables := append(deal(1), deal(1)...)
	plain, rich := tables[0], tables[1]
	rich.Start(paid{rich.Env})
	play(t, &arena.Arena{}, agents.Greedy(), tables)
	want := plain.Returns[1] + float64(len(plain.Moves))
	if byRound := rich.Rewards[1] + rich.Rewards[5] + rich.Rewards[9]; rich.Returns[1] != want || byRound != want {
		t.Errorf("a return of %v, and %v round by round; want %v", rich.Returns[1], byRound, want)
	}
}

func TestPlayStopsAfterOneRound(t *testing.T) {
	t.Parallel()
	tables := deal(1)
	tables[0].OneRound = true
	play(t, &arena.Arena{}, batched{agents.Greedy()}, tables)
	if table := tables[0]; !table.Over() || len(table.Places) != 4 || table.Env.Player() == env.Nobody {
		t.Errorf("stopped at %+v", table)
	}
}

func TestPlayWaitsForTheCaller(t *testing.T) {
	t.Parallel()
	for _, leave := range []bool{false, true} {
		a, tables, forced := arena.Arena{LeaveForced: leave}, deal(1), 0
		table := tables[0]
		table.Seats[2] = arena.Caller
		for play(t, &a, agents.Greedy(), tables); !table.Over(); play(t, &a, agents.Greedy(), tables) {
			if len(table.Env.Legal()) == 1 {
				forced++
			}
			if player := table.Env.Player(); player != 2 || table.Step(table.Env.View(2).Greedy()) != nil {
				t.Fatalf("the caller was asked for player %d", player)
			}
		}
		if (forced > 0) != leave {
			t.Errorf("with LeaveForced %v, the caller made %d forced moves", leave, forced)
		}
	}
}
