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
	running map[*Process]bool // nil once closed
}

// NewPool returns a pool that has started nothing yet.
func NewPool(words []string, size int) *Pool {
	return &Pool{words: words, busy: make(chan struct{}, size), running: map[*Process]bool{}}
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
	if err = use(process); err != nil {
		process.Kill()
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if err != nil {
		delete(p.running, process)
	} else {
		p.idle = append(p.idle, process)
	}
	return err
}

func (p *Pool) take() (*Process, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.running == nil {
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
	p.running[process] = true
	return process, nil
}

// Close stops every copy, and waits for that.
func (p *Pool) Close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var all sync.WaitGroup
	for process := range p.running {
		all.Go(process.Stop)
	}
	all.Wait()
	p.idle, p.running = nil, nil
}
