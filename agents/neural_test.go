package agents_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/eval"
)

// biasedModel saves a default-table model whose logits are the given ones, and otherwise near 0.
func biasedModel(t *testing.T, logits map[env.Action]float32) (dir string, game env.Game) {
	game, _ = env.Make("ruler", nil)
	spec := game.Spec()
	network, _ := nn.New(nn.Shape{Inputs: spec.Observation, Hidden: []int{4}, Actions: spec.Actions, Features: spec.Features}, 1)
	network.Label = nn.Label{Game: "ruler", Options: []byte(`{"players":4}`), Encoding: spec.Encoding}
	for action, logit := range logits {
		network.Layers()[1].Bias[action] = logit
	}
	dir = t.TempDir()
	if data, err := network.Marshal(); err != nil || os.WriteFile(filepath.Join(dir, agents.ModelFile), data, 0o644) != nil {
		t.Fatal(err)
	}
	return dir, game
}

func TestAModelChoosesAmongTheLegalActionsAlone(t *testing.T) {
	table, _ := env.Make("ruler", nil)
	view := table.New().View(0)
	likely, rare := view.Legal()[2], view.Legal()[4]
	dir, game := biasedModel(t, map[env.Action]float32{0: 1e30, likely: 20 + float32(math.Log(3)), rare: 20}) // a leader may not pass
	for name, wantRare := range map[string]int{dir: 0, dir + "?SAMPLE": 250} {
		agent, err := agents.New(name, game, agents.Options{})
		if err != nil {
			t.Fatal(err)
		}
		rng, actions := env.NewRand(1), make([]env.Action, 1000)
		if err := agent.Act(t.Context(), actions, slices.Repeat([]agents.Turn{{View: view, Rand: &rng}}, 1000)); err != nil {
			t.Fatal(err)
		}
		counts := map[env.Action]int{}
		for _, a := range actions {
			counts[a]++
		}
		if counts[likely]+counts[rare] != 1000 || counts[rare] < wantRare*4/5 || counts[rare] > wantRare*6/5 {
			t.Errorf("%s chose %v", name, counts)
		}
	}
}

func TestEachKindOfScoreHasItsOwnPolicy(t *testing.T) {
	view := table(t, "ruler", nil).New().View(0)
	dir, game := biasedModel(t, map[env.Action]float32{view.Legal()[2]: 20 + float32(math.Log(3)), view.Legal()[4]: 20})
	network, err := agents.LoadModel(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		scores              nn.Scores
		sample              bool
		probability, played float64 // of the action with the lower score
	}{{nn.Logits, false, 0.25, 0}, {nn.Mixture, false, 0.25, 0.25}, {nn.ActionValues, true, 0, 0}} {
		network.Label.Scores = c.scores
		policy, _ := agents.Neural(network, game, c.sample)
		rng, actions := env.NewRand(1), make([]env.Action, 1000)
		all, err := policy.Probabilities(t.Context(), []env.View{view})
		if err := errors.Join(err, policy.Act(t.Context(), actions, slices.Repeat([]agents.Turn{{View: view, Rand: &rng}}, 1000))); err != nil {
			t.Fatal(err)
		}
		played := float64(len(slices.DeleteFunc(actions, func(a env.Action) bool { return a != view.Legal()[4] }))) / 1000
		if math.Abs(float64(all[0][4])-c.probability) > 0.03 || math.Abs(played-c.played) > 0.05 {
			t.Errorf("%+v: its probability is %v, and its share %v", c, all[0][4], played)
		}
	}
}

func TestOptionsThatAModelLeavesOutAreTheDefaults(t *testing.T) {
	dir, game := biasedModel(t, nil)
	if _, err := agents.New(dir, game, agents.Options{Notice: func(line string) { t.Error(line) }}); err != nil {
		t.Error(err)
	}
	if table, _ := agents.TableOf(dir); table.String() != game.Spec().Table.String() {
		t.Errorf("its table is %v", table)
	}
}

func TestARunNamedLikeABuiltInAgentBringsANotice(t *testing.T) {
	dir, game := biasedModel(t, nil)
	t.Chdir(t.TempDir())
	if err := os.Rename(dir, "pretrained"); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"pretrained": true, "pretrained?sample": true, "search": true, "./pretrained": false, "greedy": false} {
		var notice string
		_, err := agents.New(name, game, agents.Options{Notice: func(line string) { notice = line }})
		if err != nil || strings.Contains(notice, "./pretrained names") != want {
			t.Errorf("%s: %q, %v", name, notice, err)
		}
	}
}

