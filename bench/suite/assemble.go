package suite

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"puzzlebench/bench/build"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner"
	"puzzlebench/bench/runner/worker"
)

// DefaultLayouts is the number of code layouts over which builds are compared.
const DefaultLayouts = 16

// Request is a run of packages, or of several builds.
type Request struct {
	// Options are completed by Assemble: it chooses the budget and the layouts where they are 0, and moves
	// Started so that the budget is for measuring and not for the compiler.
	*runner.Options
	results.Invocation
	Specs   []*build.Spec
	Builder *build.Builder
	// Known, if set, lists the package's cases, so that they need not be run to be found.
	Known *Target
	// Profiling keeps the symbols, and keeps a build even if it is the same as another.
	Profiling bool
}

// IdenticalError says that there is nothing to measure, because all builds have the same binaries and settings.
type IdenticalError struct{ Run *results.Run }

func (*IdenticalError) Error() string { return "the builds are identical" }

// Built is one package in one build.
type Built struct {
	Spec    *build.Spec
	Package build.Package
	Binary  *build.Binary
	*runner.Programs
	source runner.Source
}

type assembly struct {
	Request
	runner.Suite
	built []*Built
	// chosenBudget is set if the user gave one. finding is how long it took to run each case once.
	chosenBudget bool
	finding      time.Duration
}

// Assemble builds and discovers what a request asks for.
func Assemble(ctx context.Context, request Request) (runner.Suite, []*Built, error) {
	a := &assembly{Request: request, Suite: runner.Suite{Programs: map[runner.Source]*runner.Programs{}}}
	a.Run = newRun(*a.Options)
	a.Run.Environment, a.Run.Sources = build.Environment(ctx, true), map[string][]string{}
	a.Builder.Comparable = len(a.Specs) > 1 && !a.Profiling
	if a.Layouts == 0 && len(a.Specs) > 1 {
		a.Layouts = DefaultLayouts
	}
	if err := a.timed(a.buildAll)(ctx); err != nil {
		return a.Suite, nil, err
	}
	if err := a.findCases(ctx); err != nil {
		return a.Suite, nil, err
	}
	began := time.Now()
	if err := a.timed(a.linkLayouts)(ctx); err != nil {
		return a.Suite, nil, err
	}
	if !a.chosenBudget && len(a.Specs) > 1 && a.Known == nil {
		a.BudgetSeconds = comparisonBudget(len(a.Cases), time.Since(began), a.finding)
	}
	a.Run.Settings = a.Settings
	return a.Suite, a.built, nil
}

func (a *assembly) timed(stage func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		began := time.Now()
		err := stage(ctx)
		a.Started = a.Started.Add(time.Since(began))
		a.Run.BuildSeconds += time.Since(began).Round(10 * time.Millisecond).Seconds()
		return err
	}
}

func (a *assembly) show(stage string, done, of int) {
	if a.Progress != nil {
		a.Progress(runner.Progress{Stage: stage, Fraction: float64(done) / float64(max(of, 1))})
	}
}

func (a *assembly) buildAll(ctx context.Context) error {
	today, err := a.Builder.List(ctx, build.Tree(), a.Packages)
	if err != nil {
		return err
	}
	named := slices.Clone(today)
	today = slices.DeleteFunc(today, func(p build.Package) bool { return len(build.Functions(build.Tree(), p)) == 0 })
	if len(today) == 0 {
		if len(named) == 1 { // if it does not compile, that is the better answer
			if _, err := a.Builder.Build(ctx, build.Tree(), named[0], nil); err != nil {
				return err
			}
		}
		return fmt.Errorf("%s has no benchmarks", build.Publishable(strings.Join(a.Packages, " ")))
	}
	a.Run.Package = today[0].ImportPath
	a.Run.Commit, a.Run.Dirty = build.Checkout(ctx, today[0].Dir)
	for _, p := range today {
		build.Fingerprints(p, a.Run.Sources)
	}
	for i, spec := range a.Specs {
		a.show("building", i, len(a.Specs))
		if a.Known != nil {
			spec.Widen(path.Dir(a.Known.Package) + "/...")
		}
		built, err := a.buildOne(ctx, spec, today)
		switch {
		case err != nil && spec.InRange && ctx.Err() == nil:
			spec.Broken = true
			a.Warnings = append(a.Warnings,
				fmt.Sprintf("%s (%s) does not build, and was passed over", spec.Name, spec.Subject))
		case err != nil && len(a.Specs) > 1 && ctx.Err() == nil:
			return fmt.Errorf("%s does not build: %w", spec.Name, err)
		case err != nil:
			return err
		}
		a.add(built)
		a.Run.Builds = append(a.Run.Builds, spec.Build)
	}
	return a.identify()
}

