package commands

import (
	"bufio"
	"cmp"
	"fmt"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/train/eval"
)

// partialSuffix ends the name of the file that takes the games of a command which was cut short.
const partialSuffix = ".partial"

// recorder writes the games of --record. An older file stays as it was until the new one is whole.
type recorder struct {
	app   *app
	path  string // "" for none, and "-" for standard output
	game  env.Game
	names []string // of the schedule's agents

	file   *store.File
	writer *bufio.Writer // nil before the first game
}

func (r *recorder) add(o *eval.Outcome) (err error) {
	if r.path == "" {
		return nil
	}
	if r.writer == nil && r.path == "-" {
		r.writer = bufio.NewWriter(r.app.out)
	} else if r.writer == nil {
		if r.file, err = store.Create(r.path); err != nil {
			return fmt.Errorf("--record: %w", err)
		}
		r.writer = bufio.NewWriter(r.file)
	}
	played, err := o.Record(r.game)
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
	if r.writer == nil {
		return playErr
	}
	err := r.writer.Flush() // fails if any write did
	switch {
	case r.file == nil:
	case err != nil:
		r.file.Discard()
	default:
		err = r.commit(playErr == nil)
	}
	return cmp.Or(playErr, err)
}

// commit puts the games in place. They go beside an older file, and not over it, if they are not whole or if
// it has meanwhile gained something that must be kept.
func (r *recorder) commit(whole bool) error {
	if !isFile(r.path) || whole && r.app.checkOutput(r.path, botGames) == nil {
		return r.file.Commit()
	}
	beside := r.path + partialSuffix
	if err := r.app.checkOutput(beside, botGames); err != nil {
		r.file.Discard()
		return err
	} else if err := r.file.CommitAs(beside); err != nil {
		return err
	} else if whole {
		return fmt.Errorf("another command has written to %s meanwhile, so it is kept, and these games are in %s", r.path, beside)
	}
	r.app.catalog.Notice(fmt.Sprintf("%s is as it was, and the games so far are in %s", r.path, beside))
	return nil
}
