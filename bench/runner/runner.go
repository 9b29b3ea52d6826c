// Package runner measures a suite of benchmarks into a run folder, so that the
// numbers hold on a noisy machine. It knows no puzzle.
//
// A run has three stages. The pilot finds, for each case, the shortest turn that
// agrees with a long run, or gives it a caution. The plan records those turns.
// The rounds then follow package schedule, and append their samples to the
// folder, which is also all the state that resuming needs.
//
// A round reads each process twice. Its turns give the sample, which leaves nothing out.
// Its glimpses, which are far shorter, give a steady time that ranks it among cases that are close.
package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/host"
	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/bench/runner/worker"
	"puzzlebench/bench/stats"
)

// Suite is what to measure.
type Suite struct {
	// Run describes it, and has no plan yet.
	Run      *results.Run
	Programs map[Source]*Programs
	Cases    []Case
	// Units are metadata lines that the binaries printed, and Warnings what their building raised.
	Units, Warnings []string
}

// Source is one package in one build.
type Source struct{ Build, Package string }

func sourceOf(key results.Key) Source { return Source{key.Build, key.Package} }

// Programs is a source's test binary.
type Programs struct {
	worker.Program
	// Layouts and ControlLayouts are the same code, linked in other orders.
	Layouts, ControlLayouts []string
	// Bench is the selection under which Found was discovered.
	Bench string
	Found []worker.Found
}

// Case is one benchmark.
type Case struct {
	results.Key
	// Cases of one Group take turns. A Series is one variant across sizes.
	Group, Series string
	Size          float64
	// Quick cases are part of a preview. Essential ones get their samples whatever they cost,
	// and Headline ones more of the spare time. Those in Focus get rounds until their ratios are sharp.
	Quick, Essential, Headline, Focus bool
	// Profiled is not for the session: it marks a case whose profile a full run stores.
	Profiled bool
	// Calls is the number of operations in one iteration; 0 means one.
	Calls int
	// Seen is its one iteration when it was discovered, if it was.
	Seen worker.Sample
	// Outcome is set if the case is already known not to be measurable.
	Outcome results.Outcome
	// Prepare, if set, is called before the case first runs.
	Prepare func() Preparation
}

// Preparation is what a case's owner works out only for cases that may run.
type Preparation struct {
	Skip string   // a reason not to run it
	Env  []string // added to its processes' environment
	// Facts are recorded if the case is measured.
	Facts func() map[string]float64
}

// Options control a run.
type Options struct {
	results.Settings
	// Started is when the budget began to run.
	Started time.Time
	// Deadline ends a process that gives no sample for so long; 0 derives it from the budget.
	Deadline time.Duration
	// MemoryLimit ends a process whose resident bytes pass it; 0 sets none.
	MemoryLimit uint64
	// Progress, if set, is told how the run is going.
	Progress func(Progress)
}

// Progress is the state of a run.
type Progress struct {
	Stage    string
	Fraction float64       // of the stage, or of all rounds
	Left     time.Duration // 0 until the rounds begin
}

// RefusalError is the error of a run that measured nothing because of what it was asked.
type RefusalError struct{ reason string }

func (e *RefusalError) Error() string { return e.reason }

// Refuse returns a [RefusalError].
func Refuse(format string, args ...any) error { return &RefusalError{fmt.Sprintf(format, args...)} }

// Budget is the wall time to fit into.
func Budget(o Options) time.Duration { return seconds(o.BudgetSeconds) }

// Limits are those of a case's processes. The deadline is by default the longest call that the budget could hold.
func Limits(o Options, essential bool) worker.Limits {
	const shortest = 10 * time.Second
	limits := worker.Limits{Deadline: o.Deadline, Memory: o.MemoryLimit}
	switch {
	case o.Deadline > 0:
	case essential:
		limits.Deadline = max(Budget(o), 2*time.Minute)
	default:
		limits.Deadline = max(Budget(o)/(stats.FewestSamples+1), shortest)
	}
	return limits
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// Run measures a suite into folder, or finishes the run that is in it.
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
	// core is 0 where turns cannot be placed, and the path of a baton is empty where there can be no relay.
	core() int
	baton() (path string, release func())
	start(worker.Spec) taker
	walk(context.Context, worker.Program, worker.Tour, worker.Limits) (worker.Sights, error)
}

