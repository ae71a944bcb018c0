// Package store keeps files safe. It replaces them whole, checks their versions, and locks the folders of jobs.
package store

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/rogpeppe/go-internal/robustio"
)

// DraftPrefix, then the name of the file that it will replace, begins the name of a draft.
// A process that is killed leaves its drafts behind.
const DraftPrefix = ".tmp-"

// ErrInUse is wrapped by the error for a file that could not be replaced for two seconds,
// because another program has it open. Only Windows refuses that.
var ErrInUse = errors.New("another program has it open")

// File is the new content of a path, which takes the old one's place at [File.Commit].
type File struct {
	draft  *os.File
	path   string
	target string // the path with its links followed, or "" if the draft is the file itself
}

// Create starts to replace a file. A new one gets the permissions that the umask
// allows, and an old one keeps its own. A pipe or a device is written straight to.
func Create(path string) (*File, error) {
	f := &File{path: path}
	if err := f.open(); err != nil {
		return nil, f.failure(err)
	}
	return f, nil
}

func (f *File) open() (err error) {
	target, linkErr := filepath.EvalSymlinks(f.path)
	old, statErr := os.Lstat(cmp.Or(target, f.path))
	switch exists := statErr == nil; {
	case exists && (linkErr != nil || !old.Mode().IsRegular()):
		f.draft, err = os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
		return err
	case exists && old.Mode()&0o222 == 0:
		return fs.ErrPermission
	}
	f.target = cmp.Or(target, f.path)
	name := fmt.Sprintf("%s%.50s%.12s", DraftPrefix, filepath.Base(f.target), rand.Text())
	f.draft, err = os.OpenFile(filepath.Join(filepath.Dir(f.target), name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil && old != nil {
		_ = f.draft.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	return err
}

// Write adds to the new content. It does not buffer.
func (f *File) Write(data []byte) (int, error) {
	n, err := f.draft.Write(data)
	return n, f.failure(err)
}

// Commit puts the new content in place, or else leaves the old as it was.
func (f *File) Commit() error {
	defer f.Discard()
	if f.target == "" {
		return f.failure(f.draft.Close())
	}
	if err := cmp.Or(f.draft.Sync(), f.draft.Close()); err != nil {
		return f.failure(err)
	}
	err := robustio.Rename(f.draft.Name(), f.target)
	if runtime.GOOS == "windows" && robustio.IsEphemeralError(err) {
		err = ErrInUse
	}
	return f.failure(err)
}

// CommitAs is Commit under another name in the same folder, so that the old content stays too.
func (f *File) CommitAs(path string) error {
	if f.path = path; f.target != "" {
		f.target = path
	}
	return f.Commit()
}

// Discard drops the new content. After Commit it does nothing, so it can be deferred.
func (f *File) Discard() {
	_ = f.draft.Close()
	if f.target != "" {
		_ = os.Remove(f.draft.Name())
	}
}

// failure names the path that was asked for, and not the draft.
func (f *File) failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", f.path, cmp.Or(errors.Unwrap(err), err))
}

// WriteFile replaces a file whole, or leaves it as it was.
func WriteFile(path string, data []byte) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if _, err := f.Write(data); err != nil {
		return err
	}
	return f.Commit()
}
