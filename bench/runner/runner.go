// Package runner measures the benchmarks of any Go test binary so that the
// numbers hold on a noisy machine. It knows no puzzle.
//
// Noise drifts over milliseconds, so two cases are comparable only if they ran at
// nearly the same moment. A run therefore has many short rounds. In each, the
// cases of a group get fresh processes, which take turns of about a millisecond.
//
// Build a [Target] with [BuildPackage] and [Discover], narrow it with [Select], and
// measure it with [Run]. This package is the stable face of those under internal/measure.
package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"puzzlebench/bench/results"
	"puzzlebench/internal/measure/build"
	"puzzlebench/internal/measure/host"
	"puzzlebench/internal/measure/session"
	"puzzlebench/internal/measure/suite"
	"puzzlebench/internal/measure/worker"
)

type (
	// Target is [suite.Target].
	Target = suite.Target
	// Case is [suite.Case].
	Case = suite.Case
	// Preparation is [session.Preparation].
	Preparation = session.Preparation
	// Options is [session.Options].
	Options = session.Options
	// Progress is [session.Progress].
	Progress = session.Progress
	// RefusalError is [session.RefusalError].
	RefusalError = session.RefusalError
)

// Environment variables of an earlier protocol.
//
// Deprecated: the runner sets neither.
const (
	PilotVariable  = "PUZZLEBENCH_PILOT"
	ScriptVariable = "PUZZLEBENCH_SCRIPT"
)

// BuildPackage compiles a package's test binary into scratch. The target has no cases until [Discover].
// A build error is returned as the compiler wrote it.
func BuildPackage(ctx context.Context, pkg, tags, scratch string) (Target, error) {
	scratch, err := filepath.Abs(scratch)
	if err == nil {
		err = os.MkdirAll(scratch, 0o777)
	}
	if err != nil {
		return Target{}, err
	}
	builder, tree := &build.Builder{Scratch: scratch, Tags: tags}, build.Tree()
	packages, err := builder.List(ctx, tree, []string{pkg})
	if err != nil {
		return Target{}, err
	}
	if len(packages) != 1 {
		return Target{}, fmt.Errorf("%s names %d packages with test files; a target is one", pkg, len(packages))
	}
	binary, err := builder.Build(ctx, tree, packages[0], nil)
	if err != nil {
		return Target{}, err
	}
	commit, _ := build.Checkout(ctx, binary.Dir)
	return Target{Binary: binary.Path, Dir: binary.Dir, Package: packages[0].ImportPath, Commit: commit}, nil
}

// Discover finds a test binary's cases by running each benchmark for one
// iteration, and groups them as their names suggest.
func Discover(ctx context.Context, target Target, options Options) ([]Case, error) {
	program := worker.Program{Binary: target.Binary, Dir: target.Dir}
	seen, err := program.Discover(ctx, worker.Tour{Bench: "."}, session.Limits(options, false))
	if err != nil {
		return nil, err
	}
	if len(seen.Found) == 0 {
		return nil, fmt.Errorf("%s has no benchmarks", target.Package)
	}
	cases := suite.CasesOf(seen.Found)
	return cases, suite.Arrange(cases, options.Layout)
}

// Select returns the cases that the settings ask for, or an error that shows what exists.
func Select(cases []Case, settings results.Settings) ([]Case, error) {
	return suite.Select(cases, settings, "")
}

// Run measures the target's cases into folder, or finishes the run that is in it.
// When ctx ends it returns ctx's error, with every whole round kept and no child left.
func Run(ctx context.Context, target Target, folder *results.Folder, options Options) error {
	options.Layouts = 0 // a target is one binary
	cases, err := suite.OfTarget(ctx, target, options, nil)
	if err != nil {
		return err
	}
	return session.Run(ctx, cases, folder, options)
}

// ThisMachine describes the machine that this process runs on.
func ThisMachine() results.Machine { return host.Machine() }
