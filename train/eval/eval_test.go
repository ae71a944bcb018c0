package eval_test

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

func table(t testing.TB, name string, options env.Options) env.Game {
	t.Helper()
	game, err := env.Make(name, options)
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func run(t testing.TB, game env.Game, agent, against agents.Agent, options eval.Options) eval.Result {
	t.Helper()
	result, err := eval.Run(t.Context(), game, agent, against, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func covers(i eval.Interval, x float64) bool { return i.Low <= x && x <= i.High }

// batched hides that an agent is a Func, so that it is asked in batches.
type batched struct{ agents.Agent }

// slipping is greedy, but for a share of its moves that are random.
func slipping(share float64) agents.Func {
	return func(view env.View, rng *env.Rand) env.Action {
		if legal := view.Legal(); rng.Float64() < share {
			return legal[rng.IntN(len(legal))]
		}
		return view.Greedy()
	}
}

func TestGreedyAgainstGreedyScoresExactlyZero(t *testing.T) {
	for _, game := range []env.Game{
		table(t, "ruler", nil),
		table(t, "ruler", env.Options{"players": 7, "rounds": 5}),
		table(t, "ladder", nil),
		table(t, "ladder", env.Options{"players": 7, "variants": []string{"speed", "scored", "multi"}}),
		table(t, "ladder", env.Options{"variants": []string{"old-maid"}}),
	} {
		spec := game.Spec()
		r := run(t, game, agents.Greedy(), agents.Greedy(), eval.Options{Games: 100 * spec.Players})
		if r.Score.Mean != 0 || math.Signbit(r.Score.Mean) || math.Abs(r.WinRate.Mean-1/float64(spec.Players)) > 1e-9 {
			t.Errorf("%v: score %v, win rate %v", spec.Table, r.Score.Mean, r.WinRate.Mean)
		}
		if r.Score.High < 0.029 || r.Score.High > 0.03 || r.Score.Low != -r.Score.High {
			t.Errorf("%v: 100 sets that never differ leave room for 3 in 100, not %v", spec.Table, r.Score)
		}
	}
}

func TestWorkersAndBatchingChangeNothing(t *testing.T) {
	for _, game := range []env.Game{table(t, "ruler", nil), table(t, "ladder", env.Options{"variants": []string{"speed"}})} {
		for _, options := range []eval.Options{
			{Games: 1001},
			{Games: 100_000, Precision: 0.03},
			{Games: 100_000, SPRT: &eval.SPRT{H1: 0.1}, Versus: slipping(0.6)},
		} {
			options.Breakdown, options.Workers = true, 1
			want := run(t, game, slipping(0.5), agents.Random(), options)
			for _, options.Workers = range []int{2, 7} {
				if got := run(t, game, batched{slipping(0.5)}, agents.Random(), options); !reflect.DeepEqual(got, want) {
					t.Errorf("%+v gave %+v, and one worker %+v", options, got, want)
				}
			}
		}
	}
}

func TestWorkersPlayExactlyTheGamesAskedFor(t *testing.T) {
	game := table(t, "ruler", env.Options{"players": 2, "ranks": 2})
	for _, games := range []int{0, 1, 2, 7, 257, 3001} {
		for _, workers := range []int{1, 2, 3, 16} {
			var dealt atomic.Int64
			next := 5
			err := eval.Play(t.Context(), game, eval.Schedule{
				Agents: []agents.Agent{agents.Random()}, First: next, Games: games, Workers: workers,
				Seat: func(_ []int, game int) int { dealt.Add(1); return game },
			}, func(o *eval.Outcome) error {
				if next++; o.Game != next-1 {
					return errors.New("out of order")
				}
				return nil
			})
			if err != nil || next != 5+games || int(dealt.Load()) != games {
				t.Errorf("%d games on %d workers: %d dealt, %d reported, error %v", games, workers, dealt.Load(), next-5, err)
			}
		}
	}
}

func TestNoSeatIsFavoured(t *testing.T) {
	seats := map[uint64][]int{} // by deals
	r := run(t, table(t, "ruler", nil), agents.Random(), agents.Random(), eval.Options{Games: 37, Each: func(o *eval.Outcome) error {
		seats[o.Seed] = append(seats[o.Seed], slices.Index(o.Seats, 0))
		return nil
	}})
	if r.Games != 40 || len(seats) != 10 {
		t.Errorf("37 games became %d, on %d sets of deals", r.Games, len(seats))
	}
	for _, taken := range seats {
		if !slices.Equal(taken, []int{0, 1, 2, 3}) {
			t.Errorf("a set was played from the seats %v", taken)
		}
	}
}

func TestASingleSetSpansTheWholeRange(t *testing.T) {
	r := run(t, table(t, "ruler", nil), agents.Greedy(), agents.Random(), eval.Options{Games: 1, Versus: agents.Random(), SPRT: &eval.SPRT{H1: 0.02}})
	got := []float64{r.Score.Low, r.Score.High, r.WinRate.Low, r.WinRate.High, r.Difference.Low, r.Difference.High}
	if r.Games != 4 || !slices.Equal(got, []float64{-1, 1, 0, 1, -2, 2}) || r.Verdict != eval.Undecided {
		t.Errorf("%d games, the ends %v, and the verdict %q", r.Games, got, r.Verdict)
	}
}

func TestVersusIsPaired(t *testing.T) {
	game, options := table(t, "ruler", nil), eval.Options{Games: 2000}
	first, second := run(t, game, slipping(0.03), agents.Random(), options), run(t, game, slipping(0.02), agents.Random(), options)
	options.Versus = slipping(0.03)
	r := run(t, game, slipping(0.02), agents.Random(), options)
	if r.Score != second.Score || *r.Versus != first || math.Abs(r.Difference.Mean-(second.Score.Mean-first.Score.Mean)) > 1e-12 {
		t.Errorf("got %v less %v as %v; alone they score %v and %v", r.Score, r.Versus.Score, r.Difference, second.Score, first.Score)
	}
	if unpaired := math.Hypot(first.Score.Margin(), second.Score.Margin()); r.Difference.Margin() > 0.7*unpaired {
		t.Errorf("pairing narrowed ±%v only to %v", unpaired, r.Difference)
	}
}

func TestBreakdownMatchesAReplay(t *testing.T) {
	game := table(t, "ruler", env.Options{"players": 6})
	spec, e := game.Spec(), game.New()
	earned, held, points, bySeat := map[string]float64{}, map[string]float64{}, map[string]float64{}, make([]float64, 6)
	r := run(t, game, slipping(0.1), agents.Greedy(), eval.Options{Games: 120, Breakdown: true, Versus: agents.Random(), Each: func(o *eval.Outcome) error {
		player, title := slices.Index(o.Seats, 0), ""
		if player < 0 {
			return nil
		}
		e.Reset(o.Seed)
		for _, move := range o.Moves {
			if step, err := e.Step(move); err != nil {
				return err
			} else if step.RoundOver {
				held[title]++
				points[title] += step.Rewards[player]
				bySeat[player] += step.Rewards[player]
				title = spec.Titles[e.Places()[player]]
				earned[title]++
			}
		}
		return nil
	}})
	if len(r.Seats) != 6 || len(r.Titles) != 5 {
		t.Fatalf("got %+v", r.Breakdown)
	}
	for player, seat := range r.Seats {
		if want := bySeat[player] / 60; seat.Seat != player || seat.Score.Mean != want {
			t.Errorf("got %+v, want a score of %v", seat, want)
		}
	}
	for _, title := range r.Titles {
		if share, score := earned[title.Title]/360, points[title.Title]/held[title.Title]; title.Share.Mean != share || title.Score.Mean != score {
			t.Errorf("%s: got %v and %v, want %v and %v", title.Title, title.Share, title.Score, share, score)
		}
	}
}

func TestAPlainResultHasFourFields(t *testing.T) {
	data, err := json.Marshal(run(t, table(t, "ruler", nil), agents.Greedy(), agents.Random(), eval.Options{Games: 8}))
	var fields map[string]any
	if err := errors.Join(err, json.Unmarshal(data, &fields)); err != nil {
		t.Fatal(err)
	}
	if got := slices.Sorted(maps.Keys(fields)); !slices.Equal(got, []string{"games", "match_win_rate", "score", "win_rate"}) {
		t.Errorf("got %s", data)
	}
}

func TestPrecisionStopsAtTheFirstBlockThatMeetsIt(t *testing.T) {
	game := table(t, "ruler", nil)
	r := run(t, game, agents.Greedy(), agents.Random(), eval.Options{Games: 1e9, Precision: 0.01})
	same := run(t, game, agents.Greedy(), agents.Random(), eval.Options{Games: r.Games})
	before := run(t, game, agents.Greedy(), agents.Random(), eval.Options{Games: r.Games - 400})
	if r.Games%400 != 0 || r != same || r.Score.Margin() > 0.01 || before.Score.Margin() <= 0.01 {
		t.Errorf("stopped with %+v; a block earlier it was %+v", r, before)
	}
	if r := run(t, game, agents.Greedy(), agents.Random(), eval.Options{Games: 1e9, Precision: 0.9}); r.Games != 800 {
		t.Errorf("the least sample is 800 games, not %d", r.Games)
	}
	if r := run(t, game, agents.Greedy(), agents.Random(), eval.Options{Games: 900, Precision: 1e-4}); r.Games != 900 {
		t.Errorf("%d games were played of at most 900", r.Games)
	}
}

func TestAgentsThatNeverDifferGetAnAnswer(t *testing.T) {
	game := table(t, "ladder", nil)
	for test, want := range map[eval.SPRT]eval.Verdict{{H1: 0.02}: eval.NotBetter, {H0: -0.02}: eval.Better, {H0: -0.02, H1: 0.02}: eval.Undecided} {
		if r := run(t, game, agents.Greedy(), agents.Greedy(), eval.Options{Games: 2000, SPRT: &test}); r.Verdict != want {
			t.Errorf("%+v: %q after %d games, want %q", test, r.Verdict, r.Games, want)
		}
	}
	if r := run(t, game, agents.Greedy(), agents.Greedy(), eval.Options{Games: 1e9, Precision: 0.005}); r.Games != 4*600 {
		t.Errorf("3 in n is 0.005 at 600 sets, not at %d games", r.Games)
	}
}

func TestFailuresStopThePlay(t *testing.T) {
	game := table(t, "ruler", nil)
	cheat := agents.Func(func(env.View, *env.Rand) env.Action { return -1 })
	if _, err := eval.Run(t.Context(), game, cheat, agents.Random(), eval.Options{Games: 1e9}); !errors.Is(err, env.ErrIllegal) {
		t.Errorf("an illegal action gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, err := eval.Run(ctx, game, agents.Greedy(), agents.Random(), eval.Options{Games: 1e9, Progress: func(_ string, fraction float64) {
		if fraction >= 1000/1e9 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || r.Games < 1000 || r != run(t, game, agents.Greedy(), agents.Random(), eval.Options{Games: r.Games}) {
		t.Errorf("cancelling gave %+v, %v", r, err)
	}
	for _, bad := range []eval.Options{
		{}, {Games: math.MaxInt}, {Games: 1, Precision: -1}, {Games: 1, Precision: math.NaN()},
		{Games: 1, SPRT: &eval.SPRT{}}, {Games: 1, SPRT: &eval.SPRT{H1: 1.5}}, {Games: 1, SPRT: &eval.SPRT{H0: math.NaN(), H1: 1}},
	} {
		if _, err := eval.Run(t.Context(), game, agents.Greedy(), agents.Random(), bad); err == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
}

func TestMoreGamesAllocateNoMore(t *testing.T) {
	game := table(t, "ruler", env.Options{"players": 3, "ranks": 3})
	allocations := func(games int) float64 {
		return testing.AllocsPerRun(1, func() {
			run(t, game, agents.Greedy(), batched{agents.Random()}, eval.Options{Games: games, Workers: 1, Breakdown: true})
		})
	}
	if few, many := allocations(3000), allocations(30_000); many > few+500 { // some lists of moves still grow
		t.Errorf("%v allocations for 3,000 games, and %v for 30,000", few, many)
	}
}

func TestIntervalsCoverZeroBetweenEqualAgents(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays 2,000 evaluations")
	}
	for _, game := range []env.Game{
		table(t, "ruler", env.Options{"players": 3, "ranks": 3, "rounds": 2}),
		table(t, "ladder", env.Options{"players": 2, "hand": 2, "variants": []string{"multi", "speed"}}),
	} {
		covered := 0
		for seed := range uint64(1000) {
			if covers(run(t, game, agents.Random(), agents.Random(), eval.Options{Games: 300, Seed: seed, Workers: 1}).Score, 0) {
				covered++
			}
		}
		if t.Logf("%v: %d of 1000", game.Spec().Table, covered); covered < 930 || covered > 970 {
			t.Error("want 930 to 970")
		}
	}
}

func TestTheMatchGoesToTheHighestTotal(t *testing.T) {
	var o eval.Outcome
	o.Returns = []float64{0.1 + 0.2, -1, 0.3, 0.25}
	for player, want := range []float64{0.5, 0, 0.5, 0} {
		if got := o.MatchWin(player); got != want {
			t.Errorf("player %d wins %v", player, got)
		}
	}
	r := run(t, table(t, "ruler", env.Options{"ranks": 6}), agents.Greedy(), agents.Greedy(), eval.Options{Games: 2000, Breakdown: true})
	sum := 0.0
	for _, seat := range r.Seats {
		sum += seat.MatchWinRate.Mean
	}
	if math.Abs(r.MatchWinRate.Mean-0.25) > 1e-9 || math.Abs(sum-1) > 1e-9 || r.Seats[0].MatchWinRate.Low < r.Seats[3].MatchWinRate.High {
		t.Errorf("among equals, got %v and %+v", r.MatchWinRate, r.Seats)
	}
	if r = run(t, table(t, "ladder", nil), agents.Greedy(), agents.Random(), eval.Options{Games: 200}); r.MatchWinRate != r.WinRate {
		t.Errorf("with one round, got %+v", r)
	}
}
