// Package registry keeps named parts: games, agents, encoders, rewards and learners.
package registry

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Registry holds the parts of one kind, in the order of their registration. Names
// take any letter case. It is safe for concurrent use.
type Registry[Part any] struct {
	Kind string // "game", for errors

	mutex sync.RWMutex
	names []string
	parts []Part
}

// Add registers a part. It panics if the name is taken, or could not be typed.
func (r *Registry[Part]) Add(name string, part Part) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if name == "" || strings.ContainsAny(name, ":,") {
		panic(fmt.Sprintf("the %s %q needs a name with no colon or comma", r.Kind, name))
	}
	if r.index(name) >= 0 {
		panic(fmt.Sprintf("the %s %s is registered twice", r.Kind, name))
	}
	r.names, r.parts = append(r.names, name), append(r.parts, part)
}

func (r *Registry[Part]) index(name string) int {
	return slices.IndexFunc(r.names, func(known string) bool { return strings.EqualFold(known, strings.TrimSpace(name)) })
}

// Lookup finds a part. Its error lists the names that there are.
func (r *Registry[Part]) Lookup(name string) (part Part, err error) {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	i := r.index(name)
	if i < 0 {
		return part, fmt.Errorf("unknown %s %.40q: the %[1]ss are %[3]s", r.Kind, name, strings.Join(r.names, ", "))
	}
	return r.parts[i], nil
}

// Names lists the names, as they were registered.
func (r *Registry[Part]) Names() []string {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	return slices.Clone(r.names)
}

// Parts lists the parts, in the order of Names.
func (r *Registry[Part]) Parts() []Part {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	return slices.Clone(r.parts)
}

// Split cuts "Search:playouts=2k" into a name in lower case, and its arguments.
func Split(text string) (name, arguments string) {
	name, arguments, _ = strings.Cut(strings.TrimSpace(text), ":")
	return strings.ToLower(strings.TrimSpace(name)), arguments
}
