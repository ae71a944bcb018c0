package games

import (
	"strings"
	"testing"

	"github.com/rlcard/rlcard/env"
	_ "github.com/rlcard/rlcard/env/games"
	"github.com/rlcard/rlcard/env/ladder"
)

func TestCardsReadHoweverTheyAreTyped(t *testing.T) {
	for text, want := range map[string]string{
		"33":                   "3 3",
		"339k":                 "3 3 9 K",
		"1010 tT":              "10 10 10 10",
		"210":                  "2 10",
		"7s7♥\ufe0f AsKd":      "7 7 K A",
		"King, ace; six DEUCE": "2 6 K A",
		"sixx2 queen×2 7X2":    "6 6 7 7 Q Q",
		`["3","Mary"]`:         "3 Q",
	} {
		var c Cards
		if err := c.Set(text); err != nil || c.String() != want {
			t.Errorf("%q gave %q, %v, want %q", text, c.String(), err, want)
		}
	}
}

func TestWhatIsNoCardIsRefused(t *testing.T) {
	for want, texts := range map[string]string{
		"is not a card": "1 11 13 100 kings joker 7x 7x0 x2 77x2 7sx2 7x2k 7ss s 3-5",
		"more than 16":  "7x17 7x99999999999999999999 77777777777777777",
	} {
		for text := range strings.FieldsSeq(texts) {
			if err := new(Cards).Set(text); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q gave %v, want %q", text, err, want)
			}
		}
	}
}

func TestEveryCardThatJacobsLadderShowsCanBeTyped(t *testing.T) {
	game, err := env.Make("ladder", env.Options{"variants": []string{"jacob"}})
	if err != nil {
		t.Fatal(err)
	}
	for rung := range ladder.Rungs {
		var c Cards
		shown := strings.TrimPrefix(game.Describe(ladder.Play(rung)), "plays ")
		if err := c.Set(shown); err != nil || "play:"+c.String() != game.ActionName(ladder.Play(rung)) {
			t.Errorf("%s gave %q, %v", shown, c.String(), err)
		}
	}
}
