package train

import (
	"cmp"
	"runtime"
	"sync/atomic"
	"time"
)

// workerPool is a fixed set of goroutines that do jobs together, the caller being the first.
// A job's result never depends on which of them takes it.
type workerPool struct {
	size int
	// each runs the jobs from 0 to n-1. The benchmark of many cores replaces it, to time them.
	each func(n int, job func(int))

	next *round
}

// round is the jobs of one call of each.
type round struct {
	posted, done signal

	job   func(int)
	taken []atomic.Bool
	left  atomic.Int64
	next  *round // nil when the pool closes
}

func newRound() *round {
	return &round{posted: signal{closed: make(chan struct{})}, done: signal{closed: make(chan struct{})}}
}

func startWorkers(size int) *workerPool {
	p := &workerPool{size: size, next: newRound()}
	p.each = p.runRound
	for worker := 1; worker < size; worker++ {
		go p.work(worker, p.next)
	}
	return p
}

func (p *workerPool) work(worker int, r *round) {
	hasCore := worker < runtime.GOMAXPROCS(0)
	for ; r != nil; r = r.next {
		r.posted.wait(hasCore)
		r.take(worker, p.size)
	}
}

func (p *workerPool) runRound(n int, job func(int)) {
	if n == 0 {
		return
	}
	r := p.next
	p.next = newRound()
	r.job, r.taken, r.next = job, make([]atomic.Bool, n), p.next
	r.left.Store(int64(n))
	r.posted.raise()
	r.take(0, p.size)
	r.done.wait(true)
}

// take runs first the jobs that this worker always has, whose data is in its cache, and then any that are left.
func (r *round) take(worker, workers int) {
	try := func(i int) {
		if !r.taken[i].Load() && !r.taken[i].Swap(true) {
			if r.job(i); r.left.Add(-1) == 0 {
				r.done.raise()
			}
		}
	}
	for i := worker; i < len(r.taken); i += workers {
		try(i)
	}
	for i := range r.taken {
		try((worker + i) % len(r.taken))
	}
}

// do runs a job for each worker's share of the work, and returns the first one's error.
func (p *workerPool) do(job func(worker int) error) error {
	errs := make([]error, p.size)
	p.each(p.size, func(worker int) { errs[worker] = job(worker) })
	return cmp.Or(errs...)
}

func (p *workerPool) Close() { p.next.posted.raise() }

// signal is raised once.
type signal struct {
	raised atomic.Bool
	closed chan struct{}
}

func (s *signal) raise() {
	s.raised.Store(true)
	close(s.closed)
}

// wait can spin for a moment before it sleeps, since waking a core takes as long as many a job.
func (s *signal) wait(spin bool) {
	const patience, polls = time.Millisecond, 4000
	for start := time.Now(); spin && time.Since(start) < patience; runtime.Gosched() {
		for range polls {
			if s.raised.Load() {
				return
			}
		}
	}
	<-s.closed
}

// share returns the ith of n nearly equal parts of a length.
func share(length, i, n int) (from, to int) { return length * i / n, length * (i + 1) / n }
