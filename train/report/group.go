package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/internal/chart"
	"github.com/rlcard/rlcard/train/internal/seeds"
)

// group is the runs of one set of settings, which differ only in their seeds.
type group struct {
	name        string
	runs        []Run
	sharedDeals bool // the runs were scored on the same deals
}

type groups []group

// groupSeeds puts finished runs together that differ only in their seeds, whatever order they come in. A seed that
// comes twice is no second sample, and so begins another group. Each unfinished run has a group of its own, after the rest.
func groupSeeds(runs []Run) (all groups, err error) {
	runs = slices.SortedStableFunc(slices.Values(runs), func(a, b Run) int { return cmp.Compare(a.Name, b.Name) })
	unfinished := slices.DeleteFunc(slices.Clone(runs), Run.finished)
	for _, r := range append(slices.DeleteFunc(runs, func(r Run) bool { return !r.finished() }), unfinished...) {
		at := slices.IndexFunc(all, func(g group) bool {
			return r.finished() && maps.Equal(g.runs[0].settings(), r.settings()) &&
				!slices.ContainsFunc(g.runs, func(other Run) bool { return other.Config.Seed == r.Config.Seed })
		})
		if at < 0 {
			at, all = len(all), append(all, group{name: r.Name})
		}
		if all[at].runs = append(all[at].runs, r); len(all) > chart.MaxSeries {
			return nil, fmt.Errorf("a report compares at most %d runs, not counting those that differ only in their seed", chart.MaxSeries)
		}
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%w: there are no runs", ErrBadRequest)
	}
	varied := all.varied()
	for i, g := range all {
		var settings []string
		for _, name := range varied {
			settings = append(settings, name+"="+cmp.Or(g.runs[0].settings()[name], "default"))
		}
		if len(g.runs) > 1 {
			all[i].name = cmp.Or(strings.Join(settings, " "), g.runNames())
		} else if len(all) > 1 && !g.runs[0].finished() {
			all[i].name += " (unfinished)"
		}
	}
	return all, nil
}

// settings lists the config, but for its seed, and its table's options, as they would be typed.
func (r Run) settings() map[string]string {
	settings := map[string]string{}
	for _, field := range fields.Of(&r.Config) {
		if !slices.Contains([]string{"format", "options", "seed"}, field.Name) && field.String() != "" {
			settings[field.Name] = field.String()
		}
	}
	for name, value := range r.Config.Options {
		settings[name] = strings.Trim(fmt.Sprint(value), "[]")
	}
	return settings
}

// varied lists the settings in which the groups differ.
func (all groups) varied() (names []string) {
	first := all[0].runs[0].settings()
	for _, g := range all {
		own := g.runs[0].settings()
		for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(first)), maps.Keys(own)) {
			if own[name] != first[name] {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (all groups) runs() (runs []Run) {
	for _, g := range all {
		runs = append(runs, g.runs...)
	}
	return runs
}

// finished returns the groups of runs that have finished, which come first.
func (all groups) finished() groups {
	return slices.DeleteFunc(slices.Clone(all), func(g group) bool { return !g.runs[0].finished() })
}

// apart returns a group for each run.
func (g group) apart() (all groups) {
	for _, r := range g.runs {
		all = append(all, group{name: r.Name, runs: []Run{r}})
	}
	return all
}

func (g group) list(of func(Run) any) string {
	var items []string
	for _, r := range g.runs {
		items = append(items, fmt.Sprint(of(r)))
	}
	return strings.Join(items, ", ")
}

func (g group) runNames() string { return g.list(func(r Run) any { return r.Name }) }

// label names a group in a grid, with its runs in small print.
func (g group) label() cell {
	if len(g.runs) == 1 || g.name == g.runNames() {
		return text(g.name)
	}
	return cell{Text: g.name, Detail: g.runNames()}
}

// mean sums up a score of each seed. A single seed keeps its own interval, which covers only the deals.
func (g group) mean(scores []eval.Interval) eval.Interval {
	if len(scores) == 1 {
		return scores[0]
	} else if g.sharedDeals {
		return seeds.MeanOnSharedDeals(scores)
	}
	return seeds.Mean(scores)
}

// curve returns the mean of the seeds' curves, and how many had one. It has a point for each of the
// shortest curve's, at which the others are read off by interpolation, and so it ends where that one does.
func (g group) curve(of func(Run) []chart.Point, mean func([]eval.Interval) eval.Interval) (points []chart.Point, count int) {
	var curves [][]chart.Point
	for _, r := range g.runs {
		if curve := of(r); curve != nil {
			curves = append(curves, curve)
		}
	}
	if curves == nil {
		return nil, 0
	}
	for _, at := range slices.MinFunc(curves, func(a, b []chart.Point) int { return cmp.Compare(a[len(a)-1].X, b[len(b)-1].X) }) {
		var scores []eval.Interval
		for _, curve := range curves {
			if at.X >= curve[0].X {
				scores = append(scores, interpolate(curve, at.X))
			}
		}
		if len(scores) == len(curves) {
			points = append(points, chart.Point{X: at.X, Y: mean(scores)})
		}
	}
	return points, len(curves)
}

// interpolate reads a curve at a place between its ends.
func interpolate(curve []chart.Point, x float64) eval.Interval {
	next := slices.IndexFunc(curve, func(p chart.Point) bool { return p.X >= x })
	if next <= 0 || curve[next].X == x {
		return curve[max(next, 0)].Y
	}
	a, b := curve[next-1], curve[next]
	between := func(from, to float64) float64 { return from + (to-from)*(x-a.X)/(b.X-a.X) }
	return eval.Interval{Mean: between(a.Y.Mean, b.Y.Mean), Low: between(a.Y.Low, b.Y.Low), High: between(a.Y.High, b.Y.High)}
}
