package agents_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
	"github.com/rlcard/rlcard/train/eval"
)

func agentAt(t *testing.T, name string, options env.Options) (env.Game, agents.Agent) {
	t.Helper()
	game, err := env.Make("ruler", options)
	if err != nil {
		t.Fatal(err)
	}
	agent, err := agents.New(name, game, agents.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return game, agent
}

func scoreOf(t *testing.T, name, against string, options env.Options, games int) float64 {
	t.Helper()
	game, agent := agentAt(t, name, options)
	_, opponent := agentAt(t, against, options)
	result, err := eval.Run(t.Context(), game, agent, opponent, eval.Options{Games: games, Seed: 3})
	if err != nil {
		t.Fatal(err)
	}
	return result.Score.Mean
}

func TestEachLevelIsAStepAboveTheLast(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays 30,000 games")
	}
	t.Parallel()
	below := scoreOf(t, "level:1", "heuristic", nil, 3000)
	for n := 2; n <= 10; n++ {
		score := scoreOf(t, fmt.Sprint("level:", n), "heuristic", nil, 3000)
		if step := score - below; step < 0.02 || step > 0.25 {
			t.Errorf("level %d scores %.3f, and the one below %.3f", n, score, below)
		}
		below = score
	}
}

func TestLevelsRiseAtOtherTables(t *testing.T) {
	t.Parallel()
	for _, options := range []env.Options{
		{"players": 2},
		{"players": 5, "variants": []string{"president", "revolution"}},
		{"players": 12, "rounds": 2},
	} {
		if score := scoreOf(t, "level:9", "level:2", options, 120); score < 0.1 {
			t.Errorf("at %v, level 9 scores %.3f against level 2", options, score)
		}
	}
}

func TestTheTopLevelIsItsModel(t *testing.T) {
	t.Parallel()
	game, _ := env.Make("ruler", nil)
	network, _ := agents.Model("pretrained:v1", game)
	data, _ := network.Marshal()
	path := filepath.Join(t.TempDir(), "mine.safetensors")
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	score := func(name string) float64 { return scoreOf(t, name, "heuristic", nil, 200) }
	if score("level:10") != score("pretrained") || score("Level: 10, model="+path) != score(path) {
		t.Error("level 10 plays otherwise than its model")
	}
	if mine := score("level:4,model=" + path); mine != score("level:4,model=pretrained:v1") || mine == score("level:4") || mine > score(path)-0.2 {
		t.Errorf("level 4 of the model scores %.3f, and the model %.3f", mine, score(path))
	}
	if got := agents.ParseName("level:4").WithModel(path); got != "level:4,model="+path || agents.ParseName(got).Model != path {
		t.Errorf("with another model, level:4 is %q", got)
	}
	for _, name := range []string{"level", "level:0", "level:11", "level:easy", "level:4.5", "level:4,skill=2", "level:4,model=greedy"} {
		if _, err := agents.New(name, game, agents.Options{}); !errors.Is(err, agents.ErrBadName) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestALevelMovesAsOftenAsItSays(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"level:4", "level:7,model=pretrained?sample"} {
		game, agent := agentAt(t, name, nil)
		e, rng, mixed := game.New(), env.NewRand(1), 0
		for range 12 {
			view := e.View(e.Player())
			moves := make([]env.Action, 1000)
			want, err := agent.(agents.Policy).Probabilities(t.Context(), []env.View{view})
			if err := errors.Join(err, agent.Act(t.Context(), moves, slices.Repeat([]agents.Turn{{View: view, Rand: &rng}}, len(moves)))); err != nil {
				t.Fatal(err)
			}
			for i, action := range view.Legal() {
				count := len(slices.DeleteFunc(slices.Clone(moves), func(a env.Action) bool { return a != action }))
				if got := float64(count) / float64(len(moves)); math.Abs(got-float64(want[0][i])) > 0.06 {
					t.Errorf("%s takes %s with probability %.2f, and says %.2f", name, game.ActionName(action), got, want[0][i])
				}
			}
			if slices.Max(want[0]) < 0.9 {
				mixed++
			}
			_, _ = e.Step(view.Greedy())
		}
		if mixed == 0 {
			t.Errorf("%s was sure of every move", name)
		}
	}
}

func TestNoMoveOfALevelLooksAbsurd(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"level:2", "level:9"} {
		for _, options := range []env.Options{nil, {"players": 2}, {"players": 6, "variants": []string{"president"}}} {
			game, agent := agentAt(t, name, options)
			e := game.New()
			for seed := range uint64(20) {
				for e.Reset(seed); e.Player() != env.Nobody; {
					view := e.View(e.Player()).(*ruler.View)
					action, err := agents.Answer(t.Context(), agent, view, seed)
					if fault := absurdity(view, action); fault != "" || err != nil {
						t.Fatalf("%s %s, with %s (%v):\n%v", name, fault, game.ActionName(action), err, view)
					}
					if _, err := e.Step(action); err != nil {
						t.Fatal(err)
					}
				}
			}
		}
	}
}

func absurdity(view *ruler.View, action env.Action) string {
	hand := view.Hand()
	ranks := slices.Compact(view.Order().List(hand))
	rank, count := ruler.Cards(action)
	top, _ := view.Top()
	strongest := len(ranks) > 4 && rank == ranks[len(ranks)-1]
	switch {
	case view.Trading() && strongest:
		return "gives away its best card"
	case view.Trading():
	case count < hand.Len() && slices.Contains(view.Legal(), ruler.Play(ranks[0], hand.Len())):
		return "could have gone out"
	case top == ruler.Pass && strongest:
		return "leads its best cards from a long hand"
	}
	return ""
}
