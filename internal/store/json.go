package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rlcard/rlcard/internal/plaintext"
)

// Unversioned stands for the format of a file that has none of its own, but its folder's.
const Unversioned = 0

// ErrDamaged is wrapped by the error for a file that does not hold what it should.
var ErrDamaged = errors.New("damaged")

// CheckFormat refuses something that a later release wrote. what is a path, or "the model".
func CheckFormat(what string, format, newest int) error {
	if format > newest {
		return fmt.Errorf("%s has format %d, and this rlcard reads up to %d: upgrade rlcard", what, format, newest)
	}
	return nil
}

// ReadJSON reads a file whose field "format" is from 1 to newest, unless that is [Unversioned].
func ReadJSON(path string, newest int, dst any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	data = plaintext.Decode(data)
	var header struct{ Format int }
	if newest != Unversioned && json.Unmarshal(data, &header) == nil {
		if header.Format < 1 {
			return fmt.Errorf("%s is %w: it has no format", path, ErrDamaged)
		} else if err := CheckFormat(path, header.Format, newest); err != nil {
			return err
		}
	}
	if err := json.Unmarshal(data, dst); err != nil {
		return fmt.Errorf("%s is %w: %w", path, ErrDamaged, err)
	}
	return nil
}

// WriteJSON replaces a file whole, and makes its folder if need be. With no indent, it writes one line.
func WriteJSON(path string, value any, indent string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	encoder := json.NewEncoder(f)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return f.Commit()
}

// Exists reports whether a path leads to a file or a folder.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
