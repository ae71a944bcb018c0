// Package envtest is the suite that every game must pass.
package envtest

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
)

// maxMoves is far beyond any game's length: past it, a game is taken never to end.
const maxMoves = 5_000_000

// The suite plays at least this much.
const leastGames, leastMoves = 3, 100

// Run holds a registered game at one table to the contract of package env,
// over a few seeded games of random play, or more if they are short.
// It counts allocations, so the test that calls it must not be parallel.
func Run(t *testing.T, game env.Game) {
	t.Helper()
	s := suite{T: t, game: game, spec: game.Spec(), rng: env.NewRand(1)}
	s.encoders = []bounded{s.bounded(env.OwnEncoder(game))}
	for _, name := range []string{"v1", "v2", "v3"} {
		if encoder, err := env.MakeEncoder(name, game); err == nil && encoder.Encoding().Version != s.spec.Encoding {
			s.encoders = append(s.encoders, s.bounded(encoder))
		}
	}
	used := game.New()
	for seed, total := uint64(0), 0; seed < leastGames || total < leastMoves; seed++ {
		moves := s.play(seed, used)
		s.replays(seed, moves)
		s.allocatesNothing(seed, moves)
		total += max(len(moves), 1)
	}
}

type suite struct {
	*testing.T
	game     env.Game
	spec     env.Spec
	rng      env.Rand
	encoders []bounded // the table's own first
}

// play plays a random game, checks each of its positions, and returns its moves.
// An environment that has played other games must follow it exactly, and so must a clone.
func (s *suite) play(seed uint64, used env.Env) (moves []env.Action) {
	e, rounds, paid := s.game.New(), 0, make([]float64, s.spec.Players)
	e.Reset(seed)
	used.Reset(seed)
	for clone := e.Clone(); e.Player() != env.Nobody; {
		if len(e.Legal()) == 0 || len(moves) > maxMoves {
			s.Fatalf("seed %d: the game is stuck after %d moves:\n%v", seed, len(moves), e)
		}
		before, shown := position(e), s.show(e.View(e.Player()))
		s.same("a seed must repeat its game", used.View(e.Player()), shown)
		s.same("a clone must play as the original", clone.View(e.Player()), shown)
		s.namesActions(e)
		s.encodes(e)
		s.survivesJSON(e.View(e.Player()), shown)
		s.survivesJSON(e.View(s.rng.IntN(s.spec.Players)), shown)
		s.hides(e.View(e.Player()), shown)
		s.refusesIllegal(e)

		a := e.Legal()[s.rng.IntN(len(e.Legal()))]
		clone = e.Clone()
		s.step(clone, a)
		if position(e) != before || position(used) != before {
			s.Fatalf("an illegal action, a clone's move or an earlier game changed\n%s\nto\n%v\nand\n%v", before, e, used)
		}
		s.step(used, a)
		result := s.step(e, a)
		for player, reward := range result.Rewards {
			paid[player] += reward
		}
		if result.RoundOver {
			s.paysByPlace(paid, e.Places())
			rounds++
			clear(paid)
		}
		moves = append(moves, a)
	}
	if _, err := e.Step(0); rounds != s.spec.Rounds || len(e.Legal()) > 0 || !errors.Is(err, env.ErrIllegal) {
		s.Fatalf("after %d of %d rounds, %v are legal and a step gives %v", rounds, s.spec.Rounds, e.Legal(), err)
	}
	return moves
}

func (s *suite) step(e env.Env, a env.Action) env.Result {
	result, err := e.Step(a)
	s.check(err, e)
	if len(result.Rewards) != s.spec.Players || result.Done != (e.Player() == env.Nobody) || result.Done && !result.RoundOver {
		s.Fatalf("result %+v does not fit\n%v", result, e)
	}
	return result
}

// check fails the test if a call did, and shows where.
func (s *suite) check(err error, at fmt.Stringer) {
	if err != nil {
		s.Fatalf("%v, at\n%v", err, at)
	}
}

func (s *suite) marshal(v env.View) []byte {
	data, err := v.MarshalJSON()
	s.check(err, v)
	return data
}

func position(e env.Env) string { return fmt.Sprint(e, e.Player(), e.Legal()) }

// shown is all that a view shows.
type shown struct {
	text   string
	floats []float32
}

func (s *suite) show(v env.View) shown {
	return shown{fmt.Sprintf("%v\n%s\n%v", v, s.marshal(v), v.Legal()), s.encode(v)}
}

// bounded is an encoder, with the range of each float of an observation, and then that of all features.
type bounded struct {
	env.Encoder
	observation, features int
	low, high             []float32
}

func (s *suite) bounded(encoder env.Encoder) bounded {
	const most = 16 // that suits a network's input
	e := encoder.Encoding()
	if e.Blocks == nil {
		e.Blocks = []env.Block{{Size: e.Observation, Low: -most, High: most}}
	}
	if e.FeatureLow == e.FeatureHigh {
		e.FeatureLow, e.FeatureHigh = -most, most
	}
	e.Blocks = append(slices.Clip(e.Blocks), env.Block{Size: 1, Low: e.FeatureLow, High: e.FeatureHigh})
	low, high := e.Bounds()
	if len(low) != e.Observation+1 {
		s.Fatalf("the blocks of encoding %d have %d floats, and its observation %d", e.Version, len(low)-1, e.Observation)
	}
	return bounded{encoder, e.Observation, e.Features, low, high}
}

