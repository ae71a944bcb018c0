package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/agents"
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
	seeds int // on each side
}

// headToHead finds a favourite by a knockout, and measures its lead over each of the others on fresh deals.
func headToHead(ctx context.Context, s *schedule) (finding string, leads grid, err error) {
	if len(s.rivals) < 2 {
		return "Fewer than two of these runs have a model to play, so none can be called ahead.", leads, nil
	}
	favourite := 0
	for challenger := 1; len(s.rivals) > 2 && challenger < len(s.rivals); challenger++ {
		if m, err := s.match(ctx, s.rivals[favourite], s.rivals[challenger], "report knockout"); err != nil {
			return "", leads, err
		} else if m.lead.Mean < 0 {
			favourite = challenger
		}
	}
	var margins []margin
	for _, other := range slices.Delete(slices.Clone(s.rivals), favourite, favourite+1) {
		m, err := s.match(ctx, s.rivals[favourite], other, "report match")
		if err != nil {
			return "", leads, err
		}
		margins = append(margins, m)
	}
	name := s.rivals[favourite].name
	if m := &margins[0]; len(margins) == 1 && m.lead.Mean < 0 {
		name, m.over, m.lead = m.over, name, negated(m.lead)
	}
	slices.SortStableFunc(margins, func(a, b margin) int { return cmp.Compare(a.lead.Low, b.lead.Low) })
	leads = grid{Title: "Head to head", Head: []string{"rival", "lead of " + name, "seeds"}, Caption: fmt.Sprintf(
		"Each side takes one seat among copies of the other, on the same deals, at %v. The lead is half the difference of their two scores, "+
			"from about %d games. With one seed, its interval does not cover the luck of training.", s.rivals[0].game.Spec().Table, s.matchGames)}
	for _, m := range margins {
		leads.add(text(m.over), score(&m.lead), text(m.seeds))
	}
	return leadInWords(name, margins, "head to head"), leads, nil
}

// leadInWords gives the verdict on a favourite, from its margins with the least sure first.
func leadInWords(name string, margins []margin, how string) string {
	m := margins[0]
	if m.seeds > 1 {
		how += fmt.Sprintf(", over %d seeds", m.seeds)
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

// match measures a's lead over b. Their seeds are paired off, and each pair has its own deals.
func (s *schedule) match(ctx context.Context, a, b rival, deals string) (margin, error) {
	spec, pairs := a.game.Spec(), min(len(a.agents), len(b.agents))
	set := 2 * spec.Players // games: each side alone, as each player
	var leads []eval.Interval
	for pair := range pairs {
		games := eval.Schedule{
			Agents: []agents.Agent{a.agents[pair], b.agents[pair]}, Games: set * ((s.matchGames-1)/(pairs*set) + 1),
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
		err := s.play(ctx, a.game, games, fmt.Sprint(deals, pair), func(o *eval.Outcome) {
			if points += float64(1-o.Game%2*2) * o.Returns[o.Game%set/2]; o.Game%set == set-1 {
				tally.Add(points, float64(set*spec.Rounds))
				points = 0
			}
		})
		if err != nil {
			return margin{}, err
		}
		leads = append(leads, tally.Interval(-1, 1))
	}
	if pairs > 1 {
		leads[0] = seeds.Mean(leads)
	}
	return margin{b.name, leads[0], pairs}, nil
}
