package agents_test

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/pretrained"
	"github.com/rlcard/rlcard/train/eval"
)

func TestEachBuiltInModelServesItsTableAndScoresAsListed(t *testing.T) {
	all, err := pretrained.List()
	if err != nil || len(all) < 8 {
		t.Fatalf("%d models, %v", len(all), err)
	}
	for _, m := range all {
		var options env.Options
		var listed map[string]eval.Result
		if json.Unmarshal(m.Options, &options) != nil || json.Unmarshal(m.Eval, &listed) != nil {
			t.Fatalf("%s has a bad entry", m.Name)
		}
		game, _ := env.Make(m.Game, options)
		agent, err := agents.New("Pretrained:"+m.Name, game, agents.Options{Notice: func(line string) { t.Errorf("%s: %s", m.Name, line) }})
		if err != nil {
			t.Fatal(err)
		}
		if !m.General && agents.Digest("pretrained", game) != agents.Digest("pretrained:"+m.Name, game) {
			t.Errorf("%s is not the one that plays at its table", m.Name)
		}
		if testing.Short() {
			continue
		}
		got, err := eval.Run(t.Context(), game, agent, agents.Greedy(), eval.Options{Games: 240, Seed: 9})
		if miss := got.Score.Mean - listed["greedy"].Score.Mean; err != nil || max(miss, -miss) > 2*got.Score.Margin() {
			t.Errorf("%s scores %v, and is listed at %v: %v", m.Name, got.Score, listed["greedy"].Score, err)
		}
	}
}

func TestTheGeneralModelBeatsTheHeuristicAtTablesWithNoModelOfTheirOwn(t *testing.T) {
	for _, options := range []env.Options{
		{"players": 10},
		{"players": 4, "decks": 2},
		{"players": 3, "ranks": 9, "variants": []string{"revolution"}},
		{"players": 5, "variants": []string{"president"}},
	} {
		game := table(t, "ruler", options)
		agent, err := agents.New("pretrained", game, agents.Options{Notice: func(line string) { t.Errorf("%v: %s", options, line) }})
		if err != nil {
			t.Fatal(err)
		}
		got, err := eval.Run(t.Context(), game, agent, newAgent(t, "heuristic", game), eval.Options{Games: 400, Seed: 9})
		if err != nil || got.Score.Low <= 0 {
			t.Errorf("%v: it scores %v: %v", options, got.Score, err)
		}
	}
}

func TestTheNearestBuiltInModelPlays(t *testing.T) {
	game, _ := env.Make("ladder", env.Options{"players": 2, "variants": []string{"multi", "jacob"}})
	var notice string
	if _, err := agents.New("pretrained?sample", game, agents.Options{Notice: func(line string) { notice = line }}); err != nil ||
		!strings.Contains(notice, "trained for ladder (players 4, hand 7, variants multi)") {
		t.Errorf("got %v and the notice %q", err, notice)
	}
}

func TestOtherNamesForTheCardsBringNoNotice(t *testing.T) {
	for _, variants := range [][]string{{"jacob"}, {"multi", "jacob"}} {
		game, _ := env.Make("ladder", env.Options{"variants": variants})
		if _, err := agents.New("pretrained", game, agents.Options{Notice: func(line string) { t.Error(line) }}); err != nil {
			t.Error(err)
		}
	}
}

// Stored runs and tournaments may have played these, so they must never change.
func TestTheFirstReleasesModelsStayReachable(t *testing.T) {
	first, err := pretrained.ListAt(1)
	if err != nil || len(first) != 15 {
		t.Fatalf("%d models, %v", len(first), err)
	}
	var digests string
	for _, m := range first {
		var options env.Options
		if err := json.Unmarshal(m.Options, &options); err != nil {
			t.Fatal(err)
		}
		digests += agents.Digest("Pretrained:V1?sample", table(t, m.Game, options))
	}
	if got := fmt.Sprintf("%.8x", sha256.Sum256([]byte(digests))); got != "459dd43e81661c77" {
		t.Errorf("their digests have changed, to %s", got)
	}
}

func TestABuiltInModelCanBeChosenByName(t *testing.T) {
	game := table(t, "ladder", nil)
	if multi := agents.Digest("pretrained:ladder-multi", game); multi == "" || multi == agents.Digest("pretrained", game) {
		t.Errorf("got %q", multi)
	}
	for name, want := range map[string]string{"pretrained:v99": "neither a version", "pretrained:x": "neither a version", "pretrained:ruler-4": "no built-in model fits"} {
		if _, err := agents.New(name, game, agents.Options{}); !errors.Is(err, agents.ErrBadName) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
