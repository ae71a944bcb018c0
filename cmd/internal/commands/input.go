package commands

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/rlcard/rlcard/internal/plaintext"
)

// withInput reads a text file, or standard input for "-", and names it in any error.
// Ctrl-C ends the wait even if the input is silent.
func (a *app) withInput(ctx context.Context, path string, read func(io.Reader) error) error {
	name, in := "standard input", a.in
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		name, in = path, file
	}
	done := make(chan error, 1)
	go func() { done <- read(plaintext.NewReader(in)) }()
	select {
	case err := <-done:
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
