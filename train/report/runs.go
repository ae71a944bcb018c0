package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
)

// Runs returns the report of a run, or a comparison of several, in which
// those that differ only in their seeds are taken together.
func Runs(ctx context.Context, options Options, runs ...Run) (Report, error) {
	all, err := groupSeeds(runs)
	if err != nil {
		return Report{}, err
	}
	rivals := all
	if len(all.finished()) == 1 {
		rivals = append(all[0].apart(), all[1:]...)
	}
	games, err := newSchedule(ctx, options, rivals)
	if err != nil {
		return Report{}, err
	}
	p := runHeading(runs[0])
	if len(runs) > 1 {
		if p, err = comparisonHeading(ctx, games, all); err != nil {
			return Report{}, err
		}
	}
	for _, r := range all.runs() {
		if !r.finished() {
			p.Notes = append(p.Notes, fmt.Sprintf("%s is %d%% through its budget: it is still going on, or was stopped.", r.Name, int(100*r.last().Progress)))
		}
	}
	habits, err := habitsSection(ctx, games)
	if err != nil {
		return Report{}, err
	}
	p.Notes = append(p.Notes, games.notes...)
	p.Sections = append(p.Sections, learningSection(all), habits, trainingSection(all), settingsSection(all))
	report := p.report()
	report.CSV, report.Fault = all.csv(), games.fault
	return report, nil
}

func comparisonHeading(ctx context.Context, games *schedule, all groups) (page, error) {
	p := page{Title: fmt.Sprintf("%d runs compared", len(all.runs())), Subtitle: all[0].runs[0].tables()}
	results := section{Title: "Results", Grids: []grid{resultsGrid(all)}}
	if !all.shareTables() {
		p.Subtitle, p.Finding = "", "These runs play at different tables, so their scores do not measure the same thing, and none can be called ahead."
		p.Sections = []section{results}
		return p, nil
	}
	finding, leads, err := headToHead(ctx, games)
	finished := all.finished()
	if p.Finding = finding; len(finished) == 1 && len(games.contenders()) > 1 {
		p.Finding += " The finished runs differ only in their seeds, so any gap between them is the luck of training."
	}
	if rest := all[len(finished):].runs(); rest != nil {
		p.Finding += fmt.Sprintf(" Set apart as unfinished: %s.", group{runs: rest}.runNames())
	}
	results.Grids = append([]grid{leads}, results.Grids...)
	p.Sections = []section{results}
	return p, err
}

func (all groups) shareTables() bool {
	return !slices.ContainsFunc(all, func(g group) bool { return g.runs[0].tables() != all[0].runs[0].tables() })
}

func learningSection(all groups) section {
	s := section{Title: "Learning", Figures: all.learningFigures()}
	if runs := all.runs(); s.Figures == nil {
		s.Text = "There are no scores: evaluation was off (--eval-games 0), or has yet to begin."
	} else if len(runs) == 1 {
		s.Figures = append(s.Figures, mixFigures(runs[0])...)
	}
	return s
}

// settingsSection sets what the groups differ in apart from what they share.
func settingsSection(all groups) section {
	differing, shared, varied := grid{Title: "Where they differ", Head: slices.Concat([]string{"run"}, all.varied(), []string{"seed"})}, grid{}, all.varied()
	settings := all[0].runs[0].settings()
	for _, g := range all {
		row, own := []cell{g.label()}, g.runs[0].settings()
		for _, name := range varied {
			row = append(row, text(cmp.Or(own[name], missing.Text)))
		}
		settings["seed"] = g.list(func(r Run) any { return r.Config.Seed })
		differing.add(append(row, text(settings["seed"]))...)
	}
	if len(all) == 1 {
		differing.Rows = nil
	} else {
		shared.Title, varied = "What they share", append(varied, "seed")
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if !slices.Contains(varied, name) {
			shared.add(text(name), text(settings[name]))
		}
	}
	return section{Title: "Settings", Grids: []grid{differing, shared}}
}
