package export

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
)

// WriteFile replaces a file whole, or leaves it as it was.
func WriteFile(path string, data []byte) error {
	path, err := destination(path)
	if err != nil {
		return err
	}
	if err := atomicwriter.WriteFile(path, data, 0o644); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// streamFile is WriteFile for contents that are too large to hold, and that may be
// abandoned: atomicwriter.New would keep whatever had been written.
func streamFile(path string, write func(io.Writer) error) error {
	const name = "draft"
	drafts, err := atomicwriter.NewWriteSet(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { _ = drafts.Cancel() }()
	file, err := drafts.FileWriter(name, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	if err := cmp.Or(write(file), file.Close()); err != nil {
		return err
	}
	return os.Rename(filepath.Join(drafts.String(), name), path)
}

// destination follows links to the file that a path names, which need not exist yet.
func destination(path string) (string, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); path == "-" || err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file: name one to write", path)
	}
	return path, nil
}
