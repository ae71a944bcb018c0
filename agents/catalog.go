package agents

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"

	"github.com/rlcard/rlcard/agents/internal/heuristic"
	"github.com/rlcard/rlcard/env"
	_ "github.com/rlcard/rlcard/env/games" // names stand for agents at the built-in games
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
	// NoExec refuses exec: agents, for names that come from someone else.
	NoExec bool
}

// entry is a built-in agent. Its constructor gets what follows the colon in its name.
type entry struct {
	name string
	new  func(arguments string, game env.Game, options Options) (Agent, error)
}

func catalog() []entry {
	return []entry{
		{"random", plain(Random)},
		{"greedy", plain(Greedy)},
		{"heuristic", newHeuristic},
		{pretrainedName, newPretrained},
		{"search", newSearcher},
		{"solver", newPerfect},
		{"exec", newBot},
	}
}

// plain adapts the constructor of an agent that has no parameters.
func plain(agent func() Agent) func(string, env.Game, Options) (Agent, error) {
	return func(arguments string, _ env.Game, _ Options) (Agent, error) {
		if arguments != "" {
			return nil, badName("it takes no parameters")
		}
		return agent(), nil
	}
}

func newHeuristic(settings string, game env.Game, _ Options) (Agent, error) {
	player, err := heuristic.New(game.Spec().Table.Game, settings)
	if err != nil {
		return nil, nameError{err}
	}
	return Func(func(view env.View, _ *env.Rand) env.Action { return player.Choose(view) }), nil
}

// Names lists the built-in agents.
func Names() (names []string) {
	for _, e := range catalog() {
		names = append(names, e.name)
	}
	return names
}

func builtIn(name string) (found entry, arguments string, ok bool) {
	kind, arguments, _ := strings.Cut(strings.TrimSpace(name), ":")
	for _, e := range catalog() {
		if strings.EqualFold(kind, e.name) {
			return e, arguments, true
		}
	}
	return entry{}, "", false
}

// New returns the agent that a name stands for at a table: one of [Names], a model
// file or a run's folder. A path may end in "?sample". Release it with [Close].
func New(name string, game env.Game, options Options) (Agent, error) {
	if options.Notice == nil {
		options.Notice = func(string) {}
	}
	if e, arguments, ok := builtIn(name); ok {
		agent, err := e.new(arguments, game, options)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return agent, nil
	}
	path, sample := cutSample(name)
	if _, err := os.Stat(path); err != nil && !strings.EqualFold(path, pretrainedName) && !strings.ContainsAny(path, `/\.`) {
		return nil, unknown(name)
	}
	return fromModel(path, sample, game, options)
}

func unknown(name string) error {
	kind, _, _ := strings.Cut(strings.ToLower(name), ":")
	hint, nearest := "", 4
	for _, known := range Names() {
		if distance := levenshtein.ComputeDistance(kind, known); distance < nearest {
			hint, nearest = fmt.Sprintf("did you mean %q? ", known), distance
		}
	}
	return fmt.Errorf("%w %.60q: %san agent is %s, a model file or a run's folder", ErrBadName, name, hint, strings.Join(Names(), ", "))
}

// Baselines names the agents that a trained model is measured against at a game, weakest first.
func Baselines(game env.Game) []string {
	if heuristic.Exists(game.Spec().Table.Game) {
		return []string{"random", "greedy", "heuristic"}
	}
	return []string{"random", "greedy"}
}
