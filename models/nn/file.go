package nn

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/rlcard/rlcard/internal/store"
)

// fileFormat is the newest version of the file. Format 2 added the encoder, and 3 the network and the kind of scores.
const fileFormat = 3

// fileMetadata is the safetensors metadata, whose values must all be strings.
type fileMetadata struct {
	Format       string `json:"rlcard_format"`
	Game         string `json:"game"`
	Options      string `json:"options"`
	Encoder      string `json:"encoder,omitempty"`
	Encoding     string `json:"encoding"`
	Algo         string `json:"algo"`
	Scores       Scores `json:"scores,omitempty"`
	Net          string `json:"network,omitempty"`
	Architecture string `json:"architecture"`
	Checksum     string `json:"crc32,omitempty"` // of all the tensors' bytes, in the network's order
}

func tensorsOf(layers []Layer) (tensors []tensor) {
	at := 0
	add := func(name string, size int, shape ...int) {
		tensors = append(tensors, tensor{name: name, Type: "F32", Shape: shape, Offsets: [2]int64{int64(4 * at), int64(4 * (at + size))}, first: at, size: size})
		at += size
	}
	for _, l := range layers {
		add(l.Name+".weight", l.In*l.Out, l.In, l.Out)
		if !l.NoBias {
			add(l.Name+".bias", l.Out, l.Out)
		}
	}
	return tensors
}

// Marshal returns the network as a safetensors file. The same network gives the same bytes.
func (n *Network) Marshal() ([]byte, error) {
	if !n.finite() {
		return nil, errNotFinite
	}
	return n.encode(n.metadata()), nil
}

// Identity returns bytes that stand for the network's weights and label, whatever the format of its file.
// Stored sweeps and tournaments hold their digest, so they must never change.
func (n *Network) Identity() []byte {
	meta := n.metadata()
	if meta.Net == MLP {
		meta.Format, meta.Scores, meta.Net = strconv.Itoa(1+min(len(meta.Encoder), 1)), "", ""
	}
	return n.encode(meta)
}

func (n *Network) metadata() fileMetadata {
	architecture, _ := json.Marshal(n.shape) // numbers cannot fail
	return fileMetadata{
		Format: strconv.Itoa(fileFormat), Game: n.Label.Game, Options: string(n.Label.Options),
		Encoder: n.Label.Encoder, Encoding: strconv.Itoa(n.Label.Encoding), Algo: n.Label.Algo, Scores: n.Label.Scores,
		Net: n.shape.Name(), Architecture: string(architecture),
	}
}

func (n *Network) encode(meta fileMetadata) []byte {
	data := n.bytes()
	meta.Checksum = checksum(data)
	entries := map[string]any{metadata: meta}
	for _, t := range tensorsOf(n.layers) {
		entries[t.name] = t
	}
	header, _ := json.Marshal(entries)                                    // strings and numbers cannot fail
	header = append(header, bytes.Repeat([]byte{' '}, -len(header)&7)...) // aligns the data
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header, data)
}

func (n *Network) bytes() []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, n.weights) // floats cannot fail
	return data
}

func checksum(data []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(data)) }

var errNotFinite = errors.New("some weights are NaN or infinite")

func (n *Network) finite() bool {
	return !slices.ContainsFunc(n.weights, func(w float32) bool { return !(w >= -math.MaxFloat32 && w <= math.MaxFloat32) })
}

// Load reads a model file.
func Load(path string) (*Network, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	n, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return n, nil
}

// Read reads what Marshal wrote, or the same from another writer: that may store the
// weights as F16, BF16 or F64, in any order, and beside other tensors. It checks the limits on size before it allocates.
func Read(r io.Reader) (*Network, error) {
	entries, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	var meta fileMetadata
	_ = json.Unmarshal(entries[metadata], &meta) // what fails to decode is caught as missing
	shape, label, err := meta.parse()
	if err != nil {
		return nil, err
	}
	trunk, err := shape.trunk()
	if err != nil {
		return nil, err
	}
	tensors := tensorsOf(shape.layers(trunk))
	if err := readTensors(r, entries, tensors); err != nil {
		return nil, err
	}
	n, rounded := blank(shape, trunk), false
	n.Label = label
	for _, t := range tensors {
		number := numberTypes[t.Type]
		for i := range t.size {
			n.weights[t.first+i] = number.decode(t.data[i*number.size:])
		}
		rounded = rounded || number.size < 4
	}
	if meta.Checksum != "" && !rounded && meta.Checksum != checksum(n.bytes()) { // it is of the weights as F32
		return nil, errors.New("the model is corrupt: its weights do not match its checksum. If you changed them, drop crc32 from its metadata")
	}
	if !n.finite() {
		return nil, fmt.Errorf("the model is corrupt: %w", errNotFinite)
	}
	return n, nil
}

func (m fileMetadata) parse() (shape Shape, label Label, err error) {
	format, _ := strconv.Atoi(m.Format)
	encoding, err := strconv.Atoi(m.Encoding)
	switch {
	case format < 1:
		return shape, label, errors.New("a safetensors file, but not an rlcard model: its metadata has no rlcard_format")
	case format > fileFormat:
		return shape, label, store.CheckFormat("the model", format, fileFormat)
	case err != nil || json.Unmarshal([]byte(m.Architecture), &shape) != nil:
		return shape, label, errors.New("the model is corrupt: its metadata lacks the encoding or the architecture")
	case !slices.Contains([]Scores{"", Logits, Mixture, ActionValues}, m.Scores):
		return shape, label, fmt.Errorf("the model's scores are %.40q, and must be %s, %s or %s", m.Scores, Logits, Mixture, ActionValues)
	}
	shape.Net = m.Net
	scores := cmp.Or(m.Scores, scoresByLearner[m.Algo], Logits)
	return shape, Label{Game: m.Game, Options: json.RawMessage(m.Options), Encoder: m.Encoder, Encoding: encoding, Algo: m.Algo, Scores: scores}, nil
}

// scoresByLearner is for the files that do not say what their scores mean.
var scoresByLearner = map[string]Scores{"dmc": ActionValues, "dqn": ActionValues, "nfsp": Mixture}
