package worker

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"puzzlebench/bench/host"
	"puzzlebench/bench/results"
)

// Limits end a process that misbehaves.
type Limits struct {
	// Deadline is how long it may go without making progress; -test.timeout does not cover benchmarks.
	Deadline time.Duration
	// First, if set, takes its place until there has been some progress.
	First time.Duration
	// Memory is the most resident bytes of all live processes; 0 sets no limit.
	Memory uint64
}

// process is one child under watch. Its output and errors arrive as lines.
type process struct {
	cmd    *exec.Cmd
	lines  chan string // closed when it has exited
	memory *memoryUse
	// used is known once it has exited.
	used host.Usage
	// killed is set if it was ended for passing a limit.
	killed results.Outcome
}

// start closes the files of the baton, so that the child's rivals notice when it ends.
func (p Program) start(env, args []string, with *memoryUse, baton []*os.File) (*process, error) {
	defer closeAll(baton)
	cmd := exec.Command(p.Binary, slices.Concat(args, p.Args)...)
	cmd.Dir, cmd.ExtraFiles = p.Dir, baton
	cmd.Env = slices.Concat(cmd.Environ(), p.Env, env)
	child := &process{cmd: cmd, lines: make(chan string, 64), memory: with}
	output := &lineWriter{lines: child.lines}
	cmd.Stdout, cmd.Stderr = output, output
	cmd.WaitDelay = 200 * time.Millisecond // a grandchild may hold the pipe open
	host.Isolate(cmd)
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("cannot start a benchmark process: %w", err)
	}
	go func() {
		child.used, _ = host.Wait(cmd) // the state tells how it ended
		host.Kill(cmd.Process)         // for whatever the child started
		with.update(child, 0)
		close(child.lines)
	}()
	return child, nil
}

// Follow runs the program with some arguments of its own, and hands its lines to read, which reports whether a line
// shows progress. The outcome is zero if it ended well.
func (p Program) Follow(ctx context.Context, limits Limits, read func(line string) bool) (results.Outcome, error) {
	child, err := p.start(nil, nil, &memoryUse{}, nil)
	if err != nil {
		return results.Outcome{}, err
	}
	var seen trouble
	child.await(ctx, limits, func(line string) reading {
		if read(line) {
			return progress
		}
		seen.read(line)
		return noise
	})
	if child.cmd.ProcessState.Success() {
		return results.Outcome{}, ctx.Err()
	}
	return seen.outcome(child), ctx.Err()
}

// reading is what a line meant to its reader.
type reading int

const (
	noise reading = iota
	progress
	done
)

// await hands lines to read until it is done, the process ends, or it passes a limit. The process is then gone.
func (p *process) await(ctx context.Context, limits Limits, read func(line string) reading) {
	const tick = 50 * time.Millisecond // seldom enough not to disturb a sample
	ticks := time.NewTicker(tick)
	defer ticks.Stop()
	defer p.kill()
	// Counting ticks, and not reading a clock, keeps a suspended laptop from being a time-out.
	for waited := time.Duration(0); p.killed.Kind == "" && ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case line, open := <-p.lines:
			if !open {
				return
			}
			switch read(line) {
			case done:
				return
			case progress:
				waited, limits.First = 0, 0
			}
		case <-ticks.C:
			waited += tick
			p.killed = p.passed(limits, waited)
		}
	}
}

func (p *process) passed(l Limits, waited time.Duration) results.Outcome {
	switch deadline := cmp.Or(l.First, l.Deadline); {
	case waited > deadline:
		reason := fmt.Sprintf("timed out: no result within the --deadline of %v", deadline.Round(time.Millisecond))
		return results.Outcome{Kind: results.TimedOut, Reason: reason}
	case l.Memory > 0 && p.memory.update(p, host.Resident(p.cmd.Process.Pid)) > l.Memory:
		reason := "memory limit: it passed the --memory-limit of " + humanize.IBytes(l.Memory)
		return results.Outcome{Kind: results.OutOfMemory, Reason: reason}
	default:
		return results.Outcome{}
	}
}

func (p *process) kill() {
	host.Kill(p.cmd.Process)
	for range p.lines {
		continue
	}
}

// memoryUse is what the processes that are alive together hold.
type memoryUse struct {
	mutex    sync.Mutex
	resident map[*process]uint64
}

// update notes what one process holds, and returns what all do.
func (c *memoryUse) update(p *process, resident uint64) (total uint64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.resident == nil {
		c.resident = map[*process]uint64{}
	}
	c.resident[p] = resident
	for _, held := range c.resident {
		total += held
	}
	return total
}

// lineWriter splits output into lines. Of an endless one it keeps the end, where a result would be.
type lineWriter struct {
	lines   chan<- string
	partial []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	const longest = 1 << 20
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
