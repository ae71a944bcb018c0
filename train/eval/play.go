package eval

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/arena"
)

// Schedule says who plays in each of a range of numbered games.
// A game's course depends on its number and the seed, and on nothing else here.
type Schedule struct {
	Agents []agents.Agent
	// Seat writes an index into Agents for each player of a game, and returns the
	// number of its deals. Games with the same number get the same cards.
	// It is called from many goroutines.
	Seat         func(dst []int, game int) (deals int)
	First, Games int
	Seed         uint64 // its deals are never those that the same seed trains on
	Workers      int    // 0 for every core

	// luck, if set, numbers the players' random sources in a game. By default each game has its own.
	luck func(game int) int
}

// Outcome is a finished game. It is valid only during the call that receives it.
type Outcome struct {
	Game      int
	Seed      uint64 // for Env.Reset or record.New
	Seats     []int  // as Schedule.Seat wrote them
	Moves     []env.Action
	Decisions int       // moves that were not forced
	Returns   []float64 // by player
	Places    []int     // by round, then by player
	Rewards   []float64 // laid out as Places
}

// Wins returns how many rounds a player won, where k joint winners get 1/k each.
func (o *Outcome) Wins(player int) (wins float64) {
	for places := o.Places; len(places) > 0; places = places[len(o.Seats):] {
		if places[player] != 0 {
			continue
		}
		winners := 0
		for _, place := range places[:len(o.Seats)] {
			if place == 0 {
				winners++
			}
		}
		wins += 1 / float64(winners)
	}
	return wins
}

// roundsPerBlock bounds the games that a worker holds at once, and so the memory.
const roundsPerBlock = 768

// Play plays a schedule in parallel, and calls each with the outcomes one at a
// time, in order. It stops at the first error, whether an agent's or each's.
func Play(ctx context.Context, game env.Game, s Schedule, each func(*Outcome) error) error {
	spec, workers := game.Spec(), max(cmp.Or(s.Workers, runtime.GOMAXPROCS(0)), 1)
	block := max(min(roundsPerBlock/spec.Rounds, s.Games/(4*workers)), 1)
	workers = max(min(workers, s.Games), 1)
	seed := env.Stream(s.Seed, "evaluation")
	dealSeed, agentSeed := env.Stream(seed, "deals"), env.Stream(seed, "agents")
	if s.luck == nil {
		s.luck = func(game int) int { return game }
	}

	// The workers take the blocks in rotation, and pass a baton to report them.
	batons := make([]chan struct{}, workers)
	for w := range batons {
		batons[w] = make(chan struct{}, 1)
	}
	batons[0] <- struct{}{}
	group, ctx := errgroup.WithContext(ctx)
	for w := range workers {
		group.Go(func() error {
			var a arena.Arena
			for _, agent := range s.Agents {
				a.Add(arena.Agent[agents.Func](agent))
			}
			tables, seeds := make([]*arena.Table, block), make([]uint64, block)
			for i := range tables {
				tables[i] = arena.NewTable(i, game.New(), spec.Players)
			}
			var outcome Outcome
			for first, end := s.First+w*block, s.First+s.Games; first < end; first += workers * block {
				tables := tables[:min(block, end-first)]
				for i, t := range tables {
					seeds[i] = env.Nth(dealSeed, s.Seat(t.Seats, first+i))
					t.Deal(seeds[i])
					t.SeedAgents(env.Nth(agentSeed, s.luck(first+i)))
				}
				if err := a.Play(ctx, tables); err != nil {
					return err
				}
				select {
				case <-batons[w]:
				case <-ctx.Done():
					return ctx.Err()
				}
				for i, t := range tables {
					outcome = Outcome{first + i, seeds[i], t.Seats, t.Moves, t.Decisions, t.Returns, t.Places, t.Rewards}
					if err := each(&outcome); err != nil {
						return err
					}
				}
				batons[(w+1)%workers] <- struct{}{}
			}
			return nil
		})
	}
	return group.Wait()
}
