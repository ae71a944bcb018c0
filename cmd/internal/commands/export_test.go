package commands_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/internal/store"
)

func TestExportAndTensorBoard(t *testing.T) {
	run := filepath.Join(t.TempDir(), "run")
	events := func() []string {
		paths, _ := filepath.Glob(filepath.Join(run, "*tfevents*"))
		return slices.DeleteFunc(paths, func(path string) bool {
			info, err := os.Stat(path)
			return err == nil && info.Size() == 0
		})
	}
	mustRun(t, "train", "--steps", "1", "--hidden", "8", "--eval-games", "0", "--out", run)
	if len(events()) != 0 {
		t.Error("events were written unasked")
	}
	mustRun(t, "train", "--resume", run, "--tensorboard")
	first := events()
	mustRun(t, "train", "--resume", run)
	if second := events(); len(first) != 1 || len(second) != 1 || first[0] == second[0] {
		t.Errorf("each resume should replace the one event file: got %v, then %v", first, second)
	}

	var exported struct{ ONNX, Game string }
	runJSON(t, &exported, "export", run, "--onnx", filepath.Join(run, "model.onnx"))
	if data, err := os.ReadFile(exported.ONNX); exported.Game != "ruler" || !bytes.Contains(data, []byte("probabilities")) {
		t.Errorf("got %+v, %v", exported, err)
	}
	general := filepath.Join(t.TempDir(), "general")
	mustRun(t, "train", "--steps", "1", "--hidden", "8", "--eval-games", "0", "--encoder", "v2", "--out", general)
	if out := mustRun(t, "export", general, "--onnx", exported.ONNX); !strings.Contains(out, "[batch, actions]") {
		t.Errorf("a graph that takes any number of actions is shown as\n%s", out)
	}
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{run}, 2, "--onnx model.onnx"},
		{[]string{run, "--onnx", filepath.Join(run, "model.safetensors")}, 2, "is not an ONNX file"},
		{[]string{run + "x", "--onnx", exported.ONNX}, 1, "there is no model"},
		{[]string{run, "--onnx", filepath.Join(run, "no", "m.onnx")}, 1, "cannot write"},
	} {
		if r := rlcard(t, append([]string{"export"}, c.args...)...); r.code != c.code || !strings.Contains(r.err, c.says) {
			t.Errorf("export %v: got %+v", c.args, r)
		}
	}
}

func TestExportSaysThatARunIsStillTraining(t *testing.T) {
	run, path := filepath.Join(t.TempDir(), "run"), filepath.Join(t.TempDir(), "vectors.jsonl")
	mustRun(t, "train", "--steps", "1", "--hidden", "8", "--eval-games", "0", "--out", run)
	check := func(training bool) {
		for _, model := range []string{run, filepath.Join(run, "model.safetensors")} {
			r := rlcard(t, "export", model, "--vectors", path, "--count", "2")
			if r.code != 0 || strings.Contains(r.err, "still training") != training {
				t.Errorf("export %s: got %+v", model, r)
			}
		}
	}
	check(false)
	unlock, err := store.Lock(run)
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	check(true)
}

func TestADataSetKeepsItsFormat(t *testing.T) {
	path := filepath.Join(t.TempDir(), "games.npz")
	mustRun(t, "simulate", "--game", "ladder", "--variant", "multi", "--games", "2", "--npz", path)
	open := func(path string) *zip.ReadCloser {
		archive, err := zip.OpenReader(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = archive.Close() })
		return archive
	}
	got, want := open(path), open("../../../train/export/testdata/format1.npz")
	for _, file := range want.File {
		a, errA := fs.ReadFile(got, file.Name)
		b, errB := fs.ReadFile(want, file.Name)
		// Floats that were computed may differ in their last bit between CPUs.
		computed := file.Name == "observation.npy" || file.Name == "action_features.npy"
		if errA != nil || errB != nil || len(a) != len(b) || !computed && !bytes.Equal(a, b) {
			t.Errorf("%s differs (%v, %v)", file.Name, errA, errB)
		}
	}
}

func TestAFailureLeavesAnOlderDataSet(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "games.npz")
	if err := os.WriteFile(path, []byte("older"), 0o644); err != nil {
		t.Fatal(err)
	}
	for code, args := range map[int][]string{1: {"--agent", "exec:go version"}, 2: {"--record", path}} {
		r := rlcard(t, append([]string{"simulate", "--games", "1", "--force", "--npz", path}, args...)...)
		data, _ := os.ReadFile(path)
		if entries, _ := os.ReadDir(dir); r.code != code || string(data) != "older" || len(entries) != 1 {
			t.Errorf("%v: got %+v, and the folder holds %v", args, r, entries)
		}
	}
}

func TestRecordsGiveTheDataSetThatTheirPlayGave(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	records, played, exported := filepath.Join(dir, "games"), filepath.Join(dir, "a.npz"), filepath.Join(dir, "b.npz")
	var all []byte
	for _, c := range []struct{ table, encoder string }{
		{"--game ladder --variant speed,multi", ""}, {"--variant president,revolution", ""}, {"--players 3", "v2"},
	} {
		mustRun(t, append(strings.Fields("simulate --games 2 "+c.table), "--record", records, "--npz", played, "--encoder", c.encoder)...)
		mustRun(t, "export", records, "--npz", exported, "--encoder", c.encoder)
		want, _ := os.ReadFile(played)
		if got, err := os.ReadFile(exported); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%v: the data sets differ (%v)", c, err)
		}
		lines, _ := os.ReadFile(records)
		all = append(all, lines...)
	}
	for says, text := range map[string][]byte{
		"line 3: the table is ruler": all,
		"line 1: move 1":             bytes.Replace(all, []byte(`"action":"`), []byte(`"action":"x`), 1),
		"holds no games":             nil,
	} {
		if err := os.WriteFile(records, text, 0o644); err != nil {
			t.Fatal(err)
		}
		if r := rlcard(t, "export", records, "--npz", exported); r.code != 1 || !strings.Contains(r.err, says) {
			t.Errorf("got %+v, want %q", r, says)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 3 {
		t.Errorf("the folder holds %v", entries)
	}
}
