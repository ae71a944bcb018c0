package train

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/models/nn"
)

// task is a table as the learner meets it. A run has one, or one for each table of its mix.
type task struct {
	game    env.Game
	encoder env.Encoder
	reward  env.Reward
}

// MixTables lists the tables that the run trains at: those of its Mix, or else its own alone.
func (c *Config) MixTables() (tables []env.Table, err error) {
	tasks, err := c.tasks()
	for _, t := range tasks {
		tables = append(tables, t.game.Spec().Table)
	}
	return tables, err
}

func (c *Config) tasks() (tasks []task, err error) {
	entries := fields.Split(c.Mix)
	if len(entries) > c.Tables {
		return nil, fmt.Errorf("a mix of %d needs at least as many games at once: raise tables from %d", len(entries), c.Tables)
	} else if len(entries) == 0 {
		t, err := c.task("")
		if err != nil {
			return nil, err
		}
		return []task{t}, nil
	}
	for _, entry := range entries {
		t, err := c.task(entry)
		if err != nil {
			return nil, fmt.Errorf("%.60q in the mix: %w", entry, err)
		}
		tasks = append(tasks, t)
		if a, b := tasks[0].encoder, t.encoder; a.Encoding().Version != b.Encoding().Version || fmt.Sprint(c.shape(a)) != fmt.Sprint(c.shape(b)) {
			return nil, fmt.Errorf("one network cannot read both %v and %v with the encoder %s: drop --encoder and --net, or choose ones that fit every table",
				tasks[0].game.Spec().Table, t.game.Spec().Table, a.Encoding().Name)
		}
	}
	return tasks, nil
}

// task sets up the run's table, with the changes of an entry in its mix, such as
// "5 decks=2 variants=twos-high+re-enter". A bare number is of players.
func (c *Config) task(entry string) (t task, err error) {
	var changes settings.Table
	for _, word := range strings.Fields(strings.ToLower(entry)) {
		name, value, named := strings.Cut(word, "=")
		if !named {
			name, value = "players", word
		}
		if err := changes.Set(name, strings.ReplaceAll(value, "+", ",")); err != nil {
			return t, fmt.Errorf("%w; an entry is like 4, or players=5 decks=2 variants=a+b", err)
		}
	}
	if t.game, err = changes.Game(c.Table); err != nil {
		return t, err
	}
	if t.encoder, err = c.encoder(t.game); err != nil {
		return t, err
	}
	if _, err := c.shape(t.encoder).Layers(); errors.Is(err, nn.ErrNoMoves) {
		if t.encoder, err = env.MakeEncoder(env.WithHistory(t.encoder.Encoding().Name), t.game); err != nil {
			return t, err
		}
	}
	t.reward, err = env.MakeReward(c.Reward, t.game)
	return t, err
}
