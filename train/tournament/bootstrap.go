package tournament

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/stats"
	"github.com/rlcard/rlcard/train/eval"
)

const (
	resamples = 200
	eloScale  = 400 / math.Ln10 // rating points for each unit of strength
)

// pool holds the evidence of each shard, over one list of fields.
type pool struct {
	evidence // its Wins and Times are those of the latest weigh
	shards   []counts
}

// counts is the evidence of one shard.
type counts struct {
	wins, times []float64
	fields      []int // in the pool's list, for each of times
}

// add takes the parts of one shard. The pool knows an agent by its place among those playing.
func (p *pool) add(playing []int, parts []*part) {
	c := counts{wins: make([]float64, len(playing))}
	place := func(agent int) int { at, _ := slices.BinarySearch(playing, agent); return at }
	for _, part := range parts {
		for i, agent := range part.Agents {
			c.wins[place(agent)] += part.Wins[i]
		}
		for _, field := range part.Fields {
			p.field = p.field[:0]
			for _, member := range field {
				p.field = append(p.field, place(part.Agents[member]))
			}
			c.fields = append(c.fields, p.find(p.field))
		}
		c.times = append(c.times, part.Times...)
	}
	p.shards = append(p.shards, c)
}

// weigh sums the shards, each taken some number of times.
func (p *pool) weigh(weights []float64) *evidence {
	p.Wins = make([]float64, len(p.shards[0].wins))
	clear(p.Times)
	for shard, weight := range weights {
		c := p.shards[shard]
		floats.AddScaled(p.Wins, weight, c.wins)
		for i, field := range c.fields {
			p.Times[field] += weight * c.times[i]
		}
	}
	return &p.evidence
}

// ratings is a fit, and the fits to resamples of its evidence.
type ratings struct {
	best      []float64
	resampled [][]float64
	shards    int
}

// rate fits the ratings. The games of a set share their deals, and the rounds of a
// game are linked by the trades, so it resamples shards, which are made of whole sets.
func (p *pool) rate(ctx context.Context, seed uint64) (*ratings, error) {
	agents, shards := len(p.shards[0].wins), len(p.shards)
	ones := func(n int) []float64 { return slices.Repeat([]float64{1}, n) }
	weights, priors := ones(shards), prior{ones(agents), ones(agents)}
	best, err := likelihood{p.weigh(weights), priors}.fit(make([]float64, agents))
	if err != nil {
		return nil, err
	}
	r, source := &ratings{best: toElo(best), shards: shards}, env.NewRand(env.Stream(seed, "bootstrap"))
	rng := rand.New(&source)
	for range resamples {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		clear(weights)
		for range shards {
			weights[source.IntN(shards)]++
		}
		for a := range agents { // so that an agent which always wins is not taken as known exactly
			priors.wins[a], priors.losses[a] = rng.ExpFloat64(), rng.ExpFloat64()
		}
		strengths, err := likelihood{p.weigh(weights), priors}.fit(best)
		if err != nil {
			return nil, err
		}
		r.resampled = append(r.resampled, toElo(strengths))
	}
	return r, nil
}

// toElo turns strengths into ratings whose mean is 0.
func toElo(strengths []float64) []float64 {
	elo := slices.Clone(strengths)
	floats.AddConst(-stat.Mean(elo, nil), elo)
	floats.Scale(eloScale, elo)
	return elo
}

// interval returns Student's interval for a figure of the ratings, from its spread over the resamples.
func (r *ratings) interval(figure func(ratings []float64) float64) eval.Interval {
	values := make([]float64, len(r.resampled))
	for i, ratings := range r.resampled {
		values[i] = figure(ratings)
	}
	n, mean := float64(r.shards), figure(r.best)
	margin := stats.Margin(stat.StdDev(values, nil)*math.Sqrt(n/(n-1)), r.shards)
	return eval.Interval{Mean: hundredths(mean), Low: hundredths(mean - margin), High: hundredths(mean + margin)}
}

// hundredths drops the digits that only show where the fit stopped, and the sign of a zero.
func hundredths(x float64) float64 { return math.Round(100*x)/100 + 0 }
