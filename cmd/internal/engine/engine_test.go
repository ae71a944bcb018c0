package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/batch"
	"github.com/rlcard/rlcard/train/eval"
)

// client stands in for Python, and reads the shared arrays where the session has them.
type client struct {
	*session
	t *testing.T
}

func start(t *testing.T, line string) (client, reply) {
	c := client{&session{}, t}
	t.Cleanup(c.close)
	return c, c.must(line)
}

func (c client) try(line string) (reply, error) {
	c.t.Helper()
	var r request
	if err := json.Unmarshal([]byte(line), &r); err != nil {
		c.t.Fatal(err)
	}
	return c.handle(c.t.Context(), &r)
}

func (c client) must(line string) reply {
	c.t.Helper()
	answer, err := c.try(line)
	if err != nil {
		c.t.Fatalf("%s: %v", line, err)
	}
	return answer
}

// stepFirst takes the first action that each table allows.
func (c client) stepFirst() {
	c.t.Helper()
	for i := range c.room.tables {
		c.room.actions[i] = int64(slices.Index(c.room.mask(i), true))
	}
	c.must(`{"op":"step"}`)
}

func TestSelfPlayMatchesPackageBatch(t *testing.T) {
	for _, game := range []string{"ruler", "ladder"} {
		const n = 5
		c, _ := start(t, `{"op":"open","tables":5,"autoreset":true,"game":"`+game+`"}`)
		c.must(`{"op":"reset","seed":7}`)
		spec, twin, rng, games := c.game.Spec(), batch.New(c.game, n, 7), env.NewRand(1), 0
		observations, masks := make([]float32, n*spec.Observation), make([]bool, n*spec.Actions)
		features, actions := make([]float32, n*spec.Actions*spec.Features), make([]env.Action, n)
		for step := 0; games < 2*n; step++ {
			twin.Observe(observations)
			twin.Mask(masks)
			twin.Features(features)
			c.must(`{"op":"positions"}`)
			if p := c.positions; !slices.Equal(observations, c.room.observations) || !slices.Equal(masks, c.room.masks) ||
				!slices.Equal(observations, p.observations) || !slices.Equal(masks, p.masks) || !slices.Equal(features, p.features) {
				t.Fatalf("%s: the arrays differ at step %d", game, step)
			}
			for i := range actions {
				legal := twin.View(i).Legal()
				actions[i] = legal[rng.IntN(len(legal))]
				c.room.actions[i] = int64(actions[i])
			}
			c.must(`{"op":"step"}`)
			rewards, done, err := twin.Step(actions)
			if err != nil || !slices.Equal(done, c.room.done) ||
				!slices.EqualFunc(rewards, c.room.rewards, func(a float64, b float32) bool { return float32(a) == b }) {
				t.Fatalf("%s: step %d gave %v, %v, want %v, %v (%v)", game, step, c.room.rewards, c.room.done, rewards, done, err)
			}
			if slices.Contains(done, true) {
				games++
			}
		}
	}
}

// The seat's rewards must add up to its return in the same game, played without the engine.
func TestASeatGetsAllItsRewards(t *testing.T) {
	idle := 0
	for _, table := range []string{`"game":"ruler"`, `"game":"ladder"`, `"game":"ladder","options":{"hand":1}`} {
		for _, skip := range []string{"false", "true"} {
			c, _ := start(t, `{"op":"open","tables":1,"autoreset":true,"against":"greedy","skip_forced":`+skip+`,`+table+`}`)
			c.must(`{"op":"reset","seed":3}`)
			for game := range 30 {
				seat, got := int(c.room.players[0]), float32(0)
				if c.room.tables[0].over() {
					idle++
				}
				for done := false; !done; done = c.room.done[0] {
					if legal := c.room.tables[0].Legal(); skip == "true" && len(legal) == 1 {
						t.Fatalf("%s: a forced move was shown", table)
					}
					c.stepFirst()
					got += c.room.rewards[0]
				}
				if want := playFirst(t, c.game, env.Nth(env.Nth(3, 0), game), seat); got != float32(want) {
					t.Fatalf("%s, skip_forced %s: game %d paid %v, want %v", table, skip, game, got, want)
				}
			}
		}
	}
	if idle == 0 {
		t.Error("no game ended before the seat's first move, so that case went untested")
	}
}

