package commands

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	barSteps      = 1000
	barDelay      = 200 * time.Millisecond // before the bar first shows, and between redraws
	plainInterval = 5 * time.Second
)

// progress shows how far a job has come: a bar on a terminal, and elsewhere an occasional line.
// A ticker draws it, so its methods are cheap, and any goroutine may call them.
type progress struct {
	app *app
	bar *progressbar.ProgressBar // nil unless on a terminal

	mutex           sync.Mutex
	stage, detail   string
	start           time.Time // of the stage
	first, fraction float64   // done at that start, and now
	stop            func()    // nil while no ticker runs
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (a *app) newProgress() *progress {
	p := &progress{app: a}
	if isTerminal(a.err) && os.Getenv("TERM") != "dumb" {
		p.bar = newBar(a.err)
	}
	return p
}

func newBar(w io.Writer) *progressbar.ProgressBar {
	return progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(w), progressbar.OptionSetWidth(12),
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
		progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionClearOnFinish())
}

// report is the library's progress callback. Each stage runs from 0 to 1, and has its own time left.
func (p *progress) report(stage string, fraction float64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if stage != p.stage || p.start.IsZero() {
		p.stage, p.detail, p.start, p.first = stage, "", time.Now(), fraction
	}
	if p.fraction = fraction; p.stop == nil {
		p.stop = p.startTicker()
	}
}

// describe sets the clauses that follow the current stage's name.
func (p *progress) describe(detail string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.detail = detail
}

func (p *progress) startTicker() (stop func()) {
	interval := plainInterval
	if p.bar != nil {
		interval = barDelay
	}
	done := make(chan struct{})
	var ticker sync.WaitGroup
	ticker.Go(func() {
		for tick := time.Tick(interval); ; {
			select {
			case <-done:
				return
			case <-tick:
				p.draw()
			}
		}
	})
	return func() {
		close(done)
		ticker.Wait()
	}
}

func (p *progress) draw() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	line := strings.Trim(p.stage+", "+p.detail, ", ")
	if p.fraction > p.first {
		left := time.Duration(float64(time.Since(p.start)) * (1 - p.fraction) / (p.fraction - p.first))
		line = fmt.Sprintf("%v left, %s", left.Round(time.Second), line)
	}
	if p.bar == nil {
		p.app.say("%3.0f%%  %s", 100*p.fraction, line)
		return
	}
	p.bar.Describe(fitLine(line, columns(p.app.err)))
	_ = p.bar.Set(min(int(p.fraction*barSteps), barSteps-1)) // a lost redraw does no harm
}

// columns returns the width of a terminal, or 0 if it has none.
func columns(stream any) (width int) {
	if file, ok := stream.(*os.File); ok {
		width, _, _ = term.GetSize(int(file.Fd()))
	}
	return width
}

// fitLine drops the last clauses of what follows the bar, until it fits. A line
// that wrapped would leave a row behind at each redraw.
func fitLine(line string, columns int) string {
	const margin = len(" 100% ||  ") // the bar itself shrinks to nothing
	for columns > 0 && line != "" && utf8.RuneCountInString(line)+margin >= columns {
		line = line[:max(strings.LastIndex(line, ", "), 0)]
	}
	return line
}

// clear takes the bar off the screen, until the next report.
func (p *progress) clear() {
	p.mutex.Lock()
	stop := p.stop
	p.stop = nil
	p.mutex.Unlock()
	if stop != nil {
		stop()
	}
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
