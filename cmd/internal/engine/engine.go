// Package engine serves the games to the Python package, in another process.
//
// Each line of JSON on the input gets one line in reply. Arrays do not fit through
// a pipe fast enough, so they lie in memory that both processes map.
// docs/python.md describes the protocol.
package engine

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
)

const (
	// version is that of the protocol. It is raised by any change that an older client would misread.
	version = 1
	// maxLine has room for a bot's request, quoted.
	maxLine = 8 * protocol.MaxRequest
)

// request has the fields of every operation.
type request struct {
	ID int    `json:"id"`
	Op string `json:"op"`

	env.Table
	Against string `json:"against"`
	Workers int    `json:"workers"` // 0 for every core
	Seed    uint64 `json:"seed"`

	Tables     int  `json:"tables"`
	Seat       *int `json:"seat"`
	Autoreset  bool `json:"autoreset"`
	SkipForced bool `json:"skip_forced"`
	Forfeit    bool `json:"forfeit"`

	Index  int  `json:"index"`
	Player *int `json:"player"`

	Games *int   `json:"games"`
	Line  string `json:"line"`
}

// reply has the fields of every operation.
type reply struct {
	ID     int     `json:"id"`
	Error  string  `json:"error,omitempty"`
	Kind   string  `json:"kind,omitempty"`   // of error: "illegal", "usage" or "failure"
	Memory *memory `json:"memory,omitempty"` // arrays that the client has yet to map

	Spec   *spec  `json:"spec,omitempty"`
	Text   string `json:"text,omitempty"`
	Rows   int    `json:"rows,omitempty"`
	Result any    `json:"result,omitempty"`
}

// spec is env.Spec as the client gets it.
type spec struct {
	env.Table
	Players     int      `json:"players"`
	Rounds      int      `json:"rounds"`
	Encoding    int      `json:"encoding"`
	Observation int      `json:"observation_size"`
	Features    int      `json:"feature_size"`
	Actions     []string `json:"action_names"`
}

func describe(game env.Game) *spec {
	s := game.Spec()
	names := make([]string, s.Actions)
	for a := range names {
		names[a] = game.ActionName(env.Action(a))
	}
	return &spec{s.Table, s.Players, s.Rounds, s.Encoding, s.Observation, s.Features, names}
}

// usageError is a fault in a request.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func kindOf(err error) string {
	switch {
	case errors.As(err, new(illegalError)):
		return "illegal"
	case errors.As(err, new(usageError)), errors.Is(err, agents.ErrBadName):
		return "usage"
	}
	return "failure"
}

// Serve answers requests until the input ends, ctx is cancelled or the parent process dies.
func Serve(ctx context.Context, in io.Reader, out io.Writer, catalog agents.Options) error {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		awaitOrphaning(ctx)
		cancel(io.EOF)
	}()
	s := &session{catalog: catalog}
	var busy sync.Mutex
	go func() { // a read cannot be cancelled, so Serve does not wait for this
		cancel(converse(in, out, func(r *request) (reply, error) {
			busy.Lock()
			defer busy.Unlock()
			if err := ctx.Err(); err != nil {
				return reply{}, err
			}
			return s.handle(ctx, r)
		}))
	}()
	<-ctx.Done()
	busy.Lock()
	defer busy.Unlock()
	s.close()
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// converse greets the client and answers it. It returns io.EOF at the end of the input.
func converse(in io.Reader, out io.Writer, handle func(*request) (reply, error)) error {
	lines, replies := bufio.NewScanner(in), json.NewEncoder(out)
	lines.Buffer(nil, maxLine)
	if err := replies.Encode(map[string]int{"protocol": version}); err != nil {
		return err
	}
	for lines.Scan() {
		var r request
		var answer reply
		err := json.Unmarshal(lines.Bytes(), &r)
		if err != nil {
			err = usageError{err}
		} else {
			answer, err = handle(&r)
		}
		answer.ID = r.ID
		if err != nil {
			answer.Error, answer.Kind = err.Error(), kindOf(err)
		}
		if err := replies.Encode(answer); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("reading a request of at most %d bytes: %w", maxLine, err)
	}
	return io.EOF
}
