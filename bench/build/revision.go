package build

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A comparison is about the code under test, so a revision gets today's benchmarks, with today's helpers and fixtures.

// Counterpart returns a package of the working tree as a revision has it, though it may lack its tests or its folder.
func (b *Builder) Counterpart(ctx context.Context, spec *Spec, today Package) (Package, error) {
	p := Package{ImportPath: today.ImportPath, Name: today.Name, Dir: spec.at(today.Dir), From: spec.at(today.From)}
	if err := errors.Join(spec.makeFolder(p.Dir), spec.makeFolder(p.From)); err != nil {
		return p, err
	}
	listed, err := b.list(ctx, spec, today.From, today.ImportPath)
	if len(listed) == 1 && listed[0].Name != "" {
		p = listed[0]
	}
	if _, complained := errors.AsType[*commandError](err); complained { // it lacks the module too
		return p, nil
	}
	return p, err
}

// buildRevision builds a package with today's tests if it can, and otherwise with its own.
// The binary is nil if it has none.
func (b *Builder) buildRevision(ctx context.Context, spec *Spec, then, today Package) (*Binary, error) {
	tests, err := b.todaysTests(ctx, spec, then, today)
	if err = cmp.Or(err, b.checkApart(ctx, spec, then)); err != nil {
		return nil, err
	}
	binary, err := b.compileWhatFits(ctx, spec, then, tests)
	if err == nil {
		spec.noteOwn(then, tests.unlikeToday(Functions(then)))
		return binary, nil
	}
	// A package that is new has only new benchmarks. Of any other it cannot be told.
	if len(then.GoFiles)+len(then.CgoFiles) > 0 || len(today.GoFiles)+len(today.CgoFiles) == 0 {
		spec.noteOwn(then, Functions(today))
	}
	if !HasWork(then) {
		return nil, ctx.Err()
	}
	if binary, err = b.compile(ctx, spec, then, overlay{}); err == nil {
		binary.Dir = then.Dir // its own benchmarks need its own testdata
	}
	return binary, err
}

func (s *Spec) noteOwn(p Package, functions []string) {
	if len(functions) == 0 {
		return
	}
	if s.OwnBenchmarks == nil {
		s.OwnBenchmarks = map[string][]string{}
	}
	s.OwnBenchmarks[p.ImportPath] = functions
}

// compileWhatFits leaves out of today's tests whatever the compiler rejects, until it accepts the rest.
func (b *Builder) compileWhatFits(ctx context.Context, spec *Spec, then Package, tests *testCode) (*Binary, error) {
	for {
		p, files, err := tests.overlayOn(then, b.newPath(""))
		if err != nil {
			return nil, err
		}
		binary, err := b.compile(ctx, spec, p, files)
		switch {
		case err != nil && tests.dropRejected(err.Error()):
		case err == nil && tests.fillIn(then):
		default:
			return binary, err
		}
	}
}

// helperName matches the names of packages that, by custom, serve only tests.
var helperName = regexp.MustCompile(`^(test|fixture)`)

// todaysTests gathers a package's test files, the helper packages that only they import, and what all those embed.
// An overlay is safe for these, since the go command opens them itself.
func (b *Builder) todaysTests(ctx context.Context, spec *Spec, then, today Package) (*testCode, error) {
	tests := &testCode{fixed: embeddedByTests(then, today), dropped: map[string]bool{}}
	for _, name := range then.testFiles() {
		tests.fixed[filepath.Join(then.Dir, name)] = ""
	}
	err := tests.add(today.Dir, then.Dir, today.testFiles())
	for _, importPath := range slices.Compact(slices.Sorted(slices.Values(
		slices.Concat(today.TestImports, today.XTestImports),
	))) {
		isHelper := helperName.MatchString(path.Base(importPath)) && strings.Contains(importPath, "/") &&
			importPath != today.ImportPath && !slices.Contains(today.Deps, importPath)
		if !isHelper {
			continue
		}
		listed, _ := b.list(ctx, Tree(), today.From, importPath) // building the tree will say what is wrong
		if len(listed) != 1 || spec.at(listed[0].Dir) == listed[0].Dir {
			continue
		}
		helper, folder := listed[0], spec.at(listed[0].Dir)
		old, _ := filepath.Glob(filepath.Join(folder, "*.go")) // a folder that it lacks has none
		for _, file := range old {
			tests.fixed[file] = ""
		}
		for _, name := range helper.EmbedFiles {
			tests.fixed[filepath.Join(folder, name)] = filepath.Join(helper.Dir, name)
		}
		err = errors.Join(err, spec.makeFolder(folder), tests.add(helper.Dir, folder, helper.GoFiles))
	}
	tests.today = tests.declarations()
	return tests, err
}

// embeddedByTests gives a revision the data that today's tests embed, unless its own code embeds that too.
func embeddedByTests(then, today Package) overlay {
	files := overlay{}
	for _, pattern := range slices.Concat(today.TestEmbedPatterns, today.XTestEmbedPatterns) {
		matches, _ := filepath.Glob(filepath.Join(today.Dir, strings.TrimPrefix(pattern, "all:")))
		for _, match := range matches {
			_ = filepath.WalkDir(match, func(path string, entry fs.DirEntry, err error) error { // the compiler will say
				name, _ := filepath.Rel(today.Dir, path)
				if err == nil && !entry.IsDir() && !slices.Contains(then.EmbedFiles, filepath.ToSlash(name)) {
					files[filepath.Join(then.Dir, name)] = path
				}
				return err
			})
		}
	}
	return files
}

// ShareTestdata puts today's testdata in place of a revision's, for a benchmark that finds it beside its source file
// and not in the folder where it runs. All its packages must have been built, since none can embed through a link.
func (b *Binary) ShareTestdata() error {
	own, todays := filepath.Join(b.pkg.Dir, "testdata"), filepath.Join(b.Dir, "testdata")
	if own == todays || !exists(todays) || !b.spec.owns(b.pkg.Dir) {
		return nil
	}
	return errors.Join(os.RemoveAll(own), linkOrCopy(todays, own))
}
