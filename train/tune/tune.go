// Package tune searches for the parameters with which an agent scores best.
//
// The search is CMA-ES. Each generation draws candidates around a mean, plays them all on
// the same deals, and moves the mean towards the better ones. docs/heuristics.md has an example.
package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// Options adjusts Run. The zero value is ready to use.
type Options struct {
	// Parameters are those to search. One with no range takes the range that the agent declares.
	// If there are none, the search takes all that the agent declares: see [agents.Parameters].
	Parameters []Parameter
	// Against is the agent in the other seats: by default heuristic, or greedy in a game that has none.
	Against string

	// The search ends at Games or after Time, whichever comes first. If both are 0, it
	// gets 40,000 games for each parameter, or a quarter of that for an exec: bot.
	Games int
	Time  time.Duration
	// EvalGames is how many fresh games measure the winner: by default an eighth of the search's.
	EvalGames int

	Seed    uint64
	Workers int // 0 for every core
	// Dir, if set, keeps the search. A later Run in it continues the search, up to its own budget.
	Dir string

	// Agents makes the candidates and their opponent. Its Notice is told of each candidate that crashes.
	Agents agents.Options
	// Progress, if set, is told how far each stage has come, by one goroutine at a time.
	Progress func(stage string, fraction float64)
}

// Result is the winner of a search.
type Result struct {
	Agent      string             `json:"agent"`
	Parameters map[string]float64 `json:"parameters"`
	Start      string             `json:"start"`
	Against    string             `json:"against"`
	// Result is on deals that had no part in the search. Its Difference is
	// from the starting point, and is nil if the starting point crashes.
	Result eval.Result `json:"result"`
	// Effects says how much each parameter matters, the largest first.
	Effects []Effect `json:"effects"`

	Generations int         `json:"generations"`
	Games       int         `json:"games"` // of the search
	Crashes     []Candidate `json:"crashes"`
}

// ErrBadSearch is wrapped by the error for parameters or a budget that no search can have.
var ErrBadSearch = errors.New("cannot tune")

func badSearch(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrBadSearch, fmt.Sprintf(format, args...))
}

// Run tunes a named agent. In the name, {NAME} stands for a parameter, as in "exec:./bot --patience {p}",
// and the search starts from the middle of its range. An agent that declares its parameters needs
// no braces, and starts from the values that its name gives it.
func Run(ctx context.Context, game env.Game, agent string, options Options) (Result, error) {
	space, err := newSpace(agent, options.Parameters, game)
	if err != nil {
		return Result{}, err
	}
	baselines := agents.Baselines(game)
	options.Against = cmp.Or(options.Against, baselines[len(baselines)-1])
	if options.Games == 0 && options.Time == 0 {
		if options.Games = 40_000 * len(space.parameters); agents.ParseName(agent).Kind == "exec" {
			options.Games /= 4
		}
	}
	if options.Progress == nil {
		options.Progress = func(string, float64) {}
	}
	if options.Agents.Notice == nil {
		options.Agents.Notice = func(string) {}
	}
	against, err := agents.New(options.Against, game, options.Agents)
	if err != nil {
		return Result{}, err
	}
	defer func() { _ = agents.Close(against) }() // its moves are all made

	s := &search{Options: options, game: game, space: space, against: against}
	if err := s.run(ctx); err != nil {
		return Result{}, err
	}
	return s.measure(ctx)
}
