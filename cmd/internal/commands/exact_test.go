package commands_test

import (
	"math"
	"strings"
	"testing"
)

func TestExploitExactly(t *testing.T) {
	t.Parallel()
	var got struct {
		Gain struct{ Mean, Low, High float64 }
	}
	runJSON(t, &got, "exploit", "greedy", "--exact", "--players", "3", "--ranks", "3", "--rounds", "1")
	if g := got.Gain; math.Abs(g.Mean-0.432477) > 5e-7 || g.Low != g.Mean || g.High != g.Mean {
		t.Errorf("got %+v", g)
	}
	for args, says := range map[string]string{
		"greedy":                                  "rlcard exploit greedy --exact --game ruler --players 4 --decks 1 --ranks 4 --rounds 1",
		"random --game ladder --players 3":        "No table of ladder is small enough",
		"random --players 3":                      "rlcard exploit random --exact --game ruler --players 3 --decks 1 --ranks 3 --rounds 1",
		"search --players 4 --ranks 3 --rounds 1": "plays at random",
		"greedy --steps 1k":                       "drop --steps",
	} {
		if r := rlcard(t, strings.Fields("exploit --exact "+args)...); r.code != 2 || !strings.Contains(r.err, says) {
			t.Errorf("%s: got %+v", args, r)
		}
	}
}
