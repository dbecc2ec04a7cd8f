package main

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

// A progress keeps one line of a terminal up to date while a long job runs.
type progress struct {
	line    atomic.Pointer[string]
	stopped chan struct{}
	cleared chan struct{}
}

// startProgress shows what is going on, if standard error is a terminal and the job outlasts a second.
func (c *console) startProgress(what string) *progress {
	if !isTerminal(c.stderr) {
		return silentProgress()
	}
	return newProgress(c.stderr, what, time.Second)
}

func silentProgress() *progress { return &progress{} }

func newProgress(w io.Writer, what string, delay time.Duration) *progress {
	p := &progress{stopped: make(chan struct{}), cleared: make(chan struct{})}
	p.set(what)
	go func() {
		const clearLine = "\r\x1b[K"
		defer close(p.cleared)
		for shown := false; ; shown, delay = true, 100*time.Millisecond {
			select {
			case <-time.After(delay):
				fmt.Fprint(w, clearLine, *p.line.Load())
			case <-p.stopped:
				if shown {
					fmt.Fprint(w, clearLine)
				}
				return
			}
		}
	}()
	return p
}

func (p *progress) set(line string) { p.line.Store(&line) }

func (p *progress) compiled(done, total int) {
	p.set(fmt.Sprintf("Compiling: %d of %d files", done, total))
}

// stop removes the line.
func (p *progress) stop() {
	if p.stopped != nil {
		close(p.stopped)
		<-p.cleared
	}
}
