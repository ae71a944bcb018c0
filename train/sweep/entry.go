package sweep

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/rlcard/rlcard/internal/fields"
)

// entry is a key of a TOML file, and its value.
type entry struct {
	key      string   // in lower case, with hyphens; an item has its list's
	value    any      // nil for a table
	children []*entry // a table's entries or a list's items, in the file's order
	before   []byte   // the file up to the key; nil for a flag
}

func (e *entry) isTable() bool { return e.value == nil }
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

// parseTOML returns the table at the top of a file. It takes the library's parser, and not its
// decoder, since the order of the keys is that of the trials, and an error names a key's line.
func parseTOML(text []byte) (root *entry, err error) {
	var parser unstable.Parser
	parser.Reset(text)
	root = &entry{}
	for table := root; err == nil && parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			err = table.set(text, node)
		} else if table, err = root.follow(text, node); err == nil && node.Kind == unstable.ArrayTable {
			table.value = []any{}
			table = table.addItem()
		}
	}
	if syntax, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		return nil, fmt.Errorf("line %d: toml: %w", parser.Shape(parser.Range(syntax.Highlight)).Start.Line, syntax)
	}
	return root, cmp.Or(err, parser.Error())
}

// follow returns the entry of a node's dotted key, and adds it if it is new.
func (e *entry) follow(text []byte, node *unstable.Node) (*entry, error) {
	for key := node.Key(); key.Next(); {
		if e.isList() && len(e.children) > 0 {
			e = e.children[len(e.children)-1]
		}
		next := &entry{key: strings.ReplaceAll(strings.ToLower(string(key.Node().Data)), "_", "-"), before: text[:key.Node().Raw.Offset]}
		at := slices.IndexFunc(e.children, func(child *entry) bool { return child.key == next.key })
		switch {
		case !e.isTable():
			return nil, e.errorf("is set twice")
		case at < 0 && len(e.children) == maxKeys:
			return nil, fmt.Errorf("it has over %d different keys in a table: `sweep --help` shows a sweep's file", maxKeys)
		case at < 0:
			at, e.children = len(e.children), append(e.children, next)
		case key.IsLast() && (node.Kind == unstable.KeyValue || e.children[at].isList() != (node.Kind == unstable.ArrayTable)):
			return nil, next.errorf("is set twice")
		}
		e = e.children[at]
	}
	return e, nil
}

func (e *entry) addItem() *entry {
	e.children = append(e.children, &entry{key: e.key, before: e.before})
	return e.children[len(e.children)-1]
}

// set adds a key and its value to a table.
func (e *entry) set(text []byte, pair *unstable.Node) error {
	e, err := e.follow(text, pair)
	if err != nil {
		return err
	}
	return e.take(text, pair.Value())
}

// take gives the entry the value of a node.
func (e *entry) take(text []byte, node *unstable.Node) (err error) {
	switch data := string(node.Data); node.Kind {
	case unstable.InlineTable:
		for pairs := node.Children(); err == nil && pairs.Next(); {
			err = e.set(text, pairs.Node())
		}
	case unstable.Array:
		list := []any{}
		for items := node.Children(); err == nil && items.Next(); {
			item := e.addItem()
			err = item.take(text, items.Node())
			list = append(list, item.value)
		}
		e.value = list
	case unstable.Integer:
		e.value, err = strconv.ParseInt(data, 0, 64)
	case unstable.Float:
		e.value, err = strconv.ParseFloat(strings.ReplaceAll(data, "_", ""), 64)
	case unstable.Bool:
		e.value = data == "true"
	default:
		e.value = data
	}
	if number, ok := errors.AsType[*strconv.NumError](err); ok {
		return e.errorf("cannot be %.40s: %w", number.Num, number.Err)
	}
	return err
}
