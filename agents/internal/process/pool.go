package process

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// Pool runs up to a number of copies of a program, each started when it is first needed.
type Pool struct {
	words []string
	busy  chan struct{} // a token for each copy in use

	mutex   sync.Mutex
	idle    []*Process
	started []*Process
	closed  bool
}

// NewPool returns a pool that has started nothing yet.
func NewPool(words []string, size int) *Pool {
	return &Pool{words: words, busy: make(chan struct{}, size)}
}

// Use lends a copy to a function, waiting for one if need be. If it fails, the copy is killed.
func (p *Pool) Use(ctx context.Context, use func(*Process) error) error {
	select {
	case p.busy <- struct{}{}:
		defer func() { <-p.busy }()
	case <-ctx.Done():
		return ctx.Err()
	}
	process, err := p.take()
	if err != nil {
		return err
	}
	if err := use(process); err != nil {
		process.Kill()
		return err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, process)
	return nil
}

func (p *Pool) take() (*Process, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.closed {
		return nil, errors.New("has been closed")
	}
	if last := len(p.idle) - 1; last >= 0 {
		process := p.idle[last]
		p.idle = p.idle[:last]
		return process, nil
	}
	process, err := Start(p.words)
	if err != nil {
		return nil, fmt.Errorf("cannot start: %w", err)
	}
	p.started = append(p.started, process)
	return process, nil
}

// Close stops every copy, and waits for that.
func (p *Pool) Close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var all sync.WaitGroup
	for _, process := range p.started {
		all.Go(process.Stop)
	}
	all.Wait()
	p.closed = true
}
