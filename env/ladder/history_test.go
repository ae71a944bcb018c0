package ladder_test

import (
	"slices"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ladder"
)

func TestATypedPositionsJSONReadsBack(t *testing.T) {
	t.Parallel()
	for _, variants := range []string{"", "multi", "speed", "adjustable", "crazy", "old-maid"} {
		game, rng, failed := makeGame(t, 4, 7, variants), env.NewRand(1), 0
		for e, tried := game.New(), 0; tried < 6; moveAtRandom(t, e, &rng) {
			if e.Player() == env.Nobody {
				e.Reset(rng.Uint64())
			}
			if len(e.Legal()) == 1 || rng.IntN(2) == 0 {
				continue
			}
			view, _, err := typed(e.View(e.Player()).(*ladder.View)).View(game, &rng)
			if tried++; err != nil {
				t.Fatal(err)
			}
			data, err := view.MarshalJSON()
			if err != nil {
				failed++
			} else if read, err := game.ParseView(0, data); err != nil || !slices.Equal(read.Legal(), view.Legal()) {
				t.Fatalf("%v in %s", err, data)
			}
		}
		if failed > 2 { // the search may miss one, and advise then draws again
			t.Errorf("%v: no history for %d of 6 positions", game.Spec().Table, failed)
		}
	}
}
