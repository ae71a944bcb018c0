package train

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"os"

	"github.com/rlcard/rlcard/models"
	"github.com/rlcard/rlcard/train/rollout"
)

// progress is a run's state between two updates, apart from the network. Random
// sources are absent: each is derived afresh from the seed and the update.
type progress struct {
	Updates int
	Done    effort

	Budget        budget
	Schedule      budget
	ScheduleStart effort
	LastScored    effort

	Optimizer    models.Optimizer
	Tables       []rollout.TableState
	Snapshots    []int // the decisions at each
	MetricsBytes int64 // how much of the log belongs to these updates
}

// checkpoint is stored as a line with its version, then gob, then a CRC-32 of both.
// Gob matches fields by name, so renaming one, here or in a type within, changes the format.
type checkpoint struct {
	Progress progress
	Model    []byte // a model file
}

const (
	checkpointHeader   = "rlcard checkpoint %d\n"
	maxCheckpointBytes = 1 << 30
)

func (c *checkpoint) marshal() ([]byte, error) {
	data := bytes.NewBuffer(fmt.Appendf(nil, checkpointHeader, runFormat))
	if err := gob.NewEncoder(data).Encode(c); err != nil {
		return nil, err
	}
	return binary.LittleEndian.AppendUint32(data.Bytes(), crc32.ChecksumIEEE(data.Bytes())), nil
}

func readCheckpoint(path string) (*checkpoint, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxCheckpointBytes {
		return nil, fmt.Errorf("%s: a checkpoint is at most %d MiB", path, maxCheckpointBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	c, err := parseCheckpoint(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func parseCheckpoint(data []byte) (*checkpoint, error) {
	damaged := errors.New("the checkpoint is cut off or corrupt: start a new run from its model, with --init")
	reader, format := bytes.NewReader(data), 0
	if _, err := fmt.Fscanf(reader, checkpointHeader, &format); err != nil {
		return nil, damaged
	}
	if format > runFormat {
		return nil, fmt.Errorf("the checkpoint has format %d, and this rlcard reads up to %d: upgrade rlcard", format, runFormat)
	}
	var c checkpoint
	end := len(data) - crc32.Size
	if crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) || gob.NewDecoder(reader).Decode(&c) != nil {
		return nil, damaged
	}
	return &c, nil
}
