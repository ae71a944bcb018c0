package eval

import "github.com/rlcard/rlcard/env"

// match is the seating and the accounts of one Run. A set is a game with the agent
// as each player, and then as many with Versus.
type match struct {
	options           Options
	players           int
	rounds            float64 // that one agent plays in a set
	sets, gamesPerSet int

	agent, versus account
	difference    Tally
	breakdown     *breakdown // nil unless asked for
	stopper       stopper
}

func newMatch(spec env.Spec, options Options) *match {
	m := &match{
		options: options, players: spec.Players, rounds: float64(spec.Players * spec.Rounds),
		sets: (options.Games + spec.Players - 1) / spec.Players, gamesPerSet: spec.Players,
	}
	m.stopper = stopper{precision: options.Precision, test: options.SPRT, limit: options.limit(), expected: m.sets, most: m.sets}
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
	for player := range dst {
		dst[player] = againstIndex
	}
	set, measured, player := m.locate(game)
	dst[player] = measured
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
	if measured == versusIndex {
		m.versus.add(o, player)
	} else {
		m.agent.add(o, player)
		if m.breakdown != nil {
			m.breakdown.add(o, player)
		}
		if m.options.Progress != nil {
			m.options.Progress(set*m.players+player+1, m.stopper.expected*m.players)
		}
	}
	if o.Game+1 == (set+1)*m.gamesPerSet && m.stopper.enough(m.endSet()) {
		return errEnough
	}
	return nil
}

// endSet takes the set as a sample, and returns the tally that stopping rules judge.
func (m *match) endSet() *Tally {
	if m.breakdown != nil {
		m.breakdown.endSet()
	}
	points := m.agent.endSet(m.rounds)
	if m.options.Versus == nil {
		return &m.agent.score
	}
	m.difference.Add(points-m.versus.endSet(m.rounds), m.rounds)
	return &m.difference
}

func (m *match) result() Result {
	r := m.agent.result(m.players)
	if m.options.Versus != nil {
		r.Versus, r.Difference = new(m.versus.result(m.players)), new(m.difference.Interval(-2, 2))
	}
	if m.options.SPRT != nil {
		r.Verdict = m.options.SPRT.verdict(m.stopper.evidence)
	}
	if m.breakdown != nil {
		r.Breakdown = m.breakdown.result()
	}
	return r
}

// account is one agent's.
type account struct {
	score, winRate Tally
	points, wins   float64 // in this set
}

func (a *account) add(o *Outcome, player int) {
	a.points, a.wins = a.points+o.Returns[player], a.wins+o.Wins(player)
}

func (a *account) endSet(rounds float64) (points float64) {
	a.score.Add(a.points, rounds)
	a.winRate.Add(a.wins, rounds)
	points, a.points, a.wins = a.points, 0, 0
	return points
}

func (a *account) result(players int) Result {
	return Result{Games: a.score.Samples() * players, Score: a.score.Interval(-1, 1), WinRate: a.winRate.Interval(0, 1)}
}
