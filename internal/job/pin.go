package job

import (
	"context"
	"fmt"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/pretrained"
)

// Pin returns what a job keeps of an agent, to tell later whether the name still stands for the same
// player. That is its [agents.Digest] and, for a bot, how it plays, since a bot may import any file.
// It is "" for an agent that never changes. The error is that of a bot that cannot play.
func Pin(ctx context.Context, name string, game env.Game, catalog agents.Options) (string, error) {
	first, err := agents.New(name, game, catalog)
	if err != nil {
		return "", err
	}
	defer func() { _ = agents.Close(first) }() // its moves are all made
	digest := agents.Digest(name, game)
	if agents.ParseName(name).Kind != "exec" {
		return digest, nil
	}
	catalog.Notice = nil
	second, err := agents.New(name, game, catalog) // since a bot may draw something once for each process
	if err != nil {
		return "", err
	}
	a, err := question(ctx, [2]agents.Agent{first, second}, game)
	if _ = agents.Close(first, second); agents.Digest(name, game) != digest {
		digest = "" // the command names a file that the bot writes, such as a log
	}
	return joinPin(digest, a), err
}

// PinAgent is [Pin] for an agent that the caller has made, whose name may say nothing about it.
func PinAgent(ctx context.Context, name string, agent agents.Agent, game env.Game) (string, error) {
	digest := agents.Digest(name, game)
	if kind := agents.ParseName(name).Kind; kind != "exec" && (kind != "" || digest != "") {
		return digest, nil
	}
	a, err := question(ctx, [2]agents.Agent{agent, agent}, game)
	return joinPin(digest, a), err
}

func joinPin(digest string, a answers) string {
	if a.varies() {
		return digest + ":" + a[0] + ":" + a[1]
	}
	return digest + ":" + a[0]
}

func splitPin(pin string) (digest string, a answers) {
	digest, moves, _ := strings.Cut(pin, ":")
	first, second, varies := strings.Cut(moves, ":")
	if !varies {
		second = first
	}
	return digest, answers{first, second}
}

// Same reports whether a name's pin is still that with which a job began. The earlier may be "" if the job kept none.
func Same(name string, game env.Game, then, now string) bool {
	oldDigest, oldAnswers := splitPin(known(name, game, then))
	digest, newAnswers := splitPin(now)
	return (oldDigest == "" || agents.SameDigest(oldDigest, digest)) && !oldAnswers.differ(newAnswers)
}

// Certain reports whether a pin would show almost any change. That of a bot that moves at random does not, since a
// slight change in what it imports cannot be told from chance. Nor does one that has only the bot's files.
func Certain(name, pin string) bool {
	_, a := splitPin(pin)
	return !a.varies() && (a[0] != "" || agents.ParseName(name).Kind != "exec")
}

// AsBegun returns the name by which to start an agent of a job that has begun. If the job
// began with a built-in model that is no longer the newest, it names that version.
func AsBegun(name string, game env.Game, pin string) string {
	parsed := agents.ParseName(name)
	if parsed.Model != "pretrained" || Same(name, game, pin, agents.Digest(name, game)) {
		return name
	}
	for version := 1; version < pretrained.Version(); version++ {
		if earlier := parsed.WithModel(fmt.Sprint("pretrained:v", version)); Same(name, game, pin, agents.Digest(earlier, game)) {
			return earlier
		}
	}
	return name
}

// known fills in the pin of a built-in model: a job that kept none began with the first version.
func known(name string, game env.Game, pin string) string {
	if pin == "" && agents.ParseName(name).Model == "pretrained" {
		return agents.Digest("pretrained:v1", game)
	}
	return pin
}
