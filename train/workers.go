package train

import (
	"cmp"
	"runtime"
	"sync/atomic"
	"time"
)

// workerPool is a fixed set of goroutines that do jobs together. The jobs are a few
// milliseconds long, and waking a sleeping core costs a fair part of one,
// so workers wait for a moment before they sleep.
type workerPool struct {
	size    int
	jobs    []chan func(worker int) error // for each worker but the caller
	results []chan error
}

func startWorkers(size int) *workerPool {
	p := &workerPool{size: size}
	for worker := 1; worker < size; worker++ {
		jobs, results := make(chan func(int) error, 1), make(chan error, 1)
		p.jobs, p.results = append(p.jobs, jobs), append(p.results, results)
		go func() {
			for job := receive(jobs); job != nil; job = receive(jobs) {
				results <- job(worker)
			}
		}()
	}
	return p
}

// do runs a job on every worker, the caller being worker 0, and returns the first one's error.
func (p *workerPool) do(job func(worker int) error) error {
	for _, jobs := range p.jobs {
		jobs <- job
	}
	err := job(0)
	for _, results := range p.results {
		err = cmp.Or(err, receive(results))
	}
	return err
}

// each runs the jobs from 0 to n-1, handing the next to whichever worker is free.
func (p *workerPool) each(n int, job func(int)) {
	var taken atomic.Int64
	_ = p.do(func(int) error { // these jobs cannot fail
		for i := int(taken.Add(1)); i <= n; i = int(taken.Add(1)) {
			job(i - 1)
		}
		return nil
	})
}

func (p *workerPool) Close() {
	for _, jobs := range p.jobs {
		close(jobs)
	}
}

func receive[T any](from chan T) T {
	const patience = time.Millisecond
	for start := time.Now(); len(from) == 0 && time.Since(start) < patience; {
		runtime.Gosched()
	}
	return <-from
}

// share returns the ith of n nearly equal parts of a length.
func share(length, i, n int) (from, to int) { return length * i / n, length * (i + 1) / n }
