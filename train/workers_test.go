package train

import (
	"errors"
	"slices"
	"sync"
	"testing"
)

func TestThePoolRunsEachJobOnce(t *testing.T) {
	t.Parallel()
	for _, size := range []int{1, 3, 16} {
		p := startWorkers(size)
		for n := range 40 {
			runs := make([]int, n)
			if p.each(n, func(i int) { runs[i]++ }); !slices.Equal(runs, slices.Repeat([]int{1}, n)) {
				t.Errorf("%d workers ran %d jobs %v times", size, n, runs)
			}
		}
		p.Close()
	}
}

// A worker may be waiting for a bot, so there can be more at work than there are cores.
func TestAllTheWorkersCanWaitAtOnceAndTheFirstErrorCounts(t *testing.T) {
	t.Parallel()
	p := startWorkers(16)
	defer p.Close()
	var started sync.WaitGroup
	started.Add(p.size)
	errs := map[int]error{5: errors.New("first"), 9: errors.New("second")}
	err := p.do(func(worker int) error {
		started.Done()
		started.Wait()
		return errs[worker]
	})
	if !errors.Is(err, errs[5]) {
		t.Errorf("got %v", err)
	}
}
