package web

import (
	"bytes"
	"context"
	"net/http"
	"time"

	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/cmd/internal/match"
	"github.com/rlcard/rlcard/env"
)

const (
	maxFrames = 200 // in one answer
	maxLog    = 200
)

// state is a game as its person sees it.
type state struct {
	ID      string    `json:"id"`
	Version int       `json:"version"`
	Table   env.Table `json:"table"`
	Player  int       `json:"player"`
	Order   *order    `json:"order"` // what would deal this game again, unless it is a record's

	Scene   games.Scene   `json:"scene"`
	Ask     *games.Ask    `json:"ask"`
	CanUndo bool          `json:"can_undo"`
	Events  int           `json:"events"`
	Log     []string      `json:"log"`    // the latest events
	Frames  []games.Frame `json:"frames"` // those that the request brought about
}

// state includes the frames that start with number from.
func (g *game) state(from int) state {
	m := g.match
	events := m.Events()
	s := state{
		ID: g.id, Version: g.version, Table: m.Setup().Game.Spec().Table, Player: m.Setup().Person, Order: g.order,
		Scene: m.Scene(), Ask: m.Ask(), CanUndo: m.CanUndo(), Events: len(events), Frames: []games.Frame{},
	}
	for _, event := range events[max(len(events)-maxLog, 0):] {
		s.Log = append(s.Log, event.Text)
	}
	if from < len(events) {
		s.Frames = m.Frames(max(from, len(events)-maxFrames), maxFrames)
	}
	return s
}

// opening is the state of a game that a page has not yet shown, with the rules of its table.
type opening struct {
	state
	Rules games.Rulebook `json:"rules"`
}

func (g *game) opening(from int) opening {
	s := g.state(from)
	return opening{s, games.Rules(s.Table)}
}

// reading is a route that leaves its game as it is.
func (s *server) reading(read func(*http.Request, *game) (any, error)) route {
	return func(r *http.Request) (any, error) {
		g, err := s.lobby.find(r.PathValue("id"))
		if err != nil {
			return nil, err
		}
		g.RLock()
		defer g.RUnlock()
		return read(r, g)
	}
}

func showGame(_ *http.Request, g *game) (any, error) { return g.opening(len(g.match.Events())), nil }
func showHint(r *http.Request, g *game) (any, error) { return g.match.Hint(r.Context()) }

// showReview takes the review about a second further.
func showReview(r *http.Request, g *game) (any, error) {
	return g.match.Review(r.Context(), time.Second)
}

func showFrames(r *http.Request, g *game) (any, error) {
	from, err := number(r, "from", 0)
	if err != nil {
		return nil, err
	}
	return g.match.Frames(from, maxFrames), nil
}

func saveRecord(_ *http.Request, g *game) (any, error) {
	played, err := g.match.Record()
	if err != nil {
		return nil, err
	}
	var line bytes.Buffer
	err = played.Write(&line)
	return file{"application/jsonl", g.match.Setup().Game.Spec().Table.Game + "-game.jsonl", line.Bytes()}, err
}

// change is a request made from one version of a game.
type change struct {
	Version *int   `json:"version"`
	Action  string `json:"action"`
	Card    string `json:"card"`
	Late    bool   `json:"late"` // in place of an action: the clock of a race ran out
}

// changing is a route that changes its game, unless the page that asks is out of date.
func (s *server) changing(apply func(context.Context, *match.Match, change) error) route {
	return func(r *http.Request) (any, error) {
		var c change
		if err := decode(r, &c); err != nil {
			return nil, err
		}
		g, err := s.lobby.find(r.PathValue("id"))
		if err != nil {
			return nil, err
		}
		g.Lock()
		defer g.Unlock()
		if c.Version == nil || *c.Version != g.version {
			return nil, refusef(http.StatusConflict, "the game has moved on since this page showed it")
		}
		before := len(g.match.Events())
		if err := apply(r.Context(), g.match, c); err != nil {
			return nil, err
		}
		g.version++
		return g.state(before), nil
	}
}

func playMove(ctx context.Context, m *match.Match, c change) error {
	if c.Late {
		return m.TimeUp(ctx)
	}
	return m.Play(ctx, c.Action, c.Card)
}
func undoMove(_ context.Context, m *match.Match, _ change) error     { return m.Undo() }
func finishGame(ctx context.Context, m *match.Match, _ change) error { return m.Finish(ctx) }
