package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// Candidate is a set of values, and how it fared in its generation.
type Candidate struct {
	Agent  string    `json:"agent"`
	Values []float64 `json:"values"`
	Score  float64   `json:"score"`
	Error  string    `json:"error,omitempty"` // why it crashed
}

func (c Candidate) fitness() float64 {
	if c.Error != "" {
		return math.Inf(-1)
	}
	return c.Score
}

func fitnessOf(generation []Candidate) (all []float64) {
	for _, c := range generation {
		all = append(all, c.fitness())
	}
	return all
}

// search is one Run.
type search struct {
	Options
	game    env.Game
	space   space
	against agents.Agent

	generations [][]Candidate
	games       int  // that they played
	method      *cma // which has been told of them, unless they are all from a file of format 1
}

// gamesEach returns the games of each candidate in a generation. Later ones differ less, and so play
// more. The budget has no say in it, so that a longer search starts just as a shorter one does.
func (s *search) gamesEach(generation int) int {
	return (8 + 2*generation) * s.game.Spec().Players
}

// run plays generations until the budget is spent. It takes those that are in the folder from there.
func (s *search) run(ctx context.Context, folder *folder) error {
	size, start := population(len(s.space.parameters)), time.Now()
	if s.Time > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, s.Time, errTimeUp)
		defer cancel()
	}
	for n := 0; s.Games == 0 || s.games+size*s.gamesEach(n) <= s.Games; n++ {
		if n == folder.Inherited {
			origin := s.space.start
			if finalists := s.finalists(); finalists != nil {
				origin = finalists[0]
			}
			s.method = s.space.newCMA(origin, env.Stream(s.Seed, "candidates"))
		}
		var points [][]float64
		if s.method != nil {
			points = s.method.ask()
		}
		if n == len(folder.Generations) {
			generation, err := s.playGeneration(ctx, n, points)
			if errors.Is(context.Cause(ctx), errTimeUp) {
				break
			} else if err != nil {
				return err
			}
			if err := folder.add(generation); err != nil {
				return err
			}
			s.Progress("searching", max(share(s.games, s.Games), share(time.Since(start), s.Time)))
		}
		s.generations, s.games = folder.Generations[:n+1], s.games+size*s.gamesEach(n)
		if s.method != nil {
			s.method.tell(fitnessOf(s.generations[n]))
		}
	}
	if s.generations == nil {
		return fmt.Errorf("the first generation took longer than the search's %v", s.Time)
	}
	return nil
}

var errTimeUp = errors.New("the time is up")

// share returns how much of a limit has been used, or 0 if there is no limit.
func share[N int | time.Duration](used, limit N) float64 {
	if limit == 0 {
		return 0
	}
	return float64(used) / float64(limit)
}

// playGeneration scores each candidate on the same deals.
func (s *search) playGeneration(ctx context.Context, n int, points [][]float64) ([]Candidate, error) {
	generation := make([]Candidate, len(points))
	options := eval.Options{Games: s.gamesEach(n), Seed: env.Nth(env.Stream(s.Seed, "search"), n), Workers: 1}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(s.Workers, runtime.GOMAXPROCS(0)))
	for i, x := range points {
		c := &generation[i]
		c.Values = s.space.at(x)
		c.Agent = s.space.name(c.Values)
		group.Go(func() error {
			result, err := s.play(ctx, c.Agent, "", options)
			if c.Score = result.Score.Mean; errors.As(err, new(crash)) {
				c.Score, c.Error, err = 0, err.Error(), nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	crashed := crashesIn(generation)
	if n == 0 && len(crashed) == len(generation) {
		return nil, fmt.Errorf("every candidate of the first generation crashed, such as %s: %s", crashed[0].Agent, crashed[0].Error)
	}
	for _, c := range crashed {
		s.Agents.Notice(fmt.Sprintf("%s crashed, and counts as the worst: %.200s", c.Agent, firstLine(c.Error)))
	}
	return generation, nil
}

func crashesIn(candidates []Candidate) []Candidate {
	return slices.DeleteFunc(append([]Candidate{}, candidates...), func(c Candidate) bool { return c.Error == "" })
}

// finalists returns the values to measure, in order of preference. The first is the method's best.
// If that crashes, the better halves of the last generations stand in: their mean, and then each of them.
func (s *search) finalists() (all [][]float64) {
	for _, generation := range slices.Backward(s.generations[len(s.generations)*3/4:]) {
		ranked := slices.SortedStableFunc(slices.Values(generation), func(a, b Candidate) int { return cmp.Compare(b.fitness(), a.fitness()) })
		for _, c := range ranked[:len(ranked)/2] {
			if c.Error == "" {
				all = append(all, c.Values)
			}
		}
	}
	if all == nil {
		return nil
	}
	mean := make([]float64, len(s.space.parameters))
	for i, p := range s.space.parameters {
		for _, values := range all {
			mean[i] += values[i] / float64(len(all))
		}
		mean[i] = p.round(mean[i])
	}
	if all = slices.Insert(all, 0, mean); s.method != nil && s.method.means != nil {
		all = slices.Insert(all, 0, s.space.at(s.method.best()))
	}
	return all
}
