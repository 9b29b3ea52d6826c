package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"puzzlebench/bench/runner"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress shows a bar on a terminal, and a line for each stage anywhere else. Neither ever goes back.
type progress struct {
	out      io.Writer
	bar      *progressbar.ProgressBar
	fraction float64
	// begun holds the stages that have had their line.
	begun map[string]bool
}

const barSteps = 1000

func newProgress(out io.Writer) *progress {
	p := &progress{out: out, begun: map[string]bool{}}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		// One step is never taken, or the bar would count itself finished before the run is.
		p.bar = progressbar.NewOptions(
			barSteps+1,
			progressbar.OptionSetWriter(out),
			progressbar.OptionSetWidth(25),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false),
			progressbar.OptionThrottle(250*time.Millisecond),
		)
	}
	return p
}

// show ignores write errors: a run is worth more than its progress.
func (p *progress) show(now runner.Progress) {
	text := now.Stage
	if now.Left >= time.Second {
		text += fmt.Sprintf(", up to %v left", now.Left.Round(time.Second))
	}
	p.fraction = min(max(p.fraction, now.Fraction), 1)
	if p.bar != nil {
		p.bar.Describe(fmt.Sprintf("%-46s", text))
		_ = p.bar.Set(int(p.fraction * barSteps))
	} else if !p.begun[now.Stage] {
		_, _ = fmt.Fprintln(p.out, text)
	}
	p.begun[now.Stage] = true
}

func (p *progress) end() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// say writes a line that stays.
func (p *progress) say(text string) {
	p.end()
	_, _ = fmt.Fprintln(p.out, text)
}
