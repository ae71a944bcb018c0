package tournament

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train/eval"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// slipping is greedy, but for a share of its moves that are random.
func slipping(share float64) agents.Func {
	return func(view env.View, rng *env.Rand) env.Action {
		if legal := view.Legal(); rng.Float64() < share {
			return legal[rng.IntN(len(legal))]
		}
		return view.Greedy()
	}
}

// slips returns agents that are named for how often they slip.
func slips(shares ...float64) (names []string, players players) {
	for _, share := range shares {
		names, players.agents = append(names, fmt.Sprint(share)), append(players.agents, slipping(share))
	}
	return names, players
}

func create(t *testing.T, game env.Game, names []string, games int) *Folder {
	return must(Create(t.TempDir(), NewPlan(game, names, games, 1)))
}

// inMemory plays a tournament without its files.
func inMemory(t *testing.T, game env.Game, names []string, games int, players players) *Result {
	var entrants []Entrant
	for i, name := range names {
		entrants = append(entrants, Entrant{Name: name, Agent: players.agents[i]})
	}
	return must(Run(t.Context(), game, entrants, Options{Games: games, Seed: 1}))
}

func finish(t *testing.T, f *Folder, players players) *Result {
	t.Helper()
	if err := f.play(t.Context(), f.Pending(), players); err != nil {
		t.Fatal(err)
	}
	return must(f.Merge(t.Context()))
}

func order(r *Result) (names []string) {
	for _, rating := range r.Ratings {
		names = append(names, rating.Agent)
	}
	return names
}

func TestRatingsRecoverAKnownOrder(t *testing.T) {
	for game, games := range map[env.Game]int{
		must(env.Make("ruler", nil)): 200,
		must(env.Make("ladder", env.Options{"players": 3, "variants": []string{"speed", "adjustable"}})): 900,
	} {
		names, players := slips(0.5, 1, 0)
		r := inMemory(t, game, names, games, players)
		if got := order(r); !slices.Equal(got, []string{"0", "0.5", "1"}) || len(r.Indistinct)+len(r.Cycles) > 0 {
			t.Errorf("%v:\n%s", r.Table, r.Markdown())
		}
		if a, b, c := r.Ratings[0], r.Ratings[1], r.Ratings[2]; math.Abs(a.Rating+b.Rating+c.Rating) > 0.02 || a.Index != 2 || a.Mixed.Low <= c.Mixed.High {
			t.Errorf("%v: %+v", r.Table, r.Ratings)
		}
	}
}

func TestTwinsCannotBeToldApart(t *testing.T) {
	for _, name := range []string{"ruler", "ladder"} {
		r := inMemory(t, must(env.Make(name, nil)), []string{"greedy", "greedy"}, 100, players{agents: []agents.Agent{agents.Greedy(), agents.Greedy()}})
		if a := r.Ratings[0]; a.Rating != 0 || a.High <= 0 || r.Cross[0][1].Mean != 0 || !slices.Equal(r.Indistinct, [][2]string{{"greedy", "greedy (2)"}}) {
			t.Errorf("got\n%s", r.Markdown())
		}
	}
}

func TestTheCrossTableIsWhatEvalGives(t *testing.T) {
	weakest := agents.Func(func(view env.View, _ *env.Rand) env.Action { return view.Legal()[0] })
	strongest := agents.Func(func(view env.View, _ *env.Rand) env.Action { return view.Legal()[len(view.Legal())-1] })
	all := []agents.Agent{weakest, agents.Greedy(), strongest}
	for _, seats := range []int{2, 5} {
		game := must(env.Make("ruler", env.Options{"players": seats, "ranks": 5}))
		r := inMemory(t, game, []string{"a", "b", "c"}, 150*seats, players{agents: all}) // so some shards hold two sets
		for i, a := range r.Ratings {
			for j, b := range r.Ratings {
				if i == j {
					continue
				}
				want := must(eval.Run(t.Context(), game, all[a.Index], all[b.Index], eval.Options{Games: 150 * seats, Seed: 1}))
				if wins := r.MatchWinRate[i][j]; *r.Cross[i][j] != want.Score || math.Abs(wins.Low-want.MatchWinRate.Low)+math.Abs(wins.Mean-want.MatchWinRate.Mean) > 1e-9 {
					t.Errorf("%d players, %s among %s: got %v, want %v", seats, a.Agent, b.Agent, r.Cross[i][j], want)
				}
			}
		}
	}
}

