package commands

import (
	"fmt"
	"math"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// evalReport is what eval prints: a result, and what was measured.
type evalReport struct {
	eval.Result
	Agent       string       `json:"agent"`
	Against     string       `json:"against"`
	Opponents   []string     `json:"opponents,omitempty"`
	VersusAgent string       `json:"versus_agent,omitempty"`
	Table       env.Table    `json:"table"`
	Deals       string       `json:"deals,omitempty"`
	Seed        uint64       `json:"seed"`
	Version     string       `json:"version"`
	SPRT        *sprtReport  `json:"sprt,omitempty"`
	Require     *requirement `json:"require,omitempty"`
	Partial     bool         `json:"partial,omitempty"` // an agent failed before the end
}

type sprtReport struct {
	H0       float64 `json:"h0"`
	H1       float64 `json:"h1"`
	Accepted string  `json:"accepted,omitempty"`
}

func (a *app) newEvalReport(o *evalOptions, game env.Game, test *eval.SPRT, result eval.Result) *evalReport {
	r := &evalReport{
		Result: result, Agent: o.agent, Against: o.against, Opponents: o.opponents, VersusAgent: o.versus,
		Table: game.Spec().Table, Deals: o.deals, Seed: a.seed, Version: version,
	}
	if o.opponents != nil {
		r.Against = strings.Join(o.opponents, ", ")
	}
	if test != nil {
		r.SPRT = &sprtReport{H0: test.H0, H1: test.H1}
		r.Verdict, r.SPRT.Accepted = test.Explain(result.Verdict)
	}
	return r
}

const partialHeading = "Partial result: an agent failed, and these are the games before it did.\n"

func (r *evalReport) show(p *page) {
	score := func(i eval.Interval) string { // with enough digits to show a narrow interval
		digits := min(max(3, int(1-math.Log10(i.Margin()))), 6)
		return fmt.Sprintf("%+.*f [%+.*f, %+.*f]", digits, i.Mean, digits, i.Low, digits, i.High)
	}
	if r.Partial {
		p.line(partialHeading)
	}
	deals := ""
	if r.Deals != "" {
		deals = " on the deals of " + r.Deals
	}
	p.line("%s against %s at %v, %d games%s\n", r.Agent, r.Against, r.Table, r.Games, deals)
	if r.Versus == nil {
		p.line("\tmean [95%% interval]")
		p.line("score\t%s", score(r.Score))
		p.line("win rate\t%s", formatShare(r.WinRate))
		p.line("matches won\t%s", formatShare(r.MatchWinRate))
	} else {
		p.line("\tscore [95%% interval]\twin rate\tmatches won")
		p.line("%s\t%s\t%s\t%s", r.Agent, score(r.Score), formatShare(r.WinRate), formatShare(r.MatchWinRate))
		p.line("%s\t%s\t%s\t%s", r.VersusAgent, score(r.Versus.Score), formatShare(r.Versus.WinRate), formatShare(r.Versus.MatchWinRate))
		p.line("difference\t%s", score(*r.Difference))
	}
	if r.SPRT != nil {
		r.showVerdict(p)
	}
	r.showBreakdown(p)
}

func (r *evalReport) showVerdict(p *page) {
	switch name, _ := r.Judged(); r.SPRT.Accepted {
	case "H1":
		p.line("\nVerdict: %s. The test accepts H1 over H0: the %s is above %v.", r.Verdict, name, r.SPRT.H0)
	case "H0":
		p.line("\nVerdict: %s. The test accepts H0 over H1: the %s is below %v.", r.Verdict, name, r.SPRT.H1)
	default:
		p.line("\nVerdict: %s. It takes more games to tell a %s of %v from one of %v.", r.Verdict, name, r.SPRT.H0, r.SPRT.H1)
	}
}

func (r *evalReport) showBreakdown(p *page) {
	p.line("\nseat\tscore\tmatches won")
	for _, seat := range r.Seats {
		p.line("%d\t%s\t%s", seat.Seat, formatScore(seat.Score), formatShare(seat.MatchWinRate))
	}
	if r.Titles != nil {
		p.line("\ntitle\tshare of rounds\tscore in the next round")
	}
	for _, title := range r.Titles {
		p.line("%s\t%s\t%s", title.Title, formatShare(title.Share), formatAnyScore(title.Score))
	}
}

// formatAnyScore is formatScore for a score that may be missing.
func formatAnyScore(i *eval.Interval) string {
	if i == nil {
		return "-"
	}
	return formatScore(*i)
}
