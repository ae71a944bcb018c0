package job

import (
	"path/filepath"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/store"
)

// Anchor returns an agent's name in a form that means the same in every process:
// the path of a model is taken from base, and made absolute.
func Anchor(base, name string) string {
	parsed := agents.ParseName(name)
	if strings.EqualFold(name, parsed.Kind) {
		return parsed.Kind
	}
	path, err := filepath.Abs(filepath.Join(base, parsed.Model))
	if parsed.Kind != "" || filepath.IsAbs(name) || err != nil || !store.Exists(path) {
		return name
	}
	return parsed.WithModel(path)
}
