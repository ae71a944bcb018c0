package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/internal/plaintext"
)

// entry is a value of a TOML file that remembers where it stands.
type entry struct {
	key      string // in lower case, with hyphens; an item has its list's
	value    any
	line     int     // 0 for a flag
	children []entry // a table's entries or a list's items, in the file's order
}

func (e entry) isTable() bool { _, ok := e.value.(map[string]any); return ok }
func (e entry) isList() bool  { _, ok := e.value.([]any); return ok }

func (e entry) errorf(format string, args ...any) error {
	if e.line == 0 {
		return fmt.Errorf("with the flags given: %w", fmt.Errorf(format, args...))
	}
	return fmt.Errorf("line %d: %w", e.line, fmt.Errorf(format, args...))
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
		return 0, e.errorf("%s must be a whole number from %d to %d, not %.40q", e.key, least, most, e.text())
	}
	return int(n), nil
}

// unknown is the error for a key that is none of those known.
func (e entry) unknown(known []string) error {
	hint, nearest := "docs/sweeps.md lists the keys", min(len(e.key)/2+1, 4)
	for _, name := range known {
		if distance := levenshtein.ComputeDistance(fmt.Sprintf("%.40s", e.key), name); distance < nearest {
			hint, nearest = fmt.Sprintf("did you mean %q?", name), distance
		}
	}
	return e.errorf("unknown key %.40q: %s", e.key, hint)
}

// parseTOML returns a file's root table.
func parseTOML(data []byte) (entry, error) {
	data = plaintext.Decode(data)
	values := map[string]any{}
	if err := toml.Unmarshal(data, &values); err != nil {
		return entry{}, explainSyntax(data, err)
	}
	var lineEnds []int
	for offset, c := range data {
		if c == '\n' {
			lineEnds = append(lineEnds, offset)
		}
	}
	return locate(data).entry("", values, 0, lineEnds)
}

// explainSyntax adds the line to the decoder's error, and the way out of the usual slips.
func explainSyntax(data []byte, err error) error {
	reason := strings.TrimPrefix(err.Error(), "toml: ")
	syntax, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("not TOML: %s", reason)
	}
	number, _ := syntax.Position()
	lines := strings.Split(string(data), "\n")
	line := lines[min(number, len(lines))-1]
	switch {
	case !utf8.ValidString(line) || strings.Contains(line, "\x00"):
		reason = "it is not UTF-8: save the file as UTF-8"
	case strings.ContainsAny(line, "“”‘’"):
		reason = "it has curly quotes: type straight ones"
	case strings.ContainsAny(line, "\u00a0\u202f\u200b\u3000"):
		reason = "it has a no-break or other special space: type a plain one"
	case strings.Contains(reason, "escape"):
		reason += " (put a path with backslashes in 'single quotes')"
	case !strings.Contains(reason, "already"):
		reason += ` (write steps = "300k", clip = 0.1 or seeds = [1, 2]: text needs quotes)`
	}
	return fmt.Errorf("line %d is not TOML: %s", number, reason)
}

// place is where a value, and each value within it, starts in a file.
type place struct {
	offset int
	keys   map[string]*place
	items  []*place
}

// locate finds the places in valid TOML, which the decoder does not keep.
func locate(data []byte) *place {
	var parser unstable.Parser
	parser.Reset(data)
	root := &place{}
	for table := root; parser.NextExpression(); {
		switch node := parser.Expression(); node.Kind {
		case unstable.KeyValue:
			table.follow(node.Key()).fill(node.Value())
		case unstable.Table:
			table = root.follow(node.Key())
		case unstable.ArrayTable:
			list := root.follow(node.Key())
			table = &place{offset: int(node.Child().Raw.Offset)}
			list.items = append(list.items, table)
		}
	}
	return root
}

// follow returns the place of a dotted key, and adds it if it is new.
func (p *place) follow(key unstable.Iterator) *place {
	for key.Next() {
		if len(p.items) > 0 {
			p = p.items[len(p.items)-1]
		}
		if p.keys == nil {
			p.keys = map[string]*place{}
		}
		name := string(key.Node().Data)
		if p.keys[name] == nil {
			p.keys[name] = &place{offset: int(key.Node().Raw.Offset)}
		}
		p = p.keys[name]
	}
	return p
}

func (p *place) fill(value *unstable.Node) {
	for children := value.Children(); children.Next(); {
		if child := children.Node(); value.Kind == unstable.InlineTable {
			p.follow(child.Key()).fill(child.Value())
		} else {
			item := &place{offset: max(int(child.Raw.Offset), p.offset)}
			item.fill(child)
			p.items = append(p.items, item)
		}
	}
}

func (p *place) entry(key string, value any, depth int, lineEnds []int) (entry, error) {
	const maxDepth = 4
	line, _ := slices.BinarySearch(lineEnds, p.offset)
	e := entry{key: strings.ReplaceAll(strings.ToLower(key), "_", "-"), value: value, line: line + 1}
	if depth > maxDepth {
		return e, e.errorf("%.40s is nested too deeply", key)
	}
	items, _ := value.([]any)
	for i, item := range items {
		child, err := p.items[i].entry(key, item, depth+1, lineEnds)
		if err != nil {
			return e, err
		}
		e.children = append(e.children, child)
	}
	table, _ := value.(map[string]any)
	seen := map[string]entry{}
	for _, name := range slices.SortedFunc(maps.Keys(table), func(a, b string) int { return cmp.Compare(p.keys[a].offset, p.keys[b].offset) }) {
		child, err := p.keys[name].entry(name, table[name], depth+1, lineEnds)
		if first, twice := seen[child.key]; twice {
			err = child.errorf("%.40s is already set on line %d", child.key, first.line)
		}
		if err != nil {
			return e, err
		}
		seen[child.key], e.children = child, append(e.children, child)
	}
	return e, nil
}
