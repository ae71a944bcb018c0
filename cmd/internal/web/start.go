package web

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/cmd/internal/match"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
	"github.com/rlcard/rlcard/internal/plaintext"
)

const maxRounds = 100

// order is a request for a game. Its agents are ids from the menu, or "" for the default.
type order struct {
	env.Table
	Opponents []string `json:"opponents,omitempty"`
	Adviser   string   `json:"adviser"`
	Player    int      `json:"player"`
	Deal      int      `json:"deal"`
}

func (s *server) newGame(r *http.Request) (any, error) {
	var o order
	if err := decode(r, &o); err != nil {
		return nil, err
	}
	setup, err := s.seat(o)
	if err != nil {
		return nil, badRequest(err)
	}
	m, err := match.New(r.Context(), setup)
	if err != nil {
		return nil, errors.Join(err, agents.Close(setup.Agents...))
	}
	return s.open(&game{match: m, order: &o}, 0)
}

func (s *server) open(g *game, from int) (any, error) {
	if err := s.lobby.add(g); err != nil {
		return nil, err
	}
	return g.opening(from), nil // nobody else has its id yet
}

// seat sets up the table and its agents, which are the caller's to close.
func (s *server) seat(o order) (match.Setup, error) {
	game, err := makeGame(o.Table)
	if err != nil {
		return match.Setup{}, err
	}
	names := slices.Concat([]string{o.Adviser}, o.Opponents)
	seated := map[string]string{"": ""} // by id
	for _, offer := range s.offers() {
		if slices.Contains(names, offer.ID) {
			seated[offer.ID], _ = offer.at(game) // the lineup says why one does not fit
		}
	}
	for i, id := range names {
		var found bool
		if names[i], found = seated[id]; !found {
			return match.Setup{}, refusef(http.StatusBadRequest, "one of those bots is no longer there: choose another")
		}
	}
	if names, err = match.Seating(game, o.Player, names[0], names[1:]); err != nil {
		return match.Setup{}, err
	}
	players, err := s.options.Lineup(game, names...)
	return match.Setup{Game: game, Person: o.Player, Agents: players, Names: names, Seed: s.options.Seed, Deal: o.Deal, Clock: true}, err
}

// makeGame sets up a table that the browser can show.
func makeGame(table env.Table) (env.Game, error) {
	game, err := env.Make(table.Game, table.Options)
	if err != nil {
		return nil, err
	}
	return game, checkRounds(game.Spec().Rounds)
}

func checkRounds(rounds int) error {
	if rounds > maxRounds {
		return refusef(http.StatusBadRequest, "a game in the browser has at most %d rounds, not %d", maxRounds, rounds)
	}
	return nil
}

// openRecord takes the first record of the body, to be seen as the query's player saw it.
func (s *server) openRecord(r *http.Request) (any, error) {
	body, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, maxRecord))
	if err != nil {
		return nil, badRequest(err)
	}
	s.opening.Lock()
	defer s.opening.Unlock()
	for line, err := range record.Read(plaintext.NewReader(bytes.NewReader(body))) {
		if err == nil {
			err = checkRounds(line.Options.Int("rounds"))
		}
		if err != nil {
			return nil, badRequest(err)
		}
		player, err := number(r, "player", match.PersonIn(line.Record))
		if err != nil {
			return nil, err
		}
		m, err := match.Open(line.Record, player)
		if err != nil {
			return nil, badRequest(err)
		}
		return s.open(&game{match: m, size: len(body)}, len(m.Events()))
	}
	return nil, refusef(http.StatusBadRequest, "the file holds no games")
}

// number reads a parameter of the query.
func number(r *http.Request, name string, otherwise int) (int, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return otherwise, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return 0, refusef(http.StatusBadRequest, "%s must be a number from 0, not %.20q", name, text)
	}
	return n, nil
}
