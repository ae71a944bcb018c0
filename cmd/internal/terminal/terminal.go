// Package terminal plays a match on a terminal, or line by line through pipes.
package terminal

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/cmd/internal/match"
)

// ErrInterrupted is Ctrl-C, pressed while single keys were being read.
var ErrInterrupted = errors.New("interrupted")

// Options says where and how to play.
type Options struct {
	In     io.Reader
	Out    io.Writer
	Keys   bool          // In is a terminal: read single keys, and offer another game
	Colour bool          // Out shows colours
	Width  int           // of Out; 0 for plain lines, with no pictures of cards
	Pause  time.Duration // after each of the others' moves
	// Clean defuses text that may come from a file or a bot.
	Clean func(string) string
	// Finished is given each game that is played to its end.
	Finished func(*match.Match) error
}

const help = `Type a move and press Enter: cards (7, 7 7, 7x2), pass or draw (p, d).
  h      a hint, and what each move is worth
  u      undo your last choice
  best   play the move that the hint would
  finish let your adviser play the rest of the game
  rules  the rules;  new  another deal;  quit  leave`

var (
	errQuit    = errors.New("quit")
	errNewDeal = errors.New("new deal")
)

// session is a person at the terminal.
type session struct {
	screen
	input *input
	match *match.Match
	told  int // events
}

// Play plays the game of the setup, and any more that the person asks for.
func Play(ctx context.Context, setup match.Setup, options Options) error {
	s := &session{screen: screen{Options: options}}
	s.input = &input{&s.screen, bufio.NewReader(s.In)}
	rules := games.Rules(setup.Game.Spec().Table)
	s.line("%s. Type ? for help, h for a hint, u to undo.", s.paint(bold, rules.Title))
	if names := rules.InForce(); names != nil {
		s.line("%s: %s. Type rules to read them.", rules.Heading, games.List(names, "and"))
	}
	for {
		switch err := s.game(ctx, setup); {
		case errors.Is(err, errNewDeal) && !lastDeal(setup):
			setup.Deal++
		case errors.Is(err, errNewDeal):
			s.line("That was the last deal of the file.")
			fallthrough
		case errors.Is(err, errQuit), errors.Is(err, io.EOF):
			if !s.match.Over() {
				s.line("The game was left unfinished.")
			}
			return s.err
		default:
			return err
		}
	}
}

func lastDeal(setup match.Setup) bool { return setup.Deals != nil && setup.Deal == len(setup.Deals)-1 }

// game plays until the person leaves or asks for a new deal, which it reports as errors.
func (s *session) game(ctx context.Context, setup match.Setup) (err error) {
	if s.match, err = match.New(ctx, setup); err != nil {
		return err
	}
	s.told = 0
	s.line("\nDeal %d.", setup.Deal)
	for s.narrate(ctx); !s.match.Over(); s.narrate(ctx) {
		s.table(s.match.Scene(), s.match.Ask())
		if err := s.turn(ctx); err != nil {
			return err
		}
	}
	s.table(s.match.Scene(), nil)
	if err := s.Finished(s.match); err != nil {
		return err
	}
	if err := s.showReview(ctx); err != nil {
		return err
	}
	switch {
	case lastDeal(setup), !s.Keys && setup.Deals != nil:
		return errNewDeal
	case !s.Keys:
		return errQuit
	}
	answer, err := s.input.read(ctx, "Another game? [Y/n] ", nil)
	if err == nil && strings.HasPrefix("yes", answer) {
		return errNewDeal
	}
	return cmp.Or(err, errQuit)
}

// showReview judges the game, and on a terminal says each second how far it has come.
func (s *session) showReview(ctx context.Context) error {
	for {
		review, err := s.match.Review(ctx, time.Second)
		switch {
		case err != nil:
			return err
		case review.Left == 0:
			s.review(review, s.match.Setup().Game.Spec().Rounds)
			return nil
		case s.Keys:
			s.write("\r" + review.Summary)
		}
	}
}

// narrate tells what has happened since it last did.
func (s *session) narrate(ctx context.Context) {
	events := s.match.Events()
	for _, event := range events[s.told:] {
		if s.Pause > 0 && event.Player != s.match.Setup().Person && len(events)-s.told <= maxPaused {
			select {
			case <-time.After(s.Pause):
			case <-ctx.Done():
			}
		}
		s.event(event)
	}
	s.told = len(events)
}

// maxPaused is the longest run of events that is told at a person's pace.
const maxPaused = 40

// turn reads commands until one changes the game.
func (s *session) turn(ctx context.Context) error {
	ask := s.match.Ask()
	for s.err == nil {
		command, err := s.input.read(ctx, "> ", spellings(ask))
		if err != nil {
			return err
		}
		changed, err := s.obey(ctx, command, ask)
		if errors.Is(err, match.ErrRefused) {
			s.line("%s", s.paint(yellow, "Sorry, "+err.Error()+"."))
		} else if changed || err != nil {
			return err
		}
	}
	return s.err
}

// newDeal leaves the game for another, unless a person at a terminal thinks better of it.
func (s *session) newDeal(ctx context.Context) error {
	if s.Keys {
		answer, err := s.input.read(ctx, "Leave this game? It is not over yet. [y/N] ", nil)
		if err != nil || answer == "" || !strings.HasPrefix("yes", answer) {
			return err
		}
	}
	return errNewDeal
}

func (s *session) obey(ctx context.Context, command string, ask *games.Ask) (changed bool, err error) {
	if move, card, ok := findMove(command, ask, s.match.Setup().Game); ok {
		return true, s.match.Play(ctx, move.Action, card)
	}
	switch command {
	case "quit", "exit":
		return false, errQuit
	case "new":
		return false, s.newDeal(ctx)
	case "?", "help":
		s.line("%s", help)
		if s.Keys {
			s.line("The arrow keys and Tab go through your moves. Enter alone makes a forced move.")
		}
		return false, nil
	case "rules":
		s.line("%s\n", games.Rules(s.match.Setup().Game.Spec().Table).Text)
		return false, nil
	case "u", "undo":
		if err = s.match.Undo(); err == nil {
			s.told = len(s.match.Events())
			s.line("You take it back.")
		}
		return true, err
	case "finish":
		return true, s.match.Finish(ctx)
	case "h", "hint":
		hint, err := s.match.Hint(ctx)
		if err == nil {
			s.hint(hint)
		}
		return false, err
	case "b", "best":
		hint, err := s.match.Hint(ctx)
		if err != nil {
			return false, err
		}
		return true, s.match.Play(ctx, hint.Best().Name, "")
	}
	refusal := fmt.Sprintf("You cannot play “%.40s” now.", command)
	if rank, count, _ := readCards(command); count > 0 && ask.Barred[rank] != "" {
		refusal += " " + ask.Barred[rank]
	}
	s.line("%s", s.paint(yellow, s.Clean(fmt.Sprintf("%s Choose from %s, or type ? for help.", refusal, strings.Join(spellings(ask), ", ")))))
	return false, nil
}
