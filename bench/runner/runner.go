// Package runner measures the benchmarks of any Go test binary so that the
// numbers hold on a noisy machine. It knows no puzzle.
//
// Noise drifts over seconds, so two cases are comparable only if they ran at
// nearly the same moment. A run therefore has many short rounds, and in each the
// cases of a group run back to back, in fresh processes, in a changing order.
//
// A run has three stages. The pilot tries the cases, cheapest first, while they
// fit the budget. The plan fixes iteration counts and rounds; it is a plain
// function of the pilot's figures. The rounds then append samples to the run
// folder, which is also all the state that resuming needs.
package runner

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"puzzlebench/bench/results"
)

// Target is a test binary and its cases.
type Target struct {
	Binary  string
	Dir     string // where it runs; empty for the current folder
	Package string
	Commit  string
	Cases   []Case
	Puzzles []results.Puzzle
	// Scripted binaries obey [ScriptVariable], so a group can share one process.
	Scripted bool
}

// Case is one benchmark.
type Case struct {
	Name string // without the Benchmark prefix
	// Cases of one Group run back to back. A Series is one variant across sizes.
	Group, Series string
	Size          float64
	Baseline      bool
	Quick         bool // part of a preview
	Essential     bool // kept whatever it costs
	Headline      bool // tried before the other optional cases, and dropped after them
	Coarse        bool // tried before the sizes in between, so that a tight budget thins a curve before it shortens it
	// Calls is the number of operations in one iteration; 0 means one.
	Calls int
	// Seen is how long one iteration took when the case was found, if it was run then.
	Seen time.Duration
	// Outcome is set if the case is already known not to be measurable.
	Outcome results.Outcome
	// Prepare, if set, is called before the case first runs.
	Prepare func() Preparation
}

// Preparation is what a case's owner works out only for cases that may run.
type Preparation struct {
	Skip string   // a reason not to run it
	Env  []string // added to its children's environment
	// Facts are recorded if the case is measured.
	Facts func() map[string]float64
}

// Options control a run.
type Options struct {
	results.Settings
	// Started is when the budget began to run.
	Started time.Time
	// Deadline ends a child that gives no sample for so long; 0 derives it from the budget.
	Deadline time.Duration
	// MemoryLimit ends a child whose resident bytes pass it; 0 sets none.
	MemoryLimit uint64
	// Progress, if set, is told how the run is going.
	Progress func(Progress)
}

// Progress is the state of a run.
type Progress struct {
	Stage    string
	Fraction float64       // of the pilot, or of all rounds
	Left     time.Duration // 0 during the pilot
}

// RefusalError is the error of a run that measured nothing because of what it was asked.
type RefusalError struct{ reason string }

func (e *RefusalError) Error() string { return e.reason }

func (o Options) budget() time.Duration { return seconds(o.BudgetSeconds) }

// deadline is by default the longest call that the budget could hold, since a slow case is called seven times.
func (o Options) deadline(essential bool) time.Duration {
	switch {
	case o.Deadline > 0:
		return o.Deadline
	case essential:
		return max(o.budget(), 2*time.Minute)
	default:
		return max(o.budget()/(slowRounds+1), 5*time.Second)
	}
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// Select returns the cases that the settings ask for, or an error that shows what exists.
func Select(cases []Case, settings results.Settings) ([]Case, error) {
	filter, err := regexp.Compile(settings.Filter)
	if err != nil {
		return nil, fmt.Errorf("--filter: %w", err)
	}
	selected := slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return !filter.MatchString(c.Name) })
	if len(selected) == 0 {
		var examples []string
		for i := 0; i < len(cases); i += len(cases)/3 + 1 {
			examples = append(examples, cases[i].Name)
		}
		return nil, fmt.Errorf("--filter %q matches none of the %d cases, which have names such as %s", settings.Filter, len(cases), strings.Join(examples, ", "))
	}
	// A filter that names only sizes outside the preview still gets them.
	if settings.Quick && slices.ContainsFunc(selected, func(c Case) bool { return c.Quick }) {
		selected = slices.DeleteFunc(selected, func(c Case) bool { return !c.Quick })
	}
	return selected, checkLayout(selected, settings.Layout)
}

// checkLayout rejects now what the report would reject after all the measuring.
func checkLayout(cases []Case, layout results.Layout) error {
	return arrange(slices.Clone(cases), layout)
}

// Run measures the target's cases into folder, or finishes the run that is in it.
// When ctx ends it returns ctx's error, with every sample so far kept and no child left.
func Run(ctx context.Context, target Target, folder *results.Folder, options Options) error {
	run, err := describeRun(target, options)
	if err != nil {
		return err
	}
	if folder.Run != nil {
		if err := checkSameRun(folder.Run, run); err != nil {
			return err
		}
	}
	s := newSession(target, folder, options)
	s.machine = &processes{target: target, procs: run.Machine.Procs, memoryLimit: options.MemoryLimit}
	return s.run(ctx, run)
}

// machine is all that a session needs of the world, so tests can give it a fake clock and fake children.
type machine interface {
	now() time.Time
	// execute runs one child. The error is for a cancelled context or a child that cannot start.
	execute(ctx context.Context, request request) (response, error)
}

type session struct {
	target   Target
	folder   *results.Folder
	options  Options
	machine  machine
	cases    map[string]Case
	prepared map[string]Preparation
}

func newSession(target Target, folder *results.Folder, options Options) *session {
	s := &session{target: target, folder: folder, options: options, cases: map[string]Case{}, prepared: map[string]Preparation{}}
	for _, c := range target.Cases {
		s.cases[c.Name] = c
	}
	if s.options.Progress == nil {
		s.options.Progress = func(Progress) {}
	}
	return s
}

func (s *session) run(ctx context.Context, run *results.Run) error {
	load := watchLoad()
	recorded, resumed := &results.File{}, s.folder.Run != nil && s.folder.Run.Plan != nil
	var err error
	if resumed {
		recorded, err = s.folder.Continue()
	} else if err = s.folder.Begin(run); err == nil {
		err = s.pilot(ctx)
	}
	if err != nil {
		return err
	}
	err = s.rounds(ctx, recorded, !resumed)
	if warning := load(); warning != "" && (err == nil || ctx.Err() != nil) {
		return errors.Join(err, s.folder.AddWarning(warning))
	}
	return err
}

func (s *session) prepare(name string) Preparation {
	if _, done := s.prepared[name]; !done && s.cases[name].Prepare != nil {
		s.prepared[name] = s.cases[name].Prepare()
	}
	return s.prepared[name]
}

const reportPerCase = 15 * time.Millisecond

// timeLeft is what the budget still has for measuring, with time set aside for the report.
func (s *session) timeLeft() time.Duration {
	reserve := min(time.Duration(len(s.target.Cases))*reportPerCase, s.options.budget()/5)
	return s.options.budget() - s.machine.now().Sub(s.options.Started) - reserve
}
