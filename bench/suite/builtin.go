package suite

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"puzzlebench/bench/build"
	"puzzlebench/bench/problem"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner"
	"puzzlebench/bench/runner/worker"
)

// BuiltIn is problems that are compiled into this very program, which acts as their test binary when it is given
// -test flags. In all else they are like a user's.
type BuiltIn struct {
	// Package has their benchmarks, and Commit is what the program was built from.
	Package, Commit string
	// Files are those below the import path Root, and each of the Folders there holds a problem.
	Root    string
	Files   fs.FS
	Folders []string

	declared map[*built][]*problem.Declared
}

// onDisk returns the files as they lie beside the benchmarks' package in some build.
func (in *BuiltIn) onDisk(p build.Package) fs.FS {
	root, _ := filepath.Rel(p.ImportPath, in.Root) // both are relative
	return os.DirFS(filepath.Join(p.Dir, root))
}

// source reads a file that a profile names, wherever it lay when this program was built.
func (in *BuiltIn) source(file string) ([]byte, error) {
	root := "/" + path.Base(in.Root) + "/"
	if at := strings.LastIndex(file, root); at >= 0 {
		return fs.ReadFile(in.Files, file[at+len(root):])
	}
	return nil, fs.ErrNotExist
}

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
		return !anew && (!atHand || !a.BuiltIn.isBuiltFrom(packages[0]) || !a.Builder.BuildsLikeItself(ctx)), nil
	}
}

func (in *BuiltIn) isBuiltFrom(p build.Package) bool {
	return fs.WalkDir(in.Files, ".", func(name string, _ fs.DirEntry, _ error) error {
		own, _ := fs.ReadFile(in.Files, name) // a folder reads as nothing on both sides
		onDisk, _ := fs.ReadFile(in.onDisk(p), name)
		if results.Fingerprint(own) != results.Fingerprint(onDisk) {
			return errors.New(name + " differs")
		}
		return nil
	}) == nil
}

func (a *Assembly) addItself(ctx context.Context) error {
	itself, err := os.Executable()
	if err != nil {
		return err
	}
	binary, err := os.ReadFile(itself)
	a.Run.Package, a.Run.GoVersion = a.BuiltIn.Package, runtime.Version()
	a.Run.Binary, a.Run.Environment = fmt.Sprintf("%x", sha256.Sum256(binary)), build.Environment(ctx, false)
	a.Run.Commit, a.Run.Dirty = strings.CutSuffix(a.BuiltIn.Commit, "-dirty")
	a.built = []*built{{
		spec: build.Tree(), source: runner.Source{Package: a.BuiltIn.Package},
		Programs: &runner.Programs{Program: worker.Program{Binary: itself}},
	}}
	return err
}

// readBuiltIn reads the built-in problems as one build has them.
func (a *Assembly) readBuiltIn(b *built) error {
	in := a.BuiltIn
	if in.declared == nil {
		in.declared = map[*built][]*problem.Declared{}
	}
	files := in.Files
	if b.binary != nil {
		files = in.onDisk(b.pkg)
	}
	for _, folder := range in.Folders {
		d, err := problem.ReadTree(files, folder)
		if err != nil {
			return fmt.Errorf("cannot read the puzzles of %s: %w", b.spec.Name, err)
		}
		d.Outside = true
		in.declared[b] = append(in.declared[b], d)
	}
	return nil
}

// problemsOf returns the problems that a binary holds.
func (a *Assembly) problemsOf(b *built) []*problem.Declared {
	switch {
	case a.BuiltIn != nil:
		return a.BuiltIn.declared[b]
	case b.binary.Problem != nil:
		return []*problem.Declared{b.binary.Problem}
	default:
		return nil
	}
}

func (a *Assembly) builtInCases(b *built) []results.Case {
	if err := a.readBuiltIn(b); err != nil {
		a.Warnings = append(a.Warnings, err.Error())
	}
	return a.problemCases(b)
}

// planned leaves out the built-in cases that would make a command take too long by default.
func (a *Assembly) planned(cases []results.Case) []results.Case {
	switch {
	case a.BuiltIn == nil || a.Full || a.Profiling != nil || a.Purpose == ToList:
		return cases
	case a.Purpose == ToVerify:
		return withinPreview(cases)
	default:
		return Thinned(cases)
	}
}
