package eval

import (
	"cmp"
	"context"
	"errors"
	"math"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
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
	// Deals, if set, has the cards for each number that Seat returns, in place of the seed's.
	Deals []record.Deals
	// Luck, if set, numbers the players' random sources in a game. By default each game has its own.
	Luck func(game int) int
	// Prompt asks for outcomes soon after their games begin, for someone who is watching.
	// Slow agents then get smaller batches, whose size depends on the clock.
	Prompt bool
}

// Play plays a schedule in parallel, and calls each with the outcomes one at a time,
// in order. It stops at the first error, whether each's or an agent's, which is a [*Failure].
func Play(ctx context.Context, game env.Game, s Schedule, each func(*Outcome) error) error {
	workers := max(cmp.Or(s.Workers, runtime.GOMAXPROCS(0)), 1)
	blockSize := max(min(roundsPerBlock/game.Spec().Rounds, s.Games/(4*workers)), 1)
	if s.Luck == nil {
		s.Luck = func(game int) int { return game }
	}
	queue := newBlockQueue(s.First, s.Games)
	group, ctx := errgroup.WithContext(ctx)
	for range min(workers, s.Games) {
		group.Go(func() error { return newWorker(game, s).run(ctx, queue, blockSize, each) })
	}
	return group.Wait()
}

// worker plays a schedule's blocks on one goroutine.
type worker struct {
	Schedule
	game                env.Game
	dealSeed, agentSeed uint64
	arena               arena.Arena
	tables              []*arena.Table // each has the number of its deals as its ID
}

func newWorker(game env.Game, s Schedule) *worker {
	seed := env.Stream(s.Seed, "evaluation")
	w := &worker{Schedule: s, game: game, dealSeed: env.Stream(seed, "deals"), agentSeed: env.Stream(seed, "agents")}
	for _, agent := range s.Agents {
		w.arena.Add(arena.Agent[agents.Func](agent))
	}
	return w
}

func (w *worker) run(ctx context.Context, queue *blockQueue, blockSize int, each func(*Outcome) error) error {
	pacer := pacer{size: blockSize, most: blockSize}
	if w.Prompt {
		pacer.size = 1
	}
	var outcome Outcome
	for b := queue.take(pacer.size); b.games > 0; b = queue.take(pacer.size) {
		start, tables := time.Now(), w.deal(b)
		if err := w.arena.Play(ctx, tables); err != nil {
			return cmp.Or[error](ctx.Err(), failure(err, tables))
		}
		if w.Prompt {
			pacer.took(time.Since(start))
		}
		select {
		case <-b.before:
		case <-ctx.Done():
			return ctx.Err()
		}
		for i, t := range tables {
			seed, deals := w.chance(t.ID)
			played := record.Played{Seed: seed, Deals: deals, Moves: t.Moves, Returns: t.Returns}
			outcome = Outcome{played, b.first + i, t.Seats, t.Decisions, t.Places, t.Rewards}
			if err := each(&outcome); err != nil {
				return err
			}
		}
		close(b.done)
	}
	return nil
}

// deal seats and starts the games of a block.
func (w *worker) deal(b block) []*arena.Table {
	for len(w.tables) < b.games {
		w.tables = append(w.tables, arena.NewTable(0, w.game.New(), w.game.Spec().Players))
	}
	for i, t := range w.tables[:b.games] {
		t.ID = w.Seat(t.Seats, b.first+i)
		if seed, deals := w.chance(t.ID); deals == nil {
			t.Deal(seed)
		} else {
			t.Env.Start(deals.Chance(seed))
			t.Start(t.Env)
		}
		t.SeedAgents(env.Nth(w.agentSeed, w.Luck(b.first+i)))
	}
	return w.tables[:b.games]
}

// chance returns what decides the deals that have a number.
func (w *worker) chance(number int) (seed uint64, deals record.Deals) {
	if w.Deals != nil {
		deals = w.Deals[number]
	}
	return env.Nth(w.dealSeed, number), deals
}

// failure finds the games that an agent's error may have come from.
func failure(err error, tables []*arena.Table) *Failure {
	f := &Failure{First: math.MaxInt, Err: err}
	var fault agents.TurnError
	known := errors.As(err, &fault)
	for _, t := range tables {
		if t.Over() {
			continue
		}
		if known && t.Rand(t.Env.Player()) == fault.Turn.Rand {
			return &Failure{t.ID, t.ID, err}
		}
		f.First, f.Last = min(f.First, t.ID), max(f.Last, t.ID)
	}
	return f
}
