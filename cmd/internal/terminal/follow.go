package terminal

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
)

const followHelp = `Answer each question on a line. A move is cards (7, 7 7, 7x2) or pass (p).
  h    the advice again
  u    undo the last line
  new  another game;  quit  leave`

// Live is a game that is played with real cards.
type Live struct {
	// Start returns a follower at the start of the first game, or of a later one.
	Start func(first bool) (games.Follower, error)
	// Advise shows the advice for a choice.
	Advise func(env.View) error
}

// followed is a live game so far.
type followed struct {
	screen
	Live
	first    bool
	follower games.Follower
	lines    []string // that it has accepted
}

// Follow reads what happens in a game, a line at a time, and advises on each of the person's choices.
func Follow(ctx context.Context, live Live, options Options) error {
	f := &followed{screen: screen{Options: options}, Live: live, first: true}
	in := &input{&f.screen, bufio.NewReader(f.In)}
	if err := f.keep(0); err != nil {
		return err
	}
	f.line("You are player 0, and player 1 is on your left. Type ? for help, u to undo.")
	for advise := true; f.err == nil; {
		if view := f.follower.Choice(); advise && view != nil {
			if err := f.Advise(view); err != nil {
				return err
			}
		}
		prompt, answers := f.follower.Ask()
		f.line("%s", f.paint(bold, prompt))
		command, err := in.read(ctx, "> ", answers)
		if command == "" && len(answers) == 1 {
			command = answers[0]
		}
		if err == nil {
			advise, err = f.obey(command)
		}
		if errors.Is(err, errQuit) || errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
	}
	return f.err
}

// obey takes a line, and reports whether advice is due, should the person have a choice.
func (f *followed) obey(command string) (advise bool, err error) {
	switch command {
	case "":
	case "quit", "exit":
		return false, errQuit
	case "?", "help":
		f.line("%s", followHelp)
	case "h", "hint":
		if f.follower.Choice() == nil {
			f.sorry("you have no choice to make now")
		}
		return true, nil
	case "new":
		f.first = false
		return true, f.keep(0)
	case "u", "undo":
		if len(f.lines) == 0 {
			f.sorry("there is nothing to take back")
			break
		}
		f.line("You take back “%s”.", f.Clean(f.lines[len(f.lines)-1]))
		return true, f.keep(len(f.lines) - 1)
	default:
		told, err := f.follower.Enter(command)
		if err != nil {
			f.sorry(err.Error())
			break
		}
		if f.lines = append(f.lines, command); told != "" {
			f.line("%s", told)
		}
		return true, nil
	}
	return false, nil
}

func (s *screen) sorry(cause string) { s.line("%s", s.paint(yellow, "Sorry, "+s.Clean(cause)+".")) }

// keep starts the game again, as far as its first n lines.
func (f *followed) keep(n int) (err error) {
	f.follower, err = f.Start(f.first)
	f.lines = f.lines[:n]
	for i := 0; i < n && err == nil; i++ {
		_, err = f.follower.Enter(f.lines[i])
	}
	return err
}
