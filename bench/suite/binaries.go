package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"puzzlebench/bench/build"
	"puzzlebench/bench/runner"
	"puzzlebench/bench/runner/worker"
)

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
		if err := a.add(ctx, spec, built); err != nil {
			return err
		}
	}
	if err := checkSources(); err != nil {
		return err
	}
	a.identify()
	return nil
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
	listed, err := a.Builder.List(ctx, build.Tree(), a.Packages)
	if err != nil {
		return nil, err
	}
	today := slices.DeleteFunc(slices.Clone(listed),
		func(p build.Package) bool { return !build.HasWork(p) })
	if len(today) > 0 {
		return today, nil
	}
	if len(listed) == 1 { // if it does not compile, that is the better answer
		if _, err := a.Builder.Build(ctx, build.Tree(), listed[0], nil); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf(
		"%s has no benchmarks, and no //puzzlebench:variant",
		build.WithoutFolders(strings.Join(a.Packages, " ")),
	)
}

// packagesOf returns what a build has of the packages that were asked for. A revision has each of today's, if only
// as a place for today's benchmarks.
func (a *Assembly) packagesOf(ctx context.Context, spec *build.Spec, today []build.Package) ([]build.Package, error) {
	if len(a.Specs) == 1 {
		return today, nil
	}
	packages, err := a.Builder.List(ctx, spec, a.Packages)
	for _, now := range today {
		if err == nil && spec.Commit != "" && named(packages, now.ImportPath) == nil {
			var p build.Package
			p, err = a.Builder.Counterpart(ctx, spec, now)
			packages = append(packages, p)
		}
	}
	return packages, err
}

// named returns one of some packages, or nil.
func named(packages []build.Package, importPath string) *build.Package {
	if i := slices.IndexFunc(packages, func(p build.Package) bool { return p.ImportPath == importPath }); i >= 0 {
		return &packages[i]
	}
	return nil
}

func (a *Assembly) buildOne(ctx context.Context, spec *build.Spec, today []build.Package) (all []*built, err error) {
	packages, err := a.packagesOf(ctx, spec, today)
	if err != nil {
		return nil, err
	}
	for _, p := range packages {
		now := named(today, p.ImportPath)
		if now == nil && !build.HasWork(p) {
			continue
		}
		binary, err := a.Builder.Build(ctx, spec, p, now)
		if err != nil {
			return nil, err
		}
		if binary == nil {
			continue
		}
		program := worker.Program{Binary: binary.Path, Dir: binary.Dir, Env: binary.Env, Args: a.TestFlags}
		b := &built{spec: spec, pkg: p, binary: binary, Programs: &runner.Programs{Program: program}}
		b.source.Package = p.ImportPath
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

// add keeps a build's packages, and notes what there is to say of them.
func (a *Assembly) add(ctx context.Context, spec *build.Spec, all []*built) error {
	if spec.Warning != "" {
		a.Warnings = append(a.Warnings, spec.Warning)
	}
	for _, b := range all {
		if err := b.binary.DriverError; err != nil {
			a.Warnings = append(a.Warnings, fmt.Sprintf("%s cannot be given the driver, so it takes whole runs, "+
				"which resolve less: %.400s", b.pkg.ImportPath, err))
		}
		if a.Profiling == nil { // profiling compiles again
			if err := errors.Join(a.findTwin(ctx, b), b.binary.ShareTestdata()); err != nil {
				return err
			}
		}
		a.built = append(a.built, b)
	}
	return nil
}

func with[V string | []build.Decision](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}
