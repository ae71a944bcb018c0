package agents_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/nn"
)

func table(t testing.TB, game string, options env.Options) env.Game {
	t.Helper()
	g, err := env.Make(game, options)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestNamesAreTakenApart(t *testing.T) {
	for text, want := range map[string]struct {
		agents.Name
		withOther string
	}{
		" Greedy ":                           {agents.Name{Kind: "greedy"}, ""},
		"exec:./bot a?sample":                {agents.Name{Kind: "exec", Arguments: "./bot a?sample"}, ""},
		" Exec :./bot":                       {agents.Name{Kind: "exec", Arguments: "./bot"}, ""}, // or else a digest would run it, unasked
		"pretrained :v1":                     {agents.Name{Kind: "pretrained", Arguments: "v1", Model: "pretrained:v1"}, "other"},
		`C:\runs\a`:                          {agents.Name{Model: `C:\runs\a`}, "other"},
		"./greedy?SAMPLE":                    {agents.Name{Model: "./greedy", Sample: true}, "other?sample"},
		"Pretrained?sample":                  {agents.Name{Kind: "pretrained", Arguments: "?sample", Model: "pretrained", Sample: true}, "other?sample"},
		"search":                             {agents.Name{Kind: "search", Model: "pretrained"}, "search:model=other"},
		"search:horizon=3, Model=a/b?sample": {agents.Name{Kind: "search", Arguments: "horizon=3, Model=a/b?sample", Model: "a/b", Sample: true}, "search:model=other?sample,horizon=3"},
	} {
		got := agents.ParseName(text)
		if got != want.Name || got.Model != "" && got.WithModel("other") != want.withOther {
			t.Errorf("%q: got %+v, and %q with another model", text, got, got.WithModel("other"))
		}
	}
}

func TestEveryAgentRefusesBadArgumentsAlike(t *testing.T) {
	for name, want := range map[string]string{
		"heuristic:shed=1": "defaults are burden=", "heuristic:out": "needs a value", "heuristic:out=NaN": "must be from",
		"heuristic:out=1e9": "must be from", "heuristic:out=1,Out=2": "set twice", "search:horizon=1,horizon=2": "set twice",
		"search:playouts=1": "must be from 32", "greedy:x=1": "no parameters", "solver:x": "no parameters",
	} {
		_, err := agents.New(name, table(t, "ruler", nil), agents.Options{})
		if !errors.Is(err, agents.ErrBadName) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestParametersListWhatCanBeTuned(t *testing.T) {
	all, err := agents.Parameters("heuristic: OUT = 0.5 ,", table(t, "ruler", nil))
	if err != nil || len(all) != 11 || all[5].Name != "out" || all[5].Value != 0.5 || all[5].High != 24 || all[0].Value != 1.5 {
		t.Errorf("got %+v, %v", all, err)
	}
	if all, err := agents.Parameters("search", table(t, "ruler", nil)); err != nil || all != nil {
		t.Errorf("got %+v, %v", all, err)
	}
}

func TestARegisteredAgentsDigestFollowsItsMoves(t *testing.T) {
	game := table(t, "ruler", nil)
	if a := agents.Digest("slips:0.01", game); a == "" || a != agents.Digest("slips:1e-2", game) || a == agents.Digest("slips:0", game) {
		t.Errorf("got %q", a)
	}
}

func init() {
	agents.Register("slips", func(arguments string, _ env.Game, _ agents.Options) (agents.Agent, error) {
		chance, err := strconv.ParseFloat(arguments, 64)
		return agents.Func(func(view env.View, rng *env.Rand) env.Action {
			if rng.Float64() < chance {
				return view.Legal()[0]
			}
			return view.Greedy()
		}), err
	})
}

func TestADigestChangesWithTheFilesBehindAName(t *testing.T) {
	t.Chdir(t.TempDir())
	game := table(t, "ruler", nil)
	for name, path := range map[string]string{
		".": agents.ModelFile, "search:model=m.safetensors?sample": "m.safetensors",
		"exec:go run 'my bot.go'": "my bot.go", "exec:go --weights=w.bin " + os.DevNull: "w.bin",
	} {
		digestWith := func(text string) string {
			if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
			return agents.Digest(name, game)
		}
		if a, b := digestWith("a"), digestWith("b"); a == b || a != digestWith("a") {
			t.Errorf("%s has the digests %q and %q", name, a, b)
		}
	}
	if got := agents.Digest(".", game); got != "ca978112ca1bbdca" { // stored tournaments hold these
		t.Errorf("a model's digest is %s, and not the start of its SHA-256", got)
	}
	builtIn := agents.Digest("pretrained", game)
	if !strings.HasPrefix(agents.Digest("search", game), builtIn+"+v") || builtIn == agents.Digest("pretrained", table(t, "ladder", nil)) || agents.Digest("greedy", game) != "" {
		t.Error("a built-in agent's digest must be that of its model")
	}
	if a := agents.Digest("search:playouts=32", game); a == agents.Digest("search:playouts=64", game) || a != agents.Digest("search:Playouts=32", game) {
		t.Errorf("%s does not follow search's parameters", a)
	}
}

// Stored jobs know a model by its file alone, and played it as logits.
func TestADigestChangesWithHowAModelIsPlayed(t *testing.T) {
	t.Chdir(t.TempDir())
	game := table(t, "ladder", nil)
	network, err := agents.Model("pretrained", game)
	if err != nil {
		t.Fatal(err)
	}
	network = network.Clone()
	for scores, changed := range map[nn.Scores]string{nn.Logits: "", nn.Mixture: ".", nn.ActionValues: ".?sample"} {
		network.Label.Scores = scores
		file, err := network.Marshal()
		if err = errors.Join(err, os.WriteFile(agents.ModelFile, file, 0o666)); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{".", ".?sample"} {
			if same := agents.SameDigest(fmt.Sprintf("%.8x", sha256.Sum256(file)), agents.Digest(name, game)); same == (name == changed) {
				t.Errorf("with %s, %s is taken for the same player: %v", scores, name, same)
			}
		}
	}
}
