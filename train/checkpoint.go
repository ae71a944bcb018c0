package train

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"reflect"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/registry"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/models"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/algo"
)

// checkpoint is stored as a line with its version, then gob, then a CRC-32 of both.
// A learner's State is a second value in the gob.
// Gob matches fields by name, so renaming one, here or in a type within, changes the format.
type checkpoint struct {
	Progress progress
	Model    []byte         // a model file
	Networks []savedNetwork // the learner's others
}

// progress is a run's state between two updates, apart from the learner's. Random
// sources are absent: each is derived afresh from the seed and the update.
type progress struct {
	Updates    int
	Done       effort
	CPUSeconds float64

	Budget        budget
	Schedule      budget
	ScheduleStart effort
	Ramp          ramp
	Incumbent     incumbent
	LastScored    effort
	Curve         curveState
	Digests       map[string]string // of the agents that the config names, at its first table
	Pretrained    int               // the newest version of the built-in models when the run began, or 0 if that was at most 2

	Optimizer    models.Optimizer // the model's
	Tables       []tableState
	RecordsRead  int   // the games of this pass over Config.Records
	Snapshots    []int // the decisions at each
	MetricsBytes int64 // how much of the log belongs to these updates
}

type savedNetwork struct {
	Name      string
	Weights   []float32
	Optimizer *models.Optimizer
}

const (
	// runFormat is the version of a run's checkpoint, metrics and summary.
	runFormat        = 1
	checkpointHeader = "rlcard checkpoint %d\n"

	// A run is refused if its networks, or its learner's memory, would need more than is planned.
	// The most that a checkpoint holds leaves room for an estimate that is wrong.
	plannedCheckpointBytes = 1 << 30
	maxCheckpointBytes     = 1<<31 - 1
)

// save writes the models first, so that they survive a checkpoint that fails.
func (r *run) save() (err error) {
	if r.folder == nil {
		return nil
	}
	if r.MetricsBytes, err = r.folder.syncLog(); err != nil {
		return err
	}
	if err := r.writeModels(); err != nil {
		return err
	}
	c := checkpoint{Progress: r.progress}
	if c.Model, err = r.network.Marshal(); err != nil {
		return diverged(err)
	}
	for _, n := range r.trainer.networks[1:] {
		c.Networks = append(c.Networks, savedNetwork{n.name, n.Weights(), n.optimizer})
	}
	values := []any{c}
	if learner, ok := r.learner.(algo.Stateful); ok {
		values = append(values, learner.State())
	}
	return writeCheckpoint(r.folder.path(checkpointFile), values)
}

// writeModels writes the latest model and the best. Windows cannot while another
// program has one open, which matters only when no later checkpoint will try again.
func (r *run) writeModels() error {
	model, err := r.model()
	if err == nil && (!r.finished() || !r.folder.holds(agents.ModelFile, model)) { // a finished run's file stays as it is
		err = r.folder.writeModel(agents.ModelFile, model)
	}
	if err == nil && r.folder != nil && r.Curve.BestModel != nil {
		err = store.WriteFile(r.folder.path(bestFile), r.Curve.BestModel)
	}
	if errors.Is(err, store.ErrInUse) && !r.finished() {
		return nil
	}
	return err
}

// startOver begins a run that has no checkpoint, if it died before its first. Any other would lose its model.
func (r *run) startOver() error {
	lost := fmt.Errorf("%s has lost its checkpoint, so it cannot be resumed: start a new run from its model, with --init %[1]s", r.folder.Dir)
	if r.folder.trained() {
		return lost
	}
	if err := r.begin(); err != nil {
		return err
	}
	for _, name := range []string{agents.ModelFile, bestFile} {
		if store.Exists(r.folder.path(name)) && !r.folder.holds(name, r.network) {
			return lost
		}
	}
	return nil
}