func TestEveryAgentHasEverySeatAsOften(t *testing.T) {
	for _, players := range []int{2, 3, 4, 7, 20} {
		for _, n := range []int{2, 3, 5, 11} {
			d, seats, counts := newDesign(Plan{Format: planFormat, Agents: make([]string, n), Seed: 1}, players), make([]int, players), make([]int, n*players)
			a := queue{plan: Plan{Sets: 10}, design: d}
			a.add(7, d.groups)
			for game := range a.games {
				_, s, set, first := a.locate(game)
				if d.seat(seats, *s, set, first); set != 7 {
					t.Fatalf("a game of set 7 has the deals of %d", set)
				}
				for player, agent := range seats {
					counts[agent*players+player]++
				}
			}
			if slices.Min(counts) != slices.Max(counts) {
				t.Errorf("%d agents, %d players: %v", n, players, counts)
			}
		}
	}
}

func TestCycles(t *testing.T) {
	for wins, want := range map[string]string{
		"ab bc ac cd":       "[]",
		"ab bc ca ad":       "[[a b c]]",
		"ab bc cd da":       "[[a b c d]]",
		"ab bc cd da ca":    "[[a b c] [d a b c]]",
		"ab bc CA ad bd cd": "[]", // capitals: a win that is within the noise of so many pairs
	} {
		r := &Result{}
		for _, a := range "abcd" {
			var row []*eval.Interval
			for _, b := range "abcd" {
				mean := 0.0
				if pair := string(a) + string(b); strings.Contains(wins, pair) {
					mean = 0.5
				} else if strings.Contains(wins, strings.ToUpper(pair)) {
					mean = 0.22
				}
				row = append(row, &eval.Interval{Mean: mean, Low: mean - 0.1, High: mean + 0.1})
			}
			r.Ratings, r.Cross = append(r.Ratings, Rating{Agent: string(a)}), append(r.Cross, row)
		}
		if r.Cycles = r.findCycles(); fmt.Sprint(r.Cycles) != want {
			t.Errorf("%s: got %v, want %s", wins, r.Cycles, want)
		}
		if want == "[[a b c]]" && !bytes.Contains(r.Markdown(), []byte("a beats b beats c beats a")) {
			t.Errorf("got\n%s", r.Markdown())
		}
	}
}

func TestShardsMayBeStoppedAndPlayedAnyhow(t *testing.T) {
	game := must(env.Make("ruler", nil))
	names, players := slips(0, 0.3, 1)
	players.workers = 1
	want := finish(t, create(t, game, names, 40), players)

	f := create(t, game, names, 40)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	players.workers, players.progress = 3, func(_ string, done float64) {
		if done >= 0.65 {
			cancel()
		}
	}
	if err := f.play(ctx, []int{9, 2, 5, 0, 1, 3, 2}, players); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if _, err := f.Merge(t.Context()); err == nil || !strings.Contains(err.Error(), "still to be played") {
		t.Errorf("merging half a tournament gave %v", err)
	}
	if _, err := Load(f.Dir); err == nil || !strings.Contains(err.Error(), "--resume") {
		t.Errorf("loading half a tournament gave %v", err)
	}

	pending, played, last := f.Pending(), 0, 0.0
	players.progress = func(_ string, done float64) { played, last = played+1, done }
	got := finish(t, must(Open(f.Dir)), players)
	if slices.Contains(pending, 1) || !slices.Contains(pending, 9) || played-1 != len(pending)*want.Games/10 || last != 1 {
		t.Errorf("the shards %v took %d games, and ended at %v", pending, played, last)
	}
	if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(must(Load(f.Dir)), want) {
		t.Errorf("got\n%s\nwant\n%s", got.Markdown(), want.Markdown())
	}
}

