// Package profiler finds where a benchmark spends its time and its bytes, for one call and line by line.
//
// It runs a case as the runner does, in a live process that takes turns, with Go's
// profiler on. The two sides of a pair take turns with each other, so a machine that changes
// speed slows both alike. Dividing by the iterations then gives figures that can be subtracted.
package profiler

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"puzzlebench/bench/build"
	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/worker"
)

// Subject is a case to profile.
type Subject struct {
	results.Key
	Program worker.Program
	Env     []string
	// Calls is the number of operations in one iteration; 0 means one.
	Calls int
	// TimedIn, if set, is the function under which all timed work runs. Otherwise the source shows the timed loop.
	TimedIn string
	// Source reads a file that the profile names.
	Source func(path string) ([]byte, error)
	// Decisions, if set, asks the compiler about some packages.
	Decisions func(ctx context.Context, packages []string) ([]build.Decision, error)
}

// Result is a profile, and the files that go tool pprof opens.
type Result struct {
	*results.Profile
	CPU, Allocations []byte
}

// Options say how to profile.
type Options struct {
	// Duration is how long each subject runs.
	Duration time.Duration
	Scratch  string
	Limits   worker.Limits
	// Assembly asks for that of the hottest functions.
	Assembly bool
}

// pass is one subject's run under one profiler.
type pass struct {
	Subject
	worker *worker.Worker
	path   string
	// iterations counts all that ran in turns, and repeats the turns for which package testing first ran one more.
	iterations, repeats float64
	// timed is the nanoseconds for which the timer ran.
	timed float64
	last  worker.Sample
	spent time.Duration
	next  int
	// steady is set once the count must not grow.
	steady bool
}

func newPass(s Subject, options Options, asked driver.Profile) *pass {
	asked.Path = filepath.Join(options.Scratch, "profile-"+rand.Text())
	spec := worker.Spec{
		Program: s.Program,
		Name:    s.Name,
		Procs:   s.Procs,
		CaseEnv: s.Env,
		Limits:  options.Limits,
		Profile: asked,
	}
	return &pass{Subject: s, worker: worker.New(spec), path: asked.Path, next: 1}
}

// take runs a turn, and sets the next to last about so long.
func (p *pass) take(ctx context.Context, length time.Duration) error {
	const mostGrowth, mostIterations = 100, 1e9
	sample, err := p.worker.Take(ctx, worker.Turn{Iterations: p.next, Inspect: p.Program.Driver == worker.NoDriver})
	if err != nil {
		return fmt.Errorf("%s: %w", p.Name, err)
	}
	n := float64(sample.Iterations)
	if p.Program.Driver == worker.NoDriver { // each turn's process writes the profile anew
		p.iterations, p.repeats, p.timed = 0, 0, 0
	}
	if n > 1 && p.Program.Driver != worker.Continuous {
		p.repeats++
	}
	timed := min(sample.PerOp()*n*float64(max(p.Calls, 1)), float64(sample.Wall))
	p.iterations, p.timed = p.iterations+n, p.timed+timed
	before := p.last
	p.last, p.spent = sample, p.spent+sample.Wall
	// Set-up is done for every turn, so turns grow until it is a small part of them.
	wanted := max(float64(length), min(4*(float64(sample.Wall)-timed), float64(time.Second)))
	growth := min(wanted/max(timed, 1), mostGrowth)
	// But where the clock has followed the count, what is not timed is part of each iteration.
	if before.Iterations > 0 && n >= 4*float64(before.Iterations) && sample.Wall > 3*before.Wall &&
		sample.Wall > length {
		p.steady = timed < float64(sample.Wall)/4
	}
	if sample.Wall > length && timed < float64(sample.Wall)/4 && n < mostGrowth {
		growth = min(growth, 4)
	}
	if growth > 2 && !p.steady {
		p.next = int(min(math.Ceil(n*growth), mostIterations))
	}
	return nil
}

// finish ends the process and reads what it wrote.
func (p *pass) finish(ctx context.Context) (*profile.Profile, error) {
	used := p.worker.CPUTime()
	p.worker.Close(ctx)
	text, err := os.ReadFile(p.path)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%s wrote no profile", p.Name))
	}
	parsed, err := profile.ParseData(text)
	if err == nil && parsed.PeriodType.Type == "cpu" && used > 0 {
		rescale(parsed, used)
	}
	return parsed, err
}

// rescale makes a CPU profile add up to the time that was used. Linux sends at most
// one signal a tick of its clock, which may be fewer than the profiler asked for.
func rescale(p *profile.Profile, used time.Duration) {
	samples := int64(0)
	for _, s := range p.Sample {
		samples += s.Value[0]
	}
	p.Period = int64(used) / max(samples, 1)
	for _, s := range p.Sample {
		s.Value[1] = s.Value[0] * p.Period
	}
}

// Profile profiles some subjects side by side.
func Profile(ctx context.Context, subjects []Subject, options Options) ([]Result, error) {
	hertz := 100
	if runtime.GOOS == "linux" { // only there can the true rate be checked
		hertz = 1000
	}
	var passes []*pass
	for _, s := range subjects {
		passes = append(passes, newPass(s, options, driver.Profile{Hertz: hertz}))
		defer passes[len(passes)-1].worker.Close(ctx)
	}
	for {
		behind := slices.MinFunc(passes, func(a, b *pass) int { return cmp.Compare(a.spent, b.spent) })
		if behind.spent >= options.Duration {
			break
		}
		// A turn spans many ticks of the profiler and several collections, and
		// still few changes of the machine's speed.
		length := 30 * time.Millisecond
		if behind.Program.Driver == worker.NoDriver {
			length = options.Duration
		}
		if err := behind.take(ctx, length); err != nil {
			return nil, err
		}
	}
	var taken []Result
	for _, p := range passes {
		result, err := p.conclude(ctx, options)
		if err != nil {
			return nil, err
		}
		taken = append(taken, result)
	}
	return taken, nil
}

func (p *pass) conclude(ctx context.Context, options Options) (Result, error) {
	cpu, err := p.finish(ctx)
	if err != nil {
		return Result{}, err
	}
	d := newDigest(p.Subject, cpu)
	if d.addTime(cpu, p) == 0 {
		return Result{}, fmt.Errorf("the profile of %s holds no samples of its timed loop; raise --duration", p.Name)
	}
	// Recording allocations would distort the times, so that has a pass of its own.
	const wantedSamples = 20_000
	iterations := max(p.last.Iterations, 1)
	allocated := p.last.Value(worker.Bytes) * float64(iterations*max(p.Calls, 1))
	second := newPass(p.Subject, options, driver.Profile{Bytes: int(max(allocated/wantedSamples, 1))})
	defer second.worker.Close(ctx)
	second.next = iterations
	if allocated == 0 {
		second.next = 1
	}
	if err := second.take(ctx, 0); err != nil {
		return Result{}, err
	}
	allocations, err := second.finish(ctx)
	if err != nil {
		return Result{}, err
	}
	d.addBytes(allocations, second, allocated > 0)
	if err := d.annotate(ctx, options.Assembly); err != nil {
		return Result{}, err
	}
	var cpuFile, allocationsFile bytes.Buffer
	err = errors.Join(cpu.Write(&cpuFile), allocations.Compact().Write(&allocationsFile))
	return Result{d.Profile, cpuFile.Bytes(), allocationsFile.Bytes()}, err
}
