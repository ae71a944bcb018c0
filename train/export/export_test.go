package export_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/rlcard/rlcard/models"
	"github.com/rlcard/rlcard/train/export"
)

// The Python tests check what the files mean, with the tools that they are for.

func TestONNXKeepsItsFormat(t *testing.T) {
	network, err := models.Load("../../models/nn/testdata/format1.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	if want, err := os.ReadFile("testdata/format1.onnx"); err != nil || !bytes.Equal(export.ONNX(network), want) {
		t.Errorf("the graph differs from testdata/format1.onnx (%v)", err)
	}
}

func TestWriteFileFollowsALinkAndRefusesAFolder(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := export.WriteFile(target, []byte("old")); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	if err := export.WriteFile(link, []byte("new")); err != nil {
		t.Fatal(err)
	}
	if data, _ := os.ReadFile(target); string(data) != "new" {
		t.Errorf("the link's target holds %q", data)
	}
	if export.WriteFile(dir, nil) == nil {
		t.Error("a folder was taken for a file")
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("the folder holds %v", entries)
	}
}
