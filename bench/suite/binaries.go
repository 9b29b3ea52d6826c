package suite

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"puzzlebench/bench/build"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner"
	"puzzlebench/bench/runner/worker"
)

// IdenticalError says that there is nothing to measure, because all builds have the same binaries and settings.
type IdenticalError struct{ Run *results.Run }

func (*IdenticalError) Error() string { return "the builds are identical" }

func (a *Assembly) buildAll(ctx context.Context) error {
	if a.BuiltIn != nil {
		if itself, err := a.measuresItself(ctx); itself || err != nil {
			return cmp.Or(err, a.addItself(ctx))
		}
	}
	a.show("building")
	a.Run.Environment, a.Run.Sources = build.Environment(ctx, true), map[string][]string{}
	a.Builder.Comparable = len(a.Specs) > 1 && a.Profiling == nil
	today, err := a.listToday(ctx)
	if err != nil {
		return err
	}
	checkSources, err := a.Builder.WatchSources(ctx, today)
	if err != nil {
		return err
	}
	a.Run.Package, a.Run.Testdata = today[0].ImportPath, build.TestdataSum(today)
	a.Run.Commit, a.Run.Dirty = build.Checkout(ctx, today[0].Dir)
	for _, p := range today {
		build.Fingerprints(p, a.Run.Sources)
	}
	for _, spec := range a.Specs {
		if a.BuiltIn != nil {
			spec.Widen(path.Dir(a.BuiltIn.Package) + "/...")
		}
		built, err := a.buildOne(ctx, spec, today)
		switch {
		case err != nil && spec.InRange && ctx.Err() == nil:
			spec.Broken = true
			a.Warnings = append(a.Warnings,
				fmt.Sprintf("%s (%s) does not build, and was passed over", spec.Name, spec.Subject))
		case err != nil && len(a.Specs) > 1 && ctx.Err() == nil:
			return errors.Join(fmt.Errorf("%s does not build: %w", spec.Name, err), a.whyNot(ctx, spec))
		case err != nil:
			return err
		}
		if lack := a.Builder.Ungenerated(ctx, spec); lack != "" && spec == a.Specs[0] {
			a.Warnings = append(a.Warnings, lack)
		}
		a.add(built)
		a.Run.Builds = append(a.Run.Builds, spec.Build)
	}
	if err := checkSources(); err != nil {
		return err
	}
	return a.identify()
}

// whyNot adds what the compiler cannot know of a revision that does not build.
func (a *Assembly) whyNot(ctx context.Context, spec *build.Spec) error {
	if lack := a.Builder.Ungenerated(ctx, spec); lack != "" {
		return errors.New(lack)
	}
	if spec.Commit != "" && a.Prepare == "" {
		return errors.New("if it needs generated files, " + build.PrepareAdvice)
	}
	return nil
}

// listToday returns the working tree's packages that have something to measure.
func (a *Assembly) listToday(ctx context.Context) ([]build.Package, error) {
	named, err := a.Builder.List(ctx, build.Tree(), a.Packages)
	if err != nil {
		return nil, err
	}
	today := slices.DeleteFunc(slices.Clone(named),
		func(p build.Package) bool { return !build.HasWork(p) })
	if len(today) > 0 {
		return today, nil
	}
	if len(named) == 1 { // if it does not compile, that is the better answer
		if _, err := a.Builder.Build(ctx, build.Tree(), named[0], nil); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf(
		"%s has no benchmarks, and no //puzzlebench:variant",
		build.WithoutFolders(strings.Join(a.Packages, " ")),
	)
}

func (a *Assembly) buildOne(ctx context.Context, spec *build.Spec, today []build.Package) (all []*built, err error) {
	packages := today
	if len(a.Specs) > 1 {
		if packages, err = a.Builder.List(ctx, spec, a.Packages); err != nil {
			return nil, err
		}
	}
	for _, p := range packages {
		var now *build.Package
		if i := slices.IndexFunc(today, func(t build.Package) bool { return t.ImportPath == p.ImportPath }); i >= 0 {
			now = &today[i]
		} else if !build.HasWork(p) {
			continue
		}
		binary, err := a.Builder.Build(ctx, spec, p, now)
		if err != nil {
			return nil, err
		}
		program := worker.Program{Binary: binary.Path, Dir: binary.Dir, Env: binary.Env, Args: a.TestFlags}
		b := &built{spec, p, binary, &runner.Programs{Program: program}, runner.Source{Package: p.ImportPath}, nil}
		if a.BuiltIn == nil {
			b.Unchanged = binary.Unchanged
		}
		if len(a.Specs) > 1 {
			b.source.Build = spec.Name
		}
		all = append(all, b)
	}
	return all, nil
}

// add keeps the binaries that are unlike every earlier one, and notes the rest.
func (a *Assembly) add(all []*built) {
	for _, b := range all {
		pkg := b.pkg.ImportPath
		if b.binary.OwnTests {
			b.spec.OwnBenchmarks = with(b.spec.OwnBenchmarks, pkg, append([]string{}, b.binary.Differing...))
		}
		if err := b.binary.DriverError; err != nil {
			a.Warnings = append(a.Warnings, fmt.Sprintf("%s cannot be given the driver, so it takes whole runs, "+
				"which resolve less: %.400s", pkg, err))
		}
		twin := slices.IndexFunc(a.built, func(other *built) bool { return other.binary.Identity == b.binary.Identity })
		if twin >= 0 && a.Profiling == nil {
			b.spec.SameAs = with(b.spec.SameAs, pkg, a.built[twin].spec.Name)
		} else {
			a.built = append(a.built, b)
		}
	}
}

func with[V string | []string | []build.Decision](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}

// identify names the run by all its binaries, and drops the packages that no build changes.
func (a *Assembly) identify() error {
	hash := sha256.New()
	for _, b := range a.built {
		hash.Write([]byte(b.binary.Fingerprint))
		a.Run.GoVersion = cmp.Or(a.Run.GoVersion, b.binary.GoVersion)
	}
	a.Run.Binary = hex.EncodeToString(hash.Sum(nil))
	a.built = slices.DeleteFunc(a.built, func(b *built) bool {
		differs := func(spec *build.Spec) bool {
			return spec != b.spec && !spec.Broken && spec.SameAs[b.pkg.ImportPath] != b.spec.Name
		}
		return len(a.Specs) > 1 && !slices.ContainsFunc(a.Specs, differs)
	})
	if len(a.built) == 0 {
		return &IdenticalError{a.Run}
	}
	return nil
}
