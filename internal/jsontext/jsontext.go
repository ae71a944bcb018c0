// Package jsontext tells JSON that was cut off from JSON that is wrong.
package jsontext

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

// ErrCutOff is the error for JSON that ends too soon.
var ErrCutOff = errors.New("it is empty or cut off")

// Unmarshal is json.Unmarshal, whose own error for an early end cannot be told from others.
func Unmarshal(data []byte, dst any) error {
	err := json.Unmarshal(data, dst)
	if errors.As(err, new(*json.SyntaxError)) {
		if again := json.NewDecoder(bytes.NewReader(data)).Decode(new(json.RawMessage)); errors.Is(again, io.EOF) || errors.Is(again, io.ErrUnexpectedEOF) {
			return ErrCutOff
		}
	}
	return err
}
