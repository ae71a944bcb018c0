package engine

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

const (
	// version is that of the protocol. It is raised by any change that an older client would misread.
	version = 1
	// maxLine has room for the saved state of many tables.
	maxLine = 1 << 30
)

// request has the fields of every operation.
type request struct {
	ID int    `json:"id"`
	Op string `json:"op"`

	env.Table
	Encoder string `json:"encoder"`
	Against string `json:"against"`
	Policy  bool   `json:"policy"`  // the client plays the opponents too
	Workers int    `json:"workers"` // 0 for every core
	Seed    uint64 `json:"seed"`

	Tables     int  `json:"tables"`
	Seat       *int `json:"seat"`
	Autoreset  bool `json:"autoreset"`
	NextStep   bool `json:"next_step"` // autoreset deals in the step after a game's last
	MaxSteps   int  `json:"max_steps"` // of the client's, after which a game is truncated; 0 for no limit
	SkipForced bool `json:"skip_forced"`
	Forfeit    bool `json:"forfeit"`

	Seeds []uint64   `json:"seeds"`
	Mask  []bool     `json:"mask"` // the tables to reset, if not all
	Seats []int      `json:"seats"`
	Deals [][]string `json:"deals"`
	State string     `json:"state"`

	Index  int  `json:"index"`
	Player *int `json:"player"`

	Games *int   `json:"games"`
	Line  string `json:"line"`
	Model string `json:"model"`
}

// reply has the fields of every operation.
type reply struct {
	ID     int     `json:"id"`
	Error  string  `json:"error,omitempty"`
	Kind   string  `json:"kind,omitempty"`   // of error: "illegal", "usage" or "failure"
	Memory *memory `json:"memory,omitempty"` // arrays that the client has yet to map

	Spec     *spec  `json:"spec,omitempty"`
	Text     string `json:"text,omitempty"`
	Rows     int    `json:"rows,omitempty"`
	Opponent bool   `json:"opponent,omitempty"` // the rows are for the client's opponent
	State    string `json:"state,omitempty"`
	Model    []byte `json:"model,omitempty"`
	Algo     string `json:"algo,omitempty"`
	Scores   string `json:"scores,omitempty"`
	Result   any    `json:"result,omitempty"`
}

type (
	usageError   struct{ error } // a fault in a request
	illegalError struct{ error } // a choice of the client's that the rules forbid; an agent's is a failure
)

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// failure is the reply that reports an error.
func failure(err error) reply {
	switch {
	case errors.As(err, new(illegalError)):
		return reply{Error: err.Error(), Kind: "illegal"}
	case errors.As(err, new(usageError)), errors.Is(err, agents.ErrBadName):
		return reply{Error: err.Error(), Kind: "usage"}
	}
	return reply{Error: err.Error(), Kind: "failure"}
}

// Serve answers requests until the input ends, ctx is cancelled or the parent process dies.
func Serve(ctx context.Context, in io.Reader, out io.Writer, catalog agents.Options) error {
	return (&session{catalog: catalog}).serve(ctx, in, out)
}

func (s *session) serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		awaitOrphaning(ctx)
		cancel(io.EOF)
	}()
	s.client = &client{lines: bufio.NewScanner(in), replies: json.NewEncoder(out), hangUp: cancel}
	s.client.lines.Buffer(nil, maxLine)
	s.client.busy.Lock()
	go func() { // a read cannot be cancelled, so serve does not wait for this
		defer s.client.busy.Unlock()
		s.client.write(map[string]int{"protocol": version})
		for r := s.client.read(ctx); r != nil; {
			answer, err := s.handle(ctx, r)
			if err != nil {
				answer = failure(err)
			}
			if r, s.client.next = s.client.next, nil; r == nil && ctx.Err() == nil {
				r = s.client.exchange(ctx, answer)
			}
		}
	}()
	<-ctx.Done()
	s.client.busy.Lock()
	defer s.client.busy.Unlock()
	s.close()
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// client is the other process.
type client struct {
	lines   *bufio.Scanner
	replies *json.Encoder
	hangUp  context.CancelCauseFunc
	busy    sync.Mutex // held by the conversation, except while it waits for a line
	asking  sync.Mutex // held by the goroutine whose question the client has

	id       int      // of the request that is owed a reply
	unmapped *memory  // goes with the next reply
	next     *request // one that broke off an operation, and has yet to be handled
}

// exchange replies to the last request, and reads the next.
func (c *client) exchange(ctx context.Context, answer reply) *request {
	answer.ID, answer.Memory, c.unmapped = c.id, c.unmapped, nil
	c.write(answer)
	return c.read(ctx)
}

func (c *client) write(value any) {
	if err := c.replies.Encode(value); err != nil {
		c.hangUp(err)
	}
}

// read returns the next request that is well formed, or nil when the conversation is over.
func (c *client) read(ctx context.Context) *request {
	for ctx.Err() == nil {
		c.busy.Unlock()
		if !c.lines.Scan() {
			c.hangUp(cmp.Or(c.lines.Err(), io.EOF))
		}
		c.busy.Lock()
		if ctx.Err() != nil {
			break
		}
		var r request
		err := json.Unmarshal(c.lines.Bytes(), &r)
		if c.id = r.ID; err == nil {
			return &r
		}
		c.write(reply{ID: r.ID, Error: err.Error(), Kind: "usage"})
	}
	return nil
}
