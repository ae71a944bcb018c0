package ruler_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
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
		{"players": 20, "ranks": 4, "rounds": 1, "variants": []string{"president", "revolution"}},
	} {
		game := makeGame(t, options)
		t.Run(game.Spec().Table.String(), func(t *testing.T) { envtest.Run(t, game) })
	}
}

// mixes lists the 64 sets of house rules.
func mixes() [][]string {
	all := [][]string{{}}
	for _, rule := range strings.Fields("twos-high same-size top-clears equal-skips re-enter revolution") {
		for _, mix := range all {
			all = append(all, append(slices.Clone(mix), rule))
		}
	}
	return all
}

func TestSuiteUnderHouseRules(t *testing.T) {
	small := []env.Options{{"players": 2, "ranks": 3}, {"players": 3, "decks": 2, "ranks": 2}, {"players": 4, "ranks": 4}}
	large := []env.Options{{"players": 5, "ranks": 8, "rounds": 1}, {"players": 7, "decks": 2, "ranks": 4}, {"players": 10, "decks": 4, "ranks": 2}}
	for i, mix := range mixes() {
		for _, table := range []env.Options{small[i%3], large[i/3%3]} {
			options := env.Options{"variants": mix, "rounds": 2}
			maps.Copy(options, table)
			game := makeGame(t, options)
			t.Run(game.Spec().Table.String(), func(t *testing.T) { envtest.Run(t, game) })
		}
	}
}

func TestHouseRulesAreSpelledOut(t *testing.T) {
	for want, names := range map[string][]string{
		`{"decks":1,"players":4,"ranks":13,"rounds":3}`:                              {},
		`"variants":["twos-high","same-size","top-clears","equal-skips","re-enter"]`: {"Re enter", "PRESIDENT", "twos_high"},
	} {
		if got, err := json.Marshal(makeGame(t, env.Options{"variants": names}).Spec().Table); !strings.Contains(string(got), want) {
			t.Errorf("%q gave %s (%v), want %s", names, got, err, want)
		}
	}
}

func TestConformance(t *testing.T) {
	for name, want := range map[string]int{"conformance": 11, "house-rules": 20} {
		file, err := os.ReadFile("testdata/" + name + ".jsonl")
		if err != nil {
			t.Fatal(err)
		}
		games := 0
		for line, err := range record.Read(strings.NewReader(string(file))) {
			if err == nil {
				err = line.Replay(nil)
			}
			if err != nil {
				t.Fatalf("%s, line %d: %v", name, line.Number, err)
			}
			games++
		}
		if games != want {
			t.Errorf("refereed %d games of %s, want %d", games, name, want)
		}
	}
}

func TestImpossibleTablesAreRefused(t *testing.T) {
	for want, options := range map[string]env.Options{
		"players must be from 2 to 20, not 21":     {"players": 21},
		"decks must be from 1 to 4, not 0":         {"decks": 0},
		"rounds must be from 1 to 1000":            {"rounds": 1001},
		"8 cards are too few for 3 players":        {"players": 3, "ranks": 2},
		"52 cards are too few for 18 players":      {"players": 18, "decks": 1},
		`no option "hand": its options are pla`:    {"hand": 7},
		`unknown variant "speed": the house rules`: {"variants": []string{"speed"}},
	} {
		if _, err := env.Make("ruler", options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v, want %q", options, err, want)
		}
	}
}
