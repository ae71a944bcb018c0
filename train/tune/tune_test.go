package tune_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/tune"
)

// sloppy plays as greedy does, but at random the more often the further it is from x=1.5, n=7.
// It panics with x above crash, and ignores idle.
func init() {
	agents.Register("sloppy", func(arguments string, _ env.Game, options agents.Options) (agents.Agent, error) {
		p := struct {
			X     float64 `tune:"0:5"`
			N     int     `tune:"0:10"`
			Idle  float64 `tune:"0:1"`
			Crash float64
		}{X: 3, N: 4, Crash: 9}
		err := options.ParseArguments(arguments, &p)
		return agents.Func(func(view env.View, rng *env.Rand) env.Action {
			if p.X > p.Crash {
				panic("x is too large")
			}
			if legal := view.Legal(); rng.Float64() < math.Abs(p.X-1.5)/4+math.Abs(float64(p.N-7))/20 {
				return legal[0] // a pass, or a single card
			}
			return view.Greedy()
		}), err
	})
}

func run(agent string, options tune.Options) (tune.Result, error) {
	game, err := env.Make("ruler", env.Options{"rounds": 1})
	if err != nil {
		return tune.Result{}, err
	}
	options.Against = "greedy"
	return tune.Run(context.Background(), game, agent, options)
}

func Example() {
	game, err := env.Make("ruler", env.Options{"rounds": 1})
	if err != nil {
		log.Fatal(err)
	}
	result, err := tune.Run(context.Background(), game, "heuristic:size=0", tune.Options{
		Parameters: []tune.Parameter{{Name: "size"}}, Games: 3000, EvalGames: 1000,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the winner beats the start:", result.Result.Difference.Low > 0)
	// Output: the winner beats the start: true
}

func TestAKnownOptimumIsFound(t *testing.T) {
	t.Parallel()
	r, err := run("sloppy", tune.Options{Games: 30_000})
	if err != nil {
		t.Fatal(err)
	}
	if math.Abs(r.Parameters["x"]-1.5) > 0.25 || math.Abs(r.Parameters["n"]-7) > 1 || r.Result.Difference.Low < 0.1 || r.Games > 30_000 {
		t.Errorf("got %s after %d games, which gains %v", r.Agent, r.Games, r.Result.Difference)
	}
	if first, last := r.Effects[0], r.Effects[2]; first.Name != "x" || first.AtHigh.High >= 0 || last.Name != "idle" || last.AtLow.Mean != 0 {
		t.Errorf("the effects are %+v", r.Effects)
	}
}

func TestAContinuedSearchEqualsOneThatNeverStopped(t *testing.T) {
	t.Parallel()
	const agent = "sloppy:x={a},n={B}"
	options := tune.Options{Parameters: []tune.Parameter{{Name: "a", High: 5}, {Name: "b", High: 10, Whole: true}}, Games: 4000, Workers: 1}
	want, err := run(agent, options)
	if err != nil || want.Start != "sloppy:x=2.5,n=5" {
		t.Fatalf("got %+v, %v", want, err)
	}
	options.Dir, options.Workers = t.TempDir(), 3
	for _, options.Games = range []int{1000, 4000} {
		if got, err := run(agent, options); err != nil || reflect.DeepEqual(got, want) != (options.Games == 4000) {
			t.Errorf("got %+v, %v, want %+v", got, err, want)
		}
	}
	options.Parameters[0].High = 9
	if _, err := run(agent, options); err == nil || !strings.Contains(err.Error(), "a.high is 5, not 9") || !strings.Contains(err.Error(), "within its ranges") {
		t.Errorf("with another range: %v", err)
	}
}

func TestStoredSearchesOfEveryFormatKeepTheirGenerations(t *testing.T) {
	t.Parallel()
	for format, winner := range map[string]string{"format1": "sloppy:x=1.87,n=6", "format2": "sloppy:x=1.76,n=5"} {
		options := tune.Options{Parameters: []tune.Parameter{{Name: "a", High: 5}, {Name: "b", High: 10, Whole: true}}, Games: 1000, Dir: t.TempDir()}
		if err := os.CopyFS(options.Dir, os.DirFS("testdata/"+format)); err != nil {
			t.Fatal(err)
		}
		if got, err := run("sloppy:x={a},n={B}", options); err != nil || got.Agent != winner {
			t.Errorf("%s: got %s, %v", format, got.Agent, err)
		}
		options.Games = 8000
		got, err := run("sloppy:x={a},n={B}", options)
		if again, _ := run("sloppy:x={a},n={B}", options); err != nil || math.Abs(got.Parameters["a"]-1.5) > 0.3 || !reflect.DeepEqual(got, again) {
			t.Errorf("%s went on to %s, %v, and then gave %s", format, got.Agent, err, again.Agent)
		}
	}
}

func TestACrashIsReportedAndEndsNothing(t *testing.T) {
	t.Parallel()
	notices := ""
	r, err := run("sloppy:crash=2.8", tune.Options{Games: 6000, Agents: agents.Options{Notice: func(line string) { notices += line }}})
	if err != nil || len(r.Crashes) == 0 {
		t.Fatalf("got %+v, %v", r, err)
	}
	if c := r.Crashes[0]; c.Values[0] <= 2.8 || !strings.Contains(c.Error, "x is too large") || !strings.Contains(notices, c.Agent) {
		t.Errorf("got %+v, and the notices %s", c, notices)
	}
	if r.Parameters["x"] > 2.8 || r.Result.Games == 0 || r.Result.Difference != nil { // it starts from x=3
		t.Errorf("got %+v", r)
	}
	if _, err := run("sloppy:crash=-1", tune.Options{}); err == nil || !strings.Contains(err.Error(), "every candidate") {
		t.Errorf("got %v", err)
	}
}

func TestBadSearchesNameTheirFault(t *testing.T) {
	x := tune.Parameter{Name: "x", High: 1}
	for _, test := range []struct {
		agent, want string
		parameters  []tune.Parameter
	}{
		{"greedy", "declares no parameters", nil},
		{"sloppy", `no parameter "y": it has x, n, idle`, []tune.Parameter{{Name: "y"}}},
		{"sloppy", "x is given twice", []tune.Parameter{x, x}},
		{"sloppy", "must be too", []tune.Parameter{{Name: "n", High: 1.5}}},
		{"sloppy:x={y}", "has no {x}", []tune.Parameter{x}},
		{"sloppy:x={x},n={n}", "{n} needs a range", []tune.Parameter{x}},
		{"sloppy:x={x}", "x needs a range", []tune.Parameter{{Name: "x"}}},
		{"sloppy:x={x}", "above 0", []tune.Parameter{{Name: "x", High: 1, Log: true}}},
		{"sloppy", "one generation takes 448 games", nil},
	} {
		_, err := run(test.agent, tune.Options{Parameters: test.parameters, Games: 100})
		if !errors.Is(err, tune.ErrBadSearch) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s gave %v, want %s", test.agent, err, test.want)
		}
	}
}
