// Package protobuf writes protocol buffers. ONNX and TensorBoard need so few of their
// fields that generated code would be far longer than the numbers written out.
package protobuf

import (
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// Message is an encoded message. Each method appends a field of its type.
type Message []byte

// Int appends an integer or an enum.
func (m Message) Int(field protowire.Number, n int) Message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(n))
}

// Float32 appends a float.
func (m Message) Float32(field protowire.Number, x float32) Message {
	return protowire.AppendFixed32(protowire.AppendTag(m, field, protowire.Fixed32Type), math.Float32bits(x))
}

// Float64 appends a double.
func (m Message) Float64(field protowire.Number, x float64) Message {
	return protowire.AppendFixed64(protowire.AppendTag(m, field, protowire.Fixed64Type), math.Float64bits(x))
}

// Bytes appends bytes, or a message within this one.
func (m Message) Bytes(field protowire.Number, data []byte) Message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), data)
}

// Strings appends a string, or several to a repeated field.
func (m Message) Strings(field protowire.Number, all ...string) Message {
	for _, s := range all {
		m = m.Bytes(field, []byte(s))
	}
	return m
}
