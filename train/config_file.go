package train

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rlcard/rlcard/env"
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
	data, _ = io.ReadAll(asUTF8(bytes.NewReader(data))) // it replaces what it cannot decode
	data = stringOrNumber.ReplaceAllFunc(data, plainInteger)
	config, decoder := Defaults(), json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&config)
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	var syntax *json.SyntaxError
	var wrongType *json.UnmarshalTypeError
	switch {
	case config.Format > runFormat:
		return config, fmt.Errorf("the run has format %d, and this rlcard reads up to %d: upgrade rlcard", config.Format, runFormat)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return config, errors.New("the config is empty or cut off")
	case errors.As(err, &syntax):
		return config, fmt.Errorf("line %d is not JSON: %w", line(syntax.Offset), err)
	case errors.As(err, &wrongType):
		return config, fmt.Errorf("line %d: %q cannot hold the JSON %s", line(wrongType.Offset), wrongType.Field, wrongType.Value)
	case err != nil:
		return config, fmt.Errorf("not a run's config: %s%s", strings.TrimPrefix(err.Error(), "json: "), fieldHint(err))
	case len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0:
		return config, fmt.Errorf("line %d: there is more after the config", line(decoder.InputOffset()))
	}
	return config, nil
}

var stringOrNumber = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\d[\d.eE+-]*`)

// plainInteger writes out a whole number such as 2e6 or 2000000.0, which Go would not take for a count.
func plainInteger(token []byte) []byte {
	if n, err := strconv.ParseFloat(string(token), 64); err == nil && n == math.Trunc(n) && n < 1<<53 {
		return strconv.AppendInt(nil, int64(n), 10)
	}
	return token
}

// fieldHint says what was probably meant, if err is of an unknown field.
func fieldHint(err error) (hint string) {
	var typed string
	if _, err := fmt.Sscanf(err.Error(), "json: unknown field %q", &typed); err != nil || len(typed) > 40 {
		return ""
	}
	for _, rules := range env.Games() {
		for _, option := range rules.Options {
			if typed == option.Name || typed == option.Flag() {
				return fmt.Sprintf(`: it belongs inside "options", as %q`, option.Name)
			}
		}
	}
	nearest := 3
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Config]()) {
		name := field.Tag.Get("json")
		if distance := levenshtein.ComputeDistance(typed, name); name != "" && distance < nearest {
			hint, nearest = fmt.Sprintf(": did you mean %q?", name), distance
		}
	}
	return hint
}

// asUTF8 drops a byte-order mark, and decodes UTF-16, which Windows PowerShell saves.
func asUTF8(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }
