package env_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/docs/examples/kuhn"
	"github.com/rlcard/rlcard/env"
	_ "github.com/rlcard/rlcard/env/games"
)

func observeWith(t *testing.T, name string, game env.Game, view env.View) ([]float32, env.Encoding) {
	encoder, err := env.MakeEncoder(name, game)
	if err != nil {
		t.Fatal(err)
	}
	observation := slices.Repeat([]float32{7}, encoder.Encoding().Observation)
	encoder.Observe(observation, view)
	return observation, encoder.Encoding()
}

func TestHistoryFollowsItsBaseWithTheLastMoves(t *testing.T) {
	for name, base := range map[string]string{"ruler": "v2:without=unseen", "ladder": ""} {
		game, err := env.Make(name, nil)
		if err != nil {
			t.Fatal(err)
		}
		e, players := game.New(), game.Spec().Players
		for range 20 {
			view := e.View(e.Player())
			want, _ := observeWith(t, base, game, view)
			got, encoding := observeWith(t, "history:moves=3,base="+base, game, view)
			history := view.(env.Historian).History()
			for place := range 3 {
				row := make([]float32, encoding.MoveSize)
				if i := len(history) - 3 + place; i >= 0 {
					row[(history[i].Player+players-view.Player())%players], row[players+int(history[i].Action)], row[len(row)-1] = 1, 1, float32(place+1)/3
				}
				want = append(want, row...)
			}
			if low, _ := encoding.Bounds(); !slices.Equal(got, want) || len(low) != len(got) {
				t.Fatalf("%s after %v: got %v, want %v, with %d bounds", name, history, got, want, len(low))
			}
			if _, err := e.Step(view.Greedy()); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestHistoryServesAGameThatListsNoMoves(t *testing.T) {
	game, err := kuhn.Rules().New(nil)
	if err != nil {
		t.Fatal(err)
	}
	e := game.New()
	for _, action := range []env.Action{kuhn.Pass, kuhn.Bet} {
		if _, err := e.Step(action); err != nil {
			t.Fatal(err)
		}
	}
	got, _ := observeWith(t, "history:moves=4", game, e.View(0))
	if want := append(make([]float32, 10), 1, 0, 1, 0, 0.75, 0, 1, 0, 1, 1); !slices.Equal(got[game.Spec().Observation:], want) {
		t.Errorf("got %v, want it to end %v", got, want)
	}
	for name, want := range map[string]string{"history:moves=0": "moves", "history:base=history": "already", "history:base=none": "unknown encoder"} {
		if _, err := env.MakeEncoder(name, game); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}
