package sweep

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/job"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/train"
)

// kindOf returns the kind of value that a setting of train takes: "count", "float", "names" and so on.
func kindOf(e entry) (string, error) {
	keys := settings.Keys()
	switch kind, known := keys[e.key]; {
	case known:
		return kind, nil
	case e.key == "seed":
		return "", e.errorf("list the seeds at the top of the file, as seeds = [1, 2, 3]")
	case e.key == "workers":
		return "", e.errorf("each trial has one worker: --workers sets how many run at once")
	case slices.Contains(ownKeys, e.key):
		return "", e.errorf("%s belongs at the top of the file, above every [table]", e.key)
	}
	return "", e.unknown(slices.Concat(ownKeys, slices.Sorted(maps.Keys(keys))))
}

// sameSetting reports whether two known keys are one, in the singular or the plural.
func (e entry) sameSetting(other entry) bool {
	return strings.TrimSuffix(e.key, "s") == strings.TrimSuffix(other.key, "s")
}

// checkSetting refuses an unknown key, and a value of the wrong kind.
func checkSetting(e entry) error { return set(settings.NewTraining(train.Defaults()), e) }

func set(training *settings.Training, e entry) error {
	kind, err := kindOf(e)
	if err != nil {
		return err
	}
	if e.isTable() || e.isList() && kind != "names" && kind != "widths" ||
		slices.ContainsFunc(e.children, func(item entry) bool { return item.isList() || item.isTable() }) {
		return e.errorf("%s takes one value here: list several under [grid], or give a range under [random]", e.key)
	}
	key, items := e.key, []entry{e}
	if kind == "names" && len(e.children) > 0 {
		key, items = strings.TrimSuffix(key, "s"), e.children // so that a name may hold commas
	}
	for _, item := range items {
		if err := training.Set(key, item.text()); err != nil {
			return item.errorf("%s cannot be %.40q: %w", e.key, item.text(), err)
		}
	}
	return nil
}

// builder makes configs from settings. It opens each agent once.
type builder struct {
	catalog agents.Options
	against string
	tried   map[[2]string]error
	tables  map[string]env.Table // by agent; empty for one that is no model
	layers  map[[2]string][]int  // by init and table
}

func newBuilder(catalog agents.Options, against string) *builder {
	return &builder{catalog, against, map[[2]string]error{}, map[string]env.Table{}, map[[2]string][]int{}}
}

// config returns the run that some settings describe. Its error gives the line
// of the last setting without which that error goes away.
func (b *builder) config(entries []entry) (train.Config, error) {
	config, err := b.build(entries)
	if err == nil {
		return config, nil
	}
	for i, e := range slices.Backward(entries) {
		if _, rest := b.build(slices.Delete(slices.Clone(entries), i, i+1)); rest == nil {
			return config, e.errorf("%w", err)
		}
	}
	// Several are at fault, so take the first after which the settings go wrong in this way.
	for i, e := range entries {
		if _, upTo := b.build(entries[:i+1]); upTo != nil && upTo.Error() == err.Error() {
			return config, e.errorf("%w", err)
		}
	}
	return config, err
}

func (b *builder) build(entries []entry) (train.Config, error) {
	training := settings.NewTraining(train.Defaults())
	for _, e := range entries {
		if err := set(training, e); err != nil {
			return train.Config{}, err
		}
	}
	config, err := training.Fresh(b.modelTable(append(training.Agents(), b.against)))
	if err != nil {
		return config, errors.New(strings.TrimPrefix(err.Error(), train.ErrBadConfig.Error()+": "))
	}
	config.Algo, config.Kernel = strings.ToLower(config.Algo), strings.ToLower(config.Kernel)
	if config.Init != "" {
		layers, err := b.layersOf(config.Init, config.Table)
		if err != nil {
			return config, err
		}
		if training.Given("hidden") && !slices.Equal(layers, config.Hidden) {
			return config, fmt.Errorf("init takes the layers of %s, %v: drop hidden", config.Init, layers)
		}
		config.Init = job.Anchor(".", config.Init)
	}
	for i, name := range config.Opponents {
		if strings.EqualFold(name, "self") || strings.EqualFold(name, "past") {
			continue
		}
		if err := b.try(name, config.Table); err != nil {
			return config, err
		}
		config.Opponents[i] = job.Anchor(".", name)
	}
	if !training.Given("eval-games") {
		config.EvalGames = 0 // the sweep does its own scoring
	}
	config.Workers = 1 // so that the model does not depend on the machine's cores
	return config, nil
}

// modelTable returns the table of the first model among some agents. It supplies what the settings leave open.
func (b *builder) modelTable(names []string) env.Table {
	for _, name := range names {
		if _, known := b.tables[name]; !known {
			b.tables[name], _ = agents.TableOf(name)
		}
		if table := b.tables[name]; table.Game != "" {
			return table
		}
	}
	return env.Table{}
}

// layersOf returns the hidden layers of a model, and refuses one that does not fit a table.
func (b *builder) layersOf(model string, table env.Table) ([]int, error) {
	key := [2]string{model, table.String()}
	if _, known := b.layers[key]; !known {
		game, err := env.Make(table.Game, table.Options)
		if err != nil {
			return nil, err
		}
		network, err := agents.Model(model, game)
		if err != nil {
			return nil, err
		}
		b.layers[key] = network.Shape().Hidden
	}
	return b.layers[key], nil
}

// try refuses an agent that cannot play at a table.
func (b *builder) try(name string, table env.Table) error {
	key := [2]string{name, table.String()}
	if _, done := b.tried[key]; !done {
		_, agent, err := open(name, table, b.catalog)
		if err == nil {
			err = agents.Close(agent)
		}
		b.tried[key] = err
	}
	return b.tried[key]
}

func open(name string, table env.Table, catalog agents.Options) (env.Game, agents.Agent, error) {
	game, err := env.Make(table.Game, table.Options)
	if err != nil {
		return nil, nil, err
	}
	agent, err := agents.New(name, game, catalog)
	return game, agent, err
}
