package commands

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/models/nn"
)

// refuseOverwrites keeps the flags that name an output file away from models and runs,
// which took time to make. Any other file is replaced, as a shell's > would.
func refuseOverwrites(flags *pflag.FlagSet) error {
	for _, name := range []string{"record", "npz", "onnx", "save"} {
		flag := flags.Lookup(name)
		if flag == nil || !isFile(flag.Value.String()) {
			continue
		}
		path := flag.Value.String()
		ofRun := slices.Contains([]string{"config.json", "metrics.jsonl", "checkpoint"}, filepath.Base(path)) &&
			isFile(filepath.Join(filepath.Dir(path), "checkpoint"))
		if _, err := nn.Load(path); err == nil || ofRun {
			return fmt.Errorf("--%s %s would overwrite a model or part of a run: name another file", name, path)
		}
	}
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// sameFile reports whether two paths name one file, which need not exist yet.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	a, errA = filepath.Abs(a)
	b, errB = filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}
