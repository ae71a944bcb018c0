package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/internal/seeds"
)

// matchesAmong returns how many matches headToHead plays.
func matchesAmong(rivals int) int {
	if rivals > 2 {
		return 2 * (rivals - 1)
	}
	return rivals - 1
}

// margin is by how much one rival leads another.
type margin struct {
	over  string
	lead  eval.Interval
	seeds [2]int // of the leader, and of the other
}

// headToHead finds a favourite by a knockout, and measures its lead over each of the others on fresh deals.
func headToHead(ctx context.Context, s *schedule) (finding string, leads grid, err error) {
	rivals := s.contenders()
	if len(rivals) < 2 {
		return "Fewer than two of these runs have finished and have a model to play, so none can be called ahead.", leads, nil
	}
	favourite := 0
	for challenger := 1; len(rivals) > 2 && challenger < len(rivals); challenger++ {
		if m, err := s.match(ctx, rivals[favourite], rivals[challenger], "report knockout"); err != nil {
			return "", leads, err
		} else if m.lead.Mean < 0 {
			favourite = challenger
		}
	}
	var margins []margin
	for _, other := range slices.Delete(slices.Clone(rivals), favourite, favourite+1) {
		m, err := s.match(ctx, rivals[favourite], other, "report match")
		if err != nil {
			return "", leads, err
		}
		margins = append(margins, m)
	}
	name := rivals[favourite].name
	if m := &margins[0]; len(margins) == 1 && m.lead.Mean < 0 {
		name, *m = m.over, margin{name, negated(m.lead), [2]int{m.seeds[1], m.seeds[0]}}
	}
	slices.SortStableFunc(margins, func(a, b margin) int { return cmp.Compare(a.lead.Low, b.lead.Low) })
	leads = grid{Title: "Head to head", Head: []string{"rival", "lead of " + name, "seeds"}, Caption: fmt.Sprintf(
		"Each side takes one seat among copies of the other, on the same deals, at %v. The lead is half the difference of their two scores, "+
			"from about %d games. Its interval covers the luck of training only on a side that has several seeds.", rivals[0].game.Spec().Table, s.matchGames)}
	for _, m := range margins {
		leads.add(text(m.over), score(&m.lead), text(fmt.Sprintf("%d against %d", m.seeds[0], m.seeds[1])))
	}
	return leadInWords(name, margins, "head to head"), leads, nil
}

// leadInWords gives the verdict on a favourite, from its margins with the least sure first.
func leadInWords(name string, margins []margin, how string) string {
	m := margins[0]
	if most, fewest := max(m.seeds[0], m.seeds[1]), min(m.seeds[0], m.seeds[1]); most > fewest {
		if how += fmt.Sprintf(", over %s against %d", words.Plural(m.seeds[0], "seed"), m.seeds[1]); fewest == 1 {
			how += ", which leaves out the luck of the single run's training"
		}
	} else if most > 1 {
		how += fmt.Sprintf(", over %d seeds", most)
	}
	switch {
	case m.lead.High < 0:
		return fmt.Sprintf("%s is ahead of %s by %s a round, %s.", m.over, name, inWords(negated(m.lead)), how)
	case m.lead.Low <= 0:
		return fmt.Sprintf("It is too close to call between %s and %s: the first leads by %s a round, %s.", name, m.over, inWords(m.lead), how)
	case len(margins) > 1:
		return fmt.Sprintf("%s is ahead by %s a round against %s, %s. It is ahead of the others too.", name, inWords(m.lead), m.over, how)
	}
	return fmt.Sprintf("%s is ahead by %s a round against %s, %s.", name, inWords(m.lead), m.over, how)
}

func negated(i eval.Interval) eval.Interval {
	return eval.Interval{Mean: 0 - i.Mean, Low: 0 - i.High, High: 0 - i.Low} // unlike -x, never -0
}

// match measures a's lead over b. If they have as many seeds, those are paired off, and otherwise each
// meets all of the other side. Each pair has its own deals.
func (s *schedule) match(ctx context.Context, a, b rival, deals string) (margin, error) {
	m := margin{over: b.name, seeds: [2]int{len(a.agents), len(b.agents)}}
	paired, pairs := m.seeds[0] == m.seeds[1], m.seeds[0]*m.seeds[1]
	if paired {
		pairs = m.seeds[0]
	}
	bySeed := [2][]eval.Interval{make([]eval.Interval, m.seeds[0]), make([]eval.Interval, m.seeds[1])} // each seed's mean lead, on each side
	for pair := range pairs {
		i, j := pair%m.seeds[0], pair/m.seeds[0]
		if paired {
			j = i
		}
		var err error
		if m.lead, err = s.lead(ctx, a.game, a.agents[i], b.agents[j], (s.matchGames-1)/pairs+1, fmt.Sprint(deals, pair)); err != nil {
			return m, err
		}
		bySeed[0][i].Mean += m.lead.Mean * float64(m.seeds[0]) / float64(pairs)
		bySeed[1][j].Mean += m.lead.Mean * float64(m.seeds[1]) / float64(pairs)
	}
	if pairs == 1 {
		return m, nil
	} else if m.lead = seeds.Mean(bySeed[0]); paired {
		return m, nil
	}
	reach := 0.0 // the two sides' training is independent
	for _, side := range bySeed {
		if len(side) > 1 {
			reach = math.Hypot(reach, seeds.Mean(side).Margin())
		}
	}
	m.lead.Low, m.lead.High = max(m.lead.Mean-reach, -1), min(m.lead.Mean+reach, 1)
	return m, nil
}

// lead plays each of two agents among copies of the other, on the same deals, and returns half the difference of their scores.
func (s *schedule) lead(ctx context.Context, game env.Game, a, b agents.Agent, games int, deals string) (eval.Interval, error) {
	spec := game.Spec()
	set := 2 * spec.Players // games: each side alone, as each player
	plan := eval.Schedule{
		Agents: []agents.Agent{a, b}, Games: set * ((games-1)/set + 1),
		Seat: func(dst []int, game int) int {
			for player := range dst {
				dst[player] = 1 - game%2
			}
			dst[game%set/2] = game % 2
			return game / set
		},
	}
	var tally eval.Tally
	points := 0.0
	err := s.play(ctx, game, plan, deals, func(o *eval.Outcome) {
		if points += float64(1-o.Game%2*2) * o.Returns[o.Game%set/2]; o.Game%set == set-1 {
			tally.Add(points, float64(set*spec.Rounds))
			points = 0
		}
	})
	return tally.Interval(-1, 1), err
}
