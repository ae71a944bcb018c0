package bridge

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/nn"
)

// ownModel is the agent that plays the bytes which the app gave.
const ownModel = "model:bytes"

type agentKey struct {
	name, table string
	model       int // 0 unless the app gave one
}

// agent returns a call's agent, set up for a table.
func (s *Session) agent(c call, game env.Game) (agents.Agent, error) {
	return s.agents.get(agentKey{c.Name, game.Spec().Table.String(), c.ID}, func() (agents.Agent, error) {
		name, parsed := c.Name, agents.ParseName(c.Name)
		switch path, _ := parsed.Path(); {
		case c.ID != 0 && parsed.Model == "":
			return nil, fmt.Errorf("%.60s plays no model: a model goes with a level or with search", name)
		case c.ID != 0:
			name = parsed.WithModel(ownModel)
		case strings.ContainsAny(path, `/\.`):
			return nil, fmt.Errorf("the package opens no files: give the bytes of %.60s, as agent(bytes) or agent(name, { model: bytes })", path)
		}
		return agents.New(name, game, agents.Options{Permit: agents.NoExec, Notice: func(line string) { fmt.Fprintln(os.Stderr, line) }})
	})
}

func (s *Session) newOwnModel(arguments string, game env.Game, _ agents.Options) (agents.Agent, error) {
	data, err := s.host("model")
	if err != nil {
		return nil, err
	}
	network, err := nn.Read(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return agents.Neural(network, game, agents.ParseName(arguments).Sample)
}

// seat sets an agent up for a table, so that a fault shows before its first move.
func (s *Session) seat(c call) error {
	game, err := env.Make(c.Table.Game, c.Table.Options)
	if err == nil {
		_, err = s.agent(c, game)
	}
	return err
}

// act answers a request as "rlcard bot" does: chance follows the seed and the position.
func (s *Session) act(c call) (string, error) {
	request, err := s.host("request")
	if err != nil {
		return "", err
	}
	game, view, err := protocol.Parse(request)
	if err != nil {
		return "", err
	}
	agent, err := s.agent(c, game)
	if err != nil {
		return "", err
	}
	action, err := agents.Answer(context.Background(), agent, view, c.Seed)
	return game.ActionName(action), err
}
