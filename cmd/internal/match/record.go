package match

import (
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/advice"
	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
)

// Record writes down a finished game. That of an unfinished one would show every hand.
func (m *Match) Record() (*record.Record, error) {
	if !m.Over() {
		return nil, refusal("a saved game shows everybody's cards, so finish the game first")
	}
	if m.opened != nil {
		return m.opened, nil
	}
	actions := make([]env.Action, len(m.game.moves))
	for i, move := range m.game.moves {
		actions[i] = move.Action
	}
	played := record.Played{Seed: m.seed, Deals: m.deals, Races: m.game.script.Races, Moves: actions}
	r, err := played.Record(m.setup.Game)
	if err != nil {
		return nil, err
	}
	r.Seed, r.Agents = m.setup.Seed, slices.Clone(m.setup.Names)
	r.Agents[m.setup.Person] = record.Person
	if m.stoodIn >= 0 {
		r.Agents[m.setup.Person] += ", then " + m.setup.Names[m.setup.Person]
	}
	return r, nil
}

// Open referees a record, and returns its game as one player saw it.
func Open(r *record.Record, player int) (*Match, error) {
	game, played, err := r.Played()
	if err != nil {
		return nil, err
	}
	players := game.Spec().Players
	if err := checkPerson(players, player); err != nil {
		return nil, err
	}
	m := newMatch(Setup{Game: game, Person: player, Agents: make([]agents.Agent, players), Names: make([]string, players), Seed: r.Seed})
	copy(m.setup.Names, r.Agents)
	m.setup.Agents[player], m.setup.Names[player] = advice.Default(game)
	moves := make([]move, len(played.Moves))
	for i, action := range played.Moves {
		moves[i].Step = games.Step{Action: action}
	}
	m.deals = played.Deals
	m.opened, m.game = r, m.replay(moves, r.Races, nil)
	return m, nil
}

// PersonIn returns the player whom a person played in a record, or else player 0.
func PersonIn(r *record.Record) int {
	return max(slices.IndexFunc(r.Agents, record.IsPerson), 0)
}