func TestAShardStopsGrowing(t *testing.T) {
	game := must(env.Make("ruler", env.Options{"ranks": 3, "rounds": 1}))
	names, players := slips(1, 1, 1, 1)
	fields := func(sets int) int {
		f, n := create(t, game, names, 4*sets*maxShards), 0
		if err := f.play(t.Context(), []int{0}, players); err != nil {
			t.Fatal(err)
		}
		for _, p := range must(f.readShard(0)).Parts {
			n += len(p.Fields)
		}
		return n
	}
	if few, many := fields(20), fields(200); few != many {
		t.Errorf("%d fields for 20 sets, and %d for 200", few, many)
	}
}

func copyOfFormat1(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	return dir
}

// If the games of a plan change, a half-played folder no longer resumes soundly, and the format must rise.
func TestFormat1StillResumes(t *testing.T) {
	dir := copyOfFormat1(t)
	want := must(Load(dir))
	if err := os.Remove(filepath.Join(dir, shardFile(1))); err != nil {
		t.Fatal(err)
	}
	got := must(Resume(t.Context(), nil, Options{Dir: dir}))
	if !bytes.Equal(got.Markdown(), want.Markdown()) || got.Ratings[0].Mixed == nil {
		t.Errorf("got\n%s\nwant\n%s", got.Markdown(), want.Markdown())
	}
}

func TestAStoredTournamentKeepsItsMixedTablesAndHidesTheirBias(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/fixed-tables")); err != nil {
		t.Fatal(err)
	}
	want := must(Load(dir))
	if err := os.Remove(filepath.Join(dir, shardFile(1))); err != nil {
		t.Fatal(err)
	}
	if got := must(Resume(t.Context(), nil, Options{Dir: dir})); !bytes.Equal(got.Markdown(), want.Markdown()) || got.Ratings[0].Mixed != nil {
		t.Errorf("got\n%s\nwant\n%s", got.Markdown(), want.Markdown())
	}
}

func TestAPlanOfFormat2StillStandsForTheSameGames(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/amended")); err != nil {
		t.Fatal(err)
	}
	want := must(must(Open(dir)).Merge(t.Context()))
	if err := os.Remove(filepath.Join(dir, shardFile(2))); err != nil {
		t.Fatal(err)
	}
	if got := must(Resume(t.Context(), nil, Options{Dir: dir})); !reflect.DeepEqual(got, want) || len(got.Ratings) != 4 || got.Sets != 3 {
		t.Errorf("got\n%s\nwant\n%s", got.Markdown(), want.Markdown())
	}
}

func TestFaultyFoldersAreRefused(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{kind.Plan, `"format": 1`, `"format": 3`, "upgrade rlcard"},
		{kind.Plan, `"format": 1,`, ``, "no format"},
		{kind.Plan, `"sets": 3`, `"sets": 0`, "sets of deals, not 0"},
		{kind.Plan, `"seed": 1`, `"seed": 2`, "not shard 0 of this tournament"},
		{kind.Plan, `"seed": 1`, `"seed": 1, "grown": [2]`, "cannot have grown"},
		{kind.Plan, `"seed": 1`, `"seed": 1, "extended": [3]`, "cannot have grown"},
		{kind.Plan, `"seed": 1`, `"seed": 1, "dropped": [7]`, "and lost [7]"},
		{shardFile(1), `"format":1`, `"format":2`, "delete it"},
		{kind.Plan, `"ruler"`, `"snap"`, "unknown game"},
		{shardFile(1), `"format":1`, `"format":3`, "upgrade rlcard"},
		{shardFile(1), `"shard":1`, `"shard":2`, "delete it"},
		{shardFile(1), `"fields":[[0`, `"fields":[[9`, "delete it"},
		{shardFile(1), `}`, ``, "damaged"},
		{resultFile, `"format": 1`, `"format": 2`, "upgrade rlcard"},
		{resultFile, `null,`, ``, "damaged"},
	} {
		dir := copyOfFormat1(t)
		path := filepath.Join(dir, c.file)
		if err := os.WriteFile(path, bytes.Replace(must(os.ReadFile(path)), []byte(c.old), []byte(c.new), 1), 0o666); err != nil {
			t.Fatal(err)
		}
		_, loadErr := Load(dir)
		f, err := Open(dir)
		if err == nil {
			_, err = f.Merge(t.Context())
		}
		if err = errors.Join(err, loadErr); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %q: got %v, want %q", c.file, c.new, err, c.want)
		}
	}
}

