package ruler_test

import (
	"strings"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
)

func TestFactsDescribeAPositionAndItsMoves(t *testing.T) {
	game, err := env.Make("ruler", env.Options{"players": 2, "ranks": 3, "rounds": 1, "variants": []string{"revolution"}})
	if err != nil {
		t.Fatal(err)
	}
	// Player 0 gets 2 2 3 3 3 4, and player 1 gets 2 2 3 4 4 4.
	deals, err := record.ParseDeals(game, [][]string{strings.Fields("2S 2H 2D 2C 3S 3H 3D 4S 3C 4H 4D 4C")})
	if err != nil {
		t.Fatal(err)
	}
	e := game.New()
	e.Start(deals.Chance(0))
	check := func(position string, moves map[string]string) {
		view := e.View(e.Player()).(env.Describer)
		if got := strings.Join(view.PositionFacts(), "; "); got != position {
			t.Errorf("got %q", got)
		}
		for name, want := range moves {
			action, _ := game.ParseAction(name)
			if got := strings.Join(view.MoveFacts(action), "; "); got != want {
				t.Errorf("%s: got %q", name, got)
			}
		}
	}
	check("leading; holding 5 to 8 cards; when the shortest other hand has 6 or more cards", map[string]string{
		"2x2": "plays a whole set; plays a pair; plays a low rank (2); plays its weakest rank",
		"3x1": "splits a set of three or more; plays a single card; plays a middle rank (3)",
	})
	lead, _ := game.ParseAction("2x1")
	if _, err := e.Step(lead); err != nil {
		t.Fatal(err)
	}
	check("following a single card; when the top play is a low rank (2); as the last to answer; holding 5 to 8 cards; when the shortest other hand has 3 to 5 cards", map[string]string{
		"pass": "passes",
		"3x1":  "beats it; plays a lone card; plays a middle rank (3); makes its weakest legal play",
		"4x3":  "beats it; plays a whole set; plays more cards than it must; plays a high rank (4); plays its strongest rank",
	})
}
