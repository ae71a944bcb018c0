package commands_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/eval"
)

func TestErrorsAreShortAndHaveTheirExitCode(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, test := range []struct {
		args, want string
		code       int
	}{
		{"trian", "did you mean train?", 2},
		{"help trian", "did you mean train?", 2},
		{"completion tcsh", `unknown command "tcsh"`, 2},
		{"--nope", "unknown flag", 2},
		{"replay - --game chess", "ruler, ladder", 2},
		{"replay", "name a file of records", 2},
		{"replay my games.jsonl", `"games.jsonl" belongs to no flag`, 2},
		{"eval --agent greedy --precision tight", "want a number", 2},
		{"eval --agent greedy --precision 0", "such as 0.005", 2},
		{"train --stepz 5", "unknown flag", 2},
		{"train --steps lots", "2M", 2},
		{"train --players 21", "from 2 to 20", 2},
		{"train --hand 5", "option of ladder", 2},
		{"train --hidden 5000", "4096", 2},
		{"train --kernel banana", "portable", 2},
		{"train ruler", "--game ruler", 2},
		{"train --workers 0", "--workers", 2},
		{"train --opponents gredy", `"greedy"`, 2},
		{"train --resume nowhere", "no run", 1},
		{"simulate --agents random,greedy", "2 agents for 4 players", 2},
		{"simulate --games 0", "at least 1", 2},
		{"simulate --game ladder --variant nope", "double-jeopardy", 2},
		{"eval --agent runs/none", "no model at runs/none", 1},
		{"eval --agent pretrained:v1 --players 12", "rlcard train --game ruler --players 12", 2},
		{"replay none.jsonl", "none.jsonl", 1},
		{"games chess", "ruler, ladder", 2},
		{"games ruler --game ladder", "different games", 2},
		{"games ladder --players 8", "from 2 to 7", 2},
		{"bot --agent runs/none", "no model at runs/none", 1},
	} {
		r := rlcard(t, strings.Fields(test.args)...)
		if r.code != test.code || !strings.Contains(r.err, test.want) || strings.Count(r.err, "\n") > 2 || r.out != "" {
			t.Errorf("%s: got %+v, want exit %d and %q", test.args, r, test.code, test.want)
		}
	}
}

func TestSimulatedGamesReplay(t *testing.T) {
	for _, game := range []string{"ruler", "ladder"} {
		records := mustRun(t, "simulate", "--game", game, "--games", "9", "--record", "-", "--workers", "1")
		if records != mustRun(t, "simulate", "--game", game, "--games", "9", "--record", "-", "--workers", "3") {
			t.Errorf("%s: the workers changed the games", game)
		}
		if r := piped(t, records, "replay", "-", "--check"); r.code != 0 || !strings.Contains(r.out, "9 games") {
			t.Errorf("%s: %+v", game, r)
		}
		if r := piped(t, records, "replay", "-"); strings.Count(r.out, "Returns:") != 9 || !strings.Contains(r.out, "player 0 plays") {
			t.Errorf("%s: the games were not shown: %.300s", game, r.out)
		}
		spoilt := records + strings.Replace(records, `"player":`, `"player":1`, 1)
		if r := piped(t, spoilt, "replay", "-", "--check"); r.code != 1 || !strings.Contains(r.err, "line 10: move 1:") {
			t.Errorf("%s: %+v", game, r)
		}
	}
}

func TestGamesWritesOutTheTable(t *testing.T) {
	for args, want := range map[string]string{
		"games":                           "[{ruler (players 4, decks 1, ranks 13, rounds 3)} {ladder (players 4, hand 7)}]",
		"games --players 6":               "[{ruler (players 6, decks 2, ranks 13, rounds 3)}]",
		"games Ladder --variant old_maid": "[{ladder (players 4, hand 7, variants old-maid)}]",
	} {
		var games []struct{ Table env.Table }
		if runJSON(t, &games, strings.Fields(args)...); fmt.Sprint(games) != want {
			t.Errorf("%s: got %v, want %s", args, games, want)
		}
	}
}

