package diff

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
	"github.com/rlcard/rlcard/internal/arena"
)

const (
	horizon        = 10  // the rounds that a branch is followed for
	roundsPerBlock = 96  // of the games that a worker plays side by side
	branchBatch    = 256 // branches that it plays side by side
)

// The players of a referee's arena.
const (
	playerB = iota
	playerA
)

// set is a set of deals, played once with A as each player.
type set struct {
	number    int
	decisions []*decision // A's, game by game
	points    float64     // A's
	beyond    float64     // the part of the costs that lies past the horizon
}

// costliestOfEachRound returns up to one disagreement for each round, since the set's games come to much the same positions.
func (s *set) costliestOfEachRound() []*decision {
	costly := slices.DeleteFunc(slices.Clone(s.decisions), func(d *decision) bool { return d.cost <= 0 })
	slices.SortStableFunc(costly, func(x, y *decision) int { return cmp.Or(x.round-y.round, cmp.Compare(y.cost, x.cost)) })
	return slices.CompactFunc(costly, func(x, y *decision) bool { return x.round == y.round })
}

// decision is a move of A's, and what B would have done.
type decision struct {
	game  *match
	move  int // its index among the game's
	round int
	a, b  env.Action
	class
	facts

	// The rest is for a disagreement.
	rands  []env.Rand // the players' sources, once B had chosen
	totals []float64  // A's return in the branch, at the end of this round and of each later one
	cost   float64
}

// match is a game with A as one player.
type match struct {
	record.Played
	player int
}

// view plays the game again as far as the decision.
func (d *decision) view(game env.Game) env.View {
	for step := range d.game.Replay(game.New()) {
		if step.Move == d.move {
			return step.View
		}
	}
	return nil
}

// referee plays A among copies of B, and prices each disagreement on the true deal.
type referee struct {
	Options
	game    env.Game
	seed    uint64
	horizon int
	whole   bool // each game's first branch is played to its end, for set.beyond
}

// play hands over sets in order, until each returns false.
func (r *referee) play(ctx context.Context, sets int, each func(*set) bool) error {
	spec := r.game.Spec()
	size := max(roundsPerBlock/(spec.Rounds*spec.Players), 1)
	for next := 0; next < sets; {
		group, ctx := errgroup.WithContext(ctx)
		var wave []*set
		for i := 0; i < r.Workers && next < sets; i++ {
			block := make([]*set, min(size, sets-next))
			for j := range block {
				block[j], next = &set{number: next}, next+1
			}
			wave = append(wave, block...)
			group.Go(func() error { return r.playBlock(ctx, block) })
		}
		if err := group.Wait(); err != nil {
			return err
		}
		for _, s := range wave {
			if !each(s) {
				return nil
			}
		}
	}
	return nil
}

// block is the games of some sets, each at the table whose ID is its index.
type block struct {
	*referee
	arena     arena.Arena
	tables    []*arena.Table
	matches   []*match
	rands     []env.Rand // A's own, so that its seat's source is left to B
	decisions [][]*decision

	branches []*arena.Table // that wait to be played, each with the index of its decision as its ID
	branched []*decision
}

func (r *referee) playBlock(ctx context.Context, sets []*set) error {
	players := r.game.Spec().Players
	b := &block{referee: r, decisions: make([][]*decision, len(sets)*players)}
	b.arena.Add(arena.Agent[agents.Func](r.B))
	b.arena.Add(arena.Player{Decide: b.askBoth})
	for _, s := range sets {
		for player := range players {
			t, seed := arena.NewTable(len(b.tables), r.game.New(), players), env.Nth(env.Stream(r.seed, "deals"), s.number)
			t.Seats[player] = playerA
			t.Deal(seed)
			t.SeedAgents(env.Nth(env.Stream(r.seed, "agents"), s.number))
			b.tables, b.rands = append(b.tables, t), append(b.rands, t.Rands[player])
			b.matches = append(b.matches, &match{record.Played{Seed: seed}, player})
		}
	}
	// The real games end before any branch begins, so that not even a bot with a memory learns of a hidden card.
	if err := b.arena.Play(ctx, b.tables); err != nil {
		return err
	}
	for i, t := range b.tables {
		b.matches[i].Moves, b.matches[i].Returns = t.Moves, t.Returns
		if err := b.branchOut(ctx, b.matches[i], b.decisions[i]); err != nil {
			return err
		}
	}
	if err := b.playBranches(ctx); err != nil {
		return err
	}
	for i, t := range b.tables {
		s := sets[i/players]
		s.decisions, s.points = append(s.decisions, b.decisions[i]...), s.points+t.Returns[i%players]
		s.beyond += r.price(t, i%players, b.decisions[i])
	}
	return nil
}

