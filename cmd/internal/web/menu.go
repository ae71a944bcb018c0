package web

import (
	"cmp"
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
	// simpler takes the seat at a table where the agent cannot, unless it is "".
	simpler string
}

func offerOf(agent, label string) offer {
	sum := sha256.Sum256([]byte(agent))
	return offer{ID: fmt.Sprintf("%x", sum[:8]), Label: label, agent: agent}
}

// at returns the agent that would sit at a table, and whether it can. It starts no program, so an exec: bot is taken to fit.
func (o offer) at(game env.Game) (name string, fits bool) {
	if agents.ParseName(o.agent).Kind == "exec" {
		return o.agent, true
	}
	agent, err := agents.New(o.agent, game, agents.Options{Permit: agents.NoExec})
	if err != nil {
		return cmp.Or(o.simpler, o.agent), o.simpler != ""
	}
	_ = agents.Close(agent) // it has made no move
	return o.agent, true
}

// offers lists the command line's agents, three levels, the other built-in agents, and the runs as they are now. The first is the default.
func (s *server) offers() (offers []offer) {
	for _, name := range s.options.Against {
		offers = append(offers, offerOf(name, name))
	}
	easy := offerOf("level:2", "Easy")
	easy.simpler = "greedy" // a level needs a built-in model
	builtIn := []offer{easy, offerOf("level:5", "Medium"), offerOf("level:9", "Hard")}
	for _, name := range agents.Names() {
		if name != "exec" && name != "level" { // these two are nothing without arguments
			builtIn = append(builtIn, offerOf(name, name))
		}
	}
	offers = append(offers, slices.DeleteFunc(builtIn, func(o offer) bool { return slices.Contains(s.options.Against, o.agent) })...)
	for _, run := range s.runs() {
		offers = append(offers, run.offer)
	}
	return offers
}

func (s *server) menu(*http.Request) (any, error) {
	return map[string]any{"games": s.listGames(), "names": games.Monkeys, "agents": s.offers(), "table": s.options.Table}, nil
}

// listedGame is a game that the form offers.
type listedGame struct {
	Name    string         `json:"name"`
	Options []env.Option   `json:"options"` // cut down to the browser's limits
	Rules   games.Rulebook `json:"rules"`   // at the table that the form first shows
}

func (s *server) listGames() (listed []listedGame) {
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

// checkTable tries a table and each agent at it.
func (s *server) checkTable(r *http.Request) (any, error) {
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
		if _, fits := o.at(game); fits {
			answer.Agents = append(answer.Agents, o.ID)
		}
	}
	return answer, nil
}
