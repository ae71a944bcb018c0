package store

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

// Trust notes that this user lets a command be run from a folder. The note is kept with
// the user's settings, so a folder that comes from someone else cannot bring one along.
func Trust(dir, command string) error {
	path, err := trustFile(dir, command)
	if err != nil || Exists(path) {
		return err
	}
	return WriteJSON(path, map[string]any{"format": 1, "command": command}, "")
}

// Trusted reports whether [Trust] has been called for a command and a folder.
func Trusted(dir, command string) bool {
	path, err := trustFile(dir, command)
	return err == nil && Exists(path)
}

func trustFile(dir, command string) (string, error) {
	settings, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	dir, err = filepath.Abs(dir)
	return filepath.Join(settings, "rlcard", "trusted", fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(dir+"\x00"+command)))), err
}
