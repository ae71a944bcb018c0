package agents

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/rlcard/rlcard/env"
)

// Digest identifies what a name stands for at a table, so that stored results can tell
// when it has changed. It covers the agent's model, or the program of an exec: command and
// each file that the command names. It is "" if there is none, or none can be read.
func Digest(name string, game env.Game) string {
	parsed, sum, size := ParseName(name), sha256.New(), int64(0)
	for _, path := range parsed.files() {
		size += copyFile(sum, modelFileAt(path))
	}
	if _, isPath := parsed.Path(); parsed.Model != "" && !isPath {
		if network, err := Model(parsed.Model, game); err == nil {
			data, _ := network.Marshal() // it has just been read
			sum.Write(data)
			size += int64(len(data))
		}
	}
	if size == 0 {
		return ""
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}

// files lists the words of a name that may be paths.
func (n Name) files() []string {
	if path, ok := n.Path(); ok {
		return []string{path}
	}
	words, _ := shellquote.Split(n.Arguments)
	if n.Kind != execName || len(words) == 0 {
		return nil
	}
	words[0], _ = exec.LookPath(words[0])
	for _, word := range words[1:] {
		if _, value, ok := strings.Cut(word, "="); ok { // as in --weights=w.bin
			words = append(words, value)
		}
	}
	return words
}

// copyFile copies what it can of a regular file, and nothing from a pipe or a device.
func copyFile(dst io.Writer, path string) (size int64) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return 0
	}
	if file, err := os.Open(path); err == nil {
		size, _ = io.Copy(dst, file)
		_ = file.Close()
	}
	return size
}
