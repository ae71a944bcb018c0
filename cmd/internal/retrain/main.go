// Command retrain trains the built-in models, and writes them and their index to
// models/pretrained/files. Run it from the top of the repository, with the names
// of the models or with none for all. It resumes the runs that it finds in runs/pretrained.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/cmd/internal/cli"
	"github.com/rlcard/rlcard/models"
	"github.com/rlcard/rlcard/models/pretrained"
)

const filesDir = "models/pretrained/files"

func main() {
	index := filepath.Join(filesDir, "index.json")
	all, err := pretrained.List()
	if err != nil {
		log.Fatal(err)
	}
	for i := range all {
		if names := os.Args[1:]; len(names) > 0 && !slices.Contains(names, all[i].Name) {
			continue
		}
		if err := retrain(&all[i]); err != nil {
			log.Fatalf("%s: %v", all[i].Name, err)
		}
		data, err := json.MarshalIndent(all, "", "  ")
		if err == nil {
			err = os.WriteFile(index, append(data, '\n'), 0o644)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

// retrain runs a model's command, stores the model, and fills in the rest of its entry.
func retrain(m *pretrained.Model) error {
	log.Print(m.Command)
	dir, folderFlag := filepath.Join("runs", "pretrained", m.Name), "--out"
	if _, err := os.Stat(filepath.Join(dir, "config.json")); err == nil {
		folderFlag = "--resume"
	}
	var summary bytes.Buffer
	args := append(strings.Fields(m.Command)[1:], folderFlag, dir, "--json")
	if code := cli.Run(context.Background(), args, nil, &summary, os.Stderr); code != 0 {
		return fmt.Errorf("training ended with exit code %d", code)
	}
	if err := json.Unmarshal(summary.Bytes(), m); err != nil {
		return err
	}
	data, err := os.ReadFile(filepath.Join(dir, "model.safetensors"))
	if err != nil {
		return err
	}
	network, err := models.Read(bytes.NewReader(data))
	if err != nil {
		return err
	}
	m.Game, m.Options = network.Label.Game, network.Label.Options
	return os.WriteFile(filepath.Join(filesDir, m.Name+".safetensors"), data, 0o644)
}
