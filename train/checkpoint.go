package train

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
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
// Gob matches fields by name, so renaming one, here or in a type within, changes the format.
type checkpoint struct {
	Progress progress
	Model    []byte         // a model file
	Networks []savedNetwork // the learner's others
	Learner  []byte         // the gob of its State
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
	LastScored    effort
	Curve         curveState
	Digests       map[string]string // of the agents that the config names

	Optimizer    models.Optimizer // the model's
	Tables       []tableState
	Snapshots    []int // the decisions at each
	MetricsBytes int64 // how much of the log belongs to these updates
}

type savedNetwork struct {
	Name      string
	Weights   []float32
	Optimizer *models.Optimizer
}

const (
	checkpointHeader   = "rlcard checkpoint %d\n"
	maxCheckpointBytes = 1 << 30
)

// save writes the checkpoint, and then the models, which a resume can write again from it.
func (r *run) save() (err error) {
	if r.folder == nil {
		return nil
	}
	if r.MetricsBytes, err = r.folder.syncLog(); err != nil {
		return err
	}
	c := checkpoint{Progress: r.progress}
	if c.Model, err = r.network.Marshal(); err != nil {
		return diverged(err)
	}
	for _, n := range r.trainer.networks[1:] {
		c.Networks = append(c.Networks, savedNetwork{n.name, n.Weights(), n.optimizer})
	}
	if learner, ok := r.learner.(algo.Stateful); ok {
		var state bytes.Buffer
		if err := gob.NewEncoder(&state).Encode(learner.State()); err != nil {
			return fmt.Errorf("saving the state of %s: %w", r.config.Algo, err)
		}
		c.Learner = state.Bytes()
	}
	if err := c.write(r.folder.path(checkpointFile)); err != nil {
		return err
	}
	return r.writeModels()
}

// writeModels writes the latest model and the best. Windows cannot while another
// program has one open, which matters only when no later checkpoint will try again.
func (r *run) writeModels() error {
	err := r.folder.writeModel(agents.ModelFile, r.network)
	if err == nil && r.folder != nil && r.Curve.BestModel != nil {
		err = store.WriteFile(r.folder.path(bestFile), r.Curve.BestModel)
	}
	if errors.Is(err, store.ErrInUse) && !r.finished() {
		return nil
	}
	return err
}

// restore takes up the run's checkpoint. A run that died before its first starts over.
func (r *run) restore() error {
	c, err := readCheckpoint(r.folder.path(checkpointFile))
	if errors.Is(err, fs.ErrNotExist) {
		if len(Snapshots(r.folder.dir)) > 1 {
			return fmt.Errorf("%s has lost its checkpoint: start a new run from its model, with --init", r.folder.dir)
		}
		return r.begin()
	} else if err != nil {
		return err
	}
	r.progress = c.Progress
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
		if err := gob.NewDecoder(bytes.NewReader(c.Learner)).Decode(learner.State()); err != nil {
			return fmt.Errorf("the checkpoint does not hold the state of %s: %w", r.config.Algo, err)
		}
	}
	return errors.Join(r.rebudget(), r.setUpCurve())
}

// matchesConfig reports whether the settings that a checkpoint also holds are the config's.
func (r *run) matchesConfig() bool {
	c, label, optimizer := r.config, r.network.Label, r.Optimizer
	optimizer.Steps, optimizer.Layers = 0, nil
	learner, _ := registry.Split(c.Algo)
	return len(r.Tables) == c.Tables && slices.Equal(r.network.Shape().Hidden, c.Hidden) && agents.Fit(r.network, r.tasks[0].game) == nil &&
		label.Algo == learner && label.Encoder == r.tasks[0].encoder.Encoding().Name && reflect.DeepEqual(optimizer, c.optimizer())
}

func (c *checkpoint) write(path string) error {
	data := bytes.NewBuffer(fmt.Appendf(nil, checkpointHeader, runFormat))
	if err := gob.NewEncoder(data).Encode(c); err != nil {
		return err
	}
	if data.Len()+crc32.Size > maxCheckpointBytes {
		return fmt.Errorf("a checkpoint is at most %d MiB, and the learner's state has outgrown that: the last one stays", maxCheckpointBytes>>20)
	}
	return store.WriteFile(path, binary.LittleEndian.AppendUint32(data.Bytes(), crc32.ChecksumIEEE(data.Bytes())))
}

func readCheckpoint(path string) (*checkpoint, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxCheckpointBytes {
		return nil, fmt.Errorf("%s: a checkpoint is at most %d MiB", path, maxCheckpointBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	damaged := fmt.Errorf("%s is cut off or corrupt: start a new run from its model, with --init", path)
	reader, format := bytes.NewReader(data), 0
	if _, err := fmt.Fscanf(reader, checkpointHeader, &format); err != nil {
		return nil, damaged
	}
	if err := store.CheckFormat(path, format, runFormat); err != nil {
		return nil, err
	}
	var c checkpoint
	end := len(data) - crc32.Size
	if crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) || gob.NewDecoder(reader).Decode(&c) != nil {
		return nil, damaged
	}
	return &c, nil
}
