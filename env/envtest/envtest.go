// Package envtest is the suite that every game must pass.
package envtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
)

// maxMoves is far beyond any game's length: past it, a game is taken never to end.
const maxMoves = 5_000_000

// Each check plays at least this much.
const leastGames, leastMoves = 3, 100

// Run holds a registered game at one table to the contract of package env,
// over a few seeded games of random play, or more if they are short.
func Run(t *testing.T, game env.Game) {
	t.Helper()
	s := suite{game, game.Spec()}
	var games uint64
	for moves := 0; games < leastGames || moves < leastMoves; games++ {
		moves += max(len(s.play(t, games, nil)), 1)
	}
	for _, check := range []struct {
		name string
		run  func(*testing.T, uint64)
	}{
		{"a seed repeats its game", s.repeats},
		{"every seat is paid", s.pays},
		{"an illegal action changes nothing", s.refusesIllegal},
		{"a clone is independent", s.clones},
		{"actions have names", s.names},
		{"encodings fit", s.encodes},
		{"a view survives JSON", s.survivesJSON},
		{"hidden cards change no view", s.hides},
		{"a record replays", s.replays},
		{"a step allocates nothing", s.allocatesNothing},
	} {
		t.Run(check.name, func(t *testing.T) {
			for seed := range games {
				check.run(t, seed)
			}
		})
	}
}

type suite struct {
	game env.Game
	spec env.Spec
}

// play plays a random game, calls before ahead of each move, and returns the moves.
func (s suite) play(t *testing.T, seed uint64, before func(e env.Env, next env.Action)) (moves []env.Action) {
	t.Helper()
	e, rng := s.game.New(), env.NewRand(seed)
	for e.Reset(seed); e.Player() != env.Nobody; {
		if len(e.Legal()) == 0 || len(moves) > maxMoves {
			t.Fatalf("seed %d: the game is stuck after %d moves:\n%v", seed, len(moves), e)
		}
		a := e.Legal()[rng.IntN(len(e.Legal()))]
		if before != nil {
			before(e, a)
		}
		step(t, e, a)
		moves = append(moves, a)
	}
	return moves
}

func step(t *testing.T, e env.Env, a env.Action) env.Result {
	t.Helper()
	result, err := e.Step(a)
	if err != nil {
		t.Fatalf("%v\n%v", err, e)
	}
	return result
}

// encode returns a view's observation and features, with NaN wherever it wrote nothing.
func (s suite) encode(v env.View) []float32 {
	floats := slices.Repeat([]float32{float32(math.NaN())}, s.spec.Observation+len(v.Legal())*s.spec.Features)
	v.Observe(floats[:s.spec.Observation:s.spec.Observation])
	v.Features(floats[s.spec.Observation:])
	return floats
}

// same fails unless two views agree in all that they show.
func (s suite) same(t *testing.T, got, want env.View) {
	t.Helper()
	gotJSON, wantJSON := marshal(t, got), marshal(t, want)
	if !bytes.Equal(gotJSON, wantJSON) || got.String() != want.String() || !slices.Equal(got.Legal(), want.Legal()) {
		t.Fatalf("views differ:\n%v\n%s\n%v\nwant\n%v\n%s\n%v", got, gotJSON, got.Legal(), want, wantJSON, want.Legal())
	}
	if !slices.Equal(s.encode(got), s.encode(want)) {
		t.Fatalf("encodings of %s differ:\n%v\nwant\n%v", wantJSON, s.encode(got), s.encode(want))
	}
}

