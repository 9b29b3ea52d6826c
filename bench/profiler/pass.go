package profiler

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/runner/worker"
)

const (
	// mostIterations is package testing's own limit.
	mostIterations = 1e9
	// pilotSeconds is how long a run must be to give a rough pace.
	pilotSeconds = 0.025
)

// pass is one subject's runs.
type pass struct {
	Subject
	// plain is set if package testing times the loop, in the unchanged binary, and not the driver.
	plain bool
	// ramp is set if package testing must also choose the count.
	ramp bool
	// setUp is the seconds that the benchmark took for one iteration, with all around it.
	setUp float64
	last  run

	profiles []*profile.Profile
	// calls were profiled. They took so many seconds on the timer and on the clock, and so many bytes.
	calls, timed, wall, bytes float64
}

// run is a sample, and the seconds that its iterations took on the timer and on the clock.
type run struct {
	worker.Sample
	count, timed, wall float64
}

func (r run) pace() float64 { return r.wall / r.count }

// runOf takes the clock's time from the driver. Without that, it is what the benchmark took beyond its set-up.
func (p *pass) runOf(s worker.Sample) run {
	if r := s.Report; r.Regular {
		return run{s, float64(r.Iterations), r.Timed.Seconds(), max(r.Wall, 1).Seconds()}
	}
	const setUps = 2.5 // package testing calls a b.N benchmark twice, and the half is for noise
	count, wall := float64(s.Iterations), max(s.Wall, 1).Seconds()
	timed := min(count*s.PerOp()/1e9, wall) // a benchmark's own ns/op may be anything
	return run{s, count, timed, max(timed, wall-setUps*p.setUp)}
}

// job runs so many iterations. The driver first runs a few more untimed, to keep a first call's cost out.
func (p *pass) job(count float64) worker.Job {
	const warmupShare = 20
	count = min(math.Ceil(count), mostIterations)
	job := worker.Job{Program: p.Program, Name: p.Name, Procs: p.Procs}
	job.Args = slices.Clone(job.Args)
	job.Request = driver.Request{Count: int(count), Laps: 1, Turns: 1}
	if p.TimedIn != "" { // the driver has the loop
		job.Benchtime = worker.Times(1)
	} else if p.ramp {
		job.Benchtime = time.Duration(math.Ceil(count * p.last.pace() * float64(time.Second))).String() // never 0s
	}
	if !p.plain {
		job.Request.Way, job.Request.Warmup = driver.Whole, int(count/warmupShare)+1
	}
	return job
}

// countFor is the count that takes so many seconds at the latest pace.
func (p *pass) countFor(seconds float64) float64 { return max(seconds/p.last.pace(), 1) }

// pilot finds the pace and the way. Load can slow its runs, and that only makes the first profiled one shorter.
func (p *pass) pilot(ctx context.Context, options Options) error {
	if err := p.climb(ctx, options); err != nil || p.TimedIn != "" {
		return err
	}
	// The line that the driver adds would show in a tiny loop, and what follows the loop is timed by package testing.
	const tinyCall, notable = 5e-9, 0.1
	driven := p.last
	if r := driven.Report; r.Regular && driven.pace() > tinyCall && r.After.Seconds() < notable*driven.wall {
		referee := pass{Subject: p.Subject}
		referee.goPlain()
		taken, err := options.runAll(ctx, []*pass{&referee}, []worker.Job{referee.job(driven.count)})
		// A rewritten loop can make its function too large to inline, and its values then move to the heap.
		if err != nil || driven.Value(worker.Allocations) <= (1+notable)*taken[0].Value(worker.Allocations) {
			return err
		}
	}
	p.goPlain()
	return p.climb(ctx, options)
}

func (p *pass) goPlain() {
	p.plain = true
	if p.Unchanged != "" {
		p.Program.Binary = p.Unchanged
	}
}

// climb raises the count as package testing does, but by the clock, since a benchmark's timer may be stopped.
func (p *pass) climb(ctx context.Context, options Options) error {
	const mostGrowth = 100
	for count := 1.0; ; count = min(p.countFor(2*pilotSeconds), mostGrowth*p.last.count) {
		taken, err := options.runAll(ctx, []*pass{p}, []worker.Job{p.job(count)})
		if err != nil {
			return err
		}
		if count == 1 {
			p.setUp = taken[0].Wall.Seconds()
		}
		p.last = p.runOf(taken[0])
		if p.last.wall >= pilotSeconds || p.last.count >= mostIterations || !p.plain && !p.last.Report.Regular {
			return p.checkPace()
		}
	}
}

// checkPace refuses a loop that is faster than any processor. A busy machine cannot make it so.
func (p *pass) checkPace() error {
	const partOfACycle = 0.1e-9
	if p.last.count >= mostIterations && p.last.pace() < partOfACycle {
		return fmt.Errorf("%s does not run for longer with more iterations, so it cannot be profiled", p.title())
	}
	return nil
}

// title names the subject in an error.
func (p *pass) title() string {
	if p.Build == "" {
		return p.Name
	}
	return p.Name + " in " + p.Build
}

// add takes in a run under the CPU profiler.
func (p *pass) add(s worker.Sample, cpu *profile.Profile) error {
	// RunParallel sizes its batches by the run before. With a fixed count it hands out the iterations one by one.
	const showsBatches = 10e-6
	p.last = p.runOf(s)
	if p.plain && !p.ramp && p.last.pace() < showsBatches && calls(cpu, "testing.(*B).RunParallel") {
		p.ramp, p.profiles, p.calls, p.timed, p.wall, p.bytes = true, nil, 0, 0, 0, 0
		return nil
	}
	profiled := p.last.count
	if p.plain {
		profiled = newDigest(p.Subject, cpu).callsBehind(cpu, p.last, p.ramp)
	} else if s.Report.CPU > 0 {
		rescale(cpu, s.Report.CPU)
	}
	p.profiles, p.calls, p.wall = append(p.profiles, cpu), p.calls+profiled, p.wall+p.last.wall
	p.timed += profiled * p.last.timed / p.last.count
	p.bytes += profiled * s.Value(worker.Bytes)
	return p.checkPace()
}

// callsBehind is the iterations in a profile of a whole process. They are more than those of its result,
// since package testing tries other counts first.
func (d *digest) callsBehind(cpu *profile.Profile, r run, ramp bool) float64 {
	if !ramp {
		if d.loop == onLoop || r.count == 1 {
			return r.count
		}
		return r.count + 1
	}
	// The counts of a ramp are not told. Its time in the loop is the benchmark's, less that of the set-ups.
	d.addTime(cpu, 1)
	return r.count * max((r.Wall.Seconds()-d.SetUp)/r.timed, 1)
}
