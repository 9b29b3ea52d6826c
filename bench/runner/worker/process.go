package worker

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"puzzlebench/bench/host"
	"puzzlebench/bench/results"
)

// Limits end a process that misbehaves.
type Limits struct {
	// Deadline is how long it may go without making progress; -test.timeout does not cover benchmarks.
	Deadline time.Duration
	// Memory is the most resident bytes; 0 sets no limit.
	Memory uint64
}

// process is one child under watch. Its output and errors arrive as lines.
type process struct {
	cmd   *exec.Cmd
	input io.WriteCloser
	lines chan string // closed when it has exited
	// killed is set if it was ended for passing a limit.
	killed results.Outcome
}

func (p Program) start(procs int, env []string, args ...string) (*process, error) {
	// Verbose output announces each benchmark, and prints each result as one line.
	args = append(args, "-test.v", "-test.benchmem")
	cmd := exec.Command(p.Binary)
	cmd.Dir = p.Dir
	cmd.Env = slices.Concat(cmd.Environ(), p.Env, env)
	if procs > 0 {
		// With the flag alone, the first sample of a b.Loop would run on all processors.
		args = append(args, "-test.cpu="+strconv.Itoa(procs))
		cmd.Env = append(cmd.Env, "GOMAXPROCS="+strconv.Itoa(procs))
	}
	cmd.Args = slices.Concat(cmd.Args, args, p.Args)
	child := &process{cmd: cmd, lines: make(chan string, 64)}
	output := &lineWriter{lines: child.lines}
	cmd.Stdout, cmd.Stderr = output, output
	cmd.WaitDelay = 200 * time.Millisecond // a grandchild may hold the pipe open
	host.Isolate(cmd)

	var err error
	if child.input, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start a benchmark process: %w", err)
	}
	go func() {
		_ = cmd.Wait()         // the state tells how it ended
		host.Kill(cmd.Process) // for whatever the child started
		close(child.lines)
	}()
	return child, nil
}

// reading is what a line meant to its reader.
type reading int

const (
	noise reading = iota
	progress
	done
)

// await hands lines to read until it is done. It returns false if the process ended first, or had to be ended.
func (p *process) await(ctx context.Context, limits Limits, read func(line string) reading) bool {
	const tick = 50 * time.Millisecond // seldom enough not to disturb a sample
	ticks := time.NewTicker(tick)
	defer ticks.Stop()
	// Counting ticks, and not reading a clock, keeps a suspended laptop from being a time-out.
	for waited := time.Duration(0); p.killed.Kind == "" && ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case line, open := <-p.lines:
			if !open {
				return false
			}
			switch read(line) {
			case done:
				return true
			case progress:
				waited = 0
			}
		case <-ticks.C:
			waited += tick
			p.killed = limits.passed(waited, p.cmd.Process.Pid)
		}
	}
	p.kill()
	return false
}

func (l Limits) passed(waited time.Duration, pid int) results.Outcome {
	switch {
	case waited > l.Deadline:
		reason := fmt.Sprintf("timed out: no result within the --deadline of %v", l.Deadline.Round(time.Millisecond))
		return results.Outcome{Kind: results.TimedOut, Reason: reason}
	case l.Memory > 0 && host.Resident(pid) > l.Memory:
		reason := "memory limit: it passed the --memory-limit of " + humanize.IBytes(l.Memory)
		return results.Outcome{Kind: results.OutOfMemory, Reason: reason}
	default:
		return results.Outcome{}
	}
}

// kill returns once the process is gone.
func (p *process) kill() {
	host.Kill(p.cmd.Process)
	for range p.lines {
		continue
	}
}

// lineWriter splits output into lines. Of an endless one it keeps the end, where a result would be.
type lineWriter struct {
	lines   chan<- string
	partial []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	const longest = 1 << 16
	for piece := range bytes.Lines(data) {
		w.partial = append(w.partial, piece...)
		if len(w.partial) > 2*longest {
			w.partial = append(w.partial[:0], w.partial[len(w.partial)-longest:]...)
		}
		if piece[len(piece)-1] != '\n' {
			continue
		}
		if line := bytes.TrimRight(w.partial, "\r\n"); len(line) > 0 {
			w.lines <- string(line)
		}
		w.partial = w.partial[:0]
	}
	return len(data), nil
}
