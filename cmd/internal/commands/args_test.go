package commands_test

import (
	"strings"
	"testing"
)

func TestAFlagGivenTwiceNamesWhatWasDropped(t *testing.T) {
	t.Parallel()
	r := rlcard(t, "--seed", "4", "eval", "--agent", "random", "--against", "heuristic", "--against=greedy", "--games", "8", "--games", "8", "--seed=5",
		"--game", "ladder", "--variant", "multi", "--variant", "speed", "--hand", "5", "--option", "hand=6")
	want := "note: --against was given twice: \"greedy\" counts, and \"heuristic\" is dropped\n" +
		"note: --seed was given twice: \"5\" counts, and \"4\" is dropped\n" +
		"note: --hand was given twice: \"6\" counts, and \"5\" is dropped\n"
	if r.code != 0 || r.err != want || !strings.Contains(r.out, "against greedy at ladder (players 4, hand 6, variants multi+speed)") {
		t.Errorf("got %+v", r)
	}
}
