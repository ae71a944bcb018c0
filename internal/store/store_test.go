package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestTheOldContentStaysUntilCommit(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, strings.Repeat("x", 250))
	must(t, WriteFile(path, []byte("old")))
	var drafts []*File
	for _, text := range []string{"abandoned", "kept"} {
		f, err := Create(path)
		must(t, err)
		_, err = f.Write([]byte(text))
		must(t, err)
		drafts = append(drafts, f)
	}
	drafts[0].Discard()
	wantContent(t, path, "old")
	must(t, drafts[1].Commit())
	drafts[1].Discard()
	wantContent(t, path, "kept")
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestAnErrorNamesTheFileAndNotItsDraft(t *testing.T) {
	dir := t.TempDir()
	readOnly := filepath.Join(dir, "kept")
	must(t, os.WriteFile(readOnly, []byte("old"), 0o444))
	for _, path := range []string{filepath.Join(dir, "no", "file"), dir, readOnly} {
		if err := WriteFile(path, nil); err == nil || !strings.Contains(err.Error(), path+": ") || strings.Contains(err.Error(), DraftPrefix) {
			t.Errorf("writing %s: %v", path, err)
		}
	}
	wantContent(t, readOnly, "old")
}

func TestOneProcessHoldsALock(t *testing.T) {
	dir := t.TempDir()
	unlock, err := Lock(dir)
	must(t, err)
	if _, err := Lock(dir); !errors.Is(err, ErrLocked) {
		t.Errorf("a second lock: %v", err)
	}
	unlock()
	unlock, err = Lock(dir)
	must(t, err)
	unlock()
}

func TestJSON(t *testing.T) {
	type value struct{ Format, N int }
	path := filepath.Join(t.TempDir(), "new", "file.json")
	if err := ReadJSON(path, 1, new(value)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
	must(t, WriteJSON(path, value{1, 7}, ""))
	wantContent(t, path, `{"Format":1,"N":7}`+"\n")
	for text, cause := range map[string]string{
		"\ufeff{\"format\":1,\r\n\"n\":7}": "",
		`{"format":3,"n":"new"}`:           "has format 3, and this rlcard reads up to 2: upgrade rlcard",
		`{"n":7}`:                          "is damaged: it has no format",
		`{"format":1,"n":`:                 "is damaged: unexpected end",
	} {
		must(t, WriteFile(path, []byte(text)))
		var got value
		if err := ReadJSON(path, 2, &got); cause == "" && (err != nil || got.N != 7) || cause != "" && (err == nil || !strings.Contains(err.Error(), cause)) {
			t.Errorf("%q read as %v, %v; want %q", text, got, err, cause)
		}
	}
}
