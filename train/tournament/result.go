package tournament

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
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
	// MatchWinRate is laid out as Cross, and has the share of those games in which the agent had the highest total.
	// It is nil if some were played by a release that did not count them.
	MatchWinRate [][]*eval.Interval `json:"match_win_rate,omitempty"`
	// Indistinct lists the neighbours in Ratings that cannot be told apart.
	Indistinct [][2]string `json:"indistinct"`
	// Cycles lists agents of which each beats the next, and the last beats the first.
	Cycles [][]string `json:"cycles"`

	noun string // what to call an agent, if not that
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
	// MatchWinRate is the share of its games at those tables in which it had the highest total.
	MatchWinRate *eval.Interval `json:"match_win_rate,omitempty"`
}

// UnmarshalJSON refuses a result that lacks a score for a pair of its agents that met. One that counts no matches
// is from a plan of format 1, whose agents may have met unlike fields at the mixed tables. It then leaves those scores out.
func (r *Result) UnmarshalJSON(data []byte) error {
	type plain Result
	if err := json.Unmarshal(data, (*plain)(r)); err != nil {
		return err
	}
	if len(r.Ratings) < 2 || !r.fits(r.Cross) || r.MatchWinRate != nil && !r.fits(r.MatchWinRate) || r.Gauntlet && r.challenger() < 0 {
		return errors.New("its cross table does not match its ratings")
	}
	if game, err := env.Make(r.Table.Game, r.Table.Options); r.MatchWinRate == nil && (err != nil || !symmetric(len(r.Ratings), game.Spec().Players)) {
		for i := range r.Ratings {
			r.Ratings[i].Mixed = nil
		}
	}
	return nil
}

func (r *Result) fits(table [][]*eval.Interval) bool {
	for a, row := range table {
		if len(table) != len(r.Ratings) || len(row) != len(table) {
			return false
		}
		for b, cell := range row {
			if met := a != b && (!r.Gauntlet || r.Ratings[a].Index == 0 || r.Ratings[b].Index == 0); met != (cell != nil) {
				return false
			}
		}
	}
	return len(table) > 0
}

// totals sums up the shards of a plan, one at a time.
type totals struct {
	plan         Plan
	design       *design
	cross, mixed []figures // as a part's, over all the agents
	uncounted    bool      // some part has no matches
	pool         pool
}

// figures is how an agent fared at one kind of table.
type figures struct{ score, matches eval.Tally }

func newTotals(plan Plan, d *design) *totals {
	n := len(plan.Agents)
	return &totals{plan: plan, design: d, cross: make([]figures, n*n), mixed: make([]figures, n)}
}

func (t *totals) add(s *shard) {
	playing := t.plan.playing()
	t.pool.add(playing, s.Parts)
	for _, p := range s.Parts {
		t.uncounted = t.uncounted || p.Matches == nil
		merge := func(dst *figures, scores []eval.Tally, cell int) {
			if dst.score.Merge(scores[cell]); p.Matches != nil {
				dst.matches.Merge(p.Matches[cell])
			}
		}
		for cell := range p.Cross {
			a, b := p.Agents[cell/len(p.Agents)], p.Agents[cell%len(p.Agents)]
			merge(&t.cross[a*len(t.plan.Agents)+b], p.Cross, cell)
		}
		if t.design.balanced && len(p.Mixed) == len(playing) { // or else the agents met unlike fields, and their scores do not compare
			for cell, agent := range p.Agents {
				merge(&t.mixed[agent], p.Mixed, cell)
			}
		}
	}
}

// intervals returns nil for what was not played, or not counted.
func (t *totals) intervals(f figures) (score, matches *eval.Interval) {
	if f.score.Samples() > 0 {
		if score = new(f.score.Interval(-1, 1)); !t.uncounted {
			matches = new(f.matches.Interval(0, 1))
		}
	}
	return score, matches
}

func (t *totals) result(ctx context.Context) (*Result, error) {
	plan, n := t.plan, len(t.plan.Agents)
	fit, err := t.pool.rate(ctx, plan.Seed)
	if err != nil {
		return nil, err
	}
	r := &Result{
		Format: resultFormat, Table: plan.Table, Seed: plan.Seed, Gauntlet: plan.Gauntlet,
		Games: plan.Sets * t.design.games(t.design.groups), Sets: plan.Sets, Indistinct: [][2]string{},
	}
	playing, labels := plan.playing(), plan.labels()
	of := func(ratings []float64, agent int) float64 { return ratings[slices.Index(playing, agent)] }
	for _, a := range playing {
		i := fit.interval(func(ratings []float64) float64 { return of(ratings, a) })
		rating := Rating{Agent: labels[a], Index: a, Rating: i.Mean, Low: i.Low, High: i.High}
		if rating.Mixed, rating.MatchWinRate = t.intervals(t.mixed[a]); plan.label(a) != "" {
			rating.FullName = plan.Agents[a]
		}
		r.Ratings = append(r.Ratings, rating)
	}
	slices.SortStableFunc(r.Ratings, func(a, b Rating) int { return cmp.Compare(b.Rating, a.Rating) })
	for rank, a := range r.Ratings {
		scores, matches := make([]*eval.Interval, len(playing)), make([]*eval.Interval, len(playing))
		for column, b := range r.Ratings {
			scores[column], matches[column] = t.intervals(t.cross[a.Index*n+b.Index])
		}
		if r.Cross = append(r.Cross, scores); !t.uncounted {
			r.MatchWinRate = append(r.MatchWinRate, matches)
		}
		if rank+1 < len(playing) {
			next := r.Ratings[rank+1]
			lead := fit.interval(func(ratings []float64) float64 { return of(ratings, a.Index) - of(ratings, next.Index) })
			r.Ratings[rank].Lead = &lead
			if lead.Low <= 0 {
				r.Indistinct = append(r.Indistinct, [2]string{a.Agent, next.Agent})
			}
		}
	}
	r.Cycles = r.findCycles()
	return r, nil
}

// Renamed returns a copy of the result in which the agents have other names, and its text calls each by a noun.
func (r *Result) Renamed(noun string, rename func(name string) string) *Result {
	c := *r
	c.noun = noun
	c.Ratings, c.Indistinct, c.Cycles = slices.Clone(r.Ratings), slices.Clone(r.Indistinct), slices.Clone(r.Cycles)
	for i, rating := range r.Ratings {
		c.Ratings[i].Agent = rename(rating.Agent)
	}
	for i, pair := range r.Indistinct {
		c.Indistinct[i] = [2]string{rename(pair[0]), rename(pair[1])}
	}
	for i, cycle := range r.Cycles {
		c.Cycles[i] = nil
		for _, name := range cycle {
			c.Cycles[i] = append(c.Cycles[i], rename(name))
		}
	}
	return &c
}

// challenger returns the rank of the agent that a gauntlet is for.
func (r *Result) challenger() int {
	return slices.IndexFunc(r.Ratings, func(r Rating) bool { return r.Index == 0 })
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
