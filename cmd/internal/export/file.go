package export

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// draft is a file that takes its name only when it is whole, so a failure leaves any older one as it was.
type draft struct {
	*os.File
	path string
}

func newDraft(path string) (*draft, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); path == "-" || err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file: name one to write", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".tmp-rlcard-")
	if err != nil {
		var cause *fs.PathError
		if errors.As(err, &cause) {
			err = cause.Err // without the temporary name
		}
		return nil, fmt.Errorf("cannot write %s: %w", path, err)
	}
	return &draft{file, path}, nil
}

func (d *draft) commit() error {
	if err := cmp.Or(d.Chmod(0o644), d.Sync(), d.Close()); err != nil {
		return err
	}
	return os.Rename(d.Name(), d.path)
}

// discard removes the draft, unless it was committed.
func (d *draft) discard() {
	_ = d.Close()
	_ = os.Remove(d.Name())
}

// WriteFile replaces a file whole, or leaves it as it was.
func WriteFile(path string, data []byte) error {
	d, err := newDraft(path)
	if err != nil {
		return err
	}
	defer d.discard()
	if _, err := d.Write(data); err != nil {
		return err
	}
	return d.commit()
}
