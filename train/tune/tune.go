// Package tune searches for the parameters with which an agent scores best.
//
// The search is CMA-ES. Each generation draws candidates around a mean, plays them all on
// the same deals, and moves the mean towards the better ones. Later generations differ less, and so play
// more games. The best single score is mostly luck, so the winner is the average of the later means. docs/heuristics.md has an example.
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
	// Start has the values to start from, and to measure the winner against, by name. One that it
	// lacks is the agent's default or, for a {NAME}, the middle of the range.
	Start map[string]float64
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
	// MidRange names the parameters that had no value to start from. If there are any,
	// the start is nobody's choice, and a gain over it is no gain for the agent's author.
	MidRange []string `json:"mid_range"`
	Against  string   `json:"against"`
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
// and the search starts from its Options.Start. An agent that declares its parameters needs
// no braces, and starts from the values that its name gives it.
func Run(ctx context.Context, game env.Game, agent string, options Options) (Result, error) {
	space, err := newSpace(agent, options, game)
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
	s := &search{Options: options, game: game, space: space}
	if least := population(len(space.parameters)) * s.gamesEach(0); s.Games < 0 || s.Games > 0 && s.Games < least {
		return Result{}, badSearch("one generation takes %d games, and the budget is %d", least, s.Games)
	}
	folder, err := s.openFolder(ctx)
	if err != nil {
		return Result{}, err
	}
	defer folder.close()
	if s.against, err = agents.New(s.Against, game, options.Agents); err != nil {
		return Result{}, err
	}
	defer func() { _ = agents.Close(s.against) }() // its moves are all made
	if err := s.run(ctx, folder); err != nil {
		return Result{}, err
	}
	return s.measure(ctx)
}
