package commands_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rlcard/rlcard/cmd/internal/commands"
	"github.com/rlcard/rlcard/train/eval"
)

// Each command that writes a file meets each kind of file.
func TestAnOutputReplacesOnlyWhatCanBeMadeAgain(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	run, games := filepath.Join(dir, "run"), filepath.Join(dir, "games")
	const table = " --players 2 --ranks 4 --rounds 1 "
	mustRun(t, append(strings.Fields("train --steps 300 --rollout 100 --hidden 4 --eval-games 4"+table+"--out"), run)...)
	mustRun(t, append(strings.Fields("simulate --games 1"+table+"--record"), games)...)
	writers := []struct {
		kind, suffix string
		args         []string
	}{
		{"games", "", strings.Fields("simulate --games 1" + table + "--record")},
		{"games", "", strings.Fields("eval --agent greedy --games 1" + table + "--record")},
		{"data", "", strings.Fields("simulate --games 1" + table + "--npz")},
		{"data", "", []string{"export", games, "--npz"}},
		{"onnx", "", []string{"export", run, "--onnx"}},
		{"tests", "", strings.Fields("diff random greedy --games 40 --candidates 20 --positions 2 --playouts 40" + table + "--save")},
		{"report", ".html", []string{"report", run, "--games", "2", "--out"}},
		{"report", ".svg", []string{"report", run, "--out"}},
		{"report", ".png", []string{"report", run, "--out"}},
		{"report", ".csv", []string{"report", run, "--out"}},
	}
	files := map[string][]byte{"source": []byte("print('pass')\n"), "plan": []byte(`{"format":1,"agents":["greedy"]}`)}
	for i, w := range writers {
		path := filepath.Join(dir, fmt.Sprint(i, w.suffix))
		mustRun(t, append(w.args, path)...)
		mustRun(t, append(w.args, path)...)
		files[w.kind], _ = os.ReadFile(path)
	}
	files["model"], _ = os.ReadFile(filepath.Join(run, "model.safetensors"))
	files["a person's game"] = append(bytes.Clone(files["games"]), bytes.Replace(files["games"], []byte(`"greedy"`), []byte(`"person"`), 1)...)
	files["typed deals"] = bytes.ReplaceAll(files["games"], []byte(`"moves"`), []byte(`"other"`))
	files["an edited test"] = bytes.Replace(files["tests"], []byte(`"name":"`), []byte(`"name":"mine: `), 1)
	for _, w := range writers {
		path := filepath.Join(dir, "other"+w.suffix)
		for kind, old := range files {
			if kind == w.kind {
				continue
			} else if err := os.WriteFile(path, old, 0o666); err != nil || len(old) == 0 {
				t.Fatalf("%s: %v", kind, err)
			}
			r := rlcard(t, append(w.args, path)...)
			if now, _ := os.ReadFile(path); r.code != 2 || !strings.Contains(r.err, "--force") || !bytes.Equal(now, old) {
				t.Errorf("%v over %s: got %+v", w.args, kind, r)
			}
		}
		mustRun(t, append(w.args, path, "--force")...)
		mustRun(t, append(w.args, path)...)
	}
}

func TestPlayAddsOnlyToAFileOfGames(t *testing.T) {
	t.Parallel()
	if r := piped(t, "finish\n", "play", "--against", "greedy", "--record", saveText(t, "print('pass')\n")); r.code != 2 || !strings.Contains(r.err, "not a file of games") {
		t.Errorf("got %+v", r)
	}
}

// onFirstRead calls a function when it is first read.
type onFirstRead struct {
	io.Reader
	once sync.Once
	call func()
}

func (o *onFirstRead) Read(p []byte) (int, error) {
	o.once.Do(o.call)
	return o.Reader.Read(p)
}

func TestAPersonsGameIsKeptThoughItsFileWasReplacedMeanwhile(t *testing.T) {
	t.Parallel()
	path := saveText(t, "")
	in := &onFirstRead{Reader: strings.NewReader("finish\n"), call: func() { rlcard(t, "simulate", "--games", "1", "--record", path) }}
	args := append(strings.Fields("play --against greedy --adviser greedy --ranks 4 --rounds 1 --record"), path)
	code := commands.Run(t.Context(), args, in, io.Discard, io.Discard)
	if out := mustRun(t, "replay", "--check", path); code != 0 || !strings.Contains(out, "2 games") {
		t.Errorf("exit %d, and %s", code, out)
	}
}

func TestTestsSavedAtOnceAreAllKept(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "tests.jsonl")
	var writers sync.WaitGroup
	for range 30 {
		writers.Go(func() {
			if r := rlcard(t, append(strings.Fields("advise --agent greedy --deals 2 --cards 9,K --top 7 --expect 9x1 --save"), path)...); r.code != 0 {
				t.Errorf("got %+v", r)
			}
		})
	}
	writers.Wait()
	var r eval.PositionsResult
	if runJSON(t, &r, "eval", "--agent", "greedy", "--positions", path); r.Positions != 30 || r.Chance < 9.99 || r.Chance > 10.01 {
		t.Errorf("each of 30 tests is passed by one move in three, and got %+v", r)
	}
}
