package train

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/internal/jsontext"
	"github.com/rlcard/rlcard/internal/plaintext"
	"github.com/rlcard/rlcard/internal/store"
)

const maxConfigBytes = 1 << 20

// ReadConfig reads a config.json, or that of a run's folder. What it leaves out keeps its default.
func ReadConfig(path string) (Config, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, configFile)
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Config{}, fmt.Errorf("no run or config at %s: %w", path, fs.ErrNotExist)
	} else if err != nil {
		return Config{}, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxConfigBytes+1))
	if err != nil {
		return Config{}, err
	}
	config, err := parseConfig(data)
	if err != nil {
		return Config{}, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
}

func parseConfig(data []byte) (Config, error) {
	if len(data) > maxConfigBytes {
		return Config{}, fmt.Errorf("a config is at most %d MiB", maxConfigBytes>>20)
	}
	data = plaintext.Decode(data)
	line := func(offset int) int { return 1 + bytes.Count(data[:max(offset, 0)], []byte("\n")) }
	var values map[string]json.RawMessage
	var syntax *json.SyntaxError
	switch err := jsontext.Unmarshal(data, &values); {
	case errors.Is(err, jsontext.ErrCutOff):
		return Config{}, errors.New("the config is empty or cut off")
	case errors.As(err, &syntax):
		return Config{}, fmt.Errorf("line %d is not JSON: %w", line(int(syntax.Offset)-1), err)
	case err != nil:
		return Config{}, errors.New("a config is one JSON object")
	}
	config, given := Defaults(), map[string]bool{}
	if _ = config.set("format", values["format"]); config.Format > configFormat {
		return config, store.CheckFormat("the run", config.Format, configFormat)
	}
	plain := DefaultsOf(config.Format)
	config = DefaultsOf(config.Format)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if err := config.set(name, values[name]); err != nil {
			return config, fmt.Errorf("line %d: %w", line(bytes.Index(data, []byte(strconv.Quote(name)))), err)
		}
		given[fields.Normal(name)] = true
	}
	config.Game = cmp.Or(config.Game, plain.Game)
	if !given["kernel"] { // or else a run wrote it, and left nothing open
		config.follow(plain, config.defaults(), func(name string) bool { return given[name] })
	}
	return config, nil
}

// set reads one field of a config file. What is not the field's own JSON is read as its flag would be, so 2e6 is a count.
func (c *Config) set(name string, value json.RawMessage) error {
	field, known := fields.Find(c, name)
	if !known {
		return fmt.Errorf("unknown field %.40q%s", name, fieldHint(name))
	}
	err := json.Unmarshal(value, field.Pointer)
	if kind := field.Type(); err != nil && (kind == "count" || kind == "widths" || kind == "float") {
		err = field.Set(strings.Trim(string(value), `"`))
	}
	if errors.As(err, new(*json.UnmarshalTypeError)) {
		return fmt.Errorf("%q cannot hold %.40s", name, value)
	} else if err != nil {
		return fmt.Errorf("%q cannot hold %.40s: %w", name, value, err)
	}
	return nil
}

// fieldHint says what an unknown field was probably meant to be.
func fieldHint(name string) string {
	for _, rules := range env.Games() {
		for _, option := range rules.Options {
			if name == option.Name || name == option.Flag() {
				return fmt.Sprintf(`: it belongs inside "options", as %q`, option.Name)
			}
		}
	}
	for _, field := range fields.Of(new(Config)) {
		if len(name) <= 40 && levenshtein.ComputeDistance(name, field.Name) <= 2 {
			return fmt.Sprintf(": did you mean %q?", strings.ReplaceAll(field.Name, "-", "_"))
		}
	}
	return ""
}
