// Package runner measures a suite of benchmarks into a run folder, so that the numbers hold on a noisy machine.
// It knows no puzzle.
//
// A sample is one run of a benchmark's own loop in a fresh process, and its figure is that run's mean. Nothing is
// left out of it. Rivals meet the same noise because their loops pause every 0.1 ms and hand a baton round. What a
// pause would falsify takes whole runs instead, one after another.
//
// A run has three stages. The pilot tries each case, cheapest first, and admits it if the budget holds six samples of
// it. The plan records how each is to be sampled. The rounds then follow package schedule, and append their samples
// to the folder, which is also all the state that resuming needs.
package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"puzzlebench/bench/host"
	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/runner/worker"
	"puzzlebench/bench/stats"
)

// Suite is what to measure.
type Suite struct {
	// Run describes it, and has no plan yet.
	Run      *results.Run
	Programs map[Source]*Programs
	Cases    []results.Case
	// Units are metadata lines that the binaries printed, and Warnings what their building raised.
	Units, Warnings []string
	// Scrub, if set, makes what a benchmark said fit to publish.
	Scrub func(string) string
}

// Source is one package in one build.
type Source struct{ Build, Package string }

// SourceOf returns the source of a case.
func SourceOf(key results.Key) Source { return Source{key.Build, key.Package} }

// Programs is a source's test binary.
type Programs struct {
	worker.Program
	// Unchanged is the package's test binary as go test builds it. It is empty if all its benchmarks are generated.
	Unchanged string
	// Link returns Binary or Unchanged in a layout, counted from 1, which it links when that is first wanted.
	// It is nil where the source has only one layout.
	Link func(ctx context.Context, binary string, layout int) (string, error)
	// Layouts are the same code, linked in other orders. There are none where it has no rival.
	Layouts []string
}

// Options control a run.
type Options struct {
	schedule.Settings
	// EveryControl measures each case against itself, and not just one of each group.
	EveryControl bool
	// WholeCurves is set if the user gave no budget. No curve of a problem is then cut for lack of time.
	WholeCurves bool
	// Started is when the budget began to run.
	Started time.Time
	// Afterwards is what the budget must keep for other work than the report.
	Afterwards time.Duration
	// Deadline ends a process that gives no sample for so long; 0 derives it from the budget.
	Deadline time.Duration
	// MemoryLimit is the most resident bytes of all live processes; 0 sets none.
	MemoryLimit uint64
	// Progress, if set, is told how the run is going.
	Progress func(Progress)
}

// Progress is the state of a run.
type Progress struct {
	Stage string
	// Fraction is of the whole run.
	Fraction float64
	// Left is the most that it may still take, or 0 if that is not yet known.
	Left time.Duration
}

// RefusalError is the error of a run that measured nothing because of what it was asked.
type RefusalError struct{ reason string }

func (e *RefusalError) Error() string { return e.reason }

// Refuse returns a [RefusalError].
func Refuse(format string, args ...any) error { return &RefusalError{fmt.Sprintf(format, args...)} }

// Budget is the wall time to fit into.
func (o Options) Budget() time.Duration { return duration(o.BudgetSeconds) }

// Limits are those of a case's processes. The deadline is by default the longest call that the budget could hold.
func (o Options) Limits() worker.Limits {
	const shortest = 10 * time.Second
	limits := worker.Limits{Deadline: o.Deadline, Memory: o.MemoryLimit}
	if o.Deadline == 0 {
		limits.Deadline = max(o.Budget()/(stats.FewestSamples+1), shortest)
	}
	return limits
}

func duration(seconds float64) time.Duration {
	return time.Duration(min(seconds, 1e9) * float64(time.Second))
}

// Run measures a suite into folder, or goes on with the run that is in it.
// When ctx ends it returns ctx's error, with every whole round kept and no process left.
func Run(ctx context.Context, suite Suite, folder *store.Folder, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	return run(ctx, suite, folder, options, realMachine{host.NewClock(ctx, options.Started)})
}

// machine is all that a session needs of the world, so tests can give it a fake clock and fake processes.
type machine interface {
	// Now is the time since the budget began to run.
	Now() time.Duration
	run(context.Context, []worker.Job, worker.Limits) ([]worker.Result, error)
	walk(context.Context, worker.Program, worker.Tour, worker.Limits) (worker.Sights, error)
}

