package commands

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/rlcard/rlcard/cmd/internal/match"
)

// gameFile is a file of records, to which play adds each game whole or not at all.
type gameFile struct{ *os.File }

func openGameFile(path string) (gameFile, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	return gameFile{file}, err
}

func (f gameFile) add(m *match.Match) error {
	played, err := m.Record()
	if err != nil {
		return err
	}
	if f, err = openGameFile(f.Name()); err != nil { // afresh, since another command may have replaced it
		return fmt.Errorf("--record: this game was not saved: %w", err)
	}
	defer func() { _ = f.Close() }() // the write has been checked by then
	var line bytes.Buffer
	if f.lastLineIsOpen() {
		line.WriteByte('\n')
	}
	if err := played.Write(&line); err != nil {
		return err
	}
	written, err := f.Write(line.Bytes())
	if err == nil {
		return nil
	}
	if end, seekErr := f.Seek(0, io.SeekCurrent); seekErr == nil && written > 0 { // a pipe cannot take anything back
		err = errors.Join(err, f.Truncate(end-int64(written)))
	}
	return fmt.Errorf("--record: this game was not saved: %w", err)
}

// lastLineIsOpen reports whether an editor left the file with no newline at its end.
func (f gameFile) lastLineIsOpen() bool {
	last := []byte{'\n'}
	if info, err := f.Stat(); err == nil && info.Size() > 0 {
		_, _ = f.ReadAt(last, info.Size()-1) // a file that cannot be read back is left as it is
	}
	return last[0] != '\n'
}
