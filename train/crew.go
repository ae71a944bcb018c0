package train

import (
	"cmp"
	"runtime"
	"sync/atomic"
	"time"
)

// crew is a fixed set of goroutines that do jobs together. The jobs are a few
// milliseconds long, and waking a sleeping core costs a fair part of one,
// so members wait for a moment before they sleep.
type crew struct {
	jobs    []chan func(member int) error // for each member but the caller
	results []chan error
}

func newCrew(size int) *crew {
	c := &crew{}
	for member := 1; member < size; member++ {
		jobs, results := make(chan func(int) error, 1), make(chan error, 1)
		c.jobs, c.results = append(c.jobs, jobs), append(c.results, results)
		go func() {
			for job := receive(jobs); job != nil; job = receive(jobs) {
				results <- job(member)
			}
		}()
	}
	return c
}

// do runs a job on every member, the caller being member 0, and returns the first one's error.
func (c *crew) do(job func(member int) error) error {
	for _, jobs := range c.jobs {
		jobs <- job
	}
	err := job(0)
	for _, results := range c.results {
		err = cmp.Or(err, receive(results))
	}
	return err
}

// each runs the jobs from 0 to n-1, handing the next to whichever member is free.
func (c *crew) each(n int, job func(int)) {
	var taken atomic.Int64
	_ = c.do(func(int) error { // these jobs cannot fail
		for i := int(taken.Add(1)); i <= n; i = int(taken.Add(1)) {
			job(i - 1)
		}
		return nil
	})
}

func (c *crew) dismiss() {
	for _, jobs := range c.jobs {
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
