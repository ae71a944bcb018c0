package export

import (
	"bufio"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

const datasetFormat = 1

// Dataset turns games into NumPy arrays, with a row for each decision.
//
// An archive holds one array after another, and each starts with its length. So the
// moves wait in a small file, and are replayed for each array: memory stays flat.
type Dataset struct {
	game        env.Game
	path        string
	spool       *os.File
	buffer      *bufio.Writer
	encoder     *gob.Encoder
	games, rows int
}

// spooled is a game in the spool.
type spooled struct {
	Seed  uint64
	Moves []env.Action
}

// NewDataset prepares to write a file. Any older one stays until Save succeeds. Release it with Close.
func NewDataset(path string, game env.Game) (*Dataset, error) {
	path, err := destination(path)
	if err != nil {
		return nil, err
	}
	spool, err := os.CreateTemp(filepath.Dir(path), ".tmp-rlcard-")
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err)) // without the temporary name
	}
	_ = os.Remove(spool.Name()) // so that it goes however the process ends; on Windows it waits for Close
	buffer := bufio.NewWriter(spool)
	return &Dataset{game: game, path: path, spool: spool, buffer: buffer, encoder: gob.NewEncoder(buffer)}, nil
}

// Close frees the spool.
func (d *Dataset) Close() {
	_ = d.spool.Close()
	_ = os.Remove(d.spool.Name())
}

// Games counts the games added.
func (d *Dataset) Games() int { return d.games }

// Add takes a game.
func (d *Dataset) Add(o *eval.Outcome) error {
	d.games, d.rows = d.games+1, d.rows+o.Decisions
	return d.encoder.Encode(spooled{o.Seed, o.Moves})
}

// Save writes the file, given the command's seed and each player's agent. It reports the fraction done.
func (d *Dataset) Save(ctx context.Context, seed uint64, agents []string, progress func(float64)) error {
	if err := d.buffer.Flush(); err != nil {
		return err
	}
	return streamFile(d.path, func(w io.Writer) error { return d.write(ctx, newNPZ(w), seed, agents, progress) })
}

func (d *Dataset) write(ctx context.Context, archive npz, seed uint64, agents []string, progress func(float64)) error {
	spec := d.game.Spec()
	metadata, err := json.Marshal(map[string]any{
		"format": datasetFormat, "game": spec.Table.Game, "options": spec.Table.Options, "encoding": spec.Encoding,
		"seed": seed, "agents": agents, "games": d.games,
	})
	if err != nil {
		return err
	}
	if err := archive.addText("metadata", string(metadata)); err != nil {
		return err
	}
	all, total, done := columns(spec), 0, 0
	for _, c := range all {
		total += c.cost() * d.games
	}
	for _, c := range all {
		if err := archive.add(c.name, c.dtype, append([]int{d.rows}, c.shape...), func(w io.Writer) error {
			return d.fill(w, c, func() error {
				done += c.cost()
				progress(float64(done) / float64(total))
				return ctx.Err()
			})
		}); err != nil {
			return err
		}
	}
	return archive.Close()
}

// fill replays the spool into one array, and calls tick after each game.
func (d *Dataset) fill(w io.Writer, c column, tick func() error) error {
	if _, err := d.spool.Seek(0, io.SeekStart); err != nil {
		return err
	}
	decoder, e := gob.NewDecoder(d.spool), d.game.New()
	accounts := ledger{last: make([]int, d.game.Spec().Players)}
	var row []byte
	for game := range d.games {
		var played spooled
		if err := decoder.Decode(&played); err != nil {
			return err
		}
		if err := accounts.settle(e, game, played); err != nil {
			return err
		}
		e.Reset(played.Seed)
		rest := accounts.decisions
		for move, action := range played.Moves {
			if len(rest) > 0 && rest[0].move == move {
				row, rest = littleEndian(row[:0], c.value(&rest[0], e.View(e.Player()))), rest[1:]
				if _, err := w.Write(row); err != nil {
					return err
				}
			}
			if _, err := e.Step(action); err != nil {
				return err
			}
		}
		if err := tick(); err != nil {
			return err
		}
	}
	return nil
}
