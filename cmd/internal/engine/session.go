package engine

import (
	"cmp"
	"context"
	"runtime"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/train/eval"
)

const maxWorkers = 1024

// session does one job: it holds tables, runs an evaluation, or encodes a bot's requests.
type session struct {
	catalog agents.Options

	game       env.Game
	against    agents.Agent // or nil
	positions  *positions   // nil until they are first wanted
	room       *room
	evaluation *evaluation
}

func (s *session) handle(ctx context.Context, r *request) (reply, error) {
	switch {
	case r.Op == "open":
		return s.open(r)
	case r.Op == "reset" && s.room != nil:
		return reply{}, s.room.reset(ctx, r.Seed)
	case r.Op == "step" && s.room != nil:
		return reply{}, s.room.step(ctx)
	case r.Op == "positions" && s.room != nil:
		return s.observe(r)
	case r.Op == "render" && s.room != nil:
		view, err := s.room.view(r.Index, r.Player)
		if err != nil {
			return reply{}, err
		}
		return reply{Text: view.String()}, nil
	case r.Op == "evaluate":
		return s.evaluate(ctx, r)
	case r.Op == "answer" && s.evaluation != nil:
		return s.evaluation.answer(ctx)
	case r.Op == "encode":
		return s.encode(r)
	}
	return reply{}, usagef("%.40q is not an operation that can come now", r.Op)
}

// setUp starts a new job with the request's table and opponent. As on the command
// line, a model's own table supplies what the request leaves open.
func (s *session) setUp(r *request) (err error) {
	s.close()
	if r.Workers < 0 || r.Workers > maxWorkers {
		return usagef("workers must be from 1 to %d, not %d", maxWorkers, r.Workers)
	}
	r.Workers = cmp.Or(r.Workers, runtime.GOMAXPROCS(0))
	base, _ := agents.TableOf(r.Against)
	if s.game, err = settings.GivenTable(r.Table).Game(base); err != nil {
		return usageError{err}
	}
	if r.Against == "" {
		return nil
	}
	against, err := agents.New(r.Against, s.game, s.catalog)
	if err == nil {
		s.against = against
	}
	return err
}

func (s *session) close() {
	if s.evaluation != nil {
		s.evaluation.stop()
	}
	if s.room != nil {
		s.room.release()
	}
	if s.positions != nil {
		s.positions.release()
	}
	_ = agents.Close(s.against) // it has no move left to make
	*s = session{catalog: s.catalog}
}

// needPositions returns their memory if it is new, and otherwise nil.
func (s *session) needPositions(rows int) (*memory, error) {
	if s.positions != nil {
		return nil, nil
	}
	p, err := newPositions(s.game.Spec(), rows)
	if err != nil {
		return nil, err
	}
	s.positions = p
	return &p.memory, nil
}

func (s *session) open(r *request) (_ reply, err error) {
	if err := s.setUp(r); err != nil {
		return reply{}, err
	}
	if s.room, err = newRoom(s.game, s.against, r); err != nil {
		return reply{}, err
	}
	return reply{Spec: describe(s.game), Memory: &s.room.memory}, nil
}

func (s *session) observe(r *request) (reply, error) {
	fresh, err := s.needPositions(len(s.room.tables))
	if err == nil {
		err = s.room.observe(s.positions, r.Player)
	}
	return reply{Memory: fresh}, err
}

func (s *session) evaluate(ctx context.Context, r *request) (reply, error) {
	if err := s.setUp(r); err != nil {
		return reply{}, err
	}
	options := eval.Options{Games: settings.DefaultGames(s.game.Spec()), Seed: r.Seed, Workers: r.Workers}
	if r.Games != nil {
		options.Games = *r.Games
	}
	if options.Games < 1 || s.against == nil {
		return reply{}, usagef("an evaluation needs at least 1 game, and an agent to play against")
	}
	fresh, err := s.needPositions(policyRows)
	if err != nil {
		return reply{}, err
	}
	s.evaluation = startEvaluation(ctx, s.game, s.against, s.positions, options)
	first, err := s.evaluation.next(ctx)
	first.Memory = fresh
	return first, err
}

// encode turns a request of the bot protocol into a position.
func (s *session) encode(r *request) (answer reply, err error) {
	game, view, err := protocol.Parse([]byte(r.Line))
	if err != nil {
		return reply{}, usageError{err}
	}
	if s.room != nil || s.evaluation != nil || s.positions == nil || s.game.Spec().Table.String() != game.Spec().Table.String() {
		s.close()
		s.game, answer.Spec = game, describe(game)
	}
	if answer.Memory, err = s.needPositions(1); err == nil {
		s.positions.put(0, view)
	}
	return answer, err
}
