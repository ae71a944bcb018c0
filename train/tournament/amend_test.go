package tournament

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train/eval"
)

func smallGame() env.Game { return must(env.Make("ruler", env.Options{"ranks": 5, "rounds": 1})) }

func slipper(share float64) Entrant { return Entrant{Name: fmt.Sprint(share), Agent: slipping(share)} }

// cell finds one agent's score among copies of another.
func cell(r *Result, a, b string) *eval.Interval {
	return r.Cross[slices.Index(order(r), a)][slices.Index(order(r), b)]
}

// run returns a tournament's result, and how many games that took.
func run(t *testing.T, game env.Game, o Options, entrants ...Entrant) (r *Result, played int) {
	t.Helper()
	o.Games, o.Seed, played = cmp.Or(o.Games, 24), 1, -1
	o.Progress = func(string, float64) { played++ }
	r, err := Run(t.Context(), game, entrants, o)
	if err != nil {
		t.Fatal(err)
	}
	return r, max(played, 0)
}

func TestAnAddedAgentPlaysOnlyItsOwnGames(t *testing.T) {
	t.Parallel()
	game, o := smallGame(), Options{Dir: t.TempDir()}
	entrants := []Entrant{slipper(0), slipper(0.3)}
	before, _ := run(t, game, o, entrants...)
	for _, share := range []float64{1, 0.6, 0.8, 0.1} {
		entrants = slices.Insert(entrants, 0, slipper(share)) // their order does not matter
		after, played := run(t, game, o, entrants...)
		n := len(entrants)
		if mixed := played - 2*(n-1)*24; played != after.Games-before.Games || mixed != min(n, 4)*min((n+2)/4, maxRings)*24 {
			t.Errorf("%d agents: %d games were played, and the total went from %d to %d", n, played, before.Games, after.Games)
		}
		if *cell(after, "0", "0.3") != *cell(before, "0", "0.3") || (after.Ratings[0].Mixed != nil) != (n <= 4) {
			t.Errorf("before:\n%s\nafter:\n%s", before.Markdown(), after.Markdown())
		}
		before = after
	}
	if again, played := run(t, game, o, entrants...); played != 0 || !reflect.DeepEqual(again, before) {
		t.Errorf("the same call played %d games, and gave\n%s", played, again.Markdown())
	}
	if _, err := Run(t.Context(), game, entrants[1:], Options{Dir: o.Dir, Games: 24, Seed: 1}); err == nil || !strings.Contains(err.Error(), "also has 0.1") {
		t.Errorf("leaving an agent out gave %v", err)
	}
}

func TestStoredTournamentsOfEveryFormatContinueAndGrow(t *testing.T) {
	t.Parallel()
	game := must(env.Make("ruler", nil))
	entrants := []Entrant{{Name: "random", Agent: agents.Random()}, {Name: "greedy", Agent: agents.Greedy()}, {Name: "0.5", Label: "half", Agent: slipping(0.5)}}
	fresh := Options{Dir: t.TempDir(), Games: 12}
	run(t, game, fresh, entrants[:2]...)
	want, _ := run(t, game, fresh, entrants...)
	want.MatchWinRate = nil // which those did not count
	for i := range want.Ratings {
		want.Ratings[i].MatchWinRate = nil
	}
	for format, lacks := range map[string]int{"format1": 16 + 3*28, "format2": 16 + 28} {
		dir := t.TempDir()
		if err := cmp.Or(os.CopyFS(dir, os.DirFS("testdata/"+format)), os.Remove(filepath.Join(dir, shardFile(1)))); err != nil {
			t.Fatal(err)
		}
		if got, played := run(t, game, Options{Dir: dir, Games: 12}, entrants...); played != lacks || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %d games gave\n%s\nwant\n%s", format, played, got.Markdown(), want.Markdown())
		}
	}
}