// taker is a [worker.Worker].
type taker interface {
	Take(context.Context, worker.Turn) (worker.Sample, error)
	Assign(worker.Spec)
	Resident() uint64
	Close(context.Context) results.Outcome
}

type realMachine struct{ *host.Clock }

func (realMachine) core() int { return host.Core() }

func (realMachine) baton() (string, func()) { return host.SharedMemory(driver.BatonBytes) }

func (realMachine) start(spec worker.Spec) taker { return worker.New(spec) }

func (realMachine) walk(
	ctx context.Context,
	p worker.Program,
	tour worker.Tour,
	limits worker.Limits,
) (worker.Sights, error) {
	return p.Walk(ctx, tour, limits)
}

type session struct {
	Suite
	options  Options
	machine  machine
	folder   *store.Folder
	log      *store.Log
	pool     pool
	cases    map[results.Key]Case
	prepared map[results.Key]Preparation
	// earlier is the time that was spent before the run was resumed.
	earlier time.Duration
}

func run(ctx context.Context, suite Suite, folder *store.Folder, options Options, m machine) error {
	s := &session{
		Suite: suite, options: options, machine: m, folder: folder, log: store.NewLog(folder), pool: pool{machine: m},
		cases: map[results.Key]Case{}, prepared: map[results.Key]Preparation{},
	}
	for _, c := range suite.Cases {
		s.cases[c.Key] = c
	}
	if options.Progress == nil {
		s.options.Progress = func(Progress) {}
	}
	load := host.WatchLoad()
	recorded, err := s.open(ctx)
	if err == nil {
		err = s.rounds(ctx, recorded)
	}
	s.pool.close(ctx)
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

// open returns what is recorded so far, after running the pilot if the run has no plan yet.
func (s *session) open(ctx context.Context) (*results.File, error) {
	was := s.folder.Run
	if was != nil {
		if err := CheckSameRun(was, s.Run); err != nil {
			return nil, err
		}
	}
	if was != nil && was.Plan != nil {
		if err := s.checkPlan(was.Plan); err != nil {
			return nil, err
		}
		recorded, err := s.folder.Continue()
		if err == nil {
			s.earlier = seconds(recorded.Spent) - s.machine.Now()
		}
		return recorded, err
	}
	if err := s.folder.Begin(s.Run); err != nil {
		return nil, err
	}
	return s.pilot(ctx)
}

func (s *session) prepare(key results.Key) Preparation {
	if _, done := s.prepared[key]; !done && s.cases[key].Prepare != nil {
		s.prepared[key] = s.cases[key].Prepare()
	}
	return s.prepared[key]
}

// spec says how to run a step in a layout, which is 0 for the binary as it was linked.
func (s *session) spec(step results.Step, layout int) worker.Spec {
	key := results.StepKey(step)
	programs := s.Programs[sourceOf(key)]
	spec := worker.Spec{
		Program: programs.Program, Name: key.Name, Procs: key.Procs, CaseEnv: s.prepare(key).Env,
		KeepHeap: step.KeepHeap, Limits: Limits(s.options, s.cases[key].Essential),
	}
	if s.options.Deadline == 0 {
		spec.Deadline = max(spec.Deadline, seconds(5*step.Seconds))
	}
	switch {
	case layout == 0:
	case step.Control:
		spec.Binary = programs.ControlLayouts[layout-1]
	default:
		spec.Binary = programs.Layouts[layout-1]
	}
	return spec
}

func (s *session) spent() time.Duration { return s.earlier + s.machine.Now() }

const reportPerCase = 12 * time.Millisecond

// left is what the budget still has for measuring, with time set aside for the report.
func (s *session) left() time.Duration {
	budget := Budget(s.options)
	return budget - s.spent() - min(time.Duration(len(s.Cases))*reportPerCase, budget/5)
}
