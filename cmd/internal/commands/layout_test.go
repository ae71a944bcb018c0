package commands_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"
)

func TestImportsPointOneWay(t *testing.T) {
	const module = "github.com/rlcard/rlcard/"
	allowed := map[string]string{"env": "env", "models": "models",
		"agents": "agents env models", "train": "train agents env models"}
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil || len(out) == 0 {
		t.Fatal(err)
	}
	top := func(path string) string { return strings.Split(strings.TrimPrefix(path, module), "/")[0] }
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		may, limited := allowed[top(paths[0])]
		for _, path := range paths[1:] {
			outside := strings.Contains(top(path), ".")
			if limited && strings.HasPrefix(path, module) && !strings.Contains(may, top(path)) || outside && may == "env" {
				t.Errorf("%s imports %s", paths[0], path)
			}
		}
	}
}

// An archive holds the docs' example programs, and bin holds other people's tools.
func TestBuildOutputIsNoPartOfTheModule(t *testing.T) {
	goMod, err := os.ReadFile("../../../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	program := &fstest.MapFile{Data: []byte("package main")}
	checkout := t.TempDir()
	if err := os.CopyFS(checkout, fstest.MapFS{
		"go.mod": {Data: goMod}, "docs/main.go": program, "dist/docs/main.go": program, "bin/tool/main.go": program,
	}); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("go", "-C", checkout, "list", "-f", "{{.ImportPath}}", "./...").CombinedOutput()
	if got := strings.TrimSpace(string(out)); err != nil || got != "github.com/rlcard/rlcard/docs" {
		t.Errorf("./... matches %s (%v)", got, err)
	}
}
