package train_test

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
)

// recordGames writes a file of games at a config's table, in which the seats take some agents in turn.
func recordGames(t *testing.T, c train.Config, games int, names ...string) string {
	t.Helper()
	game, path := must(env.Make(c.Game, c.Options)), filepath.Join(t.TempDir(), "games.jsonl")
	file, rng := must(os.Create(path)), env.NewRand(7)
	defer func() { _ = file.Close() }()
	var seated []string
	var players []agents.Agent
	for player := range game.Spec().Players {
		seated = append(seated, names[player%len(names)])
		players = append(players, must(agents.New(seated[player], game, agents.Options{})))
	}
	for range games {
		e, played, move := game.New(), record.Played{Seed: rng.Uint64()}, make([]env.Action, 1)
		for e.Reset(played.Seed); e.Player() != env.Nobody; played.Moves = append(played.Moves, move[0]) {
			if err := players[e.Player()].Act(t.Context(), move, []agents.Turn{{View: e.View(e.Player()), Rand: &rng}}); err != nil {
				t.Fatal(err)
			}
			must(e.Step(move[0]))
		}
		r := must(played.Record(game))
		if r.Agents = seated; r.Write(file) != nil {
			t.Fatal("cannot write the records")
		}
	}
	return path
}

func cloning() train.Config {
	c := tiny()
	c.Algo, c.Steps, c.Rollout, c.Minibatch, c.Workers = "bc", 20_000, 1000, 128, 1
	return c
}

func TestACloneOfRecordsMakesTheMovesOfTheChosenPlayer(t *testing.T) {
	t.Parallel()
	c := cloning()
	c.Records = recordGames(t, c, 400, "greedy", "random")
	for name, want := range map[string][2]float64{"Greedy": {0.97, 1}, "random": {0.2, 0.5}} {
		c.Agents = []string{name}
		a := must(train.Run(t.Context(), "", c, train.Options{})).Agreement
		if a.Share.Mean < want[0] || a.Share.Mean > want[1] || a.Games < 20 || a.Games > 60 {
			t.Errorf("with %s: %+v", name, a)
		}
	}
	c.Agents = []string{"person"}
	_, err := train.Run(t.Context(), "", c, train.Options{})
	wantError(t, err, "its players there are greedy; random")
}

func TestACloneOfATeacherPlaysAsWellAndKnowsItsValue(t *testing.T) {
	t.Parallel()
	c, dir := cloning(), t.TempDir()
	c.Teacher, c.Steps = "heuristic", 40_000
	must(train.Run(t.Context(), dir, c, train.Options{}))
	game, log := must(env.Make(c.Game, c.Options)), must(train.ReadMetrics(dir))
	clone, teacher := must(agents.New(dir, game, agents.Options{})), must(agents.New(c.Teacher, game, agents.Options{}))
	score, last := must(eval.Run(t.Context(), game, clone, teacher, eval.Options{Games: 900, Seed: 5})).Score, log[len(log)-2]
	t.Log(score, last.ValueLoss)
	if math.Abs(score.Mean) > 0.04 || last.ValueLoss > 0.4 { // a value of 0 would have 2/3
		t.Errorf("it scores %v against its teacher, and its value's error is %v", score, last.ValueLoss)
	}

	if rate := train.FineTuning(dir).LearningRate; rate != train.Defaults().LearningRate {
		t.Errorf("self-play from a clone has the learning rate %v", rate)
	}
}

func TestATeacherPullsPPOItsWay(t *testing.T) {
	t.Parallel()
	c, scores := tiny(), map[string]float64{}
	c.Steps, c.ScheduleSteps, c.TeacherWeight, c.EvalGames = 4000, 1_000_000, 5, 150
	options := train.Options{Agents: map[string]agents.Agent{"passive": agents.Func(func(view env.View, _ *env.Rand) env.Action { return view.Legal()[0] })}}
	for _, c.Teacher = range []string{"passive", "heuristic"} {
		scores[c.Teacher] = must(train.Run(t.Context(), "", c, options)).Eval["greedy"].Score.Mean
	}
	if scores["passive"] > -0.5 || scores["heuristic"] < 0.2 {
		t.Errorf("got %v", scores)
	}
}
