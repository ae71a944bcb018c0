package tune

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rlcard/rlcard/env"
)

// The standard deviation of the candidates, as a share of each range: at first and at most, and at least.
// It has a floor, since candidates that are too alike differ only by luck.
const mostSpread, leastSpread = 0.2, 0.05

// cma is CMA-ES with cumulative step-size adaptation, in the names of Hansen's tutorial (arXiv 1604.00772).
// Gonum's is not used, since its spread does not shrink with ten or more noisy parameters.
type cma struct {
	rng                   *rand.Rand
	weights               []float64 // of the better half
	muEff, cs, cc, c1, cm float64

	mean   *mat.VecDense
	c      *mat.SymDense // the covariance, with the step size in it
	ps, pc *mat.VecDense
	floor  []float64 // of each coordinate's standard deviation

	z, y  []*mat.VecDense // the latest generation: its standard normal draws, and those times the root of c
	means [][]float64     // after each generation
}

// population is twice the usual size, since scores are noisy.
func population(parameters int) int { return 2 * (4 + int(3*math.Log(float64(parameters)))) }

// newCMA starts a search at a point. steps has the gap between the values of each coordinate, or 0 if it is continuous.
func newCMA(origin, steps []float64, seed uint64) *cma {
	size, n := len(origin), float64(len(origin))
	m := &cma{
		rng: rand.New(new(env.NewRand(seed))), mean: mat.NewVecDense(size, slices.Clone(origin)),
		c: mat.NewSymDense(size, nil), ps: mat.NewVecDense(size, nil), pc: mat.NewVecDense(size, nil),
	}
	for i, step := range steps {
		m.c.SetSym(i, i, mostSpread*mostSpread)
		m.floor = append(m.floor, min(max(leastSpread, step/2), mostSpread))
	}
	mu := population(size) / 2
	for rank := range mu {
		m.weights = append(m.weights, math.Log((float64(mu)+0.5)/float64(rank+1)))
	}
	floats.Scale(1/floats.Sum(m.weights), m.weights)
	m.muEff = 1 / floats.Dot(m.weights, m.weights)
	m.cs, m.cc = (m.muEff+2)/(n+m.muEff+5), (4+m.muEff/n)/(n+4+2*m.muEff/n)
	m.c1 = 2 / ((n+1.3)*(n+1.3) + m.muEff)
	m.cm = min(1-m.c1, 2*(m.muEff-2+1/m.muEff)/((n+2)*(n+2)+m.muEff))
	return m
}

// ask returns the coordinates of the next generation. They come in mirrored pairs, so that the draw itself pulls the mean no way.
func (m *cma) ask() (points [][]float64) {
	size := m.mean.Len()
	var root mat.SymDense
	if root.PowPSD(m.c, 0.5) != nil {
		panic("tune: the covariance is not positive") // the floor keeps it so
	}
	m.z, m.y = nil, nil
	for i := range population(size) {
		z, y, x := mat.NewVecDense(size, nil), new(mat.VecDense), new(mat.VecDense)
		for j := range size {
			if z.SetVec(j, m.rng.NormFloat64()); i%2 == 1 {
				z.SetVec(j, -m.z[i-1].AtVec(j))
			}
		}
		y.MulVec(&root, z)
		x.AddVec(m.mean, y)
		m.z, m.y, points = append(m.z, z), append(m.y, y), append(points, x.RawVector().Data)
	}
	return points
}

// tell moves the distribution towards the better half of the generation.
func (m *cma) tell(fitness []float64) {
	size := m.mean.Len()
	order := make([]int, len(fitness))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(fitness[b], fitness[a]) })
	z, y := mat.NewVecDense(size, nil), mat.NewVecDense(size, nil)
	m.c.ScaleSym(1-m.c1-m.cm, m.c)
	for rank, weight := range m.weights {
		z.AddScaledVec(z, weight, m.z[order[rank]])
		y.AddScaledVec(y, weight, m.y[order[rank]])
		m.c.SymRankOne(m.c, m.cm*weight, m.y[order[rank]])
	}
	m.mean.AddVec(m.mean, y)
	m.means = append(m.means, slices.Clone(m.mean.RawVector().Data))

	follow := func(path *mat.VecDense, rate float64, step mat.Vector) {
		path.ScaleVec(1-rate, path)
		path.AddScaledVec(path, math.Sqrt(rate*(2-rate)*m.muEff), step)
	}
	follow(m.ps, m.cs, z)
	follow(m.pc, m.cc, y)
	m.c.SymRankOne(m.c, m.c1, m.pc)
	n := float64(size)
	expected := math.Sqrt(n) * (1 - 1/(4*n) + 1/(21*n*n)) // the length of the path if selection is blind
	growth := math.Exp(m.cs / (1 + m.cs) * (m.ps.Norm(2)/expected - 1))
	m.c.ScaleSym(growth*growth, m.c)
	m.pc.ScaleVec(growth, m.pc)
	m.bound()
}

// bound keeps each coordinate's standard deviation between its floor and the most.
func (m *cma) bound() {
	for i, floor := range m.floor {
		if shrink := mostSpread / math.Sqrt(m.c.At(i, i)); shrink < 1 {
			for j := range m.floor {
				m.c.SetSym(i, j, m.c.At(i, j)*shrink)
			}
			m.c.SetSym(i, i, m.c.At(i, i)*shrink)
		}
		m.c.SetSym(i, i, max(m.c.At(i, i)*(1+1e-9), floor*floor)) // a little more keeps it positive
	}
}

// best returns the average of the later means, in which the luck of single generations cancels.
func (m *cma) best() []float64 {
	later, sum := m.means[len(m.means)*3/5:], make([]float64, m.mean.Len())
	for _, mean := range later {
		floats.AddScaled(sum, 1/float64(len(later)), mean)
	}
	return sum
}
