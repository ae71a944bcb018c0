package export

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"math/bits"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/rlcard/rlcard/internal/protobuf"
	"github.com/rlcard/rlcard/train"
)

// eventFile is the name of an event file, around its time. TensorBoard reads files in the order of their names.
const eventFile = "events.out.tfevents.%s.rlcard"

// Events mirrors a run's metrics.jsonl in a TensorBoard event file.
//
// A resume drops the lines that came after its checkpoint. So Events starts a new
// file with the whole log, and empties the older ones. Removing one would stall a
// TensorBoard that is reading it.
type Events struct {
	dir  string
	file *os.File
	err  error
}

// NewEvents returns the Events of a run's folder, which is left alone until the run has a log.
func NewEvents(dir string) *Events { return &Events{dir: dir} }

// HasEvents reports whether a folder has an event file of a run's.
func HasEvents(dir string) bool { return len(eventFiles(dir)) > 0 }

func eventFiles(dir string) []string {
	names, _ := fs.Glob(os.DirFS(dir), fmt.Sprintf(eventFile, "*")) // Glob fails only on a bad pattern
	return names
}

// Add mirrors the line that the run has just logged. Close reports any failure.
func (e *Events) Add(m train.Metrics) {
	switch {
	case e.err != nil:
	case e.file == nil:
		e.err = e.start()
	default:
		e.err = e.write(m, time.Now())
	}
}

// Close ends the file. With catchUp it first writes one if there has been no Add,
// as when a finished run is resumed.
func (e *Events) Close(catchUp bool) error {
	if catchUp && e.file == nil && e.err == nil {
		e.err = e.start()
	}
	if e.file != nil {
		e.err = errors.Join(e.err, e.file.Close())
	}
	if e.err != nil {
		return fmt.Errorf("the run is saved, but its TensorBoard events are not: %w", e.err)
	}
	return nil
}

func (e *Events) start() error {
	log, err := train.ReadMetrics(e.dir)
	if err != nil {
		return err
	}
	older, now := eventFiles(e.dir), time.Now()
	name := fmt.Sprintf(eventFile, fmt.Sprintf("%d.%09d", now.Unix(), now.Nanosecond()))
	if e.file, err = os.OpenFile(filepath.Join(e.dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		return err
	}
	const sessionStart = 1 // has a TensorBoard that is running forget the older files
	if _, err := e.file.Write(slices.Concat(
		frame(event(now, 0).Strings(3, "brain.Event:2")),
		frame(event(now, 0).Bytes(7, protobuf.Message{}.Int(1, sessionStart))),
	)); err != nil {
		return err
	}
	for _, m := range log {
		ago := time.Duration((log[len(log)-1].Seconds - m.Seconds) * float64(time.Second))
		if err := e.write(m, now.Add(-ago)); err != nil {
			return err
		}
	}
	for _, name := range older {
		_ = os.Truncate(filepath.Join(e.dir, name), 0) // if this fails, the new file still prevails
	}
	return nil
}

// write adds a scalar for each number in the line, under its name there.
func (e *Events) write(m train.Metrics, at time.Time) error {
	line, err := json.Marshal(m)
	var fields map[string]any
	if err == nil {
		err = json.Unmarshal(line, &fields)
	}
	if err == nil {
		_, err = e.file.Write(frame(event(at, m.Decisions).Bytes(5, scalars(nil, "", fields))))
	}
	return err
}

// scalars adds to a Summary each number in a JSON value, tagged with its path: "kl", "score/mean", "scores/0/mean".
// The numbers of the fields are those of summary.proto and event.proto.
func scalars(summary protobuf.Message, tag string, value any) protobuf.Message {
	switch value := value.(type) {
	case float64:
		summary = summary.Bytes(1, protobuf.Message{}.Strings(1, tag).Float32(2, float32(value)))
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			summary = scalars(summary, path.Join(tag, name), value[name])
		}
	case []any:
		for i, item := range value {
			summary = scalars(summary, path.Join(tag, strconv.Itoa(i)), item)
		}
	}
	return summary
}

func event(at time.Time, step int) protobuf.Message {
	return protobuf.Message{}.Float64(1, float64(at.UnixMicro())/1e6).Int(2, step)
}

// frame makes a TFRecord: the length and the data, each with its checksum.
func frame(data []byte) []byte {
	length := binary.LittleEndian.AppendUint64(nil, uint64(len(data)))
	return slices.Concat(length, checksum(length), data, checksum(data))
}

func checksum(data []byte) []byte {
	const maskDelta = 0xa282ead8
	return binary.LittleEndian.AppendUint32(nil, bits.RotateLeft32(crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)), -15)+maskDelta)
}
