// Command retrain trains the built-in models of the newest version, and writes them and their index to
// models/pretrained/files. Run it from the top of the repository, with the names
// of the models or with none for all. It resumes the runs that it finds there already.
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

	"github.com/kballard/go-shellquote"

	"github.com/rlcard/rlcard/cmd/internal/commands"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/models/pretrained"
)

const filesDir = "models/pretrained/files"

func main() {
	all, err := pretrained.All()
	if err != nil {
		log.Fatal(err)
	}
	for i := range all {
		if names := os.Args[1:]; all[i].Version < pretrained.Version() || len(names) > 0 && !slices.Contains(names, all[i].Name) {
			continue
		}
		if err := retrain(&all[i]); err != nil {
			log.Fatalf("%s: %v", all[i].Name, err)
		}
		if err := store.WriteJSON(filepath.Join(filesDir, "index.json"), all, "  "); err != nil {
			log.Fatal(err)
		}
	}
}

// retrain runs a model's commands, stores the model, and fills in the rest of its entry.
func retrain(m *pretrained.Model) error {
	var last summary
	m.Decisions = 0
	for command := range strings.SplitSeq(m.Command, " && ") {
		var err error
		if last, err = train(command); err != nil {
			return err
		}
		m.Decisions, m.Eval = m.Decisions+last.Decisions, last.Eval
	}
	network, err := nn.Load(last.Model)
	if err != nil {
		return err
	}
	m.Game, m.Options = network.Label.Game, network.Label.Options
	data, err := network.Marshal()
	if err != nil {
		return err
	}
	return store.WriteFile(filepath.Join(filesDir, m.File()), data)
}

type summary struct {
	Model     string
	Decisions int
	Eval      json.RawMessage
}

// train runs a command, or continues the run that it began before.
func train(command string) (s summary, err error) {
	log.Print(command)
	args, err := shellquote.Split(strings.TrimPrefix(command, "rlcard "))
	if err != nil {
		return s, err
	}
	var out bytes.Buffer
	if code := commands.Run(context.Background(), append(args, "--continue", "--json"), nil, &out, os.Stderr); code != 0 {
		return s, fmt.Errorf("training ended with exit code %d", code)
	}
	err = json.Unmarshal(out.Bytes(), &s)
	return s, err
}
