package match

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/rlcard/rlcard/internal/words"
)

const (
	maxReviewed = 200 // choices, the latest
	// reviewBudget bounds the choices that are judged times the moves of a round, since each choice plays rounds out.
	reviewBudget = 15_000
	maxMarked    = 3
)

// Review is the person's choices in a game, each judged by what they knew at the time.
type Review struct {
	Adviser string   `json:"adviser"`
	Choices []Choice `json:"choices"`
	Skipped int      `json:"skipped"` // earlier choices, past the limit
	Left    int      `json:"left"`    // later ones, which are still to be judged
	Summary string   `json:"summary"`
}

// Choice is one of the person's moves, beside that of the highest value.
type Choice struct {
	Frame  int    `json:"frame"` // the position in which it was made
	Round  int    `json:"round"`
	Prompt string `json:"prompt"`
	Played Option `json:"played"`
	Better Option `json:"better"`
	Remark string `json:"remark"` // what was chosen, and what the hint made of it
	// Rank is 1 for the move that cost most, then 2 and 3. Otherwise it is 0, as it
	// is for any move whose loss is within its margin.
	Rank int `json:"rank"`
}

// reviewer is a review as far as it has come.
type reviewer struct {
	sync.Mutex
	Review
	game    *gameInProgress // replayed as far as the next choice to judge
	pending []int           // the numbers of the moves still to judge
}

// Review judges the person's choices in a finished game. It goes on from where it
// last stopped, and stops once patience is spent, unless that is 0.
// It may be called while others read the match.
func (m *Match) Review(ctx context.Context, patience time.Duration) (Review, error) {
	if !m.Over() {
		return Review{}, refusal("the review comes after the game")
	}
	r, began := &m.reviewer, time.Now()
	r.Lock()
	defer r.Unlock()
	if r.Choices == nil {
		m.beginReview()
	}
	for len(r.pending) > 0 {
		choice, err := m.judge(ctx, r.game, r.pending[0])
		if err != nil {
			return Review{}, err
		}
		r.Choices, r.pending = append(r.Choices, choice), r.pending[1:]
		if patience > 0 && time.Since(began) > patience {
			break
		}
	}
	review := Review{Adviser: r.Adviser, Choices: slices.Clone(r.Choices), Skipped: r.Skipped, Left: len(r.pending)}
	if review.Left == 0 {
		r.game = nil
	}
	review.rank()
	return review, nil
}

func (m *Match) beginReview() {
	r, moves := &m.reviewer, m.game.moves
	limit := min(max(reviewBudget*m.game.Round/max(len(moves), 1), 1), maxReviewed)
	if m.stoodIn >= 0 {
		moves = moves[:m.stoodIn]
	}
	for number, move := range moves {
		if move.chosen && !move.Late {
			r.pending = append(r.pending, number)
		}
	}
	r.Review = Review{Adviser: m.setup.Names[m.setup.Person], Choices: []Choice{}, Skipped: max(len(r.pending)-limit, 0)}
	r.pending, r.game = r.pending[r.Skipped:], m.start(m.game.script.Races, nil)
}

// judge brings a replay of the game up to a move, and sets that move beside the hint.
func (m *Match) judge(ctx context.Context, g *gameInProgress, number int) (Choice, error) {
	for _, move := range m.game.moves[len(g.moves):number] {
		_ = g.step(move.Step) // it has been played once already
	}
	hint, err := m.hint(ctx, g)
	if err != nil {
		return Choice{}, err
	}
	move := m.game.moves[number]
	played, better := hint.Options[slices.Index(g.Env.Legal(), move.Action)], hint.highest()
	choice := Choice{Frame: move.frame, Round: g.Round, Prompt: g.renderer.Ask().Prompt, Played: played, Better: better}
	choice.Remark = fmt.Sprintf("You chose “%s”", played.Label)
	switch best := hint.Best(); {
	case played.Best:
		choice.Remark += ", as the hint did."
	case !played.costly():
		choice.Remark += fmt.Sprintf(", about as good as the hint, “%s”.", best.Label)
	case better.Best:
		choice.Remark += fmt.Sprintf(". The hint, “%s”, was worth %s more.", best.Label, worth(played))
	default:
		choice.Remark += fmt.Sprintf(". The hint was “%s”, and “%s” was worth %s more than yours.", best.Label, better.Label, worth(played))
	}
	return choice, nil
}

func worth(o Option) string {
	if o.LossMargin == 0 {
		return fmt.Sprintf("%.2f points", o.Loss)
	}
	return fmt.Sprintf("%.2f ± %.2f points", o.Loss, o.LossMargin)
}

// rank marks the choices that cost most, and sums the review up.
func (r *Review) rank() {
	var costly []*Choice
	for i, choice := range r.Choices {
		if choice.Played.costly() {
			costly = append(costly, &r.Choices[i])
		}
	}
	slices.SortStableFunc(costly, func(a, b *Choice) int { return cmp.Compare(b.Played.Loss, a.Played.Loss) })
	for i, choice := range costly[:min(len(costly), maxMarked)] {
		choice.Rank = i + 1
	}
	judged := words.Plural(len(r.Choices)+r.Left, "choice")
	if r.Skipped > 0 {
		judged = "last " + judged
	}
	switch {
	case r.Left > 0:
		r.Summary = fmt.Sprintf("Looking at your %s: %d done so far…", judged, len(r.Choices))
	case len(r.Choices) == 0:
		r.Summary = "You had no choices to make in this game."
	case len(costly) == 0:
		r.Summary = fmt.Sprintf("Well played! Of your %s, none clearly cost you anything.", judged)
	default:
		r.Summary = fmt.Sprintf("Here is what cost you most, of your %s.", judged)
	}
}
