package env

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

type named[T any] struct {
	sync.RWMutex
	kind  string
	items map[string]T
}

func (n *named[T]) add(name string, item T) {
	n.Lock()
	defer n.Unlock()
	name = strings.ToLower(name)
	if _, taken := n.items[name]; taken {
		panic("env: " + n.kind + " " + name + " is registered twice")
	}
	if n.items == nil {
		n.items = map[string]T{}
	}
	n.items[name] = item
}

func (n *named[T]) names() []string {
	n.RLock()
	defer n.RUnlock()
	return slices.Sorted(maps.Keys(n.items))
}

func (n *named[T]) find(name string) (T, error) {
	n.RLock()
	item, ok := n.items[strings.ToLower(name)]
	n.RUnlock()
	if !ok {
		return item, fmt.Errorf("the %s %.40q is not registered: choose from %s", n.kind, name, strings.Join(n.names(), ", "))
	}
	return item, nil
}
