package store

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Locked reports whether somebody holds a folder's [Lock]. It writes nothing.
func Locked(dir string) bool {
	lock := flock.New(filepath.Join(dir, "lock"), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Unlock() // closing the file frees it in any case
	return err == nil && !free
}
