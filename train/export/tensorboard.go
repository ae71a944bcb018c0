package export

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rlcard/rlcard/train"
)

// eventFile is the name of an event file, around its time. TensorBoard reads files in the order of their names.
const eventFile = "events.out.tfevents.%s.rlcard"

// Board mirrors a run's metrics.jsonl in a TensorBoard event file.
//
// A resume drops the lines that came after its checkpoint. So a Board starts a new
// file with the whole log, and empties the older ones. Removing one would stall a
// TensorBoard that is reading it.
type Board struct {
	dir  string
	file *os.File
	err  error
}

// NewBoard returns the Board of a run's folder, which it leaves alone until the run has a log.
func NewBoard(dir string) *Board { return &Board{dir: dir} }

// HasBoard reports whether a Board has written to a folder.
func HasBoard(dir string) bool { return len(eventFiles(dir)) > 0 }

func eventFiles(dir string) []string {
	names, _ := fs.Glob(os.DirFS(dir), fmt.Sprintf(eventFile, "*")) // Glob fails only on a bad pattern
	return names
}

// Add mirrors the line that the run has just logged. Close reports any failure.
func (b *Board) Add(m train.Metrics) {
	switch {
	case b.err != nil:
	case b.file == nil:
		b.err = b.start()
	default:
		b.err = b.write(m, time.Now())
	}
}

// Close ends the file. With catchUp it first writes one if there has been no Add,
// as when a finished run is resumed.
func (b *Board) Close(catchUp bool) error {
	if catchUp && b.file == nil && b.err == nil {
		b.err = b.start()
	}
	if b.file != nil {
		b.err = errors.Join(b.err, b.file.Close())
	}
	if b.err != nil {
		return fmt.Errorf("the run is saved, but its TensorBoard events are not: %w", b.err)
	}
	return nil
}

func (b *Board) start() error {
	log, err := train.ReadMetrics(b.dir)
	if err != nil {
		return err
	}
	older, now := eventFiles(b.dir), time.Now()
	name := fmt.Sprintf(eventFile, fmt.Sprintf("%d.%09d", now.Unix(), now.Nanosecond()))
	if b.file, err = os.OpenFile(filepath.Join(b.dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644); err != nil {
		return err
	}
	const sessionStart = 1 // has a TensorBoard that is running forget the older files
	if _, err := b.file.Write(slices.Concat(
		frame(event(now, 0).strings(3, "brain.Event:2")),
		frame(event(now, 0).bytes(7, message{}.int(1, sessionStart))),
	)); err != nil {
		return err
	}
	for _, m := range log {
		ago := time.Duration((log[len(log)-1].Seconds - m.Seconds) * float64(time.Second))
		if err := b.write(m, now.Add(-ago)); err != nil {
			return err
		}
	}
	for _, name := range older {
		_ = os.Truncate(filepath.Join(b.dir, name), 0) // if this fails, the new file still prevails
	}
	return nil
}

// write adds a scalar for each number in the line, under its name there.
func (b *Board) write(m train.Metrics, at time.Time) error {
	line, err := json.Marshal(m)
	var fields map[string]any
	if err == nil {
		err = json.Unmarshal(line, &fields)
	}
	if err == nil {
		_, err = b.file.Write(frame(event(at, m.Decisions).bytes(5, scalars(nil, "", fields))))
	}
	return err
}

// scalars adds values to a Summary. The numbers of the fields are those of summary.proto and event.proto.
func scalars(summary message, prefix string, fields map[string]any) message {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		switch value := fields[name].(type) {
		case float64:
			summary = summary.bytes(1, message{}.strings(1, prefix+name).float32(2, float32(value)))
		case map[string]any:
			summary = scalars(summary, prefix+name+"/", value)
		}
	}
	return summary
}

func event(at time.Time, step int) message {
	return message{}.float64(1, float64(at.UnixMicro())/1e6).int(2, step)
}

// frame makes a TFRecord: the length and the data, each with its checksum.
func frame(data []byte) []byte {
	length := littleEndian(nil, uint64(len(data)))
	return slices.Concat(length, checksum(length), data, checksum(data))
}

func checksum(data []byte) []byte {
	const maskDelta = 0xa282ead8
	return littleEndian(nil, bits.RotateLeft32(crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)), -15)+maskDelta)
}
