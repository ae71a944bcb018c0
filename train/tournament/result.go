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
	Format  int       `json:"format"`
	Table   env.Table `json:"table"`
	Seed    uint64    `json:"seed"`
	Games   int       `json:"games"`
	Sets    int       `json:"sets"`
	Ratings []Rating  `json:"ratings"` // best first
	// Cross[a][b] is the score of Ratings[a] among copies of Ratings[b], and nil where a is b.
	Cross [][]*eval.Interval `json:"cross"`
	// Indistinct lists the neighbours in Ratings that cannot be told apart.
	Indistinct [][2]string `json:"indistinct"`
	// Cycles lists agents of which each beats the next, and the last beats the first.
	Cycles [][]string `json:"cycles"`
}

// Rating is an agent's strength on the Elo scale, where the mean of all is 0.
type Rating struct {
	Agent  string  `json:"agent"`
	Index  int     `json:"index"` // in the plan's Agents
	Rating float64 `json:"rating"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	// Lead is this rating less the next one, and nil for the last.
	Lead *eval.Interval `json:"lead,omitempty"`
	// Mixed is the score at mixed tables, and nil where there were none.
	Mixed *eval.Interval `json:"mixed,omitempty"`
}

// merge sums up all the shards of a plan, which it reads one at a time.
func merge(ctx context.Context, plan Plan, d *design, read func(number int) (*shard, error)) (*Result, error) {
	n, labels := len(plan.Agents), plan.labels()
	cross, mixed, all := make([]eval.Tally, n*n), make([]eval.Tally, n), new(pool)
	for number := range plan.Shards() {
		s, err := read(number)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for i := range cross {
			cross[i].Merge(s.Cross[i])
		}
		for i := range mixed {
			mixed[i].Merge(s.Mixed[i])
		}
		all.add(&s.evidence)
	}
	fit, err := all.rate(ctx, plan.Seed)
	if err != nil {
		return nil, err
	}

	r := &Result{
		Format: format, Table: plan.Table, Seed: plan.Seed,
		Games: plan.Sets * d.gamesPerSet(), Sets: plan.Sets, Indistinct: [][2]string{},
	}
	for a, label := range labels {
		rating := fit.interval(func(ratings []float64) float64 { return ratings[a] })
		r.Ratings = append(r.Ratings,
			Rating{Agent: label, Index: a, Rating: rating.Mean, Low: rating.Low, High: rating.High, Mixed: score(mixed[a])})
	}
	slices.SortStableFunc(r.Ratings, func(a, b Rating) int { return cmp.Compare(b.Rating, a.Rating) })
	for rank, a := range r.Ratings {
		row := make([]*eval.Interval, n)
		for column, b := range r.Ratings {
			row[column] = score(cross[a.Index*n+b.Index])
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
		return a != b && ab.Mean-ba.Mean > widen*(ab.Mean-ab.Low+ba.High-ba.Mean)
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
