package tournament

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// Result is a finished tournament. Every interval is a 95% one.
type Result struct {
	Format int       `json:"format"`
	Table  env.Table `json:"table"`
	Seed   uint64    `json:"seed"`
	Games  int       `json:"games"`
	Sets   int       `json:"sets"`
	// Gauntlet reports that the agents met only the one whose Index is 0.
	Gauntlet bool     `json:"gauntlet,omitempty"`
	Ratings  []Rating `json:"ratings"` // best first
	// Cross[a][b] is the score of Ratings[a] among copies of Ratings[b], and nil where
	// a is b, or the two did not meet.
	Cross [][]*eval.Interval `json:"cross"`
	// Indistinct lists the neighbours in Ratings that cannot be told apart.
	Indistinct [][2]string `json:"indistinct"`
	// Cycles lists agents of which each beats the next, and the last beats the first.
	Cycles [][]string `json:"cycles"`
}

// Rating is an agent's strength on the Elo scale, where the mean of all is 0.
type Rating struct {
	Agent    string  `json:"agent"`               // its label, or else its name
	FullName string  `json:"full_name,omitempty"` // the name of an agent that has a label
	Index    int     `json:"index"`               // in the plan's Agents
	Rating   float64 `json:"rating"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
	// Lead is this rating less the next one, and nil for the last.
	Lead *eval.Interval `json:"lead,omitempty"`
	// Mixed is the score at mixed tables, and nil where there were none, or none that all shared alike.
	Mixed *eval.Interval `json:"mixed,omitempty"`
}

// totals sums up the shards of a plan, one at a time.
type totals struct {
	plan         Plan
	design       *design
	cross, mixed []eval.Tally // as a part's, over all the agents
	pool         pool
}

func newTotals(plan Plan, d *design) *totals {
	n := len(plan.Agents)
	return &totals{plan: plan, design: d, cross: make([]eval.Tally, n*n), mixed: make([]eval.Tally, n)}
}

func (t *totals) add(s *shard) {
	n := len(t.plan.Agents)
	t.pool.add(n, s.Parts)
	for _, p := range s.Parts {
		for cell, tally := range p.Cross {
			a, b := p.Agents[cell/len(p.Agents)], p.Agents[cell%len(p.Agents)]
			t.cross[a*n+b].Merge(tally)
		}
		if t.design.balanced && len(p.Mixed) == n { // or else the agents met unlike fields, and their scores do not compare
			for a, tally := range p.Mixed {
				t.mixed[a].Merge(tally)
			}
		}
	}
}

func (t *totals) result(ctx context.Context) (*Result, error) {
	plan, n := t.plan, len(t.plan.Agents)
	fit, err := t.pool.rate(ctx, plan.Seed)
	if err != nil {
		return nil, err
	}
	r := &Result{
		Format: format, Table: plan.Table, Seed: plan.Seed, Gauntlet: plan.Gauntlet,
		Games: plan.Sets * t.design.games(t.design.groups), Sets: plan.Sets, Indistinct: [][2]string{},
	}
	for a, label := range plan.labels() {
		rating := fit.interval(func(ratings []float64) float64 { return ratings[a] })
		r.Ratings = append(r.Ratings,
			Rating{Agent: label, Index: a, Rating: rating.Mean, Low: rating.Low, High: rating.High, Mixed: score(t.mixed[a])})
		if plan.label(a) != "" {
			r.Ratings[a].FullName = plan.Agents[a]
		}
	}
	slices.SortStableFunc(r.Ratings, func(a, b Rating) int { return cmp.Compare(b.Rating, a.Rating) })
	for rank, a := range r.Ratings {
		row := make([]*eval.Interval, n)
		for column, b := range r.Ratings {
			row[column] = score(t.cross[a.Index*n+b.Index])
		}
		r.Cross = append(r.Cross, row)
		if rank+1 < n {
			next := r.Ratings[rank+1]
			lead := fit.interval(func(ratings []float64) float64 { return ratings[a.Index] - ratings[next.Index] })
			r.Ratings[rank].Lead = &lead
			if lead.Low <= 0 {
				r.Indistinct = append(r.Indistinct, [2]string{a.Agent, next.Agent})
			}
		}
	}
	r.Cycles = r.findCycles()
	return r, nil
}

// challenger returns the rank of the agent that a gauntlet is for.
func (r *Result) challenger() int {
	return slices.IndexFunc(r.Ratings, func(r Rating) bool { return r.Index == 0 })
}

func score(t eval.Tally) *eval.Interval {
	if t.Samples() == 0 {
		return nil
	}
	return new(t.Interval(-1, 1))
}

// findCycles returns the shortest cycle through each agent that is on one, unless an earlier cycle has shown it.
func (r *Result) findCycles() [][]string {
	// One agent beats another if it scores more among the other's copies than the other
	// does among its own. The intervals are widened to hold for all the pairs at once.
	n := len(r.Ratings)
	widen := distuv.UnitNormal.Quantile(1-0.05/float64(n*(n-1))) / distuv.UnitNormal.Quantile(0.975)
	beats := func(a, b int) bool {
		ab, ba := r.Cross[a][b], r.Cross[b][a]
		return ab != nil && ab.Mean-ba.Mean > widen*(ab.Mean-ab.Low+ba.High-ba.Mean)
	}
	cycles, shown := [][]string{}, make([]bool, n)
	for start := range n {
		if shown[start] {
			continue
		}
		var names []string
		for _, a := range shortestCycle(start, n, beats) {
			names, shown[a] = append(names, r.Ratings[a].Agent), true
		}
		if names != nil {
			cycles = append(cycles, names)
		}
	}
	return cycles
}

// shortestCycle searches breadth first for a way from start back to start.
func shortestCycle(start, n int, beats func(a, b int) bool) []int {
	paths := make([][]int, n)
	paths[start] = []int{start}
	for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
		a := queue[0]
		if beats(a, start) {
			return paths[a]
		}
		for b := range n {
			if paths[b] == nil && beats(a, b) {
				paths[b], queue = append(slices.Clone(paths[a]), b), append(queue, b)
			}
		}
	}
	return nil
}
