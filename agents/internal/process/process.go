// Package process talks to another program a line at a time, and makes sure that
// neither it nor its children outlive the conversation.
package process

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"
)

const (
	maxAnswer = 1024        // bytes, with the line ending
	grace     = time.Second // for a program to exit of its own accord
)

// Process is a running program. One goroutine may Ask at a time, and any may Stop.
type Process struct {
	input, output *os.File
	answers       *bufio.Reader
	leader        *os.Process
	gone          chan struct{} // closed once it has exited, and its children are killed
	state         *os.ProcessState
}

// Start runs a program, with no shell. It shares this process's standard error,
// but not its Ctrl-C: the caller decides when it stops.
func Start(words []string) (*Process, error) {
	stdin, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeAll(stdin)
	output, stdout, err := os.Pipe()
	if err != nil {
		closeAll(input)
		return nil, err
	}
	defer closeAll(stdout)

	command := exec.Command(words[0], words[1:]...)
	command.Stdin, command.Stdout, command.Stderr = stdin, stdout, os.Stderr
	p := &Process{input: input, output: output, answers: bufio.NewReaderSize(output, maxAnswer), gone: make(chan struct{})}
	started := make(chan error)
	go p.run(command, started)
	if err := <-started; err != nil {
		closeAll(input, output)
		return nil, err
	}
	return p, nil
}

func (p *Process) run(command *exec.Cmd, started chan<- error) {
	runtime.LockOSThread() // Linux ties the program's life to the thread that starts it
	defer runtime.UnlockOSThread()
	killGroup, err := startGroup(command)
	p.leader = command.Process
	started <- err
	if err != nil {
		return
	}
	_ = command.Wait() // the state says more
	p.state = command.ProcessState
	killGroup()
	close(p.gone)
}

// Ask writes a line and returns the one that answers it, valid until the next call.
// An error says what the program did, to follow its name, and comes with as much as
// it wrote. After one, the process is of no more use.
func (p *Process) Ask(ctx context.Context, line []byte, timeout time.Duration) (answer []byte, err error) {
	timer, release := time.AfterFunc(timeout, p.Kill), context.AfterFunc(ctx, p.Kill)
	_, unheard := p.input.Write(append(line, '\n')) // what it wrote is worth reading even so
	answer, err = p.answers.ReadSlice('\n')
	late, cancelled := !timer.Stop(), !release()
	switch {
	case cancelled:
		return nil, ctx.Err()
	case late:
		return answer, fmt.Errorf("did not answer within %v: end each answer with a newline and flush it, or raise --move-timeout", timeout)
	case errors.Is(err, bufio.ErrBufferFull):
		return answer, fmt.Errorf("flooded its output with a line of over %d bytes", maxAnswer)
	case p.answers.Buffered() > 0:
		first := string(answer)
		rest, _ := p.answers.Peek(p.answers.Buffered())
		return append([]byte(first), rest...), errors.New("wrote more than one line for a request: print all else to standard error")
	case err == nil && unheard == nil:
		return answer, nil
	case p.await():
		return answer, fmt.Errorf("exited (%v)", p.state)
	}
	return answer, errors.New("closed its input or output")
}

// await gives the program time to exit, and reports whether it did.
func (p *Process) await() bool {
	select {
	case <-p.gone:
		return true
	case <-time.After(grace):
		return false
	}
}

// Stop ends the program's input, which tells it to exit, and kills it if it does not.
func (p *Process) Stop() {
	closeAll(p.input)
	p.await()
	p.Kill()
}

// Kill ends the program and its children, and waits for that.
func (p *Process) Kill() {
	_ = p.leader.Kill() // it may have exited
	<-p.gone
	closeAll(p.input, p.output)
}

// closeAll closes pipes, which have nothing to flush and may be closed already.
func closeAll(pipes ...*os.File) {
	for _, pipe := range pipes {
		_ = pipe.Close()
	}
}
