package web

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
)

// offer is an agent on the menu. A browser chooses by id, so no command and no
// path ever comes from a request.
type offer struct {
	ID    string     `json:"id"`
	Label string     `json:"label"`
	Run   *env.Table `json:"run,omitempty"` // the table of a run
	agent string
}

func offerOf(agent, label string) offer {
	sum := sha256.Sum256([]byte(agent))
	return offer{ID: fmt.Sprintf("%x", sum[:8]), Label: label, agent: agent}
}

// offers lists the command line's agents, the built-in ones, and the runs as they are now.
func (s *Server) offers() (offers []offer) {
	for _, name := range s.options.Against {
		offers = append(offers, offerOf(name, name))
	}
	for _, name := range agents.Names() {
		if name != "exec" && !slices.Contains(s.options.Against, name) {
			offers = append(offers, offerOf(name, name))
		}
	}
	for _, run := range s.runs() {
		offers = append(offers, run.offer)
	}
	return offers
}

func (s *Server) menu(*http.Request) (any, error) {
	offers, opponent := s.offers(), ""
	if len(s.options.Against) > 0 {
		opponent = offers[0].ID
	}
	return map[string]any{"games": s.listGames(), "names": games.Monkeys, "agents": offers, "table": s.options.Table, "opponent": opponent}, nil
}

// listedGame is a game that the form offers.
type listedGame struct {
	Name    string         `json:"name"`
	Options []env.Option   `json:"options"` // cut down to the browser's limits
	Rules   games.Rulebook `json:"rules"`   // at the table that the form first shows
}

func (s *Server) listGames() (listed []listedGame) {
	for _, rules := range env.Games() {
		options, table := append([]env.Option{}, rules.Options...), env.Table{Game: rules.Name}
		for i, option := range options {
			if option.Name == "rounds" {
				options[i].Max = min(option.Max, maxRounds)
			}
		}
		if s.options.Table.Game == rules.Name {
			table = s.options.Table
		}
		listed = append(listed, listedGame{rules.Name, options, games.Rules(table)})
	}
	return listed
}

// fit is what the form may offer at a table.
type fit struct {
	Problem string   `json:"problem"` // why the table cannot be played, or ""
	Players int      `json:"players"`
	Agents  []string `json:"agents"` // the ids of those that can play there
	// Variants says what each means at this table.
	Variants []games.Variant `json:"variants,omitempty"`
}

// checkTable tries a table and each agent at it. It starts no program, so an exec: bot is taken to fit.
func (s *Server) checkTable(r *http.Request) (any, error) {
	var table env.Table
	if err := decode(r, &table); err != nil {
		return nil, err
	}
	game, err := makeGame(table)
	if err != nil {
		return fit{Problem: strings.TrimPrefix(err.Error(), table.Game+": "), Agents: []string{}}, nil
	}
	answer := fit{Players: game.Spec().Players, Variants: games.Rules(game.Spec().Table).Variants}
	for _, o := range s.offers() {
		if agents.ParseName(o.agent).Kind != "exec" {
			agent, err := agents.New(o.agent, game, agents.Options{NoExec: true})
			if err != nil {
				continue
			}
			_ = agents.Close(agent) // it has made no move
		}
		answer.Agents = append(answer.Agents, o.ID)
	}
	return answer, nil
}
