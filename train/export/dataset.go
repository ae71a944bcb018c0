// Package export writes games and runs for other tools: NumPy data sets, TensorBoard events and
// test vectors. docs/python.md and docs/apps.md describe them. Package models/onnx does the same for models.
package export

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/train/eval"
)

const datasetFormat = 1

// Dataset turns games into NumPy arrays, with a row for each decision.
//
// An archive holds one array after another, and each starts with its length. So the
// moves wait in a small file, and are replayed for each array: memory stays flat.
type Dataset struct {
	// Seed and Agents say how the games were played, in the file's metadata.
	Seed   uint64
	Agents []string

	game        env.Game
	encoder     env.Encoder
	path        string
	spool       *os.File
	buffer      *bufio.Writer
	spooler     *gob.Encoder
	games, rows int
}

// NewDataset prepares to write a file. Any older one stays until Save succeeds. Release it with Close.
func NewDataset(path string, game env.Game, encoder env.Encoder) (*Dataset, error) {
	if info, err := os.Stat(path); path == "-" || err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file: name one to write", path)
	}
	spool, err := os.CreateTemp(filepath.Dir(path), store.DraftPrefix)
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err)) // without the temporary name
	}
	_ = os.Remove(spool.Name()) // so that it goes however the process ends; on Windows it waits for Close
	buffer := bufio.NewWriter(spool)
	return &Dataset{game: game, encoder: encoder, path: path, spool: spool, buffer: buffer, spooler: gob.NewEncoder(buffer)}, nil
}

// Close frees the spool.
func (d *Dataset) Close() {
	_ = d.spool.Close()
	_ = os.Remove(d.spool.Name())
}

// Games counts the games added.
func (d *Dataset) Games() int { return d.games }

// Rows counts their decisions.
func (d *Dataset) Rows() int { return d.rows }

// Add takes a game that has just been played.
func (d *Dataset) Add(o *eval.Outcome) error {
	d.games, d.rows = d.games+1, d.rows+o.Decisions
	return d.spooler.Encode(o.Played)
}

// AddRecord referees a record, and takes its game. The first record sets Seed and
// Agents, and one that names other agents clears the latter.
func (d *Dataset) AddRecord(r *record.Record) error {
	game, played, err := r.Played()
	if err != nil {
		return err
	}
	if got, want := game.Spec().Table, d.game.Spec().Table; got.String() != want.String() {
		return fmt.Errorf("the table is %v, and the data set is of %v: keep a file for each table", got, want)
	}
	if d.games == 0 {
		d.Seed, d.Agents = r.Seed, r.Agents
	} else if !slices.Equal(d.Agents, r.Agents) {
		d.Agents = nil
	}
	d.games++
	for range played.Replay(game.New()) {
		d.rows++
	}
	return d.spooler.Encode(played)
}

// Save writes the file. Unless progress is nil, it is told the fraction done.
func (d *Dataset) Save(ctx context.Context, progress func(stage string, fraction float64)) error {
	file, err := store.Create(d.path)
	if err != nil {
		return err
	}
	defer file.Discard()
	archive, spec, encoding := newNPZ(file), d.game.Spec(), d.encoder.Encoding()
	about := map[string]any{
		"format": datasetFormat, "game": spec.Table.Game, "options": spec.Table.Options, "encoding": encoding.Version,
		"seed": d.Seed, "agents": d.Agents, "games": d.games,
	}
	if encoding.Name != "" {
		about["encoder"] = encoding.Name
	}
	metadata, err := json.Marshal(about)
	if err := errors.Join(err, d.buffer.Flush(), archive.addText("metadata", string(metadata))); err != nil {
		return err
	}
	done := 0.0
	for _, c := range columns(d.encoder, spec.Actions) {
		if err := archive.add(c.name, c.dtype, append([]int{d.rows}, c.shape...), func(w io.Writer) error {
			return d.fill(w, c, func() error {
				if done += c.share / float64(d.games); progress != nil {
					progress("writing "+d.path, done)
				}
				return ctx.Err()
			})
		}); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return file.Commit()
}

// fill replays the spool into one array, and calls tick after each game.
func (d *Dataset) fill(w io.Writer, c column, tick func() error) error {
	spool, e := gob.NewDecoder(io.NewSectionReader(d.spool, 0, 1<<62)), d.game.New()
	var row []byte
	for game := range d.games {
		var g record.Played
		if err := spool.Decode(&g); err != nil {
			return err
		}
		rest := decisions(&g, e, game)
		for step := range g.Replay(e) {
			row, _ = binary.Append(row[:0], binary.LittleEndian, c.value(&rest[0], step.View)) // numbers cannot fail
			rest = rest[1:]
			if _, err := w.Write(row); err != nil {
				return err
			}
		}
		if err := tick(); err != nil {
			return err
		}
	}
	return nil
}
