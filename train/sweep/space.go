package sweep

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
)

// space is the settings to search: each of list, with each point of grid, with each sample of random.
type space struct {
	fixed   []*entry
	list    [][]*entry
	grid    []*entry // each a list of choices
	random  []distribution
	samples int
}

// pin replaces fixed settings with those of the command line. It refuses a setting that is varied twice, or is also pinned.
func (s *space) pin(flags []*entry) error {
	axes, varied := slices.Clone(s.grid), slices.Concat(s.list...)
	for _, d := range s.random {
		axes = append(axes, d.entry)
	}
	for _, e := range axes {
		if slices.ContainsFunc(varied, e.sameSetting) {
			return e.errorf("is varied in two ways: keep one")
		}
		varied = append(varied, e)
	}
	for _, e := range varied {
		if slices.ContainsFunc(flags, e.sameSetting) {
			return e.errorf("is varied here, and fixed on the command line: drop one")
		}
	}
	s.fixed = overlay(s.fixed, flags)
	return nil
}

// choices lists every value that the list and the grid offer.
func (s *space) choices() []*entry {
	all := slices.Concat(s.list...)
	for _, axis := range s.grid {
		all = append(all, axis.children...)
	}
	return all
}

// points lists the varied settings of each candidate.
func (s *space) points(seed uint64, seeds int) ([][]*entry, error) {
	if (s.samples > 0) != (s.random != nil) {
		return nil, errors.New("[random] and samples go together: a line such as samples = 20, at the top, sets the number of draws")
	}
	points, samples := s.list, max(s.samples, 1)
	if points == nil {
		points = [][]*entry{nil}
	}
	trials := float64(len(points)) * float64(samples) * float64(seeds)
	for _, axis := range s.grid {
		trials *= float64(len(axis.children))
	}
	if trials > maxTrials {
		return nil, fmt.Errorf("a sweep has at most %d trials, not %.0f", maxTrials, trials)
	}
	for _, axis := range s.grid {
		points = cross(points, len(axis.children), func(i int) []*entry { return axis.children[i : i+1] })
	}
	// Each setting has its own stream, so that adding samples or settings changes no other draw.
	return cross(points, samples, func(i int) (sample []*entry) {
		for _, d := range s.random {
			rng := env.NewRand(env.Nth(env.Stream(env.Stream(seed, "search"), d.key), i))
			sample = append(sample, d.draw(&rng))
		}
		return sample
	}), nil
}

// extremes moves a point to each choice and each end of a range in turn, so that
// a bad one is found even if it is never drawn.
func (s *space) extremes(point []*entry) (all [][]*entry) {
	for _, d := range s.random {
		choices := d.children
		if !d.isList() {
			choices = []*entry{d.at(d.least), d.at(d.most)}
		}
		for _, choice := range choices {
			all = append(all, overlay(point, []*entry{choice}))
		}
	}
	return all
}

// cross extends each point in each of n ways.
func cross(points [][]*entry, n int, way func(int) []*entry) (crossed [][]*entry) {
	for _, point := range points {
		for i := range n {
			crossed = append(crossed, slices.Concat(point, way(i)))
		}
	}
	return crossed
}

// overlay returns the settings of top, after those of base that they do not replace.
func overlay(base, top []*entry) []*entry {
	kept := slices.DeleteFunc(slices.Clone(base), func(e *entry) bool { return slices.ContainsFunc(top, e.sameSetting) })
	return append(kept, top...)
}

// sameSetting reports whether two keys are one, in the singular or the plural.
func (e *entry) sameSetting(other *entry) bool {
	return strings.TrimSuffix(e.key, "s") == strings.TrimSuffix(other.key, "s")
}
