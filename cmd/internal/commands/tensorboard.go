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
	if !o.tensorboard && (o.resume == "" && !o.continues || o.flags.Changed("tensorboard") || !export.HasEvents(dir)) {
		return func(runErr error) error { return runErr }
	}
	events, show := export.NewEvents(dir), options.OnUpdate
	options.OnUpdate = func(m train.Metrics) {
		events.Add(m)
		show(m)
	}
	return func(runErr error) error {
		return cmp.Or(runErr, events.Close(runErr == nil || errors.Is(runErr, context.Canceled)))
	}
}
