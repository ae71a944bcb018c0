//go:build linux || darwin

package train

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func threadTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now)
	return time.Duration(now.Nano())
}

// projection is how long a run would take with a core for each worker, from the CPU time of its jobs on one.
type projection struct {
	workers               int
	inJobs, longestShares time.Duration
}

// each runs a round's jobs in turn, and counts each to whichever core would be free first.
func (p *projection) each(n int, job func(int)) {
	const meeting = 5 * time.Microsecond // allowed for the workers to start a round and to end it
	cores, start := make([]time.Duration, p.workers), threadTime()
	for i := range n {
		job(i)
		end := threadTime()
		cores[slices.Index(cores, slices.Min(cores))] += end - start
		p.inJobs, start = p.inJobs+end-start, end
	}
	if p.longestShares += slices.Max(cores); p.workers > 1 {
		p.longestShares += meeting
	}
}

// BenchmarkCores projects the speed of the default run on more cores than this machine may have.
func BenchmarkCores(b *testing.B) {
	var alone float64
	for _, workers := range []int{1, 2, 4, 8, 16, 32} {
		b.Run(fmt.Sprint(workers), func(b *testing.B) {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			c, p := Defaults(), projection{workers: workers}
			c.Steps, c.Workers, c.EvalGames = 1_000_000, workers, 0
			start := threadTime()
			for b.Loop() {
				r, err := newRun(c, Options{})
				if err != nil {
					b.Fatal(err)
				}
				r.trainer.pool.each = p.each
				if err = r.begin(); err == nil {
					_, err = r.finish(b.Context())
				}
				if r.close(); err != nil {
					b.Fatal(err)
				}
			}
			total := threadTime() - start
			serial := total - p.inJobs
			speed := float64(b.N*c.Steps) / (serial + p.longestShares).Seconds()
			if workers == 1 {
				alone = speed
			}
			b.ReportMetric(float64(total)/float64(b.N*c.Steps), "cpu-ns/decision")
			b.ReportMetric(100*float64(serial)/float64(total), "serial-%")
			if alone > 0 {
				b.ReportMetric(speed/alone, "times-one-worker")
			}
		})
	}
}
