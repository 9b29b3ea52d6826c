// Package host knows the operating system: what machine this is, how busy it is, and how to watch and end a child.
//
// Only Linux tells everything. The build tag puzzlebench_portable makes it tell no more than macOS does, so that the
// path which macOS takes can be tested there.
package host

import (
	"context"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"puzzlebench/bench/results"
)

// Machine describes the machine that this process runs on.
func Machine() results.Machine {
	return results.Machine{
		OS: runtime.GOOS, Arch: runtime.GOARCH, CPU: strings.Join(strings.Fields(cpuName()), " "),
		Cores: runtime.NumCPU(), Procs: runtime.GOMAXPROCS(0), L2: cacheBytes(2), L3: cacheBytes(3),
	}
}

// Usage is what a process that has ended used.
type Usage struct {
	// CPU is the time of all its threads.
	CPU time.Duration
	// Peak is the most memory that it held, or 0 if that is not known.
	Peak uint64
}

// Wait is cmd.Wait, and also tells what the process used, however it ended.
func Wait(cmd *exec.Cmd) (Usage, error) {
	peak := watchPeak(cmd)
	err := cmd.Wait()
	used := Usage{Peak: peak()}
	if ended := cmd.ProcessState; ended != nil {
		used.CPU = ended.UserTime() + ended.SystemTime()
	}
	return used, err
}

// Clock tells the time that this process has been awake. A suspended laptop or a stopped job uses none of it.
type Clock struct {
	mutex sync.Mutex
	last  time.Time
	awake time.Duration
}

// A clock is read at every beat, so a far longer gap means that the process was not running.
const beat, longestGap = 250 * time.Millisecond, 2 * time.Second

// NewClock returns a clock that started at a given time, and runs until ctx ends.
func NewClock(ctx context.Context, started time.Time) *Clock {
	c := &Clock{last: time.Now(), awake: time.Since(started)}
	go func() {
		for beats := time.Tick(beat); ctx.Err() == nil; <-beats {
			c.Now()
		}
	}()
	return c
}

// Now returns the time awake.
func (c *Clock) Now() time.Duration { return c.at(time.Now()) }

func (c *Clock) at(now time.Time) time.Duration {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	gap := max(now.Sub(c.last), 0)
	c.last = c.last.Add(gap)
	if gap > longestGap {
		gap = beat
	}
	c.awake += gap
	return c.awake
}
