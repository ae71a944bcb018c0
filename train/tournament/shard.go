package tournament

import (
	"cmp"
	"slices"

	"github.com/rlcard/rlcard/train/eval"
)

// shardFormat is the version of a shard's file. In format 1 a shard was a single part.
const shardFormat = 2

// shard is all that a Result needs from some sets of deals. Its size is bounded
// by the ways to seat the agents, however many sets it holds.
type shard struct {
	Format int     `json:"format"`
	Plan   string  `json:"plan"` // a digest, so that no other tournament takes it for its own
	Number int     `json:"shard"`
	Parts  []*part `json:"parts"`
}

// part is the sums over the games of a group. It numbers the agents by their place in Agents.
type part struct {
	Agents []int        `json:"agents"`
	Cross  []eval.Tally `json:"cross,omitempty"` // by agent, then by the agent in the other seats
	Mixed  []eval.Tally `json:"mixed,omitempty"` // by agent
	// Matches has the matches won, laid out as Cross or Mixed is. A shard may lack it.
	Matches []eval.Tally `json:"matches,omitempty"`
	evidence
}

func newPart(g *group) *part {
	n := len(g.agents)
	p := &part{Agents: g.agents, evidence: evidence{Wins: make([]float64, n)}}
	if g.mixed() {
		p.Mixed = make([]eval.Tally, n)
	} else {
		p.Cross = make([]eval.Tally, n*n)
	}
	p.Matches = make([]eval.Tally, len(p.Mixed)+len(p.Cross))
	return p
}

// fits reports whether a part that was read from a file is one of a tournament of so many agents.
func (p *part) fits(agents int) bool {
	if p == nil {
		return false
	}
	n, negative := len(p.Agents), func(x float64) bool { return x < 0 }
	within := func(list []int, n int) bool { return len(list) >= 2 && slices.Min(list) >= 0 && slices.Max(list) < n }
	return within(p.Agents, agents) && (p.Cross == nil || len(p.Cross) == n*n) && (p.Mixed == nil || len(p.Mixed) == n) &&
		(p.Matches == nil || len(p.Matches) == len(p.Mixed)+len(p.Cross)) && len(p.Wins) == n && len(p.Times) == len(p.Fields) &&
		!slices.ContainsFunc(p.Wins, negative) && !slices.ContainsFunc(p.Times, negative) &&
		!slices.ContainsFunc(p.Fields, func(field []int) bool { return !within(field, n) })
}

// lacks returns the groups of a design whose games are in none of the shard's parts.
func (s *shard) lacks(d *design) []*group {
	held := map[groupKey]bool{}
	for _, p := range s.Parts {
		if p.Mixed != nil {
			held[groupKey{mixedGroup, len(p.Agents)}] = true
		}
		for cell := range p.Cross {
			held[groupKey{p.Agents[cell/len(p.Agents)], p.Agents[cell%len(p.Agents)]}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(d.groups), func(g *group) bool { return held[g.groupKey] })
}

// add takes more parts. It keeps them in one order, so that it does not matter when each was played.
func (s *shard) add(parts []*part) {
	s.Parts = append(s.Parts, parts...)
	slices.SortFunc(s.Parts, func(p, q *part) int { return cmp.Or(len(p.Mixed)-len(q.Mixed), slices.Compare(p.Agents, q.Agents)) })
}
