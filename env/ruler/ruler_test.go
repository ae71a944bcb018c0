package ruler_test

import (
	"os"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/envtest"
	_ "github.com/rlcard/rlcard/env/games"
	"github.com/rlcard/rlcard/env/record"
)

func makeGame(t testing.TB, options env.Options) env.Game {
	t.Helper()
	game, err := env.Make("ruler", options)
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func TestSuite(t *testing.T) {
	for _, options := range []env.Options{
		nil,
		{"players": 2},
		{"players": 2, "ranks": 2, "rounds": 20},
		{"players": 2, "decks": 4, "rounds": 2},
		{"players": 3},
		{"players": 4, "ranks": 3, "rounds": 8},
		{"players": 5, "rounds": 2},
		{"players": 8, "ranks": 6, "rounds": 2},
		{"players": 20, "ranks": 4, "rounds": 1},
	} {
		game := makeGame(t, options)
		t.Run(game.Spec().Table.String(), func(t *testing.T) { envtest.Run(t, game) })
	}
}

func TestConformance(t *testing.T) {
	file, err := os.ReadFile("testdata/conformance.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	games := 0
	for line, err := range record.Read(strings.NewReader(string(file))) {
		if err == nil {
			err = line.Replay(nil)
		}
		if err != nil {
			t.Fatalf("line %d: %v", line.Number, err)
		}
		games++
	}
	if games != 11 {
		t.Errorf("refereed %d games, want 11", games)
	}
}

func TestImpossibleTablesAreRefused(t *testing.T) {
	for want, options := range map[string]env.Options{
		"players must be from 2 to 20, not 21":  {"players": 21},
		"decks must be from 1 to 4, not 0":      {"decks": 0},
		"rounds must be from 1 to 1000":         {"rounds": 1001},
		"8 cards are too few for 3 players":     {"players": 3, "ranks": 2},
		"52 cards are too few for 18 players":   {"players": 18, "decks": 1},
		`no option "hand": its options are pla`: {"hand": 7},
	} {
		if _, err := env.Make("ruler", options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v, want %q", options, err, want)
		}
	}
}
