package protocol

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/plaintext"
)

// Serve is a bot's side of the protocol: it answers each request that it reads with the
// action that choose returns, until the input ends. It skips blank lines, and stops at
// the first error, which names the line. The context ends it even while it waits.
func Serve(ctx context.Context, in io.Reader, out io.Writer, choose func(env.Game, env.View) (env.Action, error)) error {
	answer := func(line []byte) error {
		game, view, err := Parse(line)
		if err != nil {
			return err
		}
		action, err := choose(game, view)
		if err == nil {
			_, err = fmt.Fprintln(out, game.ActionName(action))
		}
		return err
	}
	lines, more := bufio.NewScanner(plaintext.NewReader(in)), make(chan bool, 1)
	lines.Buffer(nil, MaxRequest+len("\n"))
	for number := 1; ; number++ {
		go func() { more <- lines.Scan() }()
		select {
		case <-ctx.Done():
			return ctx.Err()
		case ok := <-more:
			if errors.Is(lines.Err(), bufio.ErrTooLong) {
				return fmt.Errorf("line %d: %w", number, errTooLong)
			} else if !ok {
				return lines.Err()
			}
		}
		if line := plaintext.Trim(lines.Bytes()); len(line) > 0 {
			if err := answer(line); err != nil {
				return fmt.Errorf("line %d: %w", number, err)
			}
		}
	}
}
