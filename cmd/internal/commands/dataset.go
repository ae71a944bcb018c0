package commands

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
	"github.com/rlcard/rlcard/internal/settings"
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

func (a *app) newDataset(path, encoderName, records string, game env.Game, names []string) (*dataset, error) {
	d := &dataset{app: a, path: path}
	switch {
	case path == "" && encoderName != "":
		return nil, usagef("--encoder is for a data set: add --npz FILE")
	case path == "":
		return d, nil
	case sameFile(path, records):
		return nil, usagef("--npz and the records need a file each")
	}
	encoder, err := env.MakeEncoder(encoderName, game)
	if err != nil {
		return nil, usageError{err}
	}
	if d.file, err = export.NewDataset(path, game, encoder); err != nil {
		return nil, fmt.Errorf("--npz: %w", err)
	}
	d.file.Seed, d.file.Agents = a.seed, names
	return d, nil
}

const encoderHelp = "what writes the data set's observations and action features (default the table's own)"

// exportRecords is export --npz.
func (a *app) exportRecords(ctx context.Context, records, path, encoder string, flags *settings.Table) error {
	var data *dataset
	if err := a.withInput(ctx, records, func(in io.Reader) error {
		err := new(replayCount).each(ctx, in, flags, func(line record.Line) error {
			if data == nil {
				game, err := env.Make(line.Game, line.Options)
				if err == nil {
					data, err = a.newDataset(path, encoder, records, game, nil)
				}
				if err != nil {
					return err
				}
			}
			return data.file.AddRecord(line.Record)
		})
		if err != nil && data != nil {
			data.file.Close()
		}
		return err
	}); err != nil {
		return err
	}
	if err := data.finish(ctx, nil); err != nil {
		return err
	}
	games, rows := data.file.Games(), data.file.Rows()
	return a.print(map[string]any{"npz": path, "games": games, "rows": rows}, func(p *page) {
		p.line("Wrote %s: %s in %s", path, words.Plural(rows, "decision"), words.Plural(games, "game"))
	})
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
	return cmp.Or(playErr, d.file.Save(ctx, progress.report))
}
