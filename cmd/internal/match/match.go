// Package match is a person's game against bots, as the terminal and the browser
// both show it. All that it tells is what the person could see from their seat:
// only the record of a finished game holds more.
package match

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
)

// ErrRefused is wrapped by the error of a request that the game does not allow at this point.
var ErrRefused = errors.New("refused")

// refusal is an ErrRefused in words for the person.
type refusal string

func (r refusal) Error() string      { return string(r) }
func (refusal) Is(target error) bool { return target == ErrRefused }

const errOver = refusal("the game is over")

// Match is a game that is over or waits for the person. A call that fails changes
// nothing. It is not safe for concurrent use.
type Match struct {
	setup    Setup
	seed     uint64
	opened   *record.Record // if the game came from one
	deals    record.Deals   // or nil, if the seed decides
	game     *gameInProgress
	stoodIn  int // the first move that was not the person's own to make, or -1
	reviewer reviewer
}

// New deals, and plays until the person is to move.
func New(ctx context.Context, setup Setup) (*Match, error) {
	m := newMatch(setup)
	m.game = m.start(nil, nil)
	return m, m.advance(ctx)
}

func newMatch(setup Setup) *Match {
	m := &Match{setup: setup, seed: env.Nth(env.Stream(setup.Seed, "table"), setup.Deal), stoodIn: -1}
	if setup.Deals != nil {
		m.deals = setup.Deals[setup.Deal]
	}
	return m
}

// Setup returns who plays what.
func (m *Match) Setup() Setup { return m.setup }

// Over reports whether the game has ended.
func (m *Match) Over() bool { return m.game.Env.Player() == env.Nobody }

// Ask returns the person's choice, or nil once the game is over.
func (m *Match) Ask() *games.Ask {
	if m.Over() {
		return nil
	}
	ask := m.game.renderer.Ask()
	return &ask
}

// Play makes the person's move, then the bots' moves that follow. Suits change
// nothing but the picture: card, such as "7S", is one to use if the move allows.
func (m *Match) Play(ctx context.Context, action, card string) error {
	return m.play(ctx, action, games.Step{Card: card})
}

// TimeUp passes for a person who was too slow in a race. The review does not hold it against them.
func (m *Match) TimeUp(ctx context.Context) error {
	if ask := m.Ask(); ask == nil || !ask.Race {
		return refusal("there is no race to be late for")
	}
	return m.play(ctx, "pass", games.Step{Late: true})
}

func (m *Match) play(ctx context.Context, action string, step games.Step) (err error) {
	if m.Over() {
		return errOver
	}
	if step.Action, err = m.setup.Game.ParseAction(action); err != nil {
		return fmt.Errorf("%w: %w", env.ErrIllegal, err)
	}
	return m.orNothing(func() error {
		if err := m.game.step(step); err != nil {
			return err
		}
		return m.advance(ctx)
	})
}

// Finish lets the person's agent play the rest of the game for them.
func (m *Match) Finish(ctx context.Context) error {
	if m.Over() {
		return nil
	}
	m.stoodIn = len(m.game.moves)
	err := m.orNothing(func() error { return m.advance(ctx) })
	if err != nil {
		m.stoodIn = -1
	}
	return err
}

func (m *Match) orNothing(play func() error) error {
	before := len(m.game.moves)
	err := play()
	if err != nil {
		m.rewind(before)
	}
	return err
}

// CanUndo reports whether the person has a choice to take back. One made before
// the latest deal or their latest draw stands: played differently, the cards that
// they have seen since might go to another hand.
func (m *Match) CanUndo() bool { return m.lastChoice() >= m.game.settled }

// Undo returns to the person's last choice. The same move will get the same replies.
func (m *Match) Undo() error {
	if !m.CanUndo() {
		return refusal("there is nothing to take back: you have made no choice since you last saw new cards")
	}
	m.rewind(m.lastChoice())
	return nil
}

func (m *Match) lastChoice() int {
	for i, move := range slices.Backward(m.game.moves) {
		if move.chosen {
			return i
		}
	}
	return -1
}

// advance plays until the person is to move.
func (m *Match) advance(ctx context.Context) error {
	for {
		m.raceFirst()
		player := m.game.Env.Player()
		if player == env.Nobody || player == m.setup.Person && m.stoodIn < 0 {
			return nil
		}
		a, err := m.choose(ctx, player)
		if err == nil {
			err = m.game.step(games.Step{Action: a, StandIn: m.stoodIn >= 0})
		}
		if err != nil {
			return fmt.Errorf("%s: %w", m.setup.Names[player], err)
		}
	}
}

func (m *Match) choose(ctx context.Context, player int) (env.Action, error) {
	view := m.game.Env.View(player)
	choice := []env.Action{view.Legal()[0]}
	if err := ctx.Err(); err != nil || len(view.Legal()) == 1 {
		return choice[0], err
	}
	rng := env.NewRand(env.Nth(env.Stream(m.seed, "agents"), len(m.game.moves)))
	err := m.setup.Agents[player].Act(ctx, choice, []agents.Turn{{View: view, Rand: &rng}})
	return choice[0], err
}

// raceFirst moves the person to the front of a race that has just been drawn.
func (m *Match) raceFirst() {
	races := m.game.script.Races
	if !m.setup.Clock || m.stoodIn >= 0 || len(races) == 0 {
		return
	}
	race := races[len(races)-1]
	if at := slices.Index(race, m.setup.Person); at > 0 {
		copy(race[1:], race[:at])
		race[0] = m.setup.Person
		m.rewind(len(m.game.moves))
	}
}

// rewind keeps the first n moves.
func (m *Match) rewind(n int) {
	m.game = m.replay(m.game.moves[:n], m.game.script.Races, nil)
}

// replay plays moves that are known to be legal, and shows watch each event, if it is not nil.
func (m *Match) replay(moves []move, races [][]int, watch func(*gameInProgress)) *gameInProgress {
	g := m.start(races, watch)
	for _, move := range moves {
		_ = g.step(move.Step)
	}
	_, unused := g.script.Unused()
	g.script.Races = g.script.Races[:len(g.script.Races)-unused]
	return g
}

// Events returns all that the person has seen happen.
func (m *Match) Events() []games.Event { return m.game.events }

// Scene returns the table as it stands.
func (m *Match) Scene() games.Scene { return m.game.scene(m.game.Env.Player()) }

// Frames returns up to limit events, starting with number from, each with the table as it left it.
func (m *Match) Frames(from, limit int) []games.Frame {
	frames := []games.Frame{}
	m.replay(m.game.moves, m.game.script.Races, func(g *gameInProgress) {
		if len(g.events) > from && len(frames) < limit {
			frames = append(frames, games.Frame{Event: g.latest(), Scene: g.scene(g.latest().Player)})
		}
	})
	return frames
}
