package train

import (
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/algo"
	"github.com/rlcard/rlcard/train/rollout"
)

// trainer is the run's algo.Trainer, whose comments explain its methods. It turns
// each of a learner's requests into a share for each worker.
type trainer struct {
	config   *Config
	pool     *workerPool
	networks []*network // the model first

	// These describe the update in hand.
	progress, rate float64
	rng            env.Rand
	rollouts       []*rollout.Buffer
	shufflers      []env.Rand   // by worker
	interrupted    func() error // asked before each step of descent

	minibatches []rollout.Buffer // each worker's share of the transitions or positions in hand
}

func newTrainer(c *Config) *trainer {
	workers := min(c.Workers, c.Tables)
	return &trainer{config: c, pool: startWorkers(workers), shufflers: make([]env.Rand, workers), minibatches: make([]rollout.Buffer, workers)}
}

func (t *trainer) Progress() float64           { return t.progress }
func (t *trainer) Rand() *env.Rand             { return &t.rng }
func (t *trainer) Rollouts() []*rollout.Buffer { return t.rollouts }

func (t *trainer) decisions() (count int) {
	for _, b := range t.rollouts {
		count += len(b.Rows)
	}
	return count
}

// shuffle puts each worker's decisions in a random order, and keeps no more than some in all.
func (t *trainer) shuffle(seed uint64, most int) {
	t.pool.each(len(t.rollouts), func(worker int) {
		t.shufflers[worker] = env.NewRand(env.Nth(seed, worker))
		t.shuffleRows(worker)
	})
	for _, b := range t.rollouts {
		b.Rows = b.Rows[:min(len(b.Rows), most)]
		most -= len(b.Rows)
	}
}

// shuffleRows moves a worker's rows in runs, which are far quicker to fetch than rows that lie apart. Neighbours in a rollout
// are from different tables, so they are as unrelated as any. Those from records are not.
func (t *trainer) shuffleRows(worker int) {
	const runsInMinibatch = 16 // at least
	rows, length := t.rollouts[worker].Rows, max(min(t.config.Tables, t.config.Minibatch/runsInMinibatch)/t.pool.size, 1)
	if t.config.Records != "" {
		length = 1
	}
	runs := slices.Collect(slices.Chunk(slices.Clone(rows), length))
	env.Shuffle(runs, &t.shufflers[worker])
	for _, run := range runs {
		rows = rows[copy(rows, run):]
	}
}

func (t *trainer) Transitions() []rollout.Transition {
	parts := make([][]rollout.Transition, len(t.rollouts))
	t.pool.each(len(parts), func(worker int) { parts[worker] = t.rollouts[worker].Transitions() })
	return slices.Concat(parts...)
}

func (t *trainer) Network(name string) *nn.Network {
	for _, n := range t.networks {
		if n.name == name {
			return n.Network
		}
	}
	n := t.networks[0].Clone()
	t.add(name, n, new(t.config.optimizer()))
	return n
}

func (t *trainer) Fit(prepare func(*rollout.Buffer), loss algo.Loss) error {
	t.pool.each(len(t.rollouts), func(worker int) { prepare(t.rollouts[worker]) })
	minibatches := max((t.decisions()+t.config.Minibatch/2)/t.config.Minibatch, 1)
	for epoch := range t.config.Epochs {
		for i := range minibatches {
			err := t.step(t.networks[0], loss, func(worker int) (*rollout.Buffer, []int) {
				b := t.rollouts[worker]
				if epoch > 0 && i == 0 {
					t.shuffleRows(worker)
				}
				from, to := share(len(b.Rows), i, minibatches)
				return b, b.Rows[from:to]
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *trainer) Descend(n *nn.Network, minibatch []rollout.Transition, loss algo.Loss) error {
	return t.step(t.find(n), loss, func(worker int) (*rollout.Buffer, []int) {
		b := t.emptyMinibatch(worker)
		from, to := share(len(minibatch), worker, t.pool.size)
		for row, transition := range minibatch[from:to] {
			transition.Position.AddTo(b.Positions)
			b.Samples, b.Rows = append(b.Samples, transition.Sample), append(b.Rows, row)
		}
		return b, b.Rows
	})
}

func (t *trainer) Evaluate(n *nn.Network, positions []rollout.Position, use func(i int, scores []float32, value float32)) {
	t.pool.each(t.pool.size, func(worker int) {
		batch := t.emptyMinibatch(worker).Positions
		first, end := share(len(positions), worker, t.pool.size)
		for _, position := range positions[first:end] {
			position.AddTo(batch)
		}
		scores, values := t.workspace(n, worker).evaluator.Run(batch)
		for row, value := range values {
			from, to := batch.Span(row)
			use(first+row, scores[from:to], value)
		}
	})
}

func (t *trainer) emptyMinibatch(worker int) *rollout.Buffer {
	b := &t.minibatches[worker]
	if b.Positions == nil {
		b.Positions = nn.NewBatch(t.networks[0].Shape())
	}
	b.Positions.Reset()
	b.Samples, b.Rows = b.Samples[:0], b.Rows[:0]
	return b
}

// network is one of the learner's networks, and all that trains it.
type network struct {
	*nn.Network
	name       string
	optimizer  *models.Optimizer
	workspaces []*workspace // by worker

	// These count the update in hand.
	steps, samples int
	gradientNorms  float64
}

// workspace is what one worker needs for one network.
type workspace struct {
	network   *nn.Network
	evaluator *nn.Evaluator
	graph     *models.Graph // and the gradient, once it is needed
	gradient  []float32
	samples   int // of the step in hand
	sums      algo.Sums
	_         [64]byte // keeps the workers' sums on separate cache lines
}

func (t *trainer) add(name string, weights *nn.Network, optimizer *models.Optimizer) {
	n := &network{Network: weights, name: name, optimizer: optimizer}
	for range t.pool.size {
		n.workspaces = append(n.workspaces, &workspace{network: weights, evaluator: nn.NewEvaluator(weights)})
	}
	t.networks = append(t.networks, n)
}

func (t *trainer) find(weights *nn.Network) *network {
	i := slices.IndexFunc(t.networks, func(n *network) bool { return n.Network == weights })
	if i < 0 {
		panic("a learner's networks must come from Trainer.Network")
	}
	return t.networks[i]
}

func (t *trainer) workspace(n *nn.Network, worker int) *workspace {
	return t.find(n).workspaces[worker]
}

// takeMetrics returns the means of what the update's losses have measured, added over the networks.
func (t *trainer) takeMetrics() Metrics {
	m := Metrics{LearningRate: t.rate}
	for _, n := range t.networks {
		samples := float64(max(n.samples, 1))
		for _, w := range n.workspaces {
			m.PolicyLoss += w.sums.PolicyLoss / samples
			m.ValueLoss += w.sums.ValueLoss / samples
			m.Entropy += w.sums.Entropy / samples
			m.KL += w.sums.KL / samples
			m.ClipFraction += w.sums.Clipped / samples
			w.sums = algo.Sums{}
		}
		m.GradientNorm += n.gradientNorms / float64(max(n.steps, 1))
		n.steps, n.samples, n.gradientNorms = 0, 0, 0
	}
	return m
}
