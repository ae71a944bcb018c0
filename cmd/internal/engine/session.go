package engine

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/train/eval"
)

const (
	maxWorkers = 1024
	// evaluationRows is the most positions that a policy under evaluation gets at once.
	evaluationRows = 256
)

// session does one job: it holds tables, runs an evaluation, or encodes a bot's requests.
type session struct {
	catalog agents.Options
	client  *client

	spec      *spec
	against   agents.Agent // or nil
	positions *positions   // nil until they are first wanted
	tables    *vectorEnv   // or nil
}

func (s *session) handle(ctx context.Context, r *request) (reply, error) {
	switch {
	case r.Op == "open":
		return s.open(r)
	case r.Op == "evaluate":
		return s.evaluate(ctx, r)
	case r.Op == "encode":
		return s.encode(r)
	case r.Op == "model":
		return s.model(r)
	case s.tables == nil:
	case r.Op == "reset":
		return reply{}, s.tables.reset(ctx, r)
	case r.Op == "step":
		return reply{}, s.tables.step(ctx)
	case r.Op == "save":
		return s.tables.save()
	case r.Op == "restore":
		return reply{}, s.tables.restore(r.State)
	case r.Op == "positions":
		if err := s.needPositions(len(s.tables.all)); err != nil {
			return reply{}, err
		}
		return reply{}, s.tables.observe(s.positions, r.Player)
	case r.Op == "render":
		view, err := s.tables.view(r.Index, r.Player)
		if err != nil {
			return reply{}, err
		}
		return reply{Text: view.String()}, nil
	}
	return reply{}, usagef("%.40q is not an operation that can come now", r.Op)
}

// setUp starts a new job with the request's table and opponent. As on the command
// line, a model's own table supplies what the request leaves open.
func (s *session) setUp(r *request) error {
	s.close()
	if r.Workers < 0 || r.Workers > maxWorkers {
		return usagef("workers must be from 1 to %d, not %d", maxWorkers, r.Workers)
	}
	r.Workers = cmp.Or(r.Workers, runtime.GOMAXPROCS(0))
	base, _ := agents.TableOf(cmp.Or(r.Model, r.Against))
	game, err := settings.GivenTable(r.Table).Game(base)
	if err != nil {
		return usageError{err}
	}
	if r.Policy {
		s.against = &policy{session: s, rows: cmp.Or(r.Tables, evaluationRows), opponent: true}
	}
	if s.spec, err = newSpec(game, r.Encoder); err != nil || r.Against == "" {
		return err
	}
	against, err := agents.New(r.Against, game, s.catalog)
	if err == nil {
		s.against = against
	}
	return err
}

func (s *session) close() {
	if s.tables != nil {
		s.tables.release()
	}
	if s.positions != nil {
		s.positions.release()
	}
	_ = agents.Close(s.against) // it has no move left to make
	s.spec, s.against, s.positions, s.tables, s.client.unmapped = nil, nil, nil, nil, nil
}

func (s *session) needPositions(rows int) error {
	if s.positions != nil {
		return nil
	}
	p, err := newPositions(s.spec, rows)
	if err == nil {
		s.positions, s.client.unmapped = p, &p.memory
	}
	return err
}

func (s *session) open(r *request) (_ reply, err error) {
	if err := s.setUp(r); err != nil {
		return reply{}, err
	}
	if s.tables, err = newVectorEnv(s.spec, s.against, r); err != nil {
		return reply{}, err
	}
	s.client.unmapped = &s.tables.memory
	return reply{Spec: s.spec}, nil
}

func (s *session) evaluate(ctx context.Context, r *request) (reply, error) {
	r.Tables = 0 // an evaluation has its own
	if err := s.setUp(r); err != nil {
		return reply{}, err
	}
	games := *cmp.Or(r.Games, new(settings.DefaultGames(s.spec.game.Spec())))
	if games < 1 || s.against == nil {
		return reply{}, usagef("an evaluation needs at least 1 game, and an agent to play against")
	}
	agent := &policy{session: s, rows: evaluationRows}
	result, err := eval.Run(ctx, s.spec.game, agent, s.against, eval.Options{Games: games, Seed: r.Seed, Workers: r.Workers})
	return reply{Result: result}, err
}

// model reads any model that the commands take, and replies with it as a plain file.
func (s *session) model(r *request) (reply, error) {
	if err := s.setUp(r); err != nil {
		return reply{}, err
	}
	network, err := agents.Model(r.Model, s.spec.game)
	if err != nil {
		return reply{}, usageError{err}
	}
	if net := network.Shape().Net; net != "" {
		var kinds []string
		for _, operation := range network.Operations() {
			kinds = append(kinds, operation.Kind)
		}
		return reply{}, usagef("%s is a %s network, with the operations %s, and only the Dense layers of an mlp can be loaded: export it to ONNX, or use it as an agent, by its path",
			r.Model, net, strings.Join(slices.Compact(slices.Sorted(slices.Values(kinds))), ", "))
	}
	if s.spec, err = newSpec(s.spec.game, network.Label.Encoder); err != nil {
		return reply{}, err
	}
	file, err := network.Marshal()
	return reply{Spec: s.spec, Model: file, Algo: network.Label.Algo, Scores: string(network.Label.Scores)}, err
}

// encode turns a request of the bot protocol into a position.
func (s *session) encode(r *request) (answer reply, err error) {
	game, view, err := protocol.Parse([]byte(r.Line))
	if err != nil {
		return reply{}, usageError{err}
	}
	spec, err := newSpec(game, r.Encoder)
	if err != nil {
		return reply{}, err
	}
	if s.tables != nil || s.against != nil || s.positions == nil || s.spec.Encoder != spec.Encoder || s.spec.String() != spec.String() {
		s.close()
		s.spec, answer.Spec = spec, spec
	}
	if err = s.needPositions(1); err == nil {
		s.positions.put(0, view, view.Legal())
	}
	return answer, err
}
