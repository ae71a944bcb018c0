package nn

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

// A safetensors file is the length of its header, the header in JSON, and the tensors' bytes.
const (
	maxHeader = 1 << 20
	metadata  = "__metadata__"
)

// tensor is an entry of the header, and its place in a network's weights.
type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`

	name        string
	first, size int
	data        []byte
}

var numberTypes = map[string]struct {
	size   int
	decode func([]byte) float32
}{
	"F64":  {8, func(b []byte) float32 { return float32(math.Float64frombits(binary.LittleEndian.Uint64(b))) }},
	"F32":  {4, func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }},
	"BF16": {2, func(b []byte) float32 { return math.Float32frombits(uint32(binary.LittleEndian.Uint16(b)) << 16) }},
	"F16":  {2, decodeHalf},
}

// decodeHalf puts an F16's bits in their places in an F32, and makes up the difference between the exponents' biases.
func decodeHalf(b []byte) float32 {
	const sign, exponent = 0x8000, 0x7c00
	half := uint32(binary.LittleEndian.Uint16(b))
	if half&exponent == exponent { // infinite or NaN, and a model may hold neither
		return float32(math.NaN())
	}
	return math.Float32frombits(half&sign<<16|half&^sign<<13) * 0x1p112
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

// readTensors reads all that follows the header. It keeps the type and the data of the wanted tensors, and skips the others.
func readTensors(r io.Reader, entries map[string]json.RawMessage, wanted []tensor) error {
	var end int64
	for name, entry := range entries {
		var t tensor
		if name != metadata && json.Unmarshal(entry, &t) == nil {
			end = max(end, t.Offsets[1])
		}
	}
	for i := range wanted {
		if err := wanted[i].find(entries); err != nil {
			return err
		}
	}
	slices.SortFunc(wanted, func(a, b tensor) int { return cmp.Compare(a.Offsets[0], b.Offsets[0]) })
	rest := &io.LimitedReader{R: r, N: end}
	for i, t := range wanted {
		if t.Offsets[0] < end-rest.N {
			return fmt.Errorf("the model is corrupt: its tensor %s overlaps another", t.name)
		}
		_, err := io.Copy(io.Discard, io.LimitReader(rest, t.Offsets[0]-(end-rest.N)))
		if err == nil {
			wanted[i].data, err = io.ReadAll(io.LimitReader(rest, t.Offsets[1]-t.Offsets[0]))
		}
		if err != nil {
			return err
		}
	}
	if _, err := io.Copy(io.Discard, rest); err != nil {
		return err
	} else if rest.N > 0 {
		return fmt.Errorf("the model is cut off: it has %d of its %d bytes of tensors", end-rest.N, end)
	}
	if n, _ := io.ReadFull(r, []byte{0}); n > 0 {
		return errors.New("the model is corrupt: it is longer than its header says")
	}
	return nil
}

// find takes the tensor's type and offsets from the header.
func (t *tensor) find(entries map[string]json.RawMessage) error {
	var stored tensor
	if json.Unmarshal(entries[t.name], &stored) != nil {
		return fmt.Errorf("the model has no tensor %s, which its architecture needs", t.name)
	}
	number, known := numberTypes[stored.Type]
	switch from, to := stored.Offsets[0], stored.Offsets[1]; {
	case !known:
		return fmt.Errorf("the model's tensor %s is of type %.20q: save it as F32, F16, BF16 or F64", t.name, stored.Type)
	case !slices.Equal(stored.Shape, t.Shape):
		return fmt.Errorf("the model's tensor %s has the shape %v, and its architecture needs %v", t.name, stored.Shape[:min(len(stored.Shape), 8)], t.Shape)
	case from < 0 || to < from || to-from != int64(t.size*number.size):
		return fmt.Errorf("the model is corrupt: the offsets of its tensor %s do not fit its shape", t.name)
	}
	t.Type, t.Offsets = stored.Type, stored.Offsets
	return nil
}
