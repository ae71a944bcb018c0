package agents

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/internal/registry"
)

// ErrBadName is wrapped by the error for a name that stands for no agent.
var ErrBadName = errors.New("unknown agent")

// nameError is an ErrBadName in other words, for a known agent with wrong arguments.
type nameError struct{ error }

func (nameError) Is(target error) bool { return target == ErrBadName }

func badName(format string, args ...any) error { return nameError{fmt.Errorf(format, args...)} }

// Options adjusts New. The zero value is ready to use.
type Options struct {
	// Notice is told of what is unusual but no error, in one line.
	Notice func(string)
	// MoveTimeout is the time that an exec: bot has for each move, or 0 for DefaultMoveTimeout.
	MoveTimeout time.Duration
	// StartTimeout is the time that it has to start and make its first move. 0 means six
	// times as long as for any other move, and at least 5 seconds.
	StartTimeout time.Duration
	// Permit, if set, is asked before an exec: agent is made, and its error refuses the command. [NoExec] refuses them all.
	Permit func(command string) error

	parsed func([]fields.Field) // is shown what ParseArguments reads
}

// Maker sets up an agent for a table. The arguments are what follows the colon in
// "name:arguments", and [Options.ParseArguments] reads them. Options.Notice is never nil.
type Maker func(arguments string, game env.Game, options Options) (Agent, error)

var makers = registry.Registry[Maker]{Kind: "agent"}

// Register adds an agent to those that [New] and every command know. It panics if the name is taken.
func Register(name string, maker Maker) { makers.Add(strings.ToLower(name), maker) }

// Names lists the registered agents, starting with the built-in ones.
func Names() []string { return makers.Names() }

// New returns the agent that a name stands for at a table: one of [Names], a model
// file or a run's folder. A path may end in "?sample". Release it with [Close].
func New(name string, game env.Game, options Options) (Agent, error) {
	if options.Notice == nil {
		options.Notice = func(string) {}
	}
	parsed := ParseName(name)
	if notice := parsed.Ambiguity(); notice != "" {
		options.Notice(notice)
	}
	if maker, err := makers.Lookup(parsed.Kind); err == nil {
		agent, err := maker(parsed.Arguments, game, options)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return agent, nil
	}
	if _, err := os.Stat(parsed.Model); err != nil && !strings.ContainsAny(parsed.Model, `/\.`) {
		return nil, unknown(name)
	}
	return newNeural(parsed, game, options)
}

func unknown(name string) error {
	kind, _ := registry.Split(name)
	hint, nearest := "", 4
	for _, known := range Names() {
		if distance := levenshtein.ComputeDistance(kind, known); distance < nearest {
			hint, nearest = fmt.Sprintf("did you mean %q? ", known), distance
		}
	}
	return fmt.Errorf("%w %.60q: %san agent is %s, a model file or a run's folder", ErrBadName, name, hint, strings.Join(Names(), ", "))
}