func TestARunThatIsStillTrainingBringsANotice(t *testing.T) {
	dir, game := biasedModel(t, nil)
	unlock, err := store.Lock(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, training := range []bool{true, false} {
		var notice string
		_, err := agents.New(dir, game, agents.Options{Notice: func(line string) { notice = line }})
		if unlock(); err != nil || strings.Contains(notice, "still training") != training {
			t.Errorf("training %v: %q, %v", training, notice, err)
		}
	}
}

func TestAModelKnowsItsTable(t *testing.T) {
	dir, _ := biasedModel(t, nil)
	var notice string
	options := agents.Options{Notice: func(line string) { notice = line }}
	short, _ := env.Make("ruler", env.Options{"rounds": 1})
	if _, err := agents.New(dir, short, options); err != nil || !strings.Contains(notice, "rounds 3), and is playing") {
		t.Errorf("a table that fits gave %v and the notice %q", err, notice)
	}
	for name, table := range map[string]env.Options{"ruler": {"players": 5}, "ladder": nil} {
		game, _ := env.Make(name, table)
		if _, err := agents.New(dir, game, options); err == nil || !strings.Contains(err.Error(), "trained for ruler (players 4,") {
			t.Errorf("%v gave %v", game.Spec().Table, err)
		}
	}
}

// marksLast is an encoder whose one feature marks the last legal action.
type marksLast struct{}

func (marksLast) Encoding() env.Encoding {
	return env.Encoding{Version: 3, Observation: 1, Features: 1}
}
func (marksLast) Observe(dst []float32, _ env.View) { dst[0] = 1 }
func (marksLast) Features(dst []float32, _ env.View) {
	clear(dst)
	dst[len(dst)-1] = 1
}

func init() {
	env.RegisterEncoder("marks-last", func(string, env.Game) (env.Encoder, error) { return marksLast{}, nil })
}

func TestAModelReadsViewsThroughItsOwnEncoder(t *testing.T) {
	game := table(t, "ruler", nil)
	network, err := nn.New(nn.Shape{Inputs: 1, Hidden: []int{4}, Features: 1}, 1)
	if err != nil {
		t.Fatal(err)
	}
	network.Label = nn.Label{Game: "ruler", Encoder: "marks-last", Encoding: 3}
	network.Layers()[1].Bias[0] = 30
	policy, err := agents.Neural(network, game, false)
	if err != nil {
		t.Fatal(err)
	}
	if all, err := policy.Probabilities(t.Context(), []env.View{game.New().View(0)}); err != nil || all[0][len(all[0])-1] < 0.99 {
		t.Errorf("got %v, %v", all, err)
	}
	network.Label.Encoder = "absent"
	if err := agents.Fit(network, game); err == nil || !strings.Contains(err.Error(), `"absent" is not registered`) {
		t.Errorf("got %v", err)
	}
}

func TestModelsOfBothEncodingsShareATable(t *testing.T) {
	game := table(t, "ruler", nil)
	encoder, err := env.MakeEncoder("v2", table(t, "ruler", env.Options{"players": 9, "variants": []string{"president"}}))
	if err != nil {
		t.Fatal(err)
	}
	e := encoder.Encoding()
	network, _ := nn.New(nn.Shape{Inputs: e.Observation, Hidden: []int{8}, Features: e.Features}, 1)
	network.Label = nn.Label{Game: "ruler", Encoder: e.Name, Encoding: e.Version}
	untrained, err := agents.Neural(network, game, false)
	if err != nil {
		t.Fatal(err)
	}
	result, err := eval.Run(t.Context(), game, newAgent(t, "pretrained:v1", game), untrained, eval.Options{Games: 40})
	if err != nil || result.Score.Low <= 0 {
		t.Errorf("scored %v, %v", result.Score, err)
	}
}

func TestAnUnknownAgentGetsASuggestion(t *testing.T) {
	game, _ := env.Make("ruler", nil)
	if _, err := agents.New("Gredy", game, agents.Options{}); !errors.Is(err, agents.ErrBadName) || !strings.Contains(err.Error(), `did you mean "greedy"?`) {
		t.Errorf("got %v", err)
	}
}
