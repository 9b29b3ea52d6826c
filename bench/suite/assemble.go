// Package suite works out what a run is to measure: it builds the test binaries, finds
// their cases, chooses among them, and sorts them into the groups that are compared.
//
// [Assemble] takes a [Request] to an [Assembly], which package runner measures and package profiler profiles.
package suite

import (
	"cmp"
	"context"
	"time"

	"puzzlebench/bench/build"
	"puzzlebench/bench/host"
	"puzzlebench/bench/problem/check"
	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/bench/runner"
)

// Request is what the user asked to measure.
type Request struct {
	// Options are completed by Assemble: it chooses the budget and the layouts where they are 0, and moves
	// Started so that the budget is for measuring and not for the compiler.
	*runner.Options
	results.Invocation
	Specs   []*build.Spec
	Builder *build.Builder
	// BuiltIn, if set, lists the cases of the one package, which this very program also holds.
	// Puzzles are the words that chose among them.
	BuiltIn *BuiltIn
	Puzzles []string
	Purpose Purpose
	// Profiling names the cases, if they are to be profiled and not measured.
	// That keeps the symbols, and keeps a build even if it is the same as another.
	Profiling []string
	// Planned is set if a run is resumed, which has already recorded what is to be measured.
	Planned bool
}

// Purpose is what the cases are wanted for.
type Purpose int

// The purposes.
const (
	ToMeasure Purpose = iota
	// ToVerify leaves ordinary benchmarks out, and ToList checks no answers.
	ToVerify
	ToList
)

// Assembly is a suite, and the binaries that it is made of.
type Assembly struct {
	Request
	runner.Suite
	// Checks has a report for each build of a user's problem.
	Checks []*check.Report
	built  []*built
	// chosenBudget is set if the user gave one.
	chosenBudget bool
}

// built is one package in one build.
type built struct {
	spec *build.Spec
	pkg  build.Package
	// binary is nil for this very program.
	binary *build.Binary
	*runner.Programs
	source runner.Source
	// twin is set if an earlier build has the very same binary, settings and files.
	twin *twin
	// decisions are the compiler's, by the packages that it was asked about.
	decisions map[string][]build.Decision
}

// Assemble builds and discovers what a request asks for.
func Assemble(ctx context.Context, request Request) (*Assembly, error) {
	a := &Assembly{Request: request, Suite: runner.Suite{Programs: map[runner.Source]*runner.Programs{}}}
	a.Run = &results.Run{
		Format: store.Format, Started: a.Started.UTC().Truncate(time.Second),
		Machine: host.Machine(), Settings: a.Settings.Settings,
	}
	a.EveryControl = a.Layouts > 1
	for _, stage := range []func(context.Context) error{a.untimed(a.buildAll), a.findCases, a.untimed(a.findUntouched)} {
		if err := stage(ctx); err != nil {
			return nil, err
		}
	}
	a.offerLayouts()
	if !a.chosenBudget && len(a.Specs) > 1 && a.BuiltIn == nil {
		a.BudgetSeconds = comparisonBudget(a.Cases)
	}
	a.Run.Settings, a.Run.Invocation = a.Settings.Settings, build.PublicInvocation(a.typed(), a.Specs)
	a.Scrub = build.Scrubber(a.Specs, a.TestFlags)
	return a, nil
}

// untimed keeps a stage out of the budget. The first is the building.
func (a *Assembly) untimed(stage func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		began := time.Now()
		err := stage(ctx)
		a.Started = a.Started.Add(time.Since(began))
		a.Run.BuildSeconds = cmp.Or(a.Run.BuildSeconds, time.Since(began).Round(10*time.Millisecond).Seconds())
		return err
	}
}

func (a *Assembly) show(stage string) {
	if a.Progress != nil {
		a.Progress(runner.Progress{Stage: stage})
	}
}

// typed is the invocation without the package that stands for the built-in cases.
func (a *Assembly) typed() results.Invocation {
	asked := a.Invocation
	if a.BuiltIn != nil {
		asked.Packages = a.Puzzles
	}
	return asked
}
