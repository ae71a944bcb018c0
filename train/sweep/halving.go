package sweep

import (
	"cmp"
	"slices"

	"github.com/rlcard/rlcard/train/eval"
)

// entrant is a candidate, and how it has fared.
type entrant struct {
	candidate int
	trials    []int       // by seed
	outcomes  [][]outcome // by each stage that it entered, then by seed
}

// scores returns each seed's score in a stage, or nil if any has none: the mean of the others would flatter it.
func (e *entrant) scores(stage int) (scores []eval.Interval) {
	for _, o := range e.outcomes[stage] {
		if o.Score == nil {
			return nil
		}
		scores = append(scores, *o.Score)
	}
	return scores
}

func (e *entrant) total(stage int) (sum float64) {
	for _, score := range e.scores(stage) {
		sum += score.Mean
	}
	return sum
}

// bestTrial returns the trial that scored most in a stage.
func (e *entrant) bestTrial(stage int) int {
	scores := e.scores(stage)
	best := slices.MaxFunc(scores, func(a, b eval.Interval) int { return cmp.Compare(a.Mean, b.Mean) })
	return e.trials[slices.Index(scores, best)]
}

// halve follows a group of candidates through successive halving, up to and into the last stage.
// It returns them all, and those that enter that stage: after the first, the best first.
func (s *Sweep) halve(group []int, last int) (all, survivors []*entrant, err error) {
	for _, candidate := range group {
		all = append(all, &entrant{candidate: candidate, trials: s.plan.trialsOf(candidate)})
	}
	survivors = slices.Clone(all)
	for stage := 0; ; stage++ {
		for _, e := range survivors {
			e.outcomes = append(e.outcomes, make([]outcome, len(e.trials)))
			for seed, trial := range e.trials {
				if e.outcomes[stage][seed], err = s.outcome(trial, stage); err != nil {
					return nil, nil, err
				}
			}
		}
		if stage >= last {
			return all, survivors, nil
		}
		keep := (len(survivors) + s.plan.Factor - 1) / s.plan.Factor
		if stage == s.plan.Rungs-1 {
			keep = s.plan.Finalists
		}
		survivors = slices.DeleteFunc(survivors, func(e *entrant) bool { return e.scores(stage) == nil })
		slices.SortFunc(survivors, func(a, b *entrant) int {
			return cmp.Or(cmp.Compare(b.total(stage), a.total(stage)), a.candidate-b.candidate)
		})
		survivors = survivors[:min(keep, len(survivors))]
	}
}
