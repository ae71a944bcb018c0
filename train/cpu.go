package train

import (
	"sync/atomic"
	"time"
)

// busyWorkers counts the workers of all the runs that this process is training.
var busyWorkers atomic.Int64

// cpuMeter measures a run's CPU time. The system counts only the whole process's,
// so runs that train at once, as in a sweep, share it by their numbers of workers.
type cpuMeter struct {
	workers int
	process time.Duration
	at      time.Time
}

// lap returns the run's CPU seconds since the last call.
func (m *cpuMeter) lap() float64 {
	last := *m
	m.process, m.at = processCPUTime(), time.Now()
	workers, used := float64(m.workers), (m.process - last.process).Seconds()
	return min(used*workers/float64(busyWorkers.Load()), workers*m.at.Sub(last.at).Seconds())
}
