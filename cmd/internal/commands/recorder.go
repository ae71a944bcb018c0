package commands

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
	"github.com/rlcard/rlcard/train/eval"
)

// recorder writes the games of --record. It opens its file at the first finished
// game, so a command that fails before then leaves an older file as it was.
type recorder struct {
	app   *app
	path  string // "" for none, and "-" for standard output
	game  env.Game
	names []string // of the schedule's agents

	file   io.Closer
	writer *bufio.Writer
}

func (r *recorder) add(o *eval.Outcome) error {
	if r.path == "" {
		return nil
	}
	if r.writer == nil && r.path == "-" {
		r.writer = bufio.NewWriter(r.app.out)
	} else if r.writer == nil {
		file, err := os.Create(r.path)
		if err != nil {
			return fmt.Errorf("--record: %w", err)
		}
		r.file, r.writer = file, bufio.NewWriter(file)
	}
	played, err := record.New(r.game, o.Seed, o.Moves)
	if err != nil {
		return err
	}
	played.Seed = r.app.seed
	for _, agent := range o.Seats {
		played.Agents = append(played.Agents, r.names[agent])
	}
	return played.Write(r.writer)
}

// finish keeps the games so far, however the play ended, and returns the first error.
func (r *recorder) finish(playErr error) error {
	var err error
	if r.writer != nil {
		err = r.writer.Flush()
	}
	if r.file != nil {
		err = errors.Join(err, r.file.Close())
	}
	if playErr != nil {
		return playErr
	}
	return err
}