func TestAChangedAgentIsRefusedUntilItIsReplayed(t *testing.T) {
	t.Parallel()
	game, o, model := smallGame(), Options{Dir: t.TempDir(), Games: 24, Seed: 1}, filepath.Join(t.TempDir(), "model")
	entrants := []Entrant{slipper(0), {Name: model, Label: "mine"}, slipper(0.5)}
	build := func(share float64) {
		entrants[1].Agent = slipping(share)
		if err := os.WriteFile(model, fmt.Append(nil, share), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	build(1)
	first, _ := run(t, game, o, entrants...)
	build(0.2)
	var changed ChangedError
	if _, err := Run(t.Context(), game, entrants, o); !errors.As(err, &changed) || !slices.Equal(changed.Agents, []string{"mine"}) {
		t.Fatalf("got %v", err)
	}
	o.Replay = changed.Agents
	want, _ := run(t, game, Options{}, entrants...)
	if got, played := run(t, game, o, entrants...); played != first.Games-2*24 || !reflect.DeepEqual(got, want) || reflect.DeepEqual(got, first) {
		t.Errorf("%d of %d games gave\n%s\nwant\n%s", played, first.Games, got.Markdown(), want.Markdown())
	}
}

func TestAnAgentIsKnownByItsPlayAndIsNotRenamedInSilence(t *testing.T) {
	t.Parallel()
	var notices string
	game, o := smallGame(), Options{Dir: t.TempDir(), Catalog: agents.Options{Notice: func(line string) { notices += line }}}
	bot := func(label string, share float64) []Entrant {
		return []Entrant{{Name: "bot", Label: label, Agent: slipping(share)}}
	}
	run(t, game, o, append(bot("v1", 1), Entrant{Name: "greedy"})...)
	var changed ChangedError
	if _, err := Resume(t.Context(), bot("v2", 0.1), o); !errors.As(err, &changed) || !slices.Equal(changed.Agents, []string{"v1"}) {
		t.Fatalf("got %v", err)
	}
	if r := must(Resume(t.Context(), bot("first", 1), o)); r.Ratings[1].Agent != "first" || !strings.Contains(notices, "has played as v1") {
		t.Errorf("got %v, and the notices %q", order(r), notices)
	}
	o.Drop = []string{"first"}
	if r := must(Resume(t.Context(), bot("v2", 0), o)); len(r.Ratings) != 2 || cell(r, "v2", "greedy").Mean != 0 {
		t.Errorf("got\n%s", r.Markdown())
	}
}

func TestMoreGamesExtendATournament(t *testing.T) {
	t.Parallel()
	game, o, entrants := smallGame(), Options{Dir: t.TempDir()}, []Entrant{slipper(0), slipper(0.5), slipper(1)}
	before, _ := run(t, game, o, entrants...)
	for _, o.Games = range []int{100, 700} {
		want, _ := run(t, game, Options{Games: o.Games}, entrants...)
		got, played := run(t, game, o, entrants...)
		if played != want.Games-before.Games || got.Ratings[0].Rating != want.Ratings[0].Rating || math.Abs(got.Cross[0][1].Low-want.Cross[0][1].Low) > 1e-9 {
			t.Errorf("%d more games gave\n%s\nwant\n%s", played, got.Markdown(), want.Markdown())
		}
		before = got
	}
	if got, played := run(t, game, Options{Dir: o.Dir}, entrants...); played != 0 || got.Games != before.Games {
		t.Errorf("asking for fewer played %d games, and left %d", played, got.Games)
	}
}

func TestADroppedAgentLeavesNoTrace(t *testing.T) {
	t.Parallel()
	weakest := agents.Func(func(view env.View, _ *env.Rand) env.Action { return view.Legal()[0] })
	game, o := smallGame(), Options{Dir: t.TempDir()}
	stay := []Entrant{{Name: "greedy"}, {Name: "weakest", Agent: weakest}, {Name: "heuristic"}}
	run(t, game, o, slices.Insert(slices.Clone(stay), 1, Entrant{Name: "random"})...)
	want, _ := run(t, game, Options{}, stay...)
	o.Drop = []string{"random"}
	for _, mixed := range []int{3 * 24, 0} { // only the mixed tables are played again, and only once
		got, played := run(t, game, o, stay...)
		if played != mixed || got.Games != want.Games || !reflect.DeepEqual(got.Cross, want.Cross) || got.Ratings[0].Mixed == nil ||
			got.Ratings[0].Rating < want.Ratings[0].Low || got.Ratings[0].Rating > want.Ratings[0].High {
			t.Errorf("%d games gave\n%s\nwant\n%s", played, got.Markdown(), want.Markdown())
		}
	}
}

func TestCopiesKeepTheirNumbersWhenOneIsDropped(t *testing.T) {
	t.Parallel()
	o := Options{Dir: t.TempDir()}
	run(t, smallGame(), o, slices.Repeat([]Entrant{{Name: "greedy"}}, 3)...)
	o.Drop = []string{"greedy (2)"}
	for range 2 {
		if got := order(must(Resume(t.Context(), nil, o))); !slices.Equal(got, []string{"greedy", "greedy (3)"}) {
			t.Errorf("got %q", got)
		}
	}
}

func TestAGauntletCanBecomeAWholeTournament(t *testing.T) {
	t.Parallel()
	game, dir, entrants := smallGame(), t.TempDir(), []Entrant{slipper(0.5), slipper(0), slipper(1), slipper(0.2)}
	gauntlet, played := run(t, game, Options{Dir: dir, Gauntlet: true}, entrants...)
	if played != 3*2*24 || cell(gauntlet, "0", "1") != nil || !bytes.Contains(gauntlet.Markdown(), []byte("0.5 among its copies")) || !reflect.DeepEqual(must(Load(dir)), gauntlet) {
		t.Errorf("%d games gave\n%s", played, gauntlet.Markdown())
	}
	want, _ := run(t, game, Options{}, entrants...)
	if got, more := run(t, game, Options{Dir: dir}, entrants...); played+more != want.Games || !reflect.DeepEqual(got, want) {
		t.Errorf("%d more games gave\n%s\nwant\n%s", more, got.Markdown(), want.Markdown())
	}
}

func TestAnAdditionThatFailsAtOnceIsUndone(t *testing.T) {
	t.Parallel()
	game, o := smallGame(), Options{Dir: t.TempDir(), Games: 24, Seed: 1}
	want, _ := run(t, game, o, slipper(0), slipper(1))
	broken := Entrant{Name: "broken", Agent: agents.Func(func(env.View, *env.Rand) env.Action { return -1 })}
	if _, err := Run(t.Context(), game, []Entrant{slipper(0), slipper(1), broken}, o); !errors.Is(err, env.ErrIllegal) || !strings.Contains(err.Error(), "broken did not join") {
		t.Errorf("got %v", err)
	}
	if got, played := run(t, game, o, slipper(0), slipper(1)); played != 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("%d games gave\n%s", played, got.Markdown())
	}
}

func TestALopsidedIntervalShowsItsEnds(t *testing.T) {
	r := must(Load("testdata/format1"))
	r.Cross[0][1], r.Cross[1][0] = &eval.Interval{Mean: 0.871, Low: 0.515, High: 0.95}, &eval.Interval{Mean: -0.5, Low: -0.6, High: -0.4}
	if rows := r.crossTable(words.OneLine).Rows; rows[1][3] != "+0.871 [+0.515, +0.950]" || rows[2][2] != "-0.500 ±0.100" {
		t.Errorf("got %q", rows)
	}
}
