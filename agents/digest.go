package agents

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/arena"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/models/nn"
)

const (
	signatureMoves = 1000 // how many of an agent's decisions stand for its code
	searchVersion  = 2    // rises with each release in which search plays otherwise with the same model and parameters
)

// Digest identifies what a name stands for at a table, so that stored results can tell when it
// has changed. It covers the agent's model; or the program of an exec: command, and each file that
// the command names; or, for any other agent that may change, its moves in some fixed games.
// That of search also covers its version and all its parameters. It is "" for an agent that never
// changes, and for one that cannot be read. Compare two with [SameDigest].
func Digest(name string, game env.Game) string {
	parsed := ParseName(name)
	digest := contentDigest(name, parsed, game)
	if parsed.Kind == "" && digest != "" {
		return digest + policyMark(parsed)
	} else if parsed.Kind != searchName || digest == "" {
		return digest
	}
	var parameters []byte
	agent, _ := New(name, game, Options{parsed: func(read []fields.Field) {
		for _, field := range read {
			if field.Name != "model" {
				parameters = fmt.Appendf(parameters, "%s=%v,", field.Name, field)
			}
		}
	}})
	_ = Close(agent) // it has made no move
	return fmt.Sprintf("%s+v%d-%.4x", digest, searchVersion, sha256.Sum256(parameters))
}

// policyMark sets a model apart that is not played as if its scores were logits, which is what a digest of its file alone stands for.
func policyMark(name Name) string {
	network, err := LoadModel(name.Model)
	if err != nil {
		return ""
	} else if scores := network.Label.Scores; scores == nn.Mixture && !name.Sample || scores == nn.ActionValues && name.Sample {
		return "+" + string(scores)
	}
	return ""
}

// SameDigest reports whether a stored digest and today's are of one agent. A stored digest of search's model alone is of its first version.
func SameDigest(then, now string) bool { return then == now || strings.HasPrefix(now, then+"+v1-") }

func contentDigest(name string, parsed Name, game env.Game) string {
	var content []io.Reader
	switch _, isPath := parsed.Path(); {
	case slices.Contains([]string{"random", "greedy", "heuristic", "solver"}, parsed.Kind):
	case isPath || parsed.Kind == execName:
		for _, path := range parsed.files() {
			if file := openRegular(modelFileAt(path)); file != nil {
				defer func() { _ = file.Close() }()
				content = append(content, file)
			}
		}
	case parsed.Model != "":
		if network, _, err := builtInModel(parsed.Model, game); err == nil {
			content = append(content, bytes.NewReader(network.Identity()))
		}
	default:
		content = append(content, bytes.NewReader(signature(name, game)))
	}
	sum := sha256.New()
	if size, err := io.Copy(sum, io.MultiReader(content...)); size == 0 || err != nil {
		return ""
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}

// signature lists the moves of an agent that plays every seat. It is empty if the agent fails.
func signature(name string, game env.Game) (moves []byte) {
	defer func() {
		if recover() != nil { // whoever plays the agent for real meets the same panic
			moves = nil
		}
	}()
	agent, err := New(name, game, Options{})
	if err != nil {
		return nil
	}
	defer func() { _ = Close(agent) }() // its moves are all made
	var loop arena.Arena
	loop.Add(arena.Agent[Func](agent))
	t := arena.NewTable(0, game.New(), game.Spec().Players)
	t.OneRound = game.Spec().Rounds > 10
	for decisions := 0; decisions < signatureMoves; decisions += max(t.Decisions, 1) {
		t.SeedAgents(t.DealNext(env.Stream(0, "signature")))
		if loop.Play(context.Background(), []*arena.Table{t}) != nil {
			return nil
		}
		moves = fmt.Append(moves, t.Moves)
	}
	return moves
}

// files lists the words of a name that may be paths.
func (n Name) files() []string {
	if path, ok := n.Path(); ok {
		return []string{path}
	}
	words, _ := shellquote.Split(n.Arguments)
	if len(words) == 0 {
		return nil
	}
	words[0], _ = exec.LookPath(words[0])
	for _, word := range words[1:] {
		if _, value, ok := strings.Cut(word, "="); ok { // as in --weights=w.bin
			words = append(words, value)
		}
	}
	return words
}

// openRegular returns nil for a pipe, a device, or what is no file at all.
func openRegular(path string) *os.File {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, _ := os.Open(path)
	return file
}
