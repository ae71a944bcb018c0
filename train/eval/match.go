package eval

import "github.com/rlcard/rlcard/env"

// match is the seating and the accounts of one Run. A set is a game with the agent
// as each player, and then as many with Versus.
type match struct {
	options           Options
	players, rounds   int
	sets, gamesPerSet int

	scores, wins, matchWins [versusIndex + 1]setTally // by agent
	difference              Tally
	breakdown               *breakdown // nil unless asked for

	evidence float64 // of the SPRT, at the last look
	expected int     // a guess at the sets needed
}

func newMatch(spec env.Spec, options Options) *match {
	m := &match{options: options, players: spec.Players, rounds: spec.Rounds, gamesPerSet: spec.Players}
	m.sets = (options.Games + spec.Players - 1) / spec.Players
	if options.Deals != nil {
		m.sets = min(m.sets, len(options.Deals)-options.FirstSet)
	}
	m.expected = m.sets
	if options.Precision > 0 || options.SPRT != nil { // the most to play may be far more than it takes
		m.expected = min(m.sets, firstLook)
	}
	if options.Versus != nil {
		m.gamesPerSet *= 2
	}
	if options.Breakdown {
		m.breakdown = newBreakdown(spec)
	}
	return m
}

// locate splits a game's number: into its set, the agent that is measured, and the player that it is.
func (m *match) locate(game int) (set, measured, player int) {
	set, player = game/m.gamesPerSet, game%m.gamesPerSet
	if player >= m.players {
		return set, versusIndex, player - m.players
	}
	return set, agentIndex, player
}

func (m *match) seat(dst []int, game int) (deals int) {
	set, measured, player := m.locate(game)
	dst[player] = measured
	for i := range m.players - 1 {
		other := againstIndex
		if m.options.Opponents != nil {
			other = firstOpponentIndex + i
		}
		dst[(player+1+i)%m.players] = other
	}
	return set
}

func (m *match) luck(game int) int {
	set, _, player := m.locate(game)
	return set*m.players + player
}

// add counts the next game, and returns errEnough if it is the last that is needed.
func (m *match) add(o *Outcome) error {
	if m.options.Each != nil {
		if err := m.options.Each(o); err != nil {
			return err
		}
	}
	set, measured, player := m.locate(o.Game)
	m.scores[measured].note(o.Returns[player], m.rounds)
	m.wins[measured].note(o.Wins(player), m.rounds)
	m.matchWins[measured].note(o.MatchWin(player), 1)
	if measured == agentIndex && m.breakdown != nil {
		m.breakdown.add(o, player)
	}
	if measured == agentIndex && m.options.Progress != nil {
		m.options.Progress("playing", float64((set-m.options.FirstSet)*m.players+player+1)/float64(m.expected*m.players))
	}
	if o.Game+1 == (set+1)*m.gamesPerSet && m.enough(m.endSet()) {
		return errEnough
	}
	return nil
}

// endSet takes the set as a sample, and returns the tally that stopping rules judge.
func (m *match) endSet() *Tally {
	agent, versus := m.scores[agentIndex], m.scores[versusIndex]
	endSets(m.scores[:], m.wins[:], m.matchWins[:])
	if b := m.breakdown; b != nil {
		endSets(b.seats, b.matchWins, b.shares, b.scores)
	}
	if m.options.Versus == nil {
		return &m.scores[agentIndex].Tally
	}
	m.difference.Add(agent.sum-versus.sum, agent.count)
	return &m.difference
}

func (m *match) result() Result {
	of := func(agent int) Result {
		return Result{
			Games: m.scores[agent].Samples() * m.players, Score: m.scores[agent].Interval(-1, 1),
			WinRate: m.wins[agent].Interval(0, 1), MatchWinRate: m.matchWins[agent].Interval(0, 1),
		}
	}
	r := of(agentIndex)
	if m.options.Versus != nil {
		r.Versus, r.Difference = new(of(versusIndex)), new(m.difference.Interval(-2, 2))
	}
	if m.options.SPRT != nil {
		r.Verdict = m.options.SPRT.verdict(m.evidence)
	}
	if m.breakdown != nil {
		r.Breakdown = m.breakdown.result()
	}
	return r
}

// setTally is a Tally whose next sample is gathered game by game.
type setTally struct {
	Tally
	sum, count float64
}

func (t *setTally) note(sum float64, count int) { t.sum, t.count = t.sum+sum, t.count+float64(count) }

func endSets(lists ...[]setTally) {
	for _, list := range lists {
		for i := range list {
			t := &list[i]
			t.Add(t.sum, t.count)
			t.sum, t.count = 0, 0
		}
	}
}
