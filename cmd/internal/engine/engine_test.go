package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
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

// python stands in for the package. It talks through pipes, and reads the shared arrays where the session has them.
type python struct {
	*session
	t       *testing.T
	in      io.Writer
	replies *json.Decoder
}

func start(t *testing.T, line string) (python, reply) {
	requests, in := io.Pipe()
	replies, out := io.Pipe()
	c, served := python{&session{}, t, in, json.NewDecoder(replies)}, make(chan error)
	go func() { served <- c.serve(context.Background(), requests, out) }()
	t.Cleanup(func() {
		if err := errors.Join(in.Close(), <-served); err != nil {
			t.Error(err)
		}
	})
	if err := c.replies.Decode(new(any)); err != nil {
		t.Fatal(err)
	}
	return c, c.must(line)
}

func (c python) try(line string) (answer reply) {
	c.t.Helper()
	_, err := io.WriteString(c.in, line+"\n")
	if err := errors.Join(err, c.replies.Decode(&answer)); err != nil {
		c.t.Fatal(err)
	}
	return answer
}

func (c python) must(line string) reply {
	c.t.Helper()
	answer := c.try(line)
	if answer.Error != "" {
		c.t.Fatalf("%.200s: %s", line, answer.Error)
	}
	return answer
}

// stepFirst takes the first action that each table allows.
func (c python) stepFirst() {
	c.t.Helper()
	for i := range c.tables.all {
		c.tables.actions[i] = int64(slices.Index(c.tables.mask(i), true))
	}
	c.must(`{"op":"step"}`)
}

func TestSelfPlayMatchesPackageBatch(t *testing.T) {
	t.Parallel()
	for _, game := range []string{"ruler", "ladder"} {
		const n = 5
		c, _ := start(t, `{"op":"open","tables":5,"autoreset":true,"game":"`+game+`"}`)
		c.must(`{"op":"reset","seed":7}`)
		spec, twin, rng, games := c.spec.game.Spec(), batch.New(c.spec.game, n, 7), env.NewRand(1), 0
		observations, masks := make([]float32, n*spec.Observation), make([]bool, n*spec.Actions)
		features, actions := make([]float32, n*spec.Actions*spec.Features), make([]env.Action, n)
		for step := 0; games < 2*n; step++ {
			twin.Observe(observations)
			twin.Mask(masks)
			twin.Features(features)
			c.must(`{"op":"positions"}`)
			if p := c.positions; !slices.Equal(observations, c.tables.observations) || !slices.Equal(masks, c.tables.masks) ||
				!slices.Equal(observations, p.observations) || !slices.Equal(masks, p.masks) || !slices.Equal(features, p.features) {
				t.Fatalf("%s: the arrays differ at step %d", game, step)
			}
			for i := range actions {
				legal := twin.View(i).Legal()
				actions[i] = legal[rng.IntN(len(legal))]
				c.tables.actions[i] = int64(actions[i])
			}
			c.must(`{"op":"step"}`)
			rewards, done, err := twin.Step(actions)
			if err != nil || !slices.Equal(done, c.tables.done) ||
				!slices.EqualFunc(rewards, c.tables.rewards, func(a float64, b float32) bool { return float32(a) == b }) {
				t.Fatalf("%s: step %d gave %v, %v, want %v, %v (%v)", game, step, c.tables.rewards, c.tables.done, rewards, done, err)
			}
			if slices.Contains(done, true) {
				games++
			}
		}
	}
}