func TestOneGameIsSingular(t *testing.T) {
	record := mustRun(t, "simulate", "--games", "1", "--record", "-")
	for _, args := range []string{"simulate --games 1", "replay - --check"} {
		if r := piped(t, record, strings.Fields(args)...); !strings.Contains(r.out, "1 game") || strings.Contains(r.out, "1 games") {
			t.Errorf("%s: got %+v", args, r)
		}
	}
}

func TestSimulateFollowsTitles(t *testing.T) {
	var s struct {
		Games  int
		Titles []struct {
			Title string
			Next  map[string]eval.Interval
		}
	}
	runJSON(t, &s, "simulate", "--players", "6", "--agents", "greedy", "--games", "500")
	if s.Games != 500 || len(s.Titles) != 5 || s.Titles[0].Next["Ruler"].Low < s.Titles[4].Next["Ruler"].High {
		t.Fatalf("a Ruler should keep the title more often than a Peasant gains it: %+v", s)
	}
	for _, from := range s.Titles {
		sum := 0.0
		for _, share := range from.Next {
			sum += share.Mean
		}
		if math.Abs(sum-1) > 1e-9 {
			t.Errorf("the shares of %s sum to %v", from.Title, sum)
		}
	}
}

func TestSkillClaimsOnlyWhatItFinds(t *testing.T) {
	var r struct {
		Decisions    float64 `json:"decisions_per_game"`
		Edge, Random eval.Interval
		Verdict      string
	}
	runJSON(t, &r, "skill", "--game", "ladder", "--hand", "13", "--steps", "1k", "--rollout", "500", "--games", "400")
	if r.Decisions != 0 || r.Edge.Mean != 0 || r.Random.Mean != 0 || !strings.Contains(r.Verdict, "Nobody had a choice") {
		t.Errorf("with no stock: %+v", r)
	}
	if testing.Short() {
		return
	}
	runJSON(t, &r, "skill", "--game", "ruler", "--steps", "60k", "--rollout", "2k", "--tables", "32", "--games", "400")
	if r.Edge.Low < 0.3 || r.Random.High > -0.3 || !strings.Contains(r.Verdict, "Skill counts") {
		t.Errorf("at Ruler: %+v", r)
	}
	var all []struct{ Variation string }
	runJSON(t, &all, "skill", "--game", "ladder", "--variant", "scored", "--all", "--steps", "100", "--rollout", "100", "--games", "8")
	if len(all) != 10 { // the table, and every variant but itself and old-maid
		t.Errorf("got %v", all)
	}
}

func TestExploitFindsRandomsWeakness(t *testing.T) {
	var r struct{ Gain eval.Interval }
	runJSON(t, &r, "exploit", "random", "--ranks", "6", "--steps", "10k", "--rollout", "1k", "--minibatch", "256", "--tables", "16", "--games", "400")
	if r.Gain.Low < 0.3 {
		t.Errorf("gained %v", r.Gain)
	}
}

func TestBenchPrintsEveryFigure(t *testing.T) {
	if testing.Short() {
		t.Skip("trains for an update")
	}
	var figures map[string]any
	runJSON(t, &figures, "bench", "--time", "10ms")
	if figures["kernel"] != nn.Kernels()[0] {
		t.Errorf("the kernel is not the fastest: %v", figures)
	}
	for _, name := range []string{"moves_per_second", "observed_moves_per_second", "train_decisions_per_second"} {
		if rate, _ := figures[name].(float64); rate <= 0 {
			t.Errorf("%s is missing from %v", name, figures)
		}
	}
}

func TestTheShellCompletesValues(t *testing.T) {
	if out := mustRun(t, "__complete", "train", "--variant", ""); !strings.Contains(out, "old-maid") || !strings.Contains(out, "twos-high") {
		t.Errorf("got %s", out)
	}
}
