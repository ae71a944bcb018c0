package commands

import (
	"context"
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
type progress struct {
	app          *app
	bar          *progressbar.ProgressBar // nil unless on a terminal
	start, shown time.Time
	first        float64 // the fraction already done at the start, or -1 before it is known

	// What post was last told, which a ticker shows until stop is called.
	mutex    sync.Mutex
	fraction float64
	status   func() string
	stop     func()
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (a *app) newProgress() *progress {
	p := &progress{app: a, start: time.Now(), shown: time.Now(), first: -1}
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

// update reports the fraction done. It calls status only when it shows something.
func (p *progress) update(fraction float64, status func() string) {
	now, interval := time.Now(), plainInterval
	if p.first < 0 {
		p.first, p.start = fraction, now
	}
	if p.bar != nil {
		interval = barDelay
	}
	if now.Sub(p.shown) < interval {
		return
	}
	p.shown = now
	line := status()
	if fraction > p.first {
		left := time.Duration(float64(now.Sub(p.start)) * (1 - fraction) / (fraction - p.first)).Round(time.Second)
		line = fmt.Sprintf("%v left, %s", left, line)
	}
	if p.bar == nil {
		p.app.say("%3.0f%%  %s", 100*fraction, line)
		return
	}
	p.bar.Describe(fitLine(line, columns(p.app.err)))
	_ = p.bar.Set(min(int(fraction*barSteps), barSteps-1)) // a lost redraw does no harm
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

// post is update for work whose steps may take microseconds or minutes. It reads no clock, and
// a ticker shows the latest figure until clear. status is called from another goroutine.
func (p *progress) post(fraction float64, status func() string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.fraction, p.status = fraction, status; p.stop != nil {
		return
	}
	p.update(fraction, status)
	ctx, cancel := context.WithCancel(context.Background())
	var ticker sync.WaitGroup
	p.stop = func() {
		cancel()
		ticker.Wait()
	}
	ticker.Go(func() {
		for tick := time.Tick(barDelay); ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
				p.mutex.Lock()
				p.update(p.fraction, p.status)
				p.mutex.Unlock()
			}
		}
	})
}

// count reports that done of total things have been done.
func (p *progress) count(done, total int, things string) {
	p.post(float64(done)/float64(total), func() string { return formatAmount(done) + " " + things })
}

// games reports that done of total games have been played.
func (p *progress) games(done, total int) { p.count(done, total, "games") }

// clear takes the bar off the screen.
func (p *progress) clear() {
	if p.stop != nil {
		p.stop()
	}
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
