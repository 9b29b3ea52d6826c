// Package runner measures a suite of benchmarks into a run folder, so that the numbers hold on a noisy machine.
// It knows no puzzle.
//
// A measurement passes through these types:
//
//	results.Case     one benchmark in one build, as package suite lists it
//	trial            what a probe learned by running it alone; the pilot admits it if the budget holds six samples
//	results.Step     how the plan has it sampled, in a results.PlannedGroup with its rivals
//	schedule.Part    one run of it, in the schedule.Round that package schedule wants next
//	worker.Job       the process that makes that run
//	worker.Sample    what that printed, which is appended to the folder as one line
//	results.Cell     all its lines as they are read back, by a report or to resume
//
// A sample is one run of a benchmark's own loop in a fresh process, and its figure is that run's mean. The plain way
// to take one is a whole run of the package's unchanged test binary, as go test makes it. That is the pilot, the long
// run, and the referee. The sharp way has close rivals pause every 0.1 ms and hand a baton round, so that they meet the
// same noise. It is used only while it agrees with the referee. Against a far slower rival, a problem's sample is the
// mean of a few such runs, before that rival's and after it.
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
}

// Options control a run.
type Options struct {
	schedule.Settings
	// EveryControl measures each case against itself, and not just one of each group.
	EveryControl bool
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
	limits := worker.Limits{Deadline: o.Deadline, Memory: o.MemoryLimit}
	if o.Deadline == 0 {
		limits.Deadline = max(o.Budget()/(stats.FewestSamples+1), duration(tuning.ShortestDeadline))
	}
	return limits
}

// patienceFor is how long to wait for a process that should take so many seconds.
func patienceFor(expected float64) time.Duration {
	return duration(tuning.Patience*expected + tuning.LeastPatience)
}

// limitsFor are those of such a process. Only the user's own deadline can be shorter than it needs.
func (s *session) limitsFor(expected float64) worker.Limits {
	limits := s.options.Limits()
	if s.options.Deadline == 0 {
		limits.Deadline = max(limits.Deadline, patienceFor(expected))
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
	runAll(context.Context, worker.Program, worker.Selection, worker.Limits) (worker.Output, error)
}

type realMachine struct{ *host.Clock }

func (realMachine) run(ctx context.Context, jobs []worker.Job, limits worker.Limits) ([]worker.Result, error) {
	return worker.Run(ctx, jobs, limits)
}

func (realMachine) runAll(
	ctx context.Context,
	p worker.Program,
	s worker.Selection,
	l worker.Limits,
) (worker.Output, error) {
	return p.RunAll(ctx, s, l)
}

type session struct {
	Suite
	options  Options
	machine  machine
	folder   *store.Folder
	log      *store.Log
	schedule *schedule.Schedule
	cases    map[results.Key]results.Case
	prepared map[drawnCase]results.Preparation
	// reached is the most iterations that a whole run of a case has had, for each one that was planned.
	reached map[results.Key]float64
	// shift is the seconds spent before the run was resumed, less those of linking and of cases that hung.
	shift float64
	// narrowed is the seconds spent on quoted ratios, beyond the samples that are owed.
	narrowed float64
	// core is where the driver starts the processes of a round, and of its referee.
	core int
}

// drawnCase is a case with one round's inputs.
type drawnCase struct {
	results.Key
	draw int
}

func run(ctx context.Context, suite Suite, folder *store.Folder, options Options, m machine) error {
	s := &session{
		Suite: suite, options: options, machine: m, folder: folder, log: store.NewLog(folder),
		cases: map[results.Key]results.Case{}, prepared: map[drawnCase]results.Preparation{},
		reached: map[results.Key]float64{},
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
	if _, listed := s.cases[key]; !listed { // it is on one core by the runner's own choice
		key = s.onAllCores(key)
	}
	id := drawnCase{key, draw}
	if _, done := s.prepared[id]; !done && s.cases[key].Prepare != nil {
		s.prepared[id] = s.cases[key].Prepare(draw)
	}
	return s.prepared[id]
}

func (s *session) onAllCores(key results.Key) results.Key {
	i := slices.IndexFunc(s.Cases,
		func(c results.Case) bool { return c.Name == key.Name && SourceOf(c.Key) == SourceOf(key) })
	return s.Cases[i].Key
}

// job runs a case on a draw of inputs, in the binary that has the driver.
func (s *session) job(key results.Key, draw int) worker.Job {
	job := worker.Job{Program: s.Programs[SourceOf(key)].Program, Name: key.Name, Procs: key.Procs}
	job.Env = slices.Concat(s.prepare(key, draw).Env, job.Env)
	return job
}

func (s *session) spent() float64 { return s.shift + s.machine.Now().Seconds() }

// left is the seconds that the budget still has for measuring, with some set aside for the report.
func (s *session) left() float64 {
	budget := s.options.BudgetSeconds
	forReport := min(float64(len(s.Cases))*tuning.ReportPerCase, tuning.MostForReport*budget)
	return budget - s.spent() - s.options.Afterwards.Seconds() - forReport
}

// reserved is the seconds that quoted ratios still get, however long the whole curves of problems have taken.
// A preview gets none, since it is there to be quick.
func (s *session) reserved() float64 {
	if !s.options.WholeCurves || s.options.Quick || len(s.Run.Problems) == 0 {
		return 0
	}
	return max(tuning.ForRatios*s.options.BudgetSeconds-s.narrowed, 0)
}

// spare is the seconds that there are for more than the samples that are owed.
func (s *session) spare() schedule.Spare {
	return schedule.Spare{ForRatios: max(s.left(), s.reserved()), ForOthers: s.left()}
}

func (s *session) show(stage string, left float64) {
	if left = max(left, 0); s.options.Progress != nil {
		s.options.Progress(Progress{stage, s.spent() / max(s.spent()+left, 1e-9), duration(left)})
	}
}