// restore takes up the run's checkpoint.
func (r *run) restore() error {
	c, rest, err := readCheckpoint(r.folder.path(checkpointFile))
	if errors.Is(err, fs.ErrNotExist) {
		return r.startOver()
	} else if err != nil {
		return err
	}
	r.progress, r.agents.pins, r.agents.pinnedAt = c.Progress, c.Progress.Digests, r.tasks[0].game
	if len(r.tasks) > 1 {
		r.agents.newest = cmp.Or(r.Pretrained, 2)
	}
	if r.network, err = nn.Read(bytes.NewReader(c.Model)); err != nil {
		return err
	}
	if !r.matchesConfig() {
		return fmt.Errorf("%s no longer matches the checkpoint: undo the edit, or start a new run with --init", r.folder.path(configFile))
	}
	r.trainer.add(algo.Model, r.network, &r.Optimizer)
	for _, saved := range c.Networks {
		n := r.network.Clone()
		copy(n.Weights(), saved.Weights)
		r.trainer.add(saved.Name, n, saved.Optimizer)
	}
	if learner, ok := r.learner.(algo.Stateful); ok {
		reflect.ValueOf(learner.State()).Elem().SetZero() // gob leaves out what is zero
		if err := rest.Decode(learner.State()); err != nil {
			return fmt.Errorf("the checkpoint does not hold the state of %s: %w", r.config.Algo, err)
		}
	}
	if err := r.extend(c.Model); err != nil {
		return err
	}
	if !r.finished() {
		err = r.config.checkMemory(r.tasks[0], r.learner, plannedCheckpointBytes/4*5)
	}
	return cmp.Or(err, r.findParts())
}

// matchesConfig reports whether the settings that a checkpoint also holds are the config's.
func (r *run) matchesConfig() bool {
	c, label, optimizer := r.config, r.network.Label, r.Optimizer
	optimizer.Steps, optimizer.Layers = 0, nil
	learner, _ := registry.Split(c.Algo)
	return len(r.Tables) == c.Tables && slices.Equal(r.network.Shape().Hidden, c.Hidden) && r.network.Shape().Name() == c.net() &&
		agents.Fit(r.network, r.tasks[0].game) == nil &&
		label.Algo == learner && label.Encoder == r.tasks[0].encoder.Encoding().Name && reflect.DeepEqual(optimizer, c.optimizer())
}

// checksum counts and sums the bytes that are written to it, up to the limit of a checkpoint.
type checksum struct {
	size int64
	crc  uint32
}

func (c *checksum) Write(data []byte) (int, error) {
	if c.size += int64(len(data)); c.size+crc32.Size > maxCheckpointBytes {
		return 0, fmt.Errorf("it would be over %d MiB: start a new run with a smaller memory, from the last one", maxCheckpointBytes>>20)
	}
	c.crc = crc32.Update(c.crc, crc32.IEEETable, data)
	return len(data), nil
}

func writeCheckpoint(path string, values []any) error {
	file, err := store.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	var sum checksum
	out := io.MultiWriter(&sum, file)
	_, err = fmt.Fprintf(out, checkpointHeader, runFormat)
	for encoder := gob.NewEncoder(out); err == nil && len(values) > 0; values = values[1:] {
		err = encoder.Encode(values[0])
	}
	if err == nil {
		err = binary.Write(file, binary.LittleEndian, sum.crc)
	}
	if err != nil {
		return fmt.Errorf("no new checkpoint: %w", err)
	}
	return file.Commit()
}

// readCheckpoint also returns the decoder of what follows the checkpoint.
func readCheckpoint(path string) (c checkpoint, rest *gob.Decoder, err error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxCheckpointBytes {
		return c, nil, fmt.Errorf("%s: a checkpoint is at most %d MiB", path, maxCheckpointBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return c, nil, err
	}
	damaged := fmt.Errorf("%s is cut off or corrupt: start a new run from its model, with --init", path)
	reader, format := bytes.NewReader(data), 0
	if _, err := fmt.Fscanf(reader, checkpointHeader, &format); err != nil {
		return c, nil, damaged
	}
	if err := store.CheckFormat(path, format, runFormat); err != nil {
		return c, nil, err
	}
	rest, end := gob.NewDecoder(reader), len(data)-crc32.Size
	if crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) || rest.Decode(&c) != nil {
		return c, nil, damaged
	}
	return c, rest, nil
}
