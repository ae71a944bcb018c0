package sweep

import (
	"bytes"
	"errors"
	"fmt"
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
	spelt    string // the key as the file has it
	value    any
	children []*entry // a table's entries or a list's items, in the file's order
	before   []byte   // the file up to the key; nil for a flag
}

func (e *entry) isTable() bool { _, ok := e.value.(map[string]any); return ok }
func (e *entry) isList() bool  { _, ok := e.value.([]any); return ok }

// errorf returns an error whose subject is the key.
func (e *entry) errorf(format string, args ...any) error {
	err := fmt.Errorf("%.40s %w", e.key, fmt.Errorf(format, args...))
	if e.before == nil {
		return err
	}
	return fmt.Errorf("line %d: %w", 1+bytes.Count(e.before, []byte("\n")), err)
}

// text is a value as it would be typed after a flag.
func (e *entry) text() string {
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

// setField gives the entry's value to the field of its name, in a tagged struct.
func (e *entry) setField(pointer any) error {
	field, known := fields.Find(pointer, e.key)
	if !known {
		return e.errorf("is unknown here")
	} else if err := field.Set(e.text()); err != nil {
		return e.errorf("cannot be %.40q: %w", e.text(), err)
	}
	return field.Check()
}

// parseTOML returns the table at the top of a file. The decoder gives their
// values, and the parser their order, which is that of the trials.
func parseTOML(text []byte) (*entry, error) {
	if err := limitKeys(text); err != nil {
		return nil, err
	}
	values := map[string]any{}
	if err := toml.Unmarshal(text, &values); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			number, _ := syntax.Position()
			lines := bytes.Split(text, []byte("\n"))
			line := lines[min(max(number, 1), len(lines))-1]
			err = fmt.Errorf("line %d: %w, in %+.60q", number, err, line) // escaped, to show a no-break space or a curly quote
		}
		return nil, err
	}
	var parser unstable.Parser
	parser.Reset(text)
	root := &entry{value: values}
	for table := root; parser.NextExpression(); {
		switch node := parser.Expression(); node.Kind {
		case unstable.KeyValue:
			table.fill(text, node)
		case unstable.Table:
			table = root.follow(text, node)
		case unstable.ArrayTable:
			table = root.follow(text, node).nextItem()
		}
	}
	return root, nil
}

// limitKeys refuses a file with far more keys than there are settings, since the time to read
// a table grows with the square of their number. It leaves faults of syntax to the decoder.
func limitKeys(text []byte) error {
	keys := map[string]bool{}
	var collect func(*unstable.Node)
	collect = func(node *unstable.Node) {
		if node.Kind == unstable.Key {
			keys[string(node.Data)] = true
		}
		for children := node.Children(); children.Next(); {
			collect(children.Node())
		}
	}
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		if collect(parser.Expression()); len(keys) > maxKeys {
			return fmt.Errorf("it has over %d different keys: `rlcard sweep --help` shows a sweep's file", maxKeys)
		}
	}
	return nil
}

// follow returns the entry of a node's dotted key, and adds it if it is new.
func (e *entry) follow(text []byte, node *unstable.Node) *entry {
	for key := node.Key(); key.Next(); {
		if e.isList() {
			e = e.children[len(e.children)-1]
		}
		name := string(key.Node().Data)
		at := slices.IndexFunc(e.children, func(child *entry) bool { return child.spelt == name })
		if at < 0 {
			at, e.children = len(e.children), append(e.children, &entry{
				key: strings.ReplaceAll(strings.ToLower(name), "_", "-"), spelt: name,
				value: e.value.(map[string]any)[name], before: text[:key.Node().Raw.Offset],
			})
		}
		e = e.children[at]
	}
	return e
}

func (e *entry) nextItem() *entry {
	e.children = append(e.children, &entry{key: e.key, value: e.value.([]any)[len(e.children)], before: e.before})
	return e.children[len(e.children)-1]
}

// fill adds what a node holds.
func (e *entry) fill(text []byte, node *unstable.Node) {
	if node.Kind == unstable.KeyValue {
		e, node = e.follow(text, node), node.Value()
	}
	for children := node.Children(); children.Next(); {
		if node.Kind == unstable.Array {
			e.nextItem().fill(text, children.Node())
		} else {
			e.fill(text, children.Node())
		}
	}
}
