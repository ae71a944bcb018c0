package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// Effect is how much one parameter matters.
type Effect struct {
	Parameter
	Start float64 `json:"start"`
	Best  float64 `json:"best"`
	// AtLow and AtHigh are what the winner's score gains when this parameter
	// alone is put at that end of its range. They are nil if that crashes.
	AtLow  *eval.Interval `json:"at_low"`
	AtHigh *eval.Interval `json:"at_high"`
}

// size is the larger of the two changes.
func (e Effect) size() (size float64) {
	for _, change := range []*eval.Interval{e.AtLow, e.AtHigh} {
		if change != nil {
			size = max(size, change.Mean, -change.Mean)
		}
	}
	return size
}

// measure plays the winner on fresh deals, beside the starting point.
func (s *search) measure(ctx context.Context) (r Result, err error) {
	r = Result{
		Start: s.space.name(s.space.start), MidRange: s.space.midRange, Against: s.Against, Parameters: map[string]float64{},
		Generations: len(s.generations), Games: s.games, Crashes: crashesIn(slices.Concat(s.generations...)),
	}
	options := eval.Options{
		Games: cmp.Or(s.EvalGames, max(s.games/8, s.gamesEach(len(s.generations)))), Seed: env.Stream(s.Seed, "winner"), Workers: s.Workers,
		Progress: func(_ string, fraction float64) { s.Progress("measuring the winner", fraction) },
	}
	finalists, start := s.finalists(), r.Start
	for len(finalists) > 0 {
		r.Agent = s.space.name(finalists[0])
		var crashed crash
		if r.Result, err = s.play(ctx, r.Agent, start, options); !errors.As(err, &crashed) {
			break
		}
		s.Agents.Notice(fmt.Sprintf("%s crashed on the fresh deals: %.200s", crashed.agent, firstLine(err.Error())))
		if crashed.agent == start {
			start = ""
		} else {
			finalists = finalists[1:]
		}
	}
	if len(finalists) == 0 {
		return r, errors.New("the search has no winner, since all its last candidates crashed")
	} else if err != nil {
		return r, err
	}
	for i, p := range s.space.parameters {
		r.Parameters[p.Name] = finalists[0][i]
	}
	r.Effects, err = s.effects(ctx, finalists[0], max(options.Games/len(s.space.parameters)/2, 1))
	return r, err
}

// effects moves each parameter of the winner in turn to the ends of its range.
func (s *search) effects(ctx context.Context, best []float64, games int) (all []Effect, err error) {
	options := eval.Options{Games: games, Seed: env.Stream(s.Seed, "effects"), Workers: s.Workers}
	change := func(i int, value float64) (*eval.Interval, error) {
		moved := slices.Clone(best)
		moved[i] = value
		result, err := s.play(ctx, s.space.name(moved), s.space.name(best), options)
		if errors.As(err, new(crash)) {
			return nil, nil
		}
		return result.Difference, err
	}
	for i, p := range s.space.parameters {
		s.Progress("weighing the parameters", share(i, len(best)))
		e := Effect{Parameter: p, Start: s.space.start[i], Best: best[i]}
		if e.AtLow, err = change(i, p.Low); err != nil {
			return nil, err
		}
		if e.AtHigh, err = change(i, p.High); err != nil {
			return nil, err
		}
		all = append(all, e)
	}
	slices.SortStableFunc(all, func(a, b Effect) int { return cmp.Compare(b.size(), a.size()) })
	return all, nil
}
