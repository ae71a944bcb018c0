package ladder_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/envtest"
	_ "github.com/rlcard/rlcard/env/games"
	"github.com/rlcard/rlcard/env/ladder"
	"github.com/rlcard/rlcard/env/record"
)

// makeGame sets up a table, with its variants separated by spaces.
func makeGame(t testing.TB, players, hand int, variants string) env.Game {
	t.Helper()
	game, err := env.Make("ladder", env.Options{"players": players, "hand": hand, "variants": strings.Fields(variants)})
	if err != nil {
		t.Fatal(err)
	}
	return game
}

// spread returns tables that between them have every rule.
func spread(t testing.TB) []env.Game {
	return []env.Game{
		makeGame(t, 4, 7, ""),
		makeGame(t, 2, 1, "crazy"),
		makeGame(t, 2, 26, "wise-men"),
		makeGame(t, 7, 7, "old-maid speed"),
		makeGame(t, 3, 5, "multi scored jacob"),
		makeGame(t, 2, 9, "speed adjustable ace-high"),
		makeGame(t, 5, 3, "down double-jeopardy wise-men"),
		makeGame(t, 3, 4, "multi speed adjustable crazy old-maid down ace-high double-jeopardy"),
	}
}

// mixes returns every allowed set of variants.
func mixes() (all []string) {
	names := ladder.Rules().Options[2].Choices
	for set := range 1 << len(names) {
		var mix []string
		for i, name := range names {
			if set>>i&1 == 1 {
				mix = append(mix, name)
			}
		}
		if !slices.Contains(mix, "scored") || !slices.Contains(mix, "old-maid") {
			all = append(all, strings.Join(mix, " "))
		}
	}
	return all
}

func step(t testing.TB, e env.Env, a env.Action) env.Result {
	t.Helper()
	result, err := e.Step(a)
	if err != nil {
		t.Fatalf("%v\n%v", err, e)
	}
	return result
}

// eachPosition plays a random game, and visits each position, the last included.
func eachPosition(t testing.TB, game env.Game, seed uint64, visit func(env.Env)) {
	t.Helper()
	e, rng := game.New(), env.NewRand(seed)
	for e.Reset(seed); e.Player() != env.Nobody; step(t, e, e.Legal()[rng.IntN(len(e.Legal()))]) {
		visit(e)
	}
	visit(e)
}

func TestSuite(t *testing.T) {
	for _, game := range spread(t) {
		t.Run(game.Spec().Table.String(), func(t *testing.T) { envtest.Run(t, game) })
	}
}

