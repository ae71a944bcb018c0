package tournament

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
)

// evidence is all that the Plackett-Luce model needs to know of some rounds. The
// model reads a finishing order as a series of choices: each place goes to one of
// the field that is left, with a chance in proportion to e to the power of its strength.
type evidence struct {
	Wins   []float64 `json:"wins"`   // the choices that fell on each agent
	Fields [][]int   `json:"fields"` // the agents that a choice was among, ascending, with their copies
	Times  []float64 `json:"times"`  // the choices among each field

	index map[string]int // into Fields
	key   []byte
	field []int
}

// addRound counts a finishing order. The k players who share a place get 1/k of
// its choice each, as if lots were drawn. Last place is no choice, unless all tie.
func (e *evidence) addRound(seats, places []int) {
	for place := range max(slices.Max(places), 1) {
		sharers := 0
		e.field = e.field[:0]
		for player, p := range places {
			if p >= place {
				e.field = append(e.field, seats[player])
			}
			if p == place {
				sharers++
			}
		}
		slices.Sort(e.field)
		if sharers == 0 || e.field[0] == e.field[len(e.field)-1] { // a choice among copies says nothing
			continue
		}
		i := e.find(e.field)
		e.Times[i]++
		for player, p := range places {
			if p == place {
				e.Wins[seats[player]] += 1 / float64(sharers)
			}
		}
	}
}

// find returns a field's index, and adds the field if it is new.
func (e *evidence) find(field []int) int {
	e.key = e.key[:0]
	for _, agent := range field {
		e.key = append(e.key, byte(agent)) // maxAgents fits
	}
	i, found := e.index[string(e.key)]
	if !found {
		if e.index == nil {
			e.index = map[string]int{}
		}
		i = len(e.Fields)
		e.index[string(e.key)] = i
		e.Fields, e.Times = append(e.Fields, slices.Clone(field)), append(e.Times, 0)
	}
	return i
}

// prior is the imaginary games of each agent against one of strength 0. They keep
// the strength of an agent that always wins finite.
type prior struct{ wins, losses []float64 }

// likelihood is the negative log-likelihood of some strengths.
type likelihood struct {
	*evidence
	prior
}

// at returns the value at some strengths, and writes the gradient and the Hessian unless they are nil.
func (l likelihood) at(strengths, gradient []float64, hessian *mat.SymDense) (value float64) {
	n := len(strengths)
	worth, slope, curve := make([]float64, n), make([]float64, n), []float64(nil)
	if hessian != nil {
		hessian.Zero()
		curve = hessian.RawSymmetric().Data
	}
	for a, strength := range strengths {
		worth[a] = math.Exp(strength)
		won, games, p := l.Wins[a]+l.wins[a], l.wins[a]+l.losses[a], worth[a]/(1+worth[a])
		value += games*math.Log1p(worth[a]) - won*strength
		slope[a] = games*p - won
		if curve != nil {
			curve[a*n+a] = games * p * (1 - p)
		}
	}
	for i, field := range l.Fields {
		times, total := l.Times[i], 0.0
		for _, a := range field {
			total += worth[a]
		}
		value += times * math.Log(total)
		for _, a := range field {
			expected := times * worth[a] / total
			slope[a] += expected
			if curve != nil {
				curve[a*n+a] += expected
				for _, b := range field {
					curve[a*n+b] -= expected * worth[b] / total
				}
			}
		}
	}
	copy(gradient, slope)
	return value
}

// maxStrength keeps a wild step from where e to its power would overflow, or round to 0.
const maxStrength = 300

// fit returns the most likely strengths, by Newton's method from a guess.
func (l likelihood) fit(guess []float64) ([]float64, error) {
	choices := 1 + floats.Sum(l.Times)
	problem := optimize.Problem{
		Func: func(x []float64) float64 {
			if floats.Norm(x, math.Inf(1)) > maxStrength {
				return math.Inf(1) // so that the line search takes a shorter step
			}
			return l.at(x, nil, nil)
		},
		Grad: func(gradient, x []float64) { l.at(x, gradient, nil) },
		Hess: func(hessian *mat.SymDense, x []float64) { l.at(x, nil, hessian) },
	}
	settings := &optimize.Settings{GradientThreshold: 1e-9 * choices, MajorIterations: 200}
	result, err := optimize.Minimize(problem, guess, settings, &optimize.Newton{Linesearcher: &optimize.Backtracking{}})
	// The line search gives up when rounding hides what is left to gain, which is no failure.
	if err != nil && (result == nil || !(floats.Norm(result.Gradient, math.Inf(1)) < 1e-6*choices)) {
		return nil, fmt.Errorf("fitting the ratings: %w", err)
	}
	return result.X, nil
}
