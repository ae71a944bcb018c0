package nn

import (
	"bytes"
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

const (
	// fileFormat is the newest version of the file. Format 2 names an encoder, which a reader
	// of format 1 would ignore. A model that names none is still written as format 1.
	fileFormat = 2
	maxHeader  = 1 << 20
	metadata   = "__metadata__"
)

// fileMetadata is the safetensors metadata, whose values must all be strings.
type fileMetadata struct {
	Format       string `json:"rlcard_format"`
	Game         string `json:"game"`
	Options      string `json:"options"`
	Encoder      string `json:"encoder,omitempty"`
	Encoding     string `json:"encoding"`
	Algo         string `json:"algo"`
	Architecture string `json:"architecture"`
	Checksum     string `json:"crc32,omitempty"` // of all the tensors' bytes, in the network's order
}

type fileTensor struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

// namedTensor is a tensor as Marshal stores it.
type namedTensor struct {
	name string
	fileTensor
}

func (s Shape) tensors() (tensors []namedTensor) {
	widths, at := s.widths(), 0
	add := func(name string, size int, shape ...int) {
		tensors = append(tensors, namedTensor{name, fileTensor{"F32", shape, [2]int{at, at + 4*size}}})
		at += 4 * size
	}
	for i, out := range widths[1:] {
		add(fmt.Sprintf("layers.%d.weight", i), widths[i]*out, widths[i], out)
		add(fmt.Sprintf("layers.%d.bias", i), out, out)
	}
	return tensors
}

// Marshal returns the network as a safetensors file. The same network gives the same bytes.
func (n *Network) Marshal() ([]byte, error) {
	if !n.finite() {
		return nil, errNotFinite
	}
	architecture, err := json.Marshal(n.shape)
	if err != nil {
		return nil, err
	}
	data, format := n.bytes(), fileFormat
	if n.Label.Encoder == "" {
		format = 1
	}
	entries := map[string]any{metadata: fileMetadata{
		Format: strconv.Itoa(format), Game: n.Label.Game, Options: string(n.Label.Options),
		Encoder: n.Label.Encoder, Encoding: strconv.Itoa(n.Label.Encoding), Algo: n.Label.Algo,
		Architecture: string(architecture), Checksum: checksum(data),
	}}
	for _, t := range n.shape.tensors() {
		entries[t.name] = t.fileTensor
	}
	header, err := json.Marshal(entries)
	if err != nil {
		return nil, err
	}
	header = append(header, bytes.Repeat([]byte{' '}, -len(header)&7)...) // aligns the data
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header, data), nil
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

// Read reads what Marshal wrote. It checks the limits on size before it allocates.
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
	size := 4 * shape.size()
	data, err := io.ReadAll(io.LimitReader(r, int64(size)+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) < size:
		return nil, fmt.Errorf("the model is cut off: it has %d of its %d bytes of weights", len(data), size)
	case len(data) > size:
		return nil, errors.New("the model is corrupt: it is longer than its architecture needs")
	}
	n := blank(shape)
	n.Label = label
	for _, want := range shape.tensors() { // other writers may have stored them in another order
		var got fileTensor
		err := json.Unmarshal(entries[want.name], &got)
		from, length := got.Offsets[0], want.Offsets[1]-want.Offsets[0]
		if err != nil || got.Type != want.Type || !slices.Equal(got.Shape, want.Shape) || from < 0 || from > size-length || got.Offsets[1] != from+length {
			return nil, fmt.Errorf("the model is corrupt: it has no %s tensor %s of shape %v", want.Type, want.name, want.Shape)
		}
		_, _ = binary.Decode(data[from:], binary.LittleEndian, n.weights[want.Offsets[0]/4:][:length/4]) // the length is checked
	}
	if meta.Checksum != "" && meta.Checksum != checksum(n.bytes()) {
		return nil, errors.New("the model is corrupt: its weights do not match its checksum")
	}
	if !n.finite() {
		return nil, fmt.Errorf("the model is corrupt: %w", errNotFinite)
	}
	return n, nil
}

func readHeader(r io.Reader) (entries map[string]json.RawMessage, err error) {
	var length uint64
	var header []byte
	if err = binary.Read(r, binary.LittleEndian, &length); err == nil {
		if length > maxHeader {
			return nil, fmt.Errorf("not a model: a model is a safetensors file with a header of at most %d MiB", maxHeader>>20)
		}
		header = make([]byte, length)
		_, err = io.ReadFull(r, header)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errors.New("the model is empty or cut off")
	} else if err != nil {
		return nil, err
	}
	if json.Unmarshal(header, &entries) != nil {
		return nil, errors.New("not a model, or a corrupt one: its safetensors header is not a JSON object")
	}
	return entries, nil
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
	}
	return shape, Label{Game: m.Game, Options: json.RawMessage(m.Options), Encoder: m.Encoder, Encoding: encoding, Algo: m.Algo}, shape.Check()
}
