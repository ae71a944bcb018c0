package engine

import (
	"context"
	"os"
	"runtime"
	"time"
)

// awaitOrphaning returns when the parent process has died, or ctx is done. The end
// of the input is not sign enough: the engine may be too busy to read, and the
// parent's forks keep the pipe open.
func awaitOrphaning(ctx context.Context) {
	parent, exited := os.Getppid(), make(chan struct{})
	if runtime.GOOS == "windows" { // there an orphan keeps its parent's id, but any process can be waited for
		go func() {
			if process, err := os.FindProcess(parent); err == nil {
				if _, err := process.Wait(); err == nil {
					close(exited)
				}
			}
		}()
	}
	for os.Getppid() == parent {
		select {
		case <-ctx.Done():
			return
		case <-exited:
			return
		case <-time.After(250 * time.Millisecond):
		}
	}
}
