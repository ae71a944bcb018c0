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
	return map[string]any{"games": listGames(), "names": games.Monkeys, "agents": offers, "table": s.options.Table, "opponent": opponent}, nil
}

// listGames lists the games, with their options cut down to the browser's limits.
func listGames() []env.Rules {
	all := env.Games()
	for i := range all {
		all[i].Options = append([]env.Option{}, all[i].Options...)
		for j := range all[i].Options {
			if option := &all[i].Options[j]; option.Name == "rounds" {
				option.Max = min(option.Max, maxRounds)
			}
		}
	}
	return all
}

// fit is what the form may offer at a table.
type fit struct {
	Problem string   `json:"problem"` // why the table cannot be played, or ""
	Players int      `json:"players"`
	Agents  []string `json:"agents"` // the ids of those that can play there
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
	answer := fit{Players: game.Spec().Players}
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
