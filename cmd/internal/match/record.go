package match

import (
	"slices"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/advice"
	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/record"
)

// personName stands for the person among a record's agents.
const personName = "person"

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
	r, err := m.deals.Record(m.setup.Game, m.seed, actions, m.game.script.Races...)
	if err != nil {
		return nil, err
	}
	r.Seed, r.Agents = m.setup.Seed, slices.Clone(m.setup.Names)
	r.Agents[m.setup.Person] = personName
	if m.stoodIn >= 0 {
		r.Agents[m.setup.Person] += ", then " + m.setup.Names[m.setup.Person]
	}
	return r, nil
}

// Open referees a record, and returns its game as one player saw it.
func Open(r *record.Record, player int) (*Match, error) {
	var game env.Game
	var moves []move
	err := r.Replay(func(step record.Step) {
		game = step.Game
		if step.Number > 0 {
			moves = append(moves, move{Step: games.Step{Action: step.Action}})
		}
	})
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
	for _, names := range r.Deals {
		deck := make([]cards.Card, len(names))
		for i, name := range names {
			deck[i], _ = cards.Parse(name) // the referee has read them
		}
		m.deals = append(m.deals, deck)
	}
	m.opened, m.game = r, m.replay(moves, r.Races, nil)
	return m, nil
}

// PersonIn returns the player whom a person played in a record, or else player 0.
func PersonIn(r *record.Record) int {
	return max(slices.IndexFunc(r.Agents, func(name string) bool { return strings.HasPrefix(name, personName) }), 0)
}