func marshal(t *testing.T, v env.View) []byte {
	t.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func position(e env.Env) string { return fmt.Sprint(e, e.Player(), e.Legal()) }

func (s suite) repeats(t *testing.T, seed uint64) {
	used := s.game.New()
	used.Reset(seed + 100)
	for _, a := range s.play(t, seed+100, nil) {
		step(t, used, a)
	}
	used.Reset(seed)
	s.play(t, seed, func(e env.Env, next env.Action) {
		if position(used) != position(e) {
			t.Fatalf("a used environment has\n%v\nand a new one\n%v", used, e)
		}
		s.same(t, used.View(e.Player()), e.View(e.Player()))
		step(t, used, next)
	})
}

func (s suite) pays(t *testing.T, seed uint64) {
	e, rounds, paid := s.game.New(), 0, make([]float64, s.spec.Players)
	e.Reset(seed)
	for _, a := range s.play(t, seed, nil) {
		result := step(t, e, a)
		if len(result.Rewards) != s.spec.Players || result.Done != (e.Player() == env.Nobody) {
			t.Fatalf("result %+v does not fit\n%v", result, e)
		}
		for player, reward := range result.Rewards {
			paid[player] += reward
		}
		if !result.RoundOver {
			if result.Done {
				t.Fatalf("result %+v ends the game in mid-round", result)
			}
			continue
		}
		rounds++
		sum := 0.0
		for p, reward := range paid {
			sum += reward
			for q, other := range paid {
				if math.Abs(reward) > 1+1e-9 || reward > other+1e-9 && e.Places()[p] >= e.Places()[q] {
					t.Fatalf("a round's rewards must total from -1 to 1, and follow the places: %v, %v", paid, e.Places())
				}
			}
		}
		if math.Abs(sum) > 1e-9 || slices.Min(e.Places()) != 0 {
			t.Fatalf("a round's rewards must sum to 0, and someone must have place 0: %v, %v", paid, e.Places())
		}
		clear(paid)
	}
	if _, err := e.Step(0); rounds != s.spec.Rounds || len(e.Legal()) > 0 || !errors.Is(err, env.ErrIllegal) {
		t.Fatalf("after %d of %d rounds, %v are legal and a step gives %v", rounds, s.spec.Rounds, e.Legal(), err)
	}
}

func (s suite) refusesIllegal(t *testing.T, seed uint64) {
	rng := env.NewRand(seed)
	s.play(t, seed, func(e env.Env, _ env.Action) {
		before := e.Clone()
		for range 8 {
			if a := env.Action(rng.IntN(s.spec.Actions+4) - 2); !slices.Contains(e.Legal(), a) {
				if _, err := e.Step(a); !errors.Is(err, env.ErrIllegal) {
					t.Fatalf("action %d gave %v at\n%v", a, err, before)
				}
			}
		}
		if position(e) != position(before) {
			t.Fatalf("an illegal action changed\n%v\nto\n%v", before, e)
		}
	})
}

func (s suite) clones(t *testing.T, seed uint64) {
	var ahead env.Env
	s.play(t, seed, func(e env.Env, next env.Action) {
		if ahead != nil {
			s.same(t, ahead.View(e.Player()), e.View(e.Player()))
		}
		before := position(e)
		ahead = e.Clone()
		step(t, ahead, next)
		if position(e) != before {
			t.Fatalf("a clone's move changed the original to\n%v", e)
		}
	})
}

func (s suite) names(t *testing.T, seed uint64) {
	s.play(t, seed, func(e env.Env, _ env.Action) {
		for _, a := range e.Legal() {
			name := []byte(s.game.ActionName(a))
			for _, spelling := range [][]byte{name, bytes.ToLower(name), bytes.ToUpper(name)} {
				if got, err := s.game.ParseAction(string(spelling)); got != a || err != nil || s.game.Describe(a) == "" {
					t.Fatalf("%s reads as %d, %v; want %d, with a description", spelling, got, err, a)
				}
			}
		}
		if greedy := e.View(e.Player()).Greedy(); !slices.Contains(e.Legal(), greedy) {
			t.Fatalf("greedy's %d is illegal at\n%v", greedy, e)
		}
	})
}

func (s suite) encodes(t *testing.T, seed uint64) {
	observation := make([]float32, s.spec.Observation)
	s.play(t, seed, func(e env.Env, _ env.Action) {
		if slices.Min(e.Legal()) < 0 || int(slices.Max(e.Legal())) >= s.spec.Actions {
			t.Fatalf("%v do not fit a mask of %d", e.Legal(), s.spec.Actions)
		}
		for player := range s.spec.Players {
			view := e.View(player)
			if view.Player() != player || (len(view.Legal()) > 0) != (player == e.Player()) {
				t.Fatalf("player %d's view offers player %d %v at\n%v", player, view.Player(), view.Legal(), e)
			}
			floats := s.encode(view)
			if i := slices.IndexFunc(floats, func(x float32) bool { return !(x >= -16 && x <= 16) }); i >= 0 {
				t.Fatalf("float %d is %v: unwritten, or too large for a network's input", i, floats[i])
			}
			e.Observe(observation, player)
			if !slices.Equal(observation, floats[:len(observation)]) {
				t.Fatal("Env.Observe and View.Observe differ")
			}
		}
	})
}

// eachView calls check with the mover's view and one other, at each position of a game.
func (s suite) eachView(t *testing.T, seed uint64, check func(env.View)) {
	t.Helper()
	rng := env.NewRand(seed)
	s.play(t, seed, func(e env.Env, _ env.Action) {
		check(e.View(e.Player()))
		check(e.View(rng.IntN(s.spec.Players)))
	})
}

func (s suite) survivesJSON(t *testing.T, seed uint64) {
	s.eachView(t, seed, func(view env.View) {
		parsed, err := s.game.ParseView(view.Player(), marshal(t, view))
		if err != nil {
			t.Fatalf("%v: %s", err, marshal(t, view))
		}
		if len(view.Legal()) > 0 {
			s.same(t, parsed, view)
		}
	})
}

// hides checks that a sampled deal looks the same to the player, and that the
// sample does not depend on which cards were really hidden.
func (s suite) hides(t *testing.T, seed uint64) {
	rng := env.NewRand(seed)
	imagine := func(view env.View, rng env.Rand) env.Env {
		e, err := env.Imagine(view, &rng)
		if err != nil {
			t.Fatalf("the sampled deal does not lead to the position: %v\n%v", err, view)
		}
		return e
	}
	s.eachView(t, seed, func(view env.View) {
		if len(view.Legal()) == 0 {
			return
		}
		twin := imagine(view, env.NewRand(rng.Uint64())).View(view.Player())
		s.same(t, twin, view)
		if a, b := imagine(view, rng), imagine(twin, rng); position(a) != position(b) {
			t.Fatalf("the hidden cards changed a sampled deal from\n%v\nto\n%v", a, b)
		}
	})
}

func (s suite) replays(t *testing.T, seed uint64) {
	written, err := record.New(s.game, seed, s.play(t, seed, nil))
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := written.Write(&file); err != nil {
		t.Fatal(err)
	}
	for line, err := range record.Read(&file) {
		if err == nil {
			err = line.Replay(nil)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func (s suite) allocatesNothing(t *testing.T, seed uint64) {
	moves, e := s.play(t, seed, nil), s.game.New()
	observation, features := make([]float32, s.spec.Observation), make([]float32, s.spec.Actions*s.spec.Features)
	allocations := testing.AllocsPerRun(5, func() {
		e.Reset(seed)
		for _, a := range moves {
			e.Observe(observation, e.Player())
			e.View(e.Player()).Features(features)
			_, _ = e.Step(a) // play has just made these moves
		}
	})
	if allocations > 0 {
		t.Fatalf("a game made %v allocations", allocations)
	}
}
