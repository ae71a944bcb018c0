package ladder_test

import (
	"slices"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ladder"
)

// typed returns what the mover would type of their view.
func typed(v *ladder.View) (p ladder.Position) {
	p.Phase = v.Phase()
	for rung, n := range v.Hand() {
		p.Hand[v.Rank(rung)] = n
	}
	for _, height := range v.Ladders() {
		p.Tops[v.Rank(height-1)]++
	}
	for i := range v.Players() {
		player := (v.Player() + i) % v.Players()
		p.CardsLeft, p.Taken = append(p.CardsLeft, v.CardsLeft(player)), append(p.Taken, v.Taken(player))
	}
	p.CardsLeft = p.CardsLeft[1:]
	return p
}

func TestEveryPositionOfAGameCanBeTyped(t *testing.T) {
	rng := env.NewRand(1)
	for _, game := range append(spread(t), makeGame(t, 4, 7, "crazy"), makeGame(t, 7, 1, "crazy old-maid")) {
		for seed := range uint64(3) {
			e := game.New()
			for e.Reset(seed); e.Player() != env.Nobody; moveAtRandom(t, e, &rng) {
				seen := e.View(e.Player()).(*ladder.View)
				want := typed(seen)
				view, _, err := want.View(game, &rng)
				if err != nil {
					t.Fatalf("%v: %v\n%v", game.Spec().Table, err, seen)
				}
				got := typed(view)
				if got.Hand != want.Hand || got.Tops != want.Tops || got.Phase != want.Phase || view.Stock() != seen.Stock() ||
					!slices.Equal(got.CardsLeft, want.CardsLeft) || !slices.Equal(got.Taken, want.Taken) ||
					!slices.Equal(view.Legal(), seen.Legal()) && (want.Phase != ladder.PhaseRun || len(seen.Ladders()) == 1) {
					t.Fatalf("%v: typing\n%v\ngave\n%v", game.Spec().Table, seen, view)
				}
				guess, _ := view.Sample(&rng)
				if guess.Player() != 0 || !slices.Equal(guess.Legal(), view.Legal()) {
					t.Fatalf("%v: a guess at\n%v\nis\n%v", game.Spec().Table, view, guess)
				}
				for guess.Player() != env.Nobody {
					moveAtRandom(t, guess, &rng)
				}
			}
		}
	}
}

func TestAnotherPlayerMayHaveEmptiedTheStock(t *testing.T) {
	// Four players each drew up to an ace and kept it, and the fifth drew the last cards.
	p := ladder.Position{CardsLeft: []int{33, 8, 3, 3, 1, 1}}
	for _, name := range []string{"9", "K", "A"} {
		rank, _ := cards.ParseRank(name)
		p.Hand[rank]++
	}
	for seed := range uint64(10) {
		rng := env.NewRand(seed)
		if _, _, err := p.View(makeGame(t, 7, 1, "crazy"), &rng); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func moveAtRandom(t *testing.T, e env.Env, rng *env.Rand) {
	t.Helper()
	if _, err := e.Step(e.Legal()[rng.IntN(len(e.Legal()))]); err != nil {
		t.Fatal(err)
	}
}
