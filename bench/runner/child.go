package runner

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"time"

	"github.com/dustin/go-humanize"

	"puzzlebench/bench/results"
)

// child is one process to run under watch.
type child struct {
	binary, dir string
	args, env   []string
	// deadline is how long it may go without making progress; -test.timeout does not cover benchmarks.
	deadline    time.Duration
	memoryLimit uint64
}

// ending is how a child ended.
type ending struct {
	wall     time.Duration
	resident uint64
	status   string
	success  bool
	killed   results.Outcome // set if it was ended for passing a limit
}

// run hands each line of the child's output to read, which reports whether the line is progress.
func (c child) run(ctx context.Context, read func(line string) bool) (ending, error) {
	if err := ctx.Err(); err != nil {
		return ending{}, err
	}
	progress := make(chan struct{}, 1)
	output := &lineWriter{handle: func(line string) {
		if read(line) && len(progress) == 0 {
			progress <- struct{}{}
		}
	}}
	cmd := exec.Command(c.binary, c.args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.dir, output, output
	cmd.Env = append(cmd.Environ(), c.env...)
	cmd.WaitDelay = 200 * time.Millisecond // a grandchild may hold the pipe open
	isolate(cmd)

	// Linux ties a child's life to the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return ending{}, fmt.Errorf("cannot start a benchmark process: %w", err)
	}
	exited, killed := make(chan struct{}), make(chan results.Outcome)
	go func() {
		outcome := c.watch(ctx, cmd.Process.Pid, progress, exited)
		kill(cmd.Process) // even after an exit, for whatever the child started
		killed <- outcome
	}()
	_ = cmd.Wait() // the state tells how it ended
	wall := time.Since(began)
	close(exited)
	return ending{
		wall: wall, killed: <-killed, resident: peakResident(cmd.ProcessState),
		status: cmd.ProcessState.String(), success: cmd.ProcessState.Success(),
	}, ctx.Err()
}

// watch returns when the child has exited or must be ended.
func (c child) watch(ctx context.Context, pid int, progress, exited <-chan struct{}) results.Outcome {
	deadline := time.NewTimer(c.deadline)
	defer deadline.Stop()
	memory := time.NewTicker(50 * time.Millisecond) // seldom enough not to disturb a sample
	defer memory.Stop()
	for {
		select {
		case <-exited:
			return results.Outcome{}
		case <-ctx.Done():
			return results.Outcome{}
		case <-progress:
			deadline.Reset(c.deadline)
		case <-deadline.C:
			return results.Outcome{Kind: results.TimedOut, Reason: fmt.Sprintf("timed out: no result within the --deadline of %v", c.deadline.Round(time.Millisecond))}
		case <-memory.C:
			if c.memoryLimit > 0 && resident(pid) > c.memoryLimit {
				return results.Outcome{Kind: results.OutOfMemory, Reason: "memory limit: it passed the --memory-limit of " + humanize.IBytes(c.memoryLimit)}
			}
		}
	}
}

// lineWriter splits output into lines. Of an endless one it keeps the end, where a result would be.
type lineWriter struct {
	handle  func(string)
	partial []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	const longest = 1 << 16
	for piece := range bytes.Lines(data) {
		if w.partial = append(w.partial, piece...); len(w.partial) > 2*longest {
			w.partial = append(w.partial[:0], w.partial[len(w.partial)-longest:]...)
		}
		if piece[len(piece)-1] == '\n' {
			w.handle(string(bytes.TrimRight(w.partial, "\r\n")))
			w.partial = w.partial[:0]
		}
	}
	return len(data), nil
}
