// Package process talks to another program a line at a time, and makes sure that
// neither it nor its children outlive the conversation.
package process

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"
)

const (
	maxAnswer = 1024        // bytes, without the line ending
	grace     = time.Second // for a program to exit of its own accord
)

// Process is a running program. One goroutine may Ask at a time, and any may Stop.
type Process struct {
	command       *exec.Cmd
	input, output *os.File
	answers       *bufio.Reader
	asked         bool
	gone          chan struct{} // closed once it has exited, and its children are killed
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
	killGroup, err := startGroup(command)
	if err != nil {
		closeAll(input, output)
		return nil, err
	}
	p := &Process{command: command, input: input, output: output, answers: bufio.NewReaderSize(output, maxAnswer+len("\r\n")), gone: make(chan struct{})}
	go func() {
		_ = command.Wait() // its state says more
		killGroup()
		close(p.gone)
	}()
	return p, nil
}

// Limits is how long a program may take over its first answer, start-up included, and over each later one.
type Limits struct{ Start, Move time.Duration }

// Ask writes a line and returns the one that answers it, valid until the next call.
// An error says what the program did, to follow its name, and comes with as much as
// it wrote. After one, the process is of no more use.
func (p *Process) Ask(ctx context.Context, line []byte, limits Limits) (answer []byte, err error) {
	timeout, what, flag := limits.Move, "answer", "--move-timeout"
	if !p.asked {
		timeout, what, flag, p.asked = limits.Start, "start and answer", "--start-timeout", true
	}
	timer, release := time.AfterFunc(timeout, p.Kill), context.AfterFunc(ctx, p.Kill)
	_, unheard := p.input.Write(append(line, '\n')) // what it wrote is worth reading even so
	answer, err = p.answers.ReadSlice('\n')
	late, cancelled := !timer.Stop(), !release()
	switch {
	case cancelled:
		return nil, ctx.Err()
	case late:
		return answer, fmt.Errorf("did not %s within %v: end each answer with a newline and flush it, or raise %s", what, timeout, flag)
	case errors.Is(err, bufio.ErrBufferFull), len(bytes.TrimRight(answer, "\r\n")) > maxAnswer:
		return answer, fmt.Errorf("flooded its output with a line of over %d bytes", maxAnswer)
	case p.answers.Buffered() > 0:
		first := string(answer)
		rest, _ := p.answers.Peek(p.answers.Buffered())
		return append([]byte(first), rest...), errors.New("wrote more than one line for a request: print all else to standard error")
	case err == nil && unheard == nil:
		return answer, nil
	case p.await():
		return answer, fmt.Errorf("exited (%v)", p.command.ProcessState)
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
	_ = p.command.Process.Kill() // it may have exited
	<-p.gone
	closeAll(p.input, p.output)
}

// closeAll closes pipes, which have nothing to flush and may be closed already.
func closeAll(pipes ...*os.File) {
	for _, pipe := range pipes {
		_ = pipe.Close()
	}
}
