package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// ErrLocked is wrapped by the error for a folder that another process has locked.
var ErrLocked = errors.New("in use by another process")

// Lock keeps a folder for this process, until it unlocks it or dies.
func Lock(dir string) (unlock func(), err error) {
	// NFS grants an exclusive lock only on a file that is open for writing.
	lock := flock.New(filepath.Join(dir, "lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", dir, err)
	} else if !locked {
		return nil, fmt.Errorf("%s is %w: wait for it, or choose another folder", dir, ErrLocked)
	}
	return func() { _ = lock.Unlock() }, nil // a failure lasts only until the process ends
}

// Locked reports whether somebody holds a folder's [Lock]. It writes nothing.
func Locked(dir string) bool {
	lock := flock.New(filepath.Join(dir, "lock"), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Unlock() // closing the file frees it in any case
	return err == nil && !free
}
