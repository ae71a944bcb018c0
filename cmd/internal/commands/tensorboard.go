package commands

import (
	"cmp"
	"context"
	"errors"

	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/export"
)

// attachBoard has a run write TensorBoard events if --tensorboard asks for them, or did
// before a resume. The function that it returns takes the run's error, and returns the first.
func attachBoard(dir string, o *trainOptions, options *train.Options) (finish func(error) error) {
	if !o.tensorboard && (o.resume == "" || o.flags.Changed("tensorboard") || !export.HasBoard(dir)) {
		return func(runErr error) error { return runErr }
	}
	board, show := export.NewBoard(dir), options.OnUpdate
	options.OnUpdate = func(m train.Metrics) {
		board.Add(m)
		show(m)
	}
	return func(runErr error) error {
		return cmp.Or(runErr, board.Close(runErr == nil || errors.Is(runErr, context.Canceled)))
	}
}