func (a *assembly) buildOne(ctx context.Context, spec *build.Spec, today []build.Package) (all []*Built, err error) {
	packages := today
	if spec.Name != results.TreeBuild {
		if packages, err = a.Builder.List(ctx, spec, a.Packages); err != nil {
			return nil, err
		}
	}
	for _, p := range packages {
		var now *build.Package
		if i := slices.IndexFunc(today, func(t build.Package) bool { return t.ImportPath == p.ImportPath }); i >= 0 {
			now = &today[i]
		} else if len(build.Functions(spec, p)) == 0 {
			continue
		}
		binary, err := a.Builder.Build(ctx, spec, p, now)
		if err != nil {
			return nil, err
		}
		program := worker.Program{Binary: binary.Path, Dir: binary.Dir, Env: binary.Env, Args: a.TestFlags}
		b := &Built{
			spec,
			p,
			binary,
			&runner.Programs{Program: program, Bench: cmp.Or(a.Bench, ".")},
			runner.Source{Package: p.ImportPath},
		}
		if len(a.Specs) > 1 {
			b.source.Build = spec.Name
		}
		all = append(all, b)
	}
	return all, nil
}

// add keeps the binaries that are unlike every earlier one, and notes the rest.
func (a *assembly) add(built []*Built) {
	for _, b := range built {
		pkg := b.Package.ImportPath
		if b.Binary.OwnTests {
			b.Spec.OwnBenchmarks = with(b.Spec.OwnBenchmarks, pkg, append([]string{}, b.Binary.Differing...))
		}
		twin := slices.IndexFunc(a.built, func(other *Built) bool { return other.Binary.Identity == b.Binary.Identity })
		if twin >= 0 && !a.Profiling {
			b.Spec.SameAs = with(b.Spec.SameAs, pkg, a.built[twin].Spec.Name)
		} else {
			a.built = append(a.built, b)
		}
	}
}

func with[V string | []string](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}

// identify names the run by all its binaries, and drops the packages that no build changes.
func (a *assembly) identify() error {
	hash := sha256.New()
	for _, b := range a.built {
		hash.Write([]byte(b.Binary.Identity))
		a.Run.GoVersion = cmp.Or(a.Run.GoVersion, b.Binary.GoVersion)
	}
	a.Run.Binary = hex.EncodeToString(hash.Sum(nil))
	a.built = slices.DeleteFunc(a.built, func(b *Built) bool {
		differs := func(spec *build.Spec) bool {
			return spec != b.Spec && !spec.Broken && spec.SameAs[b.Package.ImportPath] != b.Spec.Name
		}
		return len(a.Specs) > 1 && !slices.ContainsFunc(a.Specs, differs)
	})
	if len(a.built) == 0 {
		return &IdenticalError{a.Run}
	}
	return nil
}

// linkLayouts links each measured binary in every layout.
// The first build of a package gets a second set, for its controls.
func (a *assembly) linkLayouts(ctx context.Context) error {
	if i := slices.IndexFunc(a.built, func(b *Built) bool { return !b.Binary.CanRelink() }); i >= 0 && a.Layouts > 1 {
		a.Layouts = 1
		a.Warnings = append(
			a.Warnings,
			a.built[i].Binary.GoVersion+" cannot shuffle code, so each build has one layout, "+
				"and a verdict may be the linker's luck",
		)
	}
	if a.Layouts <= 1 {
		return nil
	}
	links, ctx := errgroup.WithContext(ctx)
	links.SetLimit(runtime.NumCPU())
	seed, controlled := int(a.Seed%1000)*1_000_000, map[string]bool{}
	for i, b := range a.built {
		if !slices.ContainsFunc(a.Cases,
			func(c runner.Case) bool { return c.Build == b.source.Build && c.Package == b.source.Package }) {
			continue
		}
		b.Layouts = make([]string, a.Layouts)
		if !controlled[b.source.Package] {
			controlled[b.source.Package], b.ControlLayouts = true, make([]string, a.Layouts)
		}
		for layout := range a.Layouts {
			a.show("linking layouts", i*a.Layouts+layout, len(a.built)*a.Layouts)
			for _, paths := range [][]string{b.Layouts, b.ControlLayouts} {
				seed++
				if own := seed; paths != nil {
					links.Go(func() (err error) {
						paths[layout], err = a.Builder.Relink(ctx, b.Binary, layout+1, own)
						return err
					})
				}
			}
		}
	}
	return links.Wait()
}