// askBoth makes A's moves, and notes B's beside them.
func (b *block) askBoth(ctx context.Context, dst []env.Action, tables []*arena.Table) error {
	turns, others := make([]agents.Turn, len(tables)), make([]env.Action, len(tables))
	for i, t := range tables {
		turns[i] = agents.Turn{View: t.Env.View(t.Env.Player()), Rand: &b.rands[t.ID]}
	}
	if err := b.A.Act(ctx, dst, turns); err != nil {
		return err
	}
	for i, t := range tables {
		turns[i].Rand = t.Rand(t.Env.Player())
	}
	if err := b.B.Act(ctx, others, turns); err != nil {
		return err
	}
	for i, t := range tables {
		d := &decision{game: b.matches[t.ID], move: len(t.Moves), a: dst[i], b: others[i]}
		if d.a != d.b {
			d.rands = slices.Clone(t.Rands)
		}
		b.decisions[t.ID] = append(b.decisions[t.ID], d)
	}
	return nil
}

// branchOut replays a game, describes A's decisions, and starts a branch at each disagreement.
func (b *block) branchOut(ctx context.Context, m *match, decisions []*decision) error {
	e, rounds, first := b.game.New(), b.game.Spec().Rounds, true
	for step := range m.Replay(e) {
		if step.View.Player() != m.player {
			continue
		}
		d := decisions[0]
		d.round, decisions = step.Round, decisions[1:]
		if d.a != d.b {
			t := arena.NewTable(len(b.branches), nil, len(m.Returns))
			t.Start(e.Clone())
			t.Rands, t.OneRound, d.rands = d.rands, true, nil
			copy(t.Returns, step.Returns)
			if err := t.Step(d.b); err != nil {
				return err
			}
			length := min(b.horizon, rounds-d.round)
			if first && b.whole {
				length = rounds - d.round
			}
			d.totals, first = make([]float64, length), false
			b.branches, b.branched = append(b.branches, t), append(b.branched, d)
		}
		d.class, d.facts = classOf(step.View, d.a), factsOf(b.game, step.View, d)
		if len(b.branches) == branchBatch {
			if err := b.playBranches(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// playBranches has B play every seat of the waiting branches, a round at a time.
func (b *block) playBranches(ctx context.Context) error {
	for round := 0; len(b.branches) > 0; round++ {
		if err := b.arena.Play(ctx, b.branches); err != nil {
			return err
		}
		b.branches = slices.DeleteFunc(b.branches, func(t *arena.Table) bool {
			d := b.branched[t.ID]
			d.totals[round], t.Stopped = t.Returns[d.game.player], false
			return round == len(d.totals)-1
		})
	}
	b.branched = b.branched[:0]
	return nil
}

// price sets the cost of each disagreement of a finished game, and returns the part of their sum that lies past the horizon.
func (r *referee) price(t *arena.Table, player int, decisions []*decision) (beyond float64) {
	spec := r.game.Spec()
	totals, total := make([]float64, spec.Rounds), 0.0 // by round, in the game that follows A's move: at first the real one
	for round := range totals {
		if at := round*spec.Players + player; at < len(t.Rewards) { // a game may end early
			total += t.Rewards[at]
		}
		totals[round] = total
	}
	for _, d := range slices.Backward(decisions) {
		if d.a != d.b {
			last := min(d.round+r.horizon, spec.Rounds) - 1
			d.cost = d.totals[last-d.round] - totals[last]
			beyond -= d.cost
			copy(totals[d.round:], d.totals)
		}
	}
	return beyond + totals[spec.Rounds-1] - total
}
