package sweep

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/rlcard/rlcard/internal/fields"
)

// entry is a key of a TOML file, and its value.
type entry struct {
	key      string // in lower case, with hyphens; an item has its list's
	value    any
	children []entry // a table's entries or a list's items, in the file's order
	before   []byte  // the file up to the key; nil for a flag
}

func (e entry) isTable() bool { _, ok := e.value.(map[string]any); return ok }
func (e entry) isList() bool  { _, ok := e.value.([]any); return ok }

// errorf returns an error whose subject is the key.
func (e entry) errorf(format string, args ...any) error {
	err := fmt.Errorf("%.40s %w", e.key, fmt.Errorf(format, args...))
	if e.before == nil {
		return err
	}
	return fmt.Errorf("line %d: %w", 1+bytes.Count(e.before, []byte("\n")), err)
}

// text is a value as it would be typed after a flag.
func (e entry) text() string {
	if e.isList() {
		items := make([]string, len(e.children))
		for i, item := range e.children {
			items[i] = item.text()
		}
		return strings.Join(items, ",")
	}
	if x, ok := e.value.(float64); ok && x >= 1 && x < 1e15 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return fmt.Sprint(e.value)
}

func (e entry) count(least, most int) (int, error) {
	n, err := fields.ParseCount(e.text())
	if err != nil || n < uint64(least) || n > uint64(most) {
		return 0, e.errorf("must be a whole number from %d to %d, not %.40q", least, most, e.text())
	}
	return int(n), nil
}

// document is valid TOML, and where its keys stand. The decoder forgets their order, which is that of the trials.
type document struct {
	text    []byte
	offsets map[string]int // by a path such as /list/0/clip
}

// parseTOML returns the entries at the top of a file.
func parseTOML(text []byte) ([]entry, error) {
	root := map[string]any{}
	if err := toml.Unmarshal(text, &root); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return nil, err
	}
	d, items := document{text, map[string]int{}}, map[string]int{}
	var parser unstable.Parser
	parser.Reset(text)
	for table := ""; parser.NextExpression(); {
		switch node := parser.Expression(); node.Kind {
		case unstable.KeyValue:
			d.locate(table, node)
		case unstable.Table:
			table = d.locateKey("", node)
		case unstable.ArrayTable:
			list := d.locateKey("", node)
			table = join(list, items[list])
			items[list]++
		}
	}
	top, err := d.entry("", entry{value: root})
	return top.children, err
}

// join extends a path. It cuts off one that is far deeper than any setting's.
func join(path string, part any) string { return fmt.Sprintf("%.100s/%v", path, part) }

// locate notes every key in a node.
func (d document) locate(path string, node *unstable.Node) {
	if node.Kind == unstable.KeyValue {
		path, node = d.locateKey(path, node), node.Value()
	}
	for i, children := 0, node.Children(); children.Next(); i++ {
		if node.Kind == unstable.Array {
			d.locate(join(path, i), children.Node())
		} else {
			d.locate(path, children.Node())
		}
	}
}

func (d document) locateKey(path string, node *unstable.Node) string {
	for key := node.Key(); key.Next(); {
		path = join(path, string(key.Node().Data))
		if _, known := d.offsets[path]; !known {
			d.offsets[path] = int(key.Node().Raw.Offset)
		}
	}
	return path
}

// entry gives an entry its children.
func (d document) entry(path string, e entry) (entry, error) {
	items, _ := e.value.([]any)
	for i, item := range items {
		child, err := d.entry(join(path, i), entry{key: e.key, value: item, before: e.before})
		if err != nil {
			return e, err
		}
		e.children = append(e.children, child)
	}
	table, _ := e.value.(map[string]any)
	offset, seen := func(name string) int { return d.offsets[join(path, name)] }, map[string]bool{}
	for _, name := range slices.SortedFunc(maps.Keys(table), func(a, b string) int { return cmp.Compare(offset(a), offset(b)) }) {
		key := strings.ReplaceAll(strings.ToLower(name), "_", "-")
		child, err := d.entry(join(path, name), entry{key: key, value: table[name], before: d.text[:offset(name)]})
		if err != nil {
			return e, err
		} else if seen[key] {
			return e, child.errorf("is set twice")
		}
		seen[key], e.children = true, append(e.children, child)
	}
	return e, nil
}
