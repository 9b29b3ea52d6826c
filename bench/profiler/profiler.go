// Package profiler finds where a benchmark spends its time and its bytes, for one call and line by line.
//
// It runs a case as the runner does, with Go's profiler on for just the steady part of the loop. The two sides of a
// pair hand each other a baton, so a machine that changes speed slows both alike. Dividing by the iterations then
// gives figures that can be subtracted. A second pass records the allocations, which would distort the first.
//
// A loop that the driver cannot time, or that allocates more once it is rewritten, runs in the unchanged test binary.
// That profile covers the whole process, and the source tells which of its samples belong to the timed loop.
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
	"slices"
	"strconv"
	"strings"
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
	// Unchanged, if set, is the path of the package's test binary as go test builds it.
	Unchanged string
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

// Profile profiles some subjects side by side.
func Profile(ctx context.Context, subjects []Subject, options Options) ([]Result, error) {
	var passes []*pass
	for _, s := range subjects {
		p := &pass{Subject: s}
		if err := p.pilot(ctx, options); err != nil {
			return nil, err
		}
		passes = append(passes, p)
	}
	// The time is made up in a few runs. It is the clock's, so a busy machine gives fewer samples and takes no longer.
	const nearly = 0.9
	for {
		wanting := slices.DeleteFunc(slices.Clone(passes),
			func(p *pass) bool { return p.wall >= nearly*options.Duration.Seconds() })
		if len(wanting) == 0 {
			break
		}
		if err := sampleCPU(ctx, wanting, options); err != nil {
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

func (o Options) newPath() string { return filepath.Join(o.Scratch, "profile-"+rand.Text()) }

// sampleCPU runs some passes once more, for about as long each.
func sampleCPU(ctx context.Context, passes []*pass, options Options) error {
	// A call's cost may grow with the count, so a run is never far longer than the one before.
	const mostGrowth, leastShare = 8, 0.25
	wanted := options.Duration.Seconds()
	seconds := max(wanted-passes[0].wall, leastShare*wanted)
	for _, p := range passes {
		seconds = min(seconds, mostGrowth*max(p.last.wall, pilotSeconds))
	}
	var jobs []worker.Job
	for _, p := range passes {
		job := p.job(p.countFor(seconds))
		job.Request.CPUProfile = options.newPath()
		if p.plain {
			job.Args = append(job.Args, "-test.cpuprofile="+job.Request.CPUProfile)
		}
		jobs = append(jobs, job)
	}
	var taken []worker.Sample
	if len(jobs) > 1 && driver.CanPause && !slices.ContainsFunc(passes, func(p *pass) bool { return p.plain }) {
		taken, _ = options.runAll(ctx, passes, inTurns(jobs, seconds)) // they may be unable to be alive together
	}
	for i := len(taken); i < len(jobs); i++ {
		alone, err := options.runAll(ctx, passes[i:i+1], jobs[i:i+1])
		if err != nil {
			return err
		}
		taken = append(taken, alone[0])
	}
	for i, p := range passes {
		cpu, err := p.read(jobs[i].Request.CPUProfile)
		if err != nil {
			return err
		}
		if err := p.add(taken[i], cpu); err != nil {
			return err
		}
	}
	return nil
}

// inTurns makes some jobs of so many seconds hand each other a baton.
func inTurns(jobs []worker.Job, seconds float64) []worker.Job {
	// A turn spans many ticks of the profiler and several collections, and still few changes of the machine's speed.
	const turn = 0.03
	jobs, laps := slices.Clone(jobs), int(math.Ceil(seconds/turn))
	for i := range jobs {
		jobs[i].Request.Way, jobs[i].Request.Laps, jobs[i].Request.Turns = driver.Paused, laps, laps
	}
	return jobs
}

// runAll runs a job of each pass, all at once.
func (o Options) runAll(ctx context.Context, passes []*pass, jobs []worker.Job) (samples []worker.Sample, _ error) {
	const patience = 10
	limits := o.Limits
	limits.Deadline = max(limits.Deadline, patience*o.Duration)
	taken, err := worker.Run(ctx, jobs, limits)
	if err != nil {
		return nil, err
	}
	for i, result := range taken {
		if result.Outcome.Kind != "" {
			return nil, fmt.Errorf("%s: %s", passes[i].title(), result.Outcome.Reason)
		}
		samples = append(samples, result.Sample)
	}
	return samples, nil
}

func (p *pass) read(path string) (*profile.Profile, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s wrote no profile", p.title())
	}
	return profile.ParseData(text)
}

// calls reports whether a profile met a function, or a function literal within it.
func calls(p *profile.Profile, function string) bool {
	return slices.ContainsFunc(p.Function,
		func(f *profile.Function) bool { return strings.HasPrefix(f.Name, function) })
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
	job, path := p.job(p.countFor(seconds)), options.newPath()
	job.Request.MemoryRate = int(max(p.bytes/p.calls*float64(job.Request.Count)/wantedSamples, 1))
	if p.plain {
		job.Args = append(
			job.Args, "-test.memprofile="+path, "-test.memprofilerate="+strconv.Itoa(job.Request.MemoryRate),
		)
	} else {
		job.Request.MemoryProfile = path
	}
	taken, err := options.runAll(ctx, []*pass{p}, []worker.Job{job})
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
		return Result{}, fmt.Errorf("the profile of %s holds no samples of its timed loop; raise --duration", p.title())
	}
	allocations, err := p.sampleAllocations(ctx, options)
	if err != nil {
		return Result{}, err
	}
	d.addBytes(allocations, p.bytes/p.calls)
	if err := d.annotate(ctx, options.Assembly); err != nil {
		return Result{}, err
	}
	d.spellAsInTheSource()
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