// encode returns a view's observation and features, in each of the game's encodings.
func (s *suite) encode(v env.View) (all []float32) {
	for _, e := range s.encoders {
		floats := slices.Repeat([]float32{float32(math.NaN())}, e.observation+len(v.Legal())*e.features)
		e.Observe(floats[:e.observation:e.observation], v)
		e.Features(floats[e.observation:], v)
		for i, x := range floats {
			if at := min(i, e.observation); !(x >= e.low[at] && x <= e.high[at]) {
				s.Fatalf("float %d of encoding %d is %v: unwritten, or not from %v to %v, at\n%v", i, e.Encoding().Version, x, e.low[at], e.high[at], v)
			}
		}
		all = append(all, floats...)
	}
	return all
}

func (s *suite) same(rule string, view env.View, want shown) {
	if got := s.show(view); got.text != want.text || !slices.Equal(got.floats, want.floats) {
		s.Fatalf("%s, but one view shows\n%v\nand the other\n%v", rule, got, want)
	}
}

func (s *suite) paysByPlace(paid []float64, places []int) {
	const tolerance = 1e-9
	sum := 0.0
	for p, reward := range paid {
		sum += reward
		for q, other := range paid {
			if math.Abs(reward) > 1+tolerance || reward > other+tolerance && places[p] >= places[q] {
				s.Fatalf("a round's rewards must total from -1 to 1, and follow the places: %v, %v", paid, places)
			}
		}
	}
	if math.Abs(sum) > tolerance || slices.Min(places) != 0 {
		s.Fatalf("a round's rewards must sum to 0, and someone must have place 0: %v, %v", paid, places)
	}
}

func (s *suite) refusesIllegal(e env.Env) {
	for range 8 {
		if a := env.Action(s.rng.IntN(s.spec.Actions+4) - 2); !slices.Contains(e.Legal(), a) {
			if _, err := e.Step(a); !errors.Is(err, env.ErrIllegal) {
				s.Fatalf("the illegal action %d gave %v, and left\n%v", a, err, e)
			}
		}
	}
}

func (s *suite) namesActions(e env.Env) {
	for _, a := range e.Legal() {
		if a < 0 || int(a) >= s.spec.Actions {
			s.Fatalf("%v do not fit a mask of %d", e.Legal(), s.spec.Actions)
		}
		name := s.game.ActionName(a)
		for _, spelling := range []string{name, strings.ToLower(name), strings.ToUpper(name)} {
			if got, err := s.game.ParseAction(spelling); got != a || err != nil || s.game.Describe(a) == "" {
				s.Fatalf("%s reads as %d, %v; want %d, with a description", spelling, got, err, a)
			}
		}
	}
	if greedy := e.View(e.Player()).Greedy(); !slices.Contains(e.Legal(), greedy) {
		s.Fatalf("greedy's %d is illegal at\n%v", greedy, e)
	}
}

func (s *suite) encodes(e env.Env) {
	floats := make([]float32, s.spec.Observation+len(e.Legal())*s.spec.Features)
	for player := range s.spec.Players {
		view := e.View(player)
		if view.Player() != player || (len(view.Legal()) > 0) != (player == e.Player()) {
			s.Fatalf("player %d's view offers player %d %v at\n%v", player, view.Player(), view.Legal(), e)
		}
		e.Observe(floats, player)
		view.Features(floats[s.spec.Observation:])
		if size := s.spec.Observation + len(view.Legal())*s.spec.Features; !slices.Equal(floats[:size], s.encode(view)[:size]) {
			s.Fatal("Env.Observe and View.Features differ from the table's own encoder")
		}
	}
}

// survivesJSON reads any player's view back. The mover's must show what it did.
func (s *suite) survivesJSON(view env.View, movers shown) {
	parsed, err := s.game.ParseView(view.Player(), s.marshal(view))
	s.check(err, view)
	if len(view.Legal()) > 0 {
		s.same("a view must survive JSON", parsed, movers)
	}
}

// hides checks that a sampled deal looks the same to the mover, and that the
// sample does not depend on which cards were really hidden.
func (s *suite) hides(view env.View, want shown) {
	sample := func(view env.View, rng env.Rand) env.Env { return env.Believe(view).Sample(&rng) }
	twin := sample(view, env.NewRand(s.rng.Uint64())).View(view.Player())
	s.same("hidden cards must change no view", twin, want)
	if a, b := sample(view, s.rng), sample(twin, s.rng); position(a) != position(b) {
		s.Fatalf("the hidden cards changed a sampled deal from\n%v\nto\n%v", a, b)
	}
}

func (s *suite) replays(seed uint64, moves []env.Action) {
	var file bytes.Buffer
	written, err := (&record.Played{Seed: seed, Moves: moves}).Record(s.game)
	s.check(err, s.spec.Table)
	s.check(written.Write(&file), s.spec.Table)
	for line, err := range record.Read(&file) {
		s.check(err, s.spec.Table)
		s.check(line.Replay(nil), s.spec.Table)
	}
}

func (s *suite) allocatesNothing(seed uint64, moves []env.Action) {
	most := slices.MaxFunc(s.encoders, func(a, b bounded) int { return a.observation - b.observation }).observation
	widest := slices.MaxFunc(s.encoders, func(a, b bounded) int { return a.features - b.features }).features
	e, observation, features := s.game.New(), make([]float32, most), make([]float32, s.spec.Actions*widest)
	allocations := testing.AllocsPerRun(5, func() {
		e.Reset(seed)
		for _, a := range moves {
			e.Observe(observation[:s.spec.Observation], e.Player())
			e.View(e.Player()).Features(features)
			for _, encoder := range s.encoders[1:] {
				encoder.Observe(observation[:encoder.observation], e.View(e.Player()))
				encoder.Features(features, e.View(e.Player()))
			}
			_, _ = e.Step(a) // play has just made these moves
		}
	})
	if allocations > 0 {
		s.Fatalf("a game made %v allocations", allocations)
	}
}
