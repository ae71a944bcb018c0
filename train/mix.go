package train

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
)

// mixEncoder reads every table of a game alike. A mix takes it by default, where the game has it.
const mixEncoder = "v2"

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
			return nil, fmt.Errorf("one network cannot read both %v and %v with this encoder: it takes one that fits every table, such as %s",
				tasks[0].game.Spec().Table, t.game.Spec().Table, mixEncoder)
		}
	}
	return tasks, nil
}

// task sets up the run's table, with the changes of an entry in its mix.
func (c *Config) task(entry string) (t task, err error) {
	rules, err := env.Lookup(c.Game)
	if err != nil {
		return t, err
	}
	options, err := changeOptions(rules, c.Options, entry)
	if err != nil {
		return t, err
	}
	if t.game, err = rules.Make(options); err != nil {
		return t, err
	}
	if c.Encoder == "" && entry != "" {
		t.encoder, err = env.MakeEncoder(mixEncoder, t.game)
	}
	if t.encoder == nil {
		t.encoder, err = env.MakeEncoder(c.Encoder, t.game)
	}
	if err == nil {
		t.reward, err = env.MakeReward(c.Reward, t.game)
	}
	return t, err
}

// changeOptions lays words such as "5 decks=2 variants=twos-high+re-enter" over a table's options.
// A bare number is of players. If that changes, so do the options whose defaults follow it.
func changeOptions(rules env.Rules, base env.Options, words string) (env.Options, error) {
	options, changes := env.Options{}, env.Options{}
	for _, word := range strings.Fields(strings.ToLower(words)) {
		name, value, named := strings.Cut(word, "=")
		if !named {
			name, value = "players", word
		}
		i := slices.IndexFunc(rules.Options, func(o env.Option) bool { return o.Name == name || o.Flag() == name })
		n, err := strconv.Atoi(value)
		switch {
		case i < 0:
			return nil, fmt.Errorf("%s has no option %.40q", rules.Name, name)
		case rules.Options[i].Choices != nil:
			changes[rules.Options[i].Name] = strings.FieldsFunc(value, func(r rune) bool { return r == '+' })
		case err != nil:
			return nil, fmt.Errorf("%s must be a whole number; an entry is like 4, or players=5 decks=2 variants=a+b", name)
		default:
			changes[name] = n
		}
	}
	maps.Copy(options, base)
	if players, given := changes["players"]; given && players != options["players"] {
		for _, option := range rules.Options {
			if option.Default == 0 && option.Choices == nil {
				delete(options, option.Name)
			}
		}
	}
	maps.Copy(options, changes)
	return options, nil
}
