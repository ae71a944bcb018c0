package sweep

import (
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/env"
)

// space is the settings to search: each of list, with each point of grid, with each sample of random.
type space struct {
	fixed   []entry
	list    [][]entry
	grid    []entry // each a list of choices
	random  []distribution
	samples entry
}

func (s *space) take(e entry) error {
	switch e.key {
	case "samples":
		s.samples = e
		return nil
	case "list":
		if !e.isList() || len(e.children) == 0 {
			return e.errorf("start each set of hand-picked settings with [[list]]")
		}
		for _, item := range e.children {
			s.list = append(s.list, item.children)
			if err := each(item, checkSetting); err != nil {
				return err
			}
		}
		return nil
	case "grid":
		s.grid = e.children
		return each(e, checkChoices)
	case "random":
		return each(e, s.takeRandom)
	}
	s.fixed = append(s.fixed, e)
	return checkSetting(e)
}

func each(table entry, take func(entry) error) error {
	if !table.isTable() {
		return table.errorf("%s must be a table of settings", table.key)
	}
	for _, e := range table.children {
		if err := take(e); err != nil {
			return err
		}
	}
	return nil
}

func checkChoices(e entry) error {
	if _, err := kindOf(e); err != nil {
		return err
	}
	if !e.isList() || len(e.children) == 0 {
		return e.errorf("%s must be a list of the values to try, in square brackets", e.key)
	}
	for _, choice := range e.children {
		if err := checkSetting(choice); err != nil {
			return err
		}
	}
	return nil
}

// extremes moves a point to each choice and each end of a range in turn, so that
// a bad one is found even if it is never drawn.
func (s *space) extremes(point []entry) (all [][]entry) {
	for _, d := range s.random {
		choices := d.children
		if !d.isList() {
			choices = []entry{d.at(d.least), d.at(d.most)}
		}
		for _, choice := range choices {
			all = append(all, overlay(point, []entry{choice}))
		}
	}
	return all
}

// points lists the varied settings of each candidate.
func (s *space) points(seed uint64, limit int) ([][]entry, error) {
	if err := s.checkOverlap(); err != nil {
		return nil, err
	}
	points := s.list
	if points == nil {
		points = [][]entry{nil}
	}
	samples, err := s.sampleCount()
	if err != nil {
		return nil, err
	}
	count := float64(len(points)) * float64(samples)
	for _, axis := range s.grid {
		count *= float64(len(axis.children))
	}
	if count > float64(limit) {
		return nil, fmt.Errorf("a sweep has at most %d trials, which with these seeds is %d sets of settings, not %.0f",
			maxTrials, limit, count)
	}
	for _, axis := range s.grid {
		points = cross(points, len(axis.children), func(i int) []entry { return axis.children[i : i+1] })
	}
	// Each setting has its own stream, so that adding samples or settings changes no other draw.
	return cross(points, samples, func(i int) (sample []entry) {
		for _, d := range s.random {
			rng := env.NewRand(env.Nth(env.Stream(env.Stream(seed, "search"), d.key), i))
			sample = append(sample, d.draw(&rng))
		}
		return sample
	}), nil
}

func (s *space) sampleCount() (int, error) {
	switch given := s.samples.line > 0; {
	case given && s.random == nil:
		return 0, s.samples.errorf("samples needs a [random] table to draw from")
	case given:
		return s.samples.count(1, maxTrials)
	case s.random != nil:
		return 0, s.random[0].errorf("[random] needs a number of draws: put samples = 20 at the top of the file")
	}
	return 1, nil
}

// axes lists the settings of the grid and of the random search.
func (s *space) axes() []entry {
	axes := slices.Clone(s.grid)
	for _, d := range s.random {
		axes = append(axes, d.entry)
	}
	return axes
}

// pin replaces fixed settings with those of the command line. It refuses one that the file varies.
func (s *space) pin(flags []entry) error {
	for _, e := range append(slices.Concat(s.list...), s.axes()...) {
		if slices.ContainsFunc(flags, e.sameSetting) {
			return e.errorf("%s is varied here, and fixed on the command line: drop one", e.key)
		}
	}
	s.fixed = append(flags, without(s.fixed, flags)...) // first, so that a clash is put down to a line
	return nil
}

// checkOverlap refuses a setting that is varied in two ways.
func (s *space) checkOverlap() error {
	varied := slices.Concat(s.list...)
	for _, e := range s.axes() {
		if at := slices.IndexFunc(varied, e.sameSetting); at >= 0 {
			return e.errorf("%s is also varied on line %d: keep one", e.key, varied[at].line)
		}
		varied = append(varied, e)
	}
	return nil
}

// cross extends each point in each of n ways.
func cross(points [][]entry, n int, way func(int) []entry) (crossed [][]entry) {
	for _, point := range points {
		for i := range n {
			crossed = append(crossed, slices.Concat(point, way(i)))
		}
	}
	return crossed
}

// overlay returns the settings of top, after those of base that they do not replace.
func overlay(base, top []entry) []entry { return append(without(base, top), top...) }

func without(entries, others []entry) []entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return slices.ContainsFunc(others, e.sameSetting) })
}