func TestConformance(t *testing.T) {
	file, err := os.ReadFile("testdata/conformance.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	games := 0
	for line, err := range record.Read(bytes.NewReader(file)) {
		if err == nil {
			err = line.Replay(nil)
		}
		if err != nil {
			t.Fatalf("line %d: %v", line.Number, err)
		}
		games++
	}
	if want := bytes.Count(file, []byte("\n")); games != want || games == 0 {
		t.Errorf("refereed %d games, want %d", games, want)
	}
}

func TestEveryMixAgreesWithTheReference(t *testing.T) {
	all, rng := mixes(), env.NewRand(1)
	if len(all) != 1536 {
		t.Fatalf("there are %d mixes", len(all))
	}
	for _, mix := range all {
		for players := 2; players <= 7; players++ {
			hand := 7
			if rng.IntN(2) == 0 {
				hand = 1 + rng.IntN(52/players)
			}
			playBoth(t, makeGame(t, players, hand, mix), rng.Uint64())
		}
	}
}

// playBoth makes the same random moves in both engines.
func playBoth(t *testing.T, game env.Game, seed uint64) {
	table, e, rng := game.Spec().Table, game.New(), env.NewRand(seed)
	fail := func(format string, args ...any) {
		t.Fatalf("%v, seed %d: %s\n%v", table, seed, fmt.Sprintf(format, args...), e)
	}
	var script env.Script
	var result env.Result
	e.Start(script.Record(seed))
	races := 0
	ref := reference{
		variants: table.Options.List("variants"),
		ask: func(player int, legal ...string) string {
			if player != e.Player() || !slices.Equal(legal, env.Names(game, e.Legal())) {
				fail("the reference offers player %d %v", player, legal)
			}
			i := rng.IntN(len(legal))
			result, _ = e.Step(e.Legal()[i]) // a refusal would show at the next move
			return legal[i]
		},
		order: func(racers []int) []int {
			if races++; races != len(script.Races) || !slices.Equal(racers, slices.Sorted(slices.Values(script.Races[races-1]))) {
				fail("the reference has race %d among %v", races, racers)
			}
			return script.Races[races-1]
		},
	}
	var deck []string
	for _, card := range script.Deals[0] {
		deck = append(deck, card.String())
	}
	returns := ref.run(deck, table.Options.Int("players"), table.Options.Int("hand"))
	if !result.Done || !slices.Equal(result.Rewards, returns) {
		fail("the result is %+v, and the reference pays %v", result, returns)
	}

	view, sum := e.View(0).(*ladder.View), 0.0
	for player, reward := range result.Rewards {
		sum += reward
		if (e.Places()[player] == 0) != slices.Contains(ref.winners, player) || e.Places()[player] > 1 || view.Taken(player) != ref.taken[player] {
			fail("places are %v; the reference has winners %v and ladders %v", e.Places(), ref.winners, ref.taken)
		}
	}
	if math.Abs(sum) > 1e-9 {
		fail("the returns sum to %v", sum)
	}
	for rung, rank := range ref.rungs {
		cards := count(ref.stock, rank) + count(ref.cleared, rank)
		for _, height := range view.Ladders() {
			cards += min(max(height-rung, 0), 1)
		}
		for player, hand := range ref.hands {
			held := int(e.View(player).(*ladder.View).Hand()[rung])
			if cards += held; held != count(hand, rank) || view.CardsLeft(player) != len(hand) {
				fail("the reference has player %d holding %v", player, hand)
			}
		}
		if cards != 4 || view.Stock() != len(ref.stock) {
			fail("there are %d cards of rank %s, and the reference has a stock of %d", cards, rank, len(ref.stock))
		}
	}
}

func TestVariantSpellings(t *testing.T) {
	for typed, want := range map[string]string{
		"":                                       "",
		"Three Wise Men,old_maid":                "old-maid wise-men",
		"Alan's LadderS,ALAN’S SPEED LADDER":     "multi speed",
		"Alan's Scored Ladder,Down the mountain": "scored down",
		"Alanʼs adjustable ladder, Ace High ,":   "ace-high adjustable",
		"Jacob’s Ladder,Alan's Crazy Ladder":     "crazy jacob",
		"Double Jeopardy,Old-Maid Ladder":        "old-maid double-jeopardy",
		"speed,Speed,multi":                      "multi speed",
	} {
		game, err := env.Make("ladder", env.Options{"variants": strings.Split(typed, ",")})
		if err != nil {
			t.Fatal(err)
		}
		if got := game.Spec().Table.Options.List("variants"); got == nil || strings.Join(got, " ") != want {
			t.Errorf("%q reads as %#v, want %q", typed, got, want)
		}
	}
}

func TestImpossibleTablesAreRefused(t *testing.T) {
	for want, options := range map[string]env.Options{
		"players must be from 2 to 7, not 8":                    {"players": 8},
		"hand must be from 1 to 26, not 0":                      {"hand": 0},
		"4 players can have a hand of 1 to 13 cards, not 14":    {"hand": 14},
		`unknown variant "snakes": the variants are multi, spe`: {"variants": []string{"snakes"}},
		`unknown variant "?"`:                                   {"variants": []string{"?"}},
		"any other mix is allowed, and the variants are multi":  {"variants": []string{"old-maid", "scored"}},
		`"Quick Ladder" is a hand size: set hand`:               {"variants": []string{"Quick Ladder"}},
		`no option "rounds": its options are players, hand`:     {"rounds": 3},
	} {
		if _, err := env.Make("ladder", options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v, want %q", options, err, want)
		}
	}
}