type realMachine struct{ *host.Clock }

func (realMachine) run(ctx context.Context, jobs []worker.Job, limits worker.Limits) ([]worker.Result, error) {
	core := host.Core()
	for i := range jobs {
		jobs[i].Request.Core = core
	}
	return worker.Run(ctx, jobs, limits)
}

func (realMachine) walk(ctx context.Context, p worker.Program, t worker.Tour, l worker.Limits) (worker.Sights, error) {
	return p.Walk(ctx, t, l)
}

type session struct {
	Suite
	options  Options
	machine  machine
	folder   *store.Folder
	log      *store.Log
	cases    map[results.Key]results.Case
	prepared map[results.Key]results.Preparation
	// shift is the seconds spent before the run was resumed, less those that a case hung.
	shift float64
}

func run(ctx context.Context, suite Suite, folder *store.Folder, options Options, m machine) error {
	s := &session{
		Suite: suite, options: options, machine: m, folder: folder, log: store.NewLog(folder),
		cases: map[results.Key]results.Case{}, prepared: map[results.Key]results.Preparation{},
	}
	for _, c := range suite.Cases {
		s.cases[c.Key] = c
	}
	if suite.Scrub != nil {
		s.log.Scrub = suite.Scrub
	}
	load := host.WatchLoad()
	recorded, err := s.open(ctx)
	if err == nil {
		err = s.rounds(ctx, recorded)
	}
	if recorded == nil || err != nil && ctx.Err() == nil {
		return err
	}
	if warning := load(); warning != "" {
		s.log.Warning(warning)
	}
	if err == nil {
		return s.log.End()
	}
	return errors.Join(err, s.log.Flush())
}

// open returns what is recorded so far, after a pilot of the cases that the plan lacks.
func (s *session) open(ctx context.Context) (*results.File, error) {
	was := s.folder.Run
	if was != nil {
		if err := CheckSameRun(was, s.Run); err != nil {
			return nil, err
		}
	}
	if was != nil && was.Plan != nil {
		return s.resume(ctx)
	}
	if err := s.folder.Begin(s.Run); err != nil {
		return nil, err
	}
	for _, unit := range s.Units {
		s.log.Unit(unit)
	}
	for _, warning := range append(host.Warnings(), s.Warnings...) {
		s.log.Warning(warning)
	}
	oneBuild := !slices.ContainsFunc(s.Cases, func(c results.Case) bool { return c.Build != "" })
	return s.pilot(ctx, s.Cases, &results.Plan{ControlsInPlace: oneBuild && !s.options.EveryControl}, 0)
}

func (s *session) prepare(key results.Key, draw int) results.Preparation {
	if _, done := s.prepared[key]; !done && s.cases[key].Prepare != nil {
		s.prepared[key] = s.cases[key].Prepare(draw)
	}
	return s.prepared[key]
}

// job says which process runs a case in a layout, which is 0 for the binary as it was linked.
func (s *session) job(key results.Key, layout int) worker.Job {
	programs := s.Programs[SourceOf(key)]
	job := worker.Job{Program: programs.Program, Name: key.Name, Procs: key.Procs}
	job.Env = append(s.prepare(key, 0).Env, job.Env...)
	if layout > 0 && len(programs.Layouts) > 0 {
		job.Binary = programs.Layouts[layout-1]
	}
	return job
}

func (s *session) spent() float64 { return s.shift + s.machine.Now().Seconds() }

// left is the seconds that the budget still has for measuring, with some set aside for the report.
func (s *session) left() float64 {
	const reportPerCase, mostForReport = 0.012, 0.2
	budget := s.options.BudgetSeconds
	return budget - s.spent() - s.options.Afterwards.Seconds() - min(
		float64(len(s.Cases))*reportPerCase,
		mostForReport*budget,
	)
}

func (s *session) show(stage string, left float64) {
	if left = max(left, 0); s.options.Progress != nil {
		s.options.Progress(Progress{stage, s.spent() / max(s.spent()+left, 1e-9), duration(left)})
	}
}
