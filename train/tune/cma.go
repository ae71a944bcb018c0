package tune

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/rlcard/rlcard/env"
)

// spread is the standard deviation of the first generation, as a share of each range.
const spread = 0.2

// cma is Gonum's CMA-ES, taken a generation at a time, so that its candidates can share their deals.
type cma struct {
	operations, results chan optimize.Task
	generation          []optimize.Task
}

// population is twice the usual size, since scores are noisy.
func population(parameters int) int { return 2 * (4 + int(3*math.Log(float64(parameters)))) }

func newCMA(origin []float64, seed uint64) *cma {
	n, size := len(origin), population(len(origin))
	var covariance mat.Cholesky
	covariance.Factorize(mat.NewDiagDense(n, slices.Repeat([]float64{spread * spread}, n)))
	method := &optimize.CmaEsChol{
		Population: size, InitStepSize: 1, InitCholesky: &covariance,
		StopLogDet: math.NaN(), ForgetBest: true, Src: new(env.NewRand(seed)),
	}
	tasks := make([]optimize.Task, method.Init(n, size))
	for i := range tasks {
		tasks[i].Location = &optimize.Location{X: slices.Clone(origin)}
	}
	c := &cma{operations: make(chan optimize.Task, size), results: make(chan optimize.Task, size)}
	go method.Run(c.operations, c.results, tasks)
	return c
}

// ask returns the coordinates of the next generation, or nil once the method has converged.
func (c *cma) ask() (points [][]float64) {
	for c.generation = nil; len(points) < cap(c.operations); {
		switch task := <-c.operations; task.Op {
		case optimize.FuncEvaluation:
			c.generation, points = append(c.generation, task), append(points, slices.Clone(task.X))
		case optimize.MajorIteration:
			c.results <- task
		default:
			return nil
		}
	}
	return points
}

// tell reports how the generation fared.
func (c *cma) tell(generation []Candidate) {
	for i, task := range c.generation {
		task.F = -generation[i].fitness()
		c.results <- task
	}
}

func (c *cma) close() {
	c.results <- optimize.Task{Op: optimize.PostIteration}
	close(c.results)
	for range c.operations { // until the method has ended
	}
}
