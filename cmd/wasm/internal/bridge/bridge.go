// Package bridge answers the calls of the JavaScript package, in JSON.
//
// JavaScript cannot tell Go when it has dropped an object: its finalizers never run during a loop.
// So each game and agent is plain data there, and what Go keeps is only a cache of a fixed
// size. When something is not in the cache, Go asks the host for that data and builds it again.
package bridge

import (
	"encoding/json"
	"fmt"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/pretrained"
)

// Host returns some bytes of the call in progress, by name: the "call" itself, the "game" that it is about,
// a "request" for a move, the agent's own "model", or the file of a built-in model.
type Host func(name string) ([]byte, error)

// Session is the Go side of one instance of the module.
type Session struct {
	host   Host
	games  cache[int, *game]
	agents cache[agentKey, agents.Agent]
}

// New returns a program's one Session.
func New(host Host) *Session {
	s := &Session{host, newCache[int, *game](256), newCache[agentKey, agents.Agent](16)}
	pretrained.ReadFile = host
	agents.Register("model", s.newOwnModel)
	return s
}

// call has the fields of every operation.
type call struct {
	Op string
	ID int // of a game, or of an agent's own model

	Action string
	Player int
	Agents []string

	Name  string
	Table env.Table
	Seed  uint64
}

// Call answers the host's call, with {"value":…} or {"error":"…"}.
func (s *Session) Call() []byte {
	value, err := s.answer()
	if err == nil {
		var reply []byte
		if reply, err = json.Marshal(map[string]any{"value": value}); err == nil {
			return reply
		}
	}
	reply, _ := json.Marshal(map[string]string{"error": err.Error()}) // a string cannot fail
	return reply
}

func (s *Session) answer() (any, error) {
	var c call
	if err := s.read("call", &c); err != nil {
		return nil, err
	}
	switch c.Op {
	case "seat":
		return nil, s.seat(c)
	case "act":
		return s.act(c)
	}
	g, err := s.games.get(c.ID, s.replay)
	if err != nil {
		return nil, err
	}
	switch c.Op {
	case "state":
		return g.state(), nil
	case "step":
		return g.step(c.Action)
	case "request":
		return g.request()
	case "view":
		return g.view(c.Player)
	case "record":
		return g.record(c.Agents)
	}
	return nil, fmt.Errorf("there is no operation %q", c.Op)
}

func (s *Session) read(name string, dst any) error {
	data, err := s.host(name)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, dst)
}

// cache holds a limited number of values, and drops one at random to make room.
type cache[K comparable, V any] struct {
	values map[K]V
	limit  int
}

func newCache[K comparable, V any](limit int) cache[K, V] { return cache[K, V]{map[K]V{}, limit} }

func (c cache[K, V]) get(key K, build func() (V, error)) (V, error) {
	if value, ok := c.values[key]; ok {
		return value, nil
	}
	value, err := build()
	if err != nil {
		return value, err
	}
	for other := range c.values {
		if len(c.values) < c.limit {
			break
		}
		delete(c.values, other)
	}
	c.values[key] = value
	return value, nil
}
