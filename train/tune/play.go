package tune

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// crash is the failure of a candidate, and not of its opponent.
type crash struct {
	agent string
	error
}

// guarded turns all that a candidate can do wrong into a crash.
type guarded struct {
	name  string
	agent agents.Agent
}

func (g guarded) Act(ctx context.Context, dst []env.Action, turns []agents.Turn) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
		if err != nil && ctx.Err() == nil {
			err = crash{g.name, err}
		}
	}()
	if err := g.agent.Act(ctx, dst, turns); err != nil {
		return err
	}
	for i, turn := range turns {
		if !slices.Contains(turn.View.Legal(), dst[i]) {
			return errors.New("it chose an illegal action")
		}
	}
	return nil
}

// play measures a candidate against the opponent, beside another unless versus is "".
func (s *search) play(ctx context.Context, name, versus string, options eval.Options) (eval.Result, error) {
	var candidates [2]agents.Agent
	for i, name := range slices.DeleteFunc([]string{name, versus}, func(name string) bool { return name == "" }) {
		quiet := s.Agents
		quiet.Notice = nil // each candidate would say the same
		agent, err := agents.New(name, s.game, quiet)
		if err != nil {
			return eval.Result{}, crash{name, err}
		}
		defer func() { _ = agents.Close(agent) }() // its moves are all made
		candidates[i] = guarded{name, agent}
	}
	options.Versus = candidates[1]
	return eval.Run(ctx, s.game, candidates[0], s.against, options)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
