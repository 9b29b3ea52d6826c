package suite

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"puzzlebench/bench/build"
	"puzzlebench/bench/problem"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner"
	"puzzlebench/bench/runner/worker"
)

// measuresItself reports whether the built-in cases must run in this very program. Their own test binary is better
// where it can be built, since it starts sooner and can be linked in other layouts. But it must be the same code.
func (a *Assembly) measuresItself(ctx context.Context) (bool, error) {
	packages, err := a.Builder.List(ctx, build.Tree(), []string{a.BuiltIn.Package})
	atHand := err == nil && len(packages) == 1
	switch anew := len(a.Specs) > 1 || a.Layouts > 1 || a.Tags != ""; {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case anew && !atHand:
		return false, errors.New("building the puzzles anew needs Go and puzzlebench's own repository; " +
			"for your own code, name a package")
	default:
		return !anew && (!atHand || !a.isSourceOfItself(packages[0]) || !a.Builder.BuildsLikeItself(ctx)), nil
	}
}

func (a *Assembly) isSourceOfItself(p build.Package) bool {
	for importPath, files := range a.BuiltIn.Sources {
		inside, _ := filepath.Rel(p.ImportPath, importPath) // both are relative
		names, _ := fs.Glob(files, "*")
		for _, name := range names {
			own, _ := fs.ReadFile(files, name)
			onDisk, _ := os.ReadFile(filepath.Join(p.Dir, inside, name))
			if results.Fingerprint(own) != results.Fingerprint(onDisk) {
				return false
			}
		}
	}
	return true
}

func (a *Assembly) addItself(ctx context.Context) error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	binary, err := os.ReadFile(path)
	a.Run.Package, a.Run.GoVersion = a.BuiltIn.Package, runtime.Version()
	a.Run.Binary, a.Run.Environment = fmt.Sprintf("%x", sha256.Sum256(binary)), build.Environment(ctx, false)
	a.Run.Commit, a.Run.Dirty = strings.CutSuffix(a.BuiltIn.Commit, "-dirty")
	a.built = []*built{{
		spec: build.Tree(), source: runner.Source{Package: a.BuiltIn.Package},
		Programs: &runner.Programs{Program: worker.Program{Binary: path}},
	}}
	return err
}

// problemsOf returns the problems that a binary holds.
func (a *Assembly) problemsOf(b *built) []*problem.Declared {
	if a.BuiltIn != nil || b.binary.Problem == nil {
		return nil
	}
	return []*problem.Declared{b.binary.Problem}
}

// BuiltIn is the problems that are compiled into this very program.
type BuiltIn = results.Catalogue

func (a *Assembly) builtInCases(*built) []results.Case {
	a.Run.Problems = a.BuiltIn.Problems
	return slices.Clone(a.BuiltIn.Cases)
}

// planned leaves out those of the selected cases that only --full takes.
func (a *Assembly) planned(cases []results.Case) []results.Case {
	if a.BuiltIn == nil || a.Full || a.Purpose != ToMeasure || a.Profiling != nil {
		return cases
	}
	return thinned(cases)
}
