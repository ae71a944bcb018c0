package eval

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/plaintext"
)

// Position is a test of one move. An action passes if it is not in Avoid, and is in Expect unless that is empty.
type Position struct {
	Name          string
	Game          env.Game
	View          env.View
	Expect, Avoid []env.Action
	Line          int // of the file that it was read from
}

// Passes reports whether an action passes the test.
func (p Position) Passes(a env.Action) bool {
	return !slices.Contains(p.Avoid, a) && (len(p.Expect) == 0 || slices.Contains(p.Expect, a))
}

// Write writes the position as one line: its name and its answers, then the bot protocol's request.
func (p Position) Write(w io.Writer) error {
	request, err := protocol.Marshal(p.Game, p.View)
	if err != nil {
		return err
	}
	test, err := json.Marshal(struct {
		Name   string   `json:"name,omitempty"`
		Expect []string `json:"expect,omitempty"`
		Avoid  []string `json:"avoid,omitempty"`
	}{p.Name, env.Names(p.Game, p.Expect), env.Names(p.Game, p.Avoid)})
	if err != nil {
		return err
	}
	if len(p.Expect)+len(p.Avoid) == 0 {
		return errNoAnswer
	}
	_, err = fmt.Fprintf(w, "%s,%s\n", test[:len(test)-1], request[1:]) // two objects, made one
	return err
}

var errNoAnswer = errors.New(`a test position needs "expect", the actions that pass, or "avoid", those that fail`)

// ReadPositions reads a file with a position on each line that is not blank. An error names its line.
func ReadPositions(r io.Reader) (positions []Position, err error) {
	lines, number := bufio.NewScanner(plaintext.NewReader(r)), 1
	lines.Buffer(nil, protocol.MaxRequest+len("\n"))
	for ; lines.Scan(); number++ {
		if line := plaintext.Trim(lines.Bytes()); len(line) > 0 {
			p, err := parsePosition(line)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", number, err)
			}
			p.Line = number
			positions = append(positions, p)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("line %d is longer than the limit of %d bytes", number, protocol.MaxRequest)
	case err != nil:
		return nil, err
	case positions == nil:
		return nil, errors.New("it holds no positions")
	}
	return positions, nil
}

func parsePosition(line []byte) (p Position, err error) {
	if p.Game, p.View, err = protocol.Parse(line); err != nil {
		return p, err
	}
	var test struct{ Name, Expect, Avoid any }
	if err := json.Unmarshal(line, &test); err != nil {
		return p, err
	}
	if test.Name != nil {
		p.Name = fmt.Sprint(test.Name)
	}
	if p.Expect, err = p.parseActions(test.Expect); err != nil {
		return p, fmt.Errorf(`"expect": %w`, err)
	}
	if p.Avoid, err = p.parseActions(test.Avoid); err != nil {
		return p, fmt.Errorf(`"avoid": %w`, err)
	}
	if len(p.Expect)+len(p.Avoid) == 0 {
		return p, errNoAnswer
	}
	if !slices.ContainsFunc(p.View.Legal(), p.Passes) {
		return p, errors.New(`no action can pass: take one out of "avoid"`)
	}
	return p, nil
}

// parseActions reads a list of legal actions, or one alone.
func (p Position) parseActions(value any) (actions []env.Action, err error) {
	names, isList := value.([]any)
	if !isList && value != nil {
		names = []any{value}
	}
	for _, name := range names {
		action, err := p.Game.ParseAction(strings.TrimSpace(fmt.Sprint(name)))
		if legal := p.View.Legal(); err != nil || !slices.Contains(legal, action) {
			return nil, fmt.Errorf("%.40q is not among the legal actions, which are %s", fmt.Sprint(name), strings.Join(env.Names(p.Game, legal), " "))
		}
		actions = append(actions, action)
	}
	return actions, nil
}

// PositionsResult is how an agent fared at some test positions.
type PositionsResult struct {
	Positions int              `json:"positions"`
	Passed    int              `json:"passed"`
	Failures  []FailedPosition `json:"failures"`
}

// FailedPosition is a test that an agent failed, and what it chose.
type FailedPosition struct {
	Line   int    `json:"line"`
	Name   string `json:"name"`
	Action string `json:"action"`
}

// Add asks an agent for its move at a position, and counts it. The agent's random choices
// follow from the seed and the position, so they stay the same when a file is edited.
func (r *PositionsResult) Add(ctx context.Context, p Position, agent agents.Agent, seed uint64) error {
	rng, chosen := env.NewRand(env.Stream(seed, p.View.String())), []env.Action{p.View.Legal()[0]}
	if len(p.View.Legal()) > 1 {
		if err := agent.Act(ctx, chosen, []agents.Turn{{View: p.View, Rand: &rng}}); err != nil {
			return err
		}
	}
	if !slices.Contains(p.View.Legal(), chosen[0]) {
		return fmt.Errorf("the agent chose an %w", env.ErrIllegal)
	}
	if r.Positions++; p.Passes(chosen[0]) {
		r.Passed++
	} else {
		r.Failures = append(r.Failures, FailedPosition{p.Line, p.Name, p.Game.ActionName(chosen[0])})
	}
	return nil
}
