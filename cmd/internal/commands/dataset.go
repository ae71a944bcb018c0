package commands

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/export"
)

// dataset writes the games of --npz. Without that flag it does nothing.
type dataset struct {
	app  *app
	path string
	file *export.Dataset
}

func (a *app) newDataset(path, record string, game env.Game, names []string) (_ *dataset, err error) {
	d := &dataset{app: a, path: path}
	if path == "" {
		return d, nil
	}
	if sameFile(path, record) {
		return nil, usagef("--npz and --record need a file each")
	}
	if d.file, err = export.NewDataset(path, game, env.OwnEncoder(game)); err != nil {
		return nil, fmt.Errorf("--npz: %w", err)
	}
	d.file.Seed, d.file.Agents = a.seed, names
	return d, nil
}

func (d *dataset) add(o *eval.Outcome) error {
	if d.file == nil {
		return nil
	}
	return d.file.Add(o)
}

// finish keeps the games so far, however the play ended, and returns the first error.
func (d *dataset) finish(ctx context.Context, playErr error) error {
	if d.file == nil {
		return playErr
	}
	defer d.file.Close()
	if ctx.Err() != nil { // the next signal would end the process, and leave half a file behind
		var stop func()
		ctx, stop = signal.NotifyContext(context.WithoutCancel(ctx), os.Interrupt, syscall.SIGTERM)
		defer stop()
	}
	if playErr != nil {
		if d.file.Games() == 0 {
			return playErr
		}
		d.app.say("Writing the %s so far to %s. Ctrl-C again abandons it.", words.Plural(d.file.Games(), "game"), d.path)
	}
	progress := d.app.newProgress()
	defer progress.clear()
	return cmp.Or(playErr, d.file.Save(ctx, func(fraction float64) {
		progress.update(fraction, func() string { return "writing " + d.path })
	}))
}
