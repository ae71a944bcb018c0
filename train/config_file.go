package train

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
		return config, fmt.Errorf("not a run's config: %s", strings.TrimPrefix(err.Error(), "json: "))
	case len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0:
		return config, fmt.Errorf("line %d: there is more after the config", line(decoder.InputOffset()))
	}
	return config, nil
}

// asUTF8 drops a byte-order mark, and decodes UTF-16, which Windows PowerShell saves.
func asUTF8(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }
