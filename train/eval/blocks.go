package eval

import (
	"cmp"
	"sync"
	"time"
)

// roundsPerBlock bounds the games that a worker holds at once, and so the memory.
const roundsPerBlock = 768

// block is some games that one worker plays side by side, so that agents get their turns in batches.
type block struct {
	first, games int
	// Blocks report in order: each waits until the one before has closed its done.
	before <-chan struct{}
	done   chan struct{}
}

// blockQueue hands out a schedule's games.
type blockQueue struct {
	mutex sync.Mutex
	last  block
	end   int
}

func newBlockQueue(first, games int) *blockQueue {
	q := &blockQueue{last: block{first: first, done: make(chan struct{})}, end: first + games}
	close(q.last.done)
	return q
}

// take returns the next block, of up to size games. It has none once all are taken.
func (q *blockQueue) take(size int) block {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	first := q.last.first + q.last.games
	q.last = block{first, min(size, q.end-first), q.last.done, make(chan struct{})}
	return q.last
}

// pace is about the longest that a block of a prompt schedule should take.
const pace = 500 * time.Millisecond

// pacer sizes one worker's blocks. The size changes no result.
type pacer struct {
	size, most int
	quickest   time.Duration
}

// took adjusts the size to how long the last block took. Some agents are as slow over
// one turn as over a batch, so a block that took little more than the quickest grows too.
func (p *pacer) took(d time.Duration) {
	p.quickest = min(cmp.Or(p.quickest, d), d)
	if limit := max(pace, 3*p.quickest); d < limit/2 {
		p.size = min(2*p.size, p.most)
	} else if d > limit {
		p.size = max(p.size/2, 1)
	}
}
