package ruler_test

import (
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

func makeEncoder(t *testing.T, name string, game env.Game) env.Encoder {
	t.Helper()
	encoder, err := env.MakeEncoder(name, game)
	if err != nil {
		t.Fatal(err)
	}
	return encoder
}

func encode(encoder env.Encoder, view env.View) (observation, features []float32) {
	e := encoder.Encoding()
	observation, features = make([]float32, e.Observation), make([]float32, len(view.Legal())*e.Features)
	encoder.Observe(observation, view)
	encoder.Features(features, view)
	return observation, features
}

// Stored models depend on these numbers, so they never change.
func TestTheEncodingsArePinned(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		encoder string
		options env.Options
		want    string
	}{
		{"", env.Options{"players": 4}, "v1 261 66 24: 230 moves b5106aa6 -31.19"},
		{"", env.Options{"players": 8}, "v1 485 118 24: 683 moves 65b6bac1 32.95"},
		{"v2", nil, "v2 224 0 32: 230 moves b5106aa6 -24.15"},
		{"v2", env.Options{"players": 20, "ranks": 6}, "v2 224 0 32: 1215 moves 8b925456 80.84"},
		{"v3", nil, "v3 255 0 40: 230 moves b5106aa6 -105.56"},
		{"v3", env.Options{"players": 9, "decks": 3, "ranks": 8, "variants": []string{"president", "revolution"}}, "v3 255 0 40: 537 moves c98028e6 -34.56"},
		{"", env.Options{"players": 5, "variants": []string{"president"}}, "v2 224 0 32: 263 moves 1f089f67 -87.25"},
		{"", env.Options{"players": 6, "ranks": 7, "variants": []string{"top-clears", "equal-skips", "re-enter", "revolution"}}, "v2 224 0 32: 248 moves f66a35b2 53.50"},
	} {
		game := makeGame(t, test.options)
		encoder, sum, moves, weighted := makeEncoder(t, test.encoder, game), crc32.NewIEEE(), 0, 0.0
		eachPosition(t, game, 7, func(e env.Env) {
			moves++
			_, _ = fmt.Fprint(sum, e.Player(), e.Legal())
			for i, x := range slices.Concat(encode(encoder, e.View(e.Player()))) {
				weighted += float64(x) * math.Sin(float64(i+1000*moves))
			}
		})
		e := encoder.Encoding()
		got := fmt.Sprintf("v%d %d %d %d: %d moves %08x %.2f", e.Version, e.Observation, e.Actions, e.Features, moves, sum.Sum32(), weighted)
		if got != test.want {
			t.Errorf("%v: got %q, want %q", game.Spec().Table, got, test.want)
		}
	}
}

func TestHouseRulesHaveEncoding2Alone(t *testing.T) {
	game := makeGame(t, env.Options{"variants": []string{"twos-high"}})
	if e := env.OwnEncoder(game).Encoding(); e.Name != "v2" || game.Spec().Encoding != 2 || game.Spec().Observation != e.Observation {
		t.Errorf("the table's own encoding is %+v, and its spec %+v", e, game.Spec())
	}
	if _, err := env.MakeEncoder("v1", game); err == nil || !strings.Contains(err.Error(), "cannot describe house rules") {
		t.Errorf("v1 gave %v", err)
	}
}

// One seed deals the same game with and without twos-high, but for the names of the ranks.
func TestTwosHighLooksLikeThePlainGame(t *testing.T) {
	plainGame, renamedGame := makeGame(t, nil), makeGame(t, env.Options{"variants": []string{"twos-high"}})
	encoder, plain, renamed, rng := makeEncoder(t, "v2", plainGame), plainGame.New(), renamedGame.New(), env.NewRand(1)
	for plain.Player() != env.Nobody {
		if !slices.Equal(slices.Concat(encode(encoder, plain.View(plain.Player()))), slices.Concat(encode(encoder, renamed.View(plain.Player())))) {
			t.Fatalf("these are encoded differently:\n%v\n%v", plain, renamed)
		}
		i := rng.IntN(len(plain.Legal()))
		for _, e := range []env.Env{plain, renamed} {
			if _, err := e.Step(e.Legal()[i]); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// With two players the unseen cards are the opponent's hand, so the environment has the truth.
func TestAPlayIsCertainToStandOnlyIfItCannotBeBeaten(t *testing.T) {
	t.Parallel()
	const certain = 4 // the feature's index
	for _, mix := range mixes() {
		game := makeGame(t, env.Options{"players": 2, "ranks": 7 + len(mix), "variants": mix})
		encoder, standing := env.OwnEncoder(game), 0
		eachPosition(t, game, 1, func(e env.Env) {
			view := e.View(e.Player()).(*ruler.View)
			_, features := encode(encoder, view)
			for i, a := range view.Legal() {
				next := e.Clone()
				if result, _ := next.Step(a); a == ruler.Pass || view.Trading() || result.RoundOver || view.Skips(a) {
					continue
				}
				beaten := next.Player() != e.Player() && len(next.Legal()) > 1
				if stands := features[i*game.Spec().Features+certain] == 1; stands == beaten {
					t.Fatalf("%v: %s stands: %v, at\n%v", mix, game.ActionName(a), stands, e)
				} else if stands {
					standing++
				}
			}
		})
		if standing == 0 {
			t.Errorf("%v: no play ever stood", mix)
		}
	}
}

func TestEncoding2OfAKnownPosition(t *testing.T) {
	game, rng := makeGame(t, env.Options{"players": 6, "decks": 1, "variants": []string{"president"}}), env.NewRand(1)
	view, _, err := ruler.Position{
		Hand: cards.Counts{cards.Two: 1, cards.Seven: 2}, Top: ruler.Play(cards.Seven, 1), CardsLeft: []int{1, 2, 5, 4, 8}, Passed: []int{3, 5},
	}.View(game, &rng)
	if err != nil {
		t.Fatal(err)
	}
	encoder := env.OwnEncoder(game)
	observation, features := encode(encoder, view)
	blocks := map[string][]float32{}
	for _, block := range encoder.Encoding().Blocks {
		blocks[block.Name], observation = append(blocks[block.Name], observation[:block.Size]...), observation[block.Size:]
	}
	for name, want := range map[string]string{
		"top":   "[1 1 1 1 1 0 0 0 0 0 0 0 0 1 0 0 0]",
		"rules": "[1 1 1 0 0]",
		"table": "[0 1 1 1 0.5]",
		"seats": "[1 1 1 0 0.1875 " + // this player; then players 1, 5 and 2
			"1 0 0 0 0 0 0 0.0625 0 1 0 0 0 1 1 1 1 1 1 1 0.5 1 0 0 0 0 1 1 0 0 0 0 0 0.125 0 1 0 0 0]",
		"rest": "[0.5 0.25 0 0.17307693 0.25 1 0]", // player 3 has passed, and player 4 owns the top play
	} {
		if got := fmt.Sprint(blocks[name]); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
	// The actions are pass, 7x1, which skips, and 2x1, which clears.
	if got := fmt.Sprint(features[32+24:2*32], features[2*32+24:]); got != "[0 0 0 0 0 0 1 0] [1 1 1 1 0 1 0 0]" {
		t.Errorf("the last features are %s", got)
	}
}