// The seat's rewards must add up to its return in the same game, played without the engine.
func TestASeatGetsAllItsRewards(t *testing.T) {
	t.Parallel()
	idle := 0
	for _, table := range []string{`"game":"ruler"`, `"game":"ladder"`, `"game":"ladder","options":{"hand":1}`} {
		for _, skip := range []string{"false", "true"} {
			c, _ := start(t, `{"op":"open","tables":1,"autoreset":true,"against":"greedy","skip_forced":`+skip+`,`+table+`}`)
			c.must(`{"op":"reset","seed":3}`)
			for game := range 30 {
				seat, got := int(c.tables.players[0]), float32(0)
				if c.tables.all[0].Over() {
					idle++
				}
				for done := false; !done; done = c.tables.done[0] {
					if legal := c.tables.all[0].Env.Legal(); skip == "true" && len(legal) == 1 {
						t.Fatalf("%s: a forced move was shown", table)
					}
					c.stepFirst()
					got += c.tables.rewards[0]
				}
				if want := playFirst(t, c.spec.game, env.Nth(env.Nth(3, 0), game), seat); got != float32(want) {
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
	t.Parallel()
	var observations [][]float32
	for _, workers := range []string{"1", "3"} {
		c, _ := start(t, `{"op":"open","tables":150,"autoreset":true,"against":"random","options":{"rounds":1},"workers":`+workers+`}`)
		c.must(`{"op":"reset","seed":1}`)
		for range 30 {
			c.stepFirst()
		}
		observations = append(observations, c.tables.observations)
	}
	if !slices.Equal(observations[0], observations[1]) {
		t.Error("three workers played other games than one")
	}
}

func TestAnEvaluationMatchesPackageEval(t *testing.T) {
	t.Parallel()
	c, answer := start(t, `{"op":"evaluate","against":"random","games":400,"seed":5,"workers":2,"options":{"rounds":1}}`)
	c.positions.choices[0] = -1
	if refusal := c.try(`{"op":"answer"}`); refusal.Kind != "illegal" {
		t.Errorf("action -1 gave %+v", refusal)
	}
	for answer.Rows > 0 {
		for i := range answer.Rows {
			c.positions.choices[i] = int64(slices.Index(c.positions.mask(i), true))
		}
		answer = c.must(`{"op":"answer"}`)
	}
	first := agents.Func(func(view env.View, _ *env.Rand) env.Action { return slices.Min(view.Legal()) })
	want, err := eval.Run(t.Context(), c.spec.game, first, agents.Random(), eval.Options{Games: 400, Seed: 5})
	text, _ := json.Marshal(want)
	var printed any
	if err := errors.Join(err, json.Unmarshal(text, &printed)); err != nil || !reflect.DeepEqual(answer.Result, printed) {
		t.Errorf("got %v, want %v (%v)", answer.Result, want, err)
	}
}

func TestAnotherRequestBreaksOffAnEvaluation(t *testing.T) {
	t.Parallel()
	c, _ := start(t, `{"op":"evaluate","against":"random","workers":2}`)
	if answer := c.must(`{"id":7,"op":"open","game":"ladder","tables":1}`); answer.ID != 7 || answer.Spec.Game != "ladder" {
		t.Errorf("got %+v", answer)
	}
}

// seatEncoder writes the player's number alone.
type seatEncoder struct{ actions int }

func (s seatEncoder) Encoding() env.Encoding {
	return env.Encoding{Version: 3, Observation: 1, Actions: s.actions}
}
func (seatEncoder) Observe(dst []float32, view env.View) { dst[0] = float32(view.Player()) }
func (seatEncoder) Features([]float32, env.View)         {}

func init() {
	env.RegisterEncoder("seat", func(_ string, game env.Game) (env.Encoder, error) { return seatEncoder{game.Spec().Actions}, nil })
}

func TestARegisteredEncoderWritesTheArrays(t *testing.T) {
	t.Parallel()
	c, answer := start(t, `{"op":"open","tables":1,"against":"greedy","seat":2,"encoder":"seat"}`)
	c.must(`{"op":"reset"}`)
	c.must(`{"op":"positions"}`)
	if want := []float32{2}; answer.Spec.Encoder != "seat" || answer.Spec.Encoding != 3 ||
		!slices.Equal(c.tables.observations, want) || !slices.Equal(c.positions.observations, want) {
		t.Errorf("got %+v, and observations %v and %v", answer.Spec, c.tables.observations, c.positions.observations)
	}
}

func TestARequestIsEncodedAsItsView(t *testing.T) {
	t.Parallel()
	c, _ := start(t, `{"op":"open","tables":1}`)
	for _, name := range []string{"ruler", "ladder"} {
		game, _ := env.Make(name, nil)
		e := game.New()
		line, _ := protocol.Marshal(game, e.View(e.Player()))
		answer := c.must(fmt.Sprintf(`{"op":"encode","line":%q}`, line))
		want := make([]float32, game.Spec().Observation)
		if e.Observe(want, e.Player()); answer.Spec.Game != name || !slices.Equal(c.positions.observations, want) {
			t.Errorf("%s: got %+v", name, answer)
		}
	}
}

// The file holds requests of protocol 1, each followed by a part of its reply.
func TestProtocol1(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	in, open := io.Pipe()
	defer func() { _ = open.Close() }()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Serve(ctx, in, io.Discard, agents.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// The file is a state of format 1, saved 20 steps into these games.
func TestASavedStateGoesOnAsTheGamesDid(t *testing.T) {
	t.Parallel()
	const open = `{"op":"open","tables":2,"autoreset":true,"against":"random","options":{"rounds":1}}`
	played, _ := start(t, open)
	played.must(`{"op":"reset","seeds":[3,4],"seats":[1,2]}`)
	for range 20 {
		played.stepFirst()
	}
	saved, err := os.ReadFile("testdata/state1.json")
	if err != nil {
		t.Fatal(err)
	}
	restored, _ := start(t, open)
	for old, changed := range map[string]string{`"Format":1`: `"Format":2`, `"Player":1`: `"Player":9`, `"Moves":[`: `"Moves":[0,`, `]}`: ``} {
		line := fmt.Sprintf(`{"op":"restore","state":%q}`, strings.Replace(string(saved), old, changed, 1))
		if answer := restored.try(line); answer.Kind != "usage" {
			t.Errorf("with %s for %s, got %+v", changed, old, answer)
		}
	}
	restored.must(fmt.Sprintf(`{"op":"restore","state":%q}`, saved))
	for step := range 40 {
		a, b := played.tables, restored.tables
		if !slices.Equal(a.observations, b.observations) || !slices.Equal(a.randomActions, b.randomActions) {
			t.Fatalf("they differ at step %d", step)
		}
		played.stepFirst()
		restored.stepFirst()
	}
}
