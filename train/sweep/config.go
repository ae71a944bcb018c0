package sweep

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/job"
	"github.com/rlcard/rlcard/train"
)

// expand gives a plan a candidate for each point of a space. Points that come to the same run count once.
func (p *Plan) expand(s *space, catalog agents.Options) error {
	points, err := s.points(p.Seed, len(p.Seeds))
	if err != nil {
		return err
	}
	b := builder{catalog: catalog, against: p.Against, kinds: train.SettingKinds(), tables: memo[env.Table]{}, errors: memo[error]{}, plan: p}
	p.Pins = map[string]string{}
	for _, e := range s.choices() { // reading each value once is far quicker than checking every run
		if err := b.set(train.NewSettings(train.Config{}), e); err != nil {
			return err
		}
	}
	seen := map[string]bool{}
	for i, point := range append(points, s.extremes(points[0])...) {
		candidate, err := b.candidate(s.fixed, point)
		if err != nil {
			return err
		}
		if id := digest(candidate.Config); i < len(points) && !seen[id] {
			seen[id], p.Candidates = true, append(p.Candidates, candidate)
		}
	}
	if name := agents.ParseName(p.Against); name.Kind == "" {
		if network, err := agents.LoadModel(name.Model); err == nil {
			p.Model = digest(network.Identity())
		}
	}
	p.Against = job.Anchor(".", p.Against)
	return nil
}

// builder makes candidates from settings. It opens each agent once for each table.
type builder struct {
	catalog agents.Options
	against string
	kinds   map[string]string // of each setting's value
	tables  memo[env.Table]
	errors  memo[error]
	plan    *Plan
}

type memo[T any] map[string]T

func (m memo[T]) get(key string, compute func() T) T {
	if _, known := m[key]; !known {
		m[key] = compute()
	}
	return m[key]
}

func (b builder) candidate(fixed, point []*entry) (c Candidate, err error) {
	training := train.NewSettings(train.Defaults())
	c.Name, c.Settings = label(point), map[string]any{}
	for _, e := range overlay(fixed, point) {
		if err := b.set(training, e); err != nil {
			return c, err
		}
		c.Settings[e.key] = e.value
	}
	if c.Config, err = b.config(training); err != nil && len(point) > 0 {
		err = fmt.Errorf("with %.200s: %w", c.Name, err)
	}
	return c, err
}

func label(point []*entry) string {
	if len(point) == 0 {
		return "as given"
	}
	parts := make([]string, len(point))
	for i, e := range point {
		parts[i] = e.key + "=" + e.text()
	}
	return strings.Join(parts, " ")
}

func (b builder) set(training *train.Settings, e *entry) error {
	kind, key, items := b.kinds[e.key], e.key, []*entry{e}
	switch {
	case kind == "":
		return e.errorf("is no setting of a trial: `train --help` lists those, and the sweep's own keys go above every [table]")
	case e.isTable(), e.isList() && kind != "names" && kind != "name" && kind != "widths" && key != "mix",
		slices.ContainsFunc(e.children, func(item *entry) bool { return item.isList() || item.isTable() }):
		return e.errorf("takes one value here: list several under [grid], or give a range under [random]")
	case len(e.children) > maxItems:
		return e.errorf("takes at most %d items, not %d", maxItems, len(e.children))
	case strings.HasPrefix(kind, "name") && len(e.children) > 0:
		key, items = strings.TrimSuffix(key, "s"), e.children // so that a name may hold commas
	}
	for _, item := range items {
		if err := training.Set(key, item.text()); err != nil {
			return item.errorf("cannot be %.40q: %w", item.text(), err)
		}
	}
	return nil
}

// config returns the run that some settings describe, once it is known that its agents fit its table.
func (b builder) config(training *train.Settings) (train.Config, error) {
	config, err := training.Config(b.modelTable(append(training.Agents(), b.against)))
	if err != nil {
		return config, errors.New(strings.TrimPrefix(err.Error(), train.ErrBadConfig.Error()+": "))
	}
	config.Algo, config.Kernel = strings.ToLower(config.Algo), strings.ToLower(config.Kernel)
	config.Workers = 1 // so that the model does not depend on the machine's cores
	if !training.Given("eval-games") {
		config.EvalGames = 0 // the sweep does its own scoring
	}
	if config.Init != "" {
		key := fmt.Sprint("init ", config.Init, config.Table, config.Hidden, training.Given("hidden"))
		if err := b.errors.get(key, func() error { return b.checkInit(config, training.Given("hidden")) }); err != nil {
			return config, fmt.Errorf("init: %w", err)
		}
		config.Init = job.Anchor(".", config.Init)
	}
	for key, name := range playersOf(&config) {
		if err := b.try(*name, config.Table); err != nil {
			return config, fmt.Errorf("%s: %w", key, err)
		}
		*name = job.Anchor(".", *name)
	}
	if config.Records != "" {
		if config.Records, err = filepath.Abs(config.Records); err != nil {
			return config, fmt.Errorf("records: %w", err)
		}
	}
	if err := b.try(b.against, config.Table); err != nil {
		return config, fmt.Errorf("the trials cannot be scored against %.60q: %w", b.against, err)
	}
	return config, nil
}

// playersOf yields the name of each agent that plays in a run, with its key.
func playersOf(config *train.Config) iter.Seq2[string, *string] {
	return func(yield func(string, *string) bool) {
		for i, name := range config.Opponents {
			if !strings.EqualFold(name, "self") && !strings.EqualFold(name, "past") && !yield("opponents", &config.Opponents[i]) {
				return
			}
		}
		if config.EvalAgainst != "" && !yield("eval-against", &config.EvalAgainst) {
			return
		}
		if config.Teacher != "" {
			yield("teacher", &config.Teacher)
		}
	}
}

// modelTable returns the table of the first model among some agents. It supplies what the settings leave open.
func (b builder) modelTable(names []string) env.Table {
	for _, name := range names {
		if table := b.tables.get(name, func() env.Table { table, _ := agents.TableOf(name); return table }); table.Game != "" {
			return table
		}
	}
	return env.Table{}
}

// checkInit refuses a model that a run cannot start from.
func (b builder) checkInit(config train.Config, hiddenGiven bool) error {
	game, err := env.Make(config.Game, config.Options)
	if err != nil {
		return err
	}
	b.pin(config.Init, game, agents.Digest(config.Init, game))
	network, err := agents.Model(config.Init, game)
	if err == nil && hiddenGiven && !slices.Equal(network.Shape().Hidden, config.Hidden) {
		return fmt.Errorf("a trial takes the layers of %s, %v: drop hidden", config.Init, network.Shape().Hidden)
	}
	return err
}

// try refuses an agent that cannot play at a table.
func (b builder) try(name string, table env.Table) error {
	return b.errors.get(fmt.Sprint("agent ", name, table), func() error {
		game, err := env.Make(table.Game, table.Options)
		if err != nil {
			return err
		}
		pin, err := job.Pin(context.Background(), name, game, b.catalog)
		b.pin(name, game, pin)
		return err
	})
}

func (b builder) pin(name string, game env.Game, pin string) {
	agent := namedAgent{job.Anchor(".", name), game}
	b.plan.named, b.plan.Pins[agent.key()] = append(b.plan.named, agent), pin
}