func TestOfTwoTournamentsInOneNewFolderOneIsRefused(t *testing.T) {
	game := smallGame()
	for range 10 {
		dir, results := t.TempDir(), make([]*Result, 2)
		var both sync.WaitGroup
		for i := range results {
			both.Go(func() {
				results[i], _ = Run(t.Context(), game, []Entrant{{Name: "random"}, {Name: "greedy"}}, Options{Dir: dir, Games: 8, Seed: uint64(i)})
			})
		}
		both.Wait()
		if f := must(Open(dir)); results[1-f.Plan.Seed] != nil || !reflect.DeepEqual(must(f.Merge(t.Context())), results[f.Plan.Seed]) {
			t.Fatalf("the folder has seed %d, and the results are %v", f.Plan.Seed, results)
		}
	}
}

// The copies are one agent, so their intervals must all hold one true score.
func TestEqualAgentsScoreAlikeAtMixedTables(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ players, copies int }{{4, 7}, {6, 3}, {3, 4}} {
		entrants := append(slices.Repeat([]Entrant{{Name: "greedy"}}, c.copies), Entrant{Name: "random"})
		r := must(Run(t.Context(), must(env.Make("ruler", env.Options{"players": c.players, "rounds": 1})), entrants, Options{Games: 400, Seed: 1}))
		truth := -r.Ratings[c.copies].Mixed.Mean / float64(c.copies)
		for _, copy := range r.Ratings[:c.copies] {
			if math.Abs(copy.Mixed.Mean-truth) > 1.5*copy.Mixed.Margin() {
				t.Errorf("%+v: %s scores %v, and the mean of the copies is %.3f", c, copy.Agent, copy.Mixed, truth)
			}
		}
	}
}

func TestNamesStayText(t *testing.T) {
	for name, want := range map[string]struct{ csv, markdown string }{
		"runs/a.b":            {"runs/a.b", "runs/a.b"},
		"=1+1":                {"'=1+1", "=1+1"},
		"\t+1":                {"' +1", " +1"},
		"-x":                  {"'-x", "-x"},
		"@SUM(A1)":            {"'@SUM(A1)", `\@SUM(A1)`},
		"a,\"b\"\nc":          {`a,"b" c`, `a,"b" c`},
		`a\|*b*`:              {`a\|*b*`, `a\\\|\*b\*`},
		"<b>[x](y)&`z`":       {"<b>[x](y)&`z`", "&lt;b&gt;\\[x\\](y)&amp;\\`z\\`"},
		"exec:f --at=ab://cd": {"exec:f --at=ab://cd", `exec:f --at=ab\://cd`},
	} {
		r := must(Load("testdata/format1"))
		r.Ratings[0].Agent, r.Indistinct = name, [][2]string{{name, "other"}}
		if rows := must(csv.NewReader(bytes.NewReader(r.CSV())).ReadAll()); len(rows) != 3 || rows[1][1] != want.csv {
			t.Errorf("%q in CSV: %q", name, rows)
		}
		if got := string(r.Markdown()); strings.Count(got, " "+want.markdown+" ") != 3 {
			t.Errorf("%q in Markdown:\n%s", name, got)
		}
	}
}

func TestALargeCrossTableStaysNarrow(t *testing.T) {
	names, players := slips(0, 0.2, 0.4, 0.6, 0.8, 1)
	cross := inMemory(t, must(env.Make("ruler", nil)), names, 8, players).crossTable(words.OneLine)
	if !strings.Contains(cross.Caption, "No interval reaches further than") || len(cross.Rows) != 7 || len(cross.Rows[1][3]) != len("+0.00") {
		t.Errorf("got %q", cross)
	}
}
