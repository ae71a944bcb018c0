package commands_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
)

const module = "github.com/rlcard/rlcard/"

// linked lists the packages outside the standard library that some of the module's depend on, themselves included.
func linked(t *testing.T, patterns ...string) []string {
	args := []string{"list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}"}
	for _, pattern := range patterns {
		args = append(args, module+pattern)
	}
	out, err := exec.Command("go", args...).Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("listing %v: %v", patterns, err)
	}
	return strings.Fields(strings.ReplaceAll(string(out), module, "./"))
}

func TestImportsPointOneWay(t *testing.T) {
	t.Parallel()
	for patterns, forbidden := range map[string]string{
		"env/...":    `^[^.]|^\./(models|agents|train|cmd)`, // the standard library alone
		"models/...": `^\./(env|agents|train|cmd)`,
		"agents/...": `^\./(train|cmd)`,
		"train/...":  `^\./cmd|temporal`,

		"agents/... train/eval/... train/tournament train/tune": `gorgonia|temporal`, // all that a heuristic's writer needs
	} {
		for _, path := range linked(t, strings.Fields(patterns)...) {
			if regexp.MustCompile(forbidden).MatchString(path) {
				t.Errorf("%s depends on %s", patterns, path)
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
