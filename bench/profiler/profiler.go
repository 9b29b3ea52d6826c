// Package profiler finds where a benchmark spends its time and its bytes, for one call and line by line.
//
// It runs a case as the runner does, with Go's profiler on for just the steady part of the loop. The two sides of a
// pair hand each other a baton, so a machine that changes speed slows both alike. Dividing by the iterations then
// gives figures that can be subtracted. A second pass records the allocations, which would distort the first.
package profiler

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/google/pprof/profile"

	"puzzlebench/bench/build"
	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/runner/worker"
)

// Subject is a case to profile.
type Subject struct {
	results.Key
	Program worker.Program
	// TimedIn, if set, is the function under which all timed work runs. Otherwise the source shows the timed loop.
	TimedIn string
	// Locate gives the real path of a file that the profile names, and Source reads it there.
	Locate func(name string) string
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
	// Scrub makes a path or a message fit to publish.
	Scrub func(string) string
	// Assembly asks for that of the hottest functions.
	Assembly bool
}

// pass is one subject's runs under the CPU profiler.
type pass struct {
	Subject
	step     results.Step
	profiles []*profile.Profile
	// calls were profiled. They took so many seconds on the timer and on the clock, and so many bytes.
	calls, timed, wall, bytes float64
}

// Profile profiles some subjects side by side.
func Profile(ctx context.Context, subjects []Subject, options Options) ([]Result, error) {
	var passes []*pass
	for _, s := range subjects {
		step, err := runner.Try(ctx, worker.Job{Program: s.Program, Name: s.Name, Procs: s.Procs}, options.Limits)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		}
		passes = append(passes, &pass{Subject: s, step: step})
	}
	// The pilot's pace is rough, so the time is made up in a few goes.
	const nearly = 0.9
	wanted := options.Duration.Seconds()
	for slices.ContainsFunc(passes, func(p *pass) bool { return p.wall < nearly*wanted }) {
		if err := sampleCPU(ctx, passes, options); err != nil {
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

// job runs the subject for about so many seconds.
func (p *pass) job(seconds float64) worker.Job {
	step, count := p.step, p.step.Iterations
	if !step.Fixed {
		count = max(count, int(min(seconds/step.CallSeconds, schedule.MostIterations)))
	}
	job := worker.Job{Program: p.Program, Name: p.Name, Procs: p.Procs}
	job.Args = slices.Clone(job.Args)
	return runner.JobOf(job, &step, step.Warmups+p.leastWarmups(), count)
}

// leastWarmups keeps a first call's cost out, which an unchanged loop spreads over its run as go test does.
func (p *pass) leastWarmups() int {
	if p.isUnchanged() {
		return 0
	}
	return int(math.Ceil(schedule.Tuning.Pilot / p.step.CallSeconds))
}

func (p *pass) isPlain() bool { return p.step.Way == string(driver.Plain) }

func (p *pass) isUnchanged() bool { return p.isPlain() || p.step.Way == string(driver.Bare) }

func (o Options) newPath() string { return filepath.Join(o.Scratch, "profile-"+rand.Text()) }

// sampleCPU runs every pass once more.
func sampleCPU(ctx context.Context, passes []*pass, options Options) error {
	// A turn spans many ticks of the profiler and several collections, and still few changes of the machine's speed.
	const turn, leastShare = 0.03, 0.25
	wanted := options.Duration.Seconds()
	seconds := max(wanted-passes[0].wall, leastShare*wanted)
	var jobs []worker.Job
	for _, p := range passes {
		job := p.job(seconds)
		job.Request.CPUProfile = options.newPath()
		if p.isPlain() {
			job.Args = append(job.Args, "-test.cpuprofile="+job.Request.CPUProfile)
		}
		jobs = append(jobs, job)
	}
	heats := slices.Collect(slices.Chunk(jobs, 1))
	if len(jobs) > 1 && runtime.GOOS == "linux" && !slices.ContainsFunc(passes, (*pass).isUnchanged) {
		laps := int(math.Ceil(seconds / turn))
		for i := range jobs {
			jobs[i].Request.Way, jobs[i].Request.Laps, jobs[i].Request.Turns = driver.Paused, laps, laps
		}
		heats = [][]worker.Job{jobs}
	}
	taken, err := runHeats(ctx, heats, options)
	if err != nil && len(heats) < len(jobs) { // they may be unable to be alive together
		for i := range jobs {
			jobs[i].Request.Way = driver.Whole
		}
		taken, err = runHeats(ctx, slices.Collect(slices.Chunk(jobs, 1)), options)
	}
	for i := 0; err == nil && i < len(passes); i++ {
		err = passes[i].add(taken[i], jobs[i].Request.CPUProfile)
	}
	return err
}

func runHeats(ctx context.Context, heats [][]worker.Job, options Options) (samples []worker.Sample, _ error) {
	const patience = 10
	limits := options.Limits
	limits.Deadline = max(limits.Deadline, patience*options.Duration)
	for _, jobs := range heats {
		taken, err := worker.Run(ctx, jobs, limits)
		if err != nil {
			return nil, err
		}
		for i, result := range taken {
			if result.Outcome.Kind != "" {
				return nil, fmt.Errorf("%s: %s", jobs[i].Name, result.Outcome.Reason)
			}
			samples = append(samples, result.Sample)
		}
	}
	return samples, nil
}

func (p *pass) add(s worker.Sample, path string) error {
	cpu, err := p.read(path)
	if err != nil {
		return err
	}
	calls, wall := float64(s.Iterations), s.Report.Wall
	if p.isPlain() {
		wall = s.Wall
	} else if s.Report.CPU > 0 {
		rescale(cpu, s.Report.CPU)
	}
	p.profiles, p.calls, p.wall = append(p.profiles, cpu), p.calls+calls, p.wall+wall.Seconds()
	p.timed += min(calls*s.PerOp()/1e9, wall.Seconds())
	p.bytes += calls * s.Value(worker.Bytes)
	p.step.CallSeconds = max(wall, time.Microsecond).Seconds() / calls
	if p.step.Fixed && wall < time.Millisecond {
		return fmt.Errorf("%s does not run for longer with more iterations, so it cannot be profiled", p.Name)
	}
	return nil
}

func (p *pass) read(path string) (*profile.Profile, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s wrote no profile", p.Name)
	}
	return profile.ParseData(text)
}

// rescale makes a CPU profile add up to the time that was used. Linux sends at most
// one signal a tick of its clock, which may be fewer than the profiler asked for.
func rescale(p *profile.Profile, used time.Duration) {
	p.Period = int64(used) / max(sampleCount(p), 1)
	for _, s := range p.Sample {
		s.Value[1] = s.Value[0] * p.Period
	}
}

func sampleCount(p *profile.Profile) (samples int64) {
	for _, s := range p.Sample {
		samples += s.Value[0]
	}
	return samples
}

// sampleAllocations runs long enough to meet an allocation that is rare.
func (p *pass) sampleAllocations(ctx context.Context, options Options) (*profile.Profile, error) {
	const wantedSamples, shareOfDuration = 20_000, 0.2
	seconds := shareOfDuration * options.Duration.Seconds()
	if p.bytes == 0 {
		seconds = 0
	}
	job, path := p.job(seconds), options.newPath()
	job.Request.MemoryRate = int(max(p.bytes/p.calls*float64(job.Request.Count)/wantedSamples, 1))
	if p.isPlain() {
		job.Args = append(
			job.Args, "-test.memprofile="+path, "-test.memprofilerate="+strconv.Itoa(job.Request.MemoryRate),
		)
	} else {
		job.Request.MemoryProfile = path
	}
	taken, err := runHeats(ctx, [][]worker.Job{{job}}, options)
	if err != nil {
		return nil, err
	}
	p.bytes = min(p.bytes, p.calls*taken[0].Value(worker.Bytes)) // the CPU profiler allocates too
	return p.read(path)
}

func (p *pass) conclude(ctx context.Context, options Options) (Result, error) {
	cpu, err := profile.Merge(p.profiles)
	if err != nil {
		return Result{}, err
	}
	d := newDigest(p.Subject, cpu)
	d.Seconds = p.timed / p.calls
	if d.addTime(cpu, p.calls) == 0 {
		return Result{}, fmt.Errorf("the profile of %s holds no samples of its timed loop; raise --duration", p.Name)
	}
	allocations, err := p.sampleAllocations(ctx, options)
	if err != nil {
		return Result{}, err
	}
	d.addBytes(allocations, p.bytes/p.calls)
	if err := d.annotate(ctx, options.Assembly); err != nil {
		return Result{}, err
	}
	for i, remark := range d.Remarks {
		d.Remarks[i] = options.Scrub(remark)
	}
	scrubPaths(cpu, options.Scrub)
	scrubPaths(allocations, options.Scrub)
	var cpuFile, allocationsFile bytes.Buffer
	err = errors.Join(cpu.Write(&cpuFile), allocations.Compact().Write(&allocationsFile))
	return Result{d.Profile, cpuFile.Bytes(), allocationsFile.Bytes()}, err
}

func scrubPaths(p *profile.Profile, scrub func(string) string) {
	for _, f := range p.Function {
		f.Filename = scrub(f.Filename)
	}
	for _, m := range p.Mapping {
		m.File = filepath.Base(m.File)
	}
}