// playFirst returns the return of a seat that takes its lowest action, among greedy players.
func playFirst(t *testing.T, game env.Game, seed uint64, seat int) (points float64) {
	e := game.New()
	for e.Reset(seed); e.Player() != env.Nobody; {
		action := e.View(e.Player()).Greedy()
		if e.Player() == seat {
			action = slices.Min(e.Legal())
		}
		result, err := e.Step(action)
		if err != nil {
			t.Fatal(err)
		}
		points += result.Rewards[seat]
	}
	return points
}

func TestWorkersChangeNothing(t *testing.T) {
	var observations [][]float32
	for _, workers := range []string{"1", "3"} {
		c, _ := start(t, `{"op":"open","tables":150,"autoreset":true,"against":"random","options":{"rounds":1},"workers":`+workers+`}`)
		c.must(`{"op":"reset","seed":1}`)
		for range 30 {
			c.stepFirst()
		}
		observations = append(observations, c.room.observations)
	}
	if !slices.Equal(observations[0], observations[1]) {
		t.Error("three workers played other games than one")
	}
}

func TestAnEvaluationMatchesPackageEval(t *testing.T) {
	c, answer := start(t, `{"op":"evaluate","against":"random","games":400,"seed":5,"workers":2,"options":{"rounds":1}}`)
	c.positions.choices[0] = -1
	if _, err := c.try(`{"op":"answer"}`); kindOf(err) != "illegal" {
		t.Errorf("action -1 gave %v", err)
	}
	for answer.Rows > 0 {
		for i := range answer.Rows {
			c.positions.choices[i] = int64(slices.Index(row(c.positions.masks, i, c.positions.spec.Actions), true))
		}
		answer = c.must(`{"op":"answer"}`)
	}
	first := agents.Func(func(view env.View, _ *env.Rand) env.Action { return slices.Min(view.Legal()) })
	want, err := eval.Run(t.Context(), c.game, first, agents.Random(), eval.Options{Games: 400, Seed: 5})
	if err != nil || !reflect.DeepEqual(answer.Result, want) {
		t.Errorf("got %v, want %v (%v)", answer.Result, want, err)
	}
}

func TestARequestIsEncodedAsItsView(t *testing.T) {
	c, _ := start(t, `{"op":"open","tables":1}`)
	for _, name := range []string{"ruler", "ladder"} {
		game, _ := env.Make(name, nil)
		e := game.New()
		line, _ := protocol.Marshal(game, e.View(e.Player()))
		answer, err := c.handle(t.Context(), &request{Op: "encode", Line: string(line)})
		want := make([]float32, game.Spec().Observation)
		if e.Observe(want, e.Player()); err != nil || answer.Spec.Game != name || !slices.Equal(c.positions.observations, want) {
			t.Errorf("%s: got %+v, %v", name, answer, err)
		}
	}
}

// The file holds requests of protocol 1, each followed by a part of its reply.
func TestProtocol1(t *testing.T) {
	data, err := os.ReadFile("testdata/protocol1.txt")
	if err != nil {
		t.Fatal(err)
	}
	var in, out bytes.Buffer
	var wants []string
	for line := range strings.Lines(string(data)) {
		if text, isRequest := strings.CutPrefix(line, "> "); isRequest {
			in.WriteString(text)
		} else {
			wants = append(wants, strings.TrimSpace(line))
		}
	}
	if err := Serve(t.Context(), &in, &out, agents.Options{}); err != nil {
		t.Fatal(err)
	}
	replies := slices.Collect(strings.Lines(out.String()))
	if len(replies) != len(wants) {
		t.Fatalf("got %d replies, want %d", len(replies), len(wants))
	}
	for i, line := range replies {
		var answer reply
		if err := json.Unmarshal([]byte(line), &answer); err != nil || !strings.Contains(line, wants[i]) {
			t.Errorf("got %s, want %s in it (%v)", line, wants[i], err)
		}
		if answer.Memory != nil {
			if _, err := os.Stat(answer.Memory.Path); err == nil {
				t.Errorf("%s was left behind", answer.Memory.Path)
			}
		}
	}
}

func TestServeStopsWhileItWaitsForInput(t *testing.T) {
	in, open := io.Pipe()
	defer func() { _ = open.Close() }()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Serve(ctx, in, io.Discard, agents.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
