package job

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/agents"
)

// Anchor returns an agent's name in a form that means the same in every process:
// the path of a model is taken from base, and made absolute.
func Anchor(base, name string) string {
	if lower := strings.ToLower(name); slices.Contains(agents.Names(), lower) {
		return lower
	}
	path, _, _ := strings.Cut(name, "?")
	if filepath.IsAbs(path) {
		return name
	}
	if _, err := os.Stat(filepath.Join(base, path)); err != nil {
		return name
	}
	if absolute, err := filepath.Abs(filepath.Join(base, name)); err == nil {
		return absolute
	}
	return name
}
