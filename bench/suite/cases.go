package suite

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"puzzlebench/bench/build"
	"puzzlebench/bench/naming"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner"
	"puzzlebench/bench/runner/worker"
)

// FullBudget is the default budget, and the most that a comparison of builds takes by default.
const FullBudget = 5 * time.Minute

// findCases fills in the suite's cases and, if the user gave none, its budget.
func (a *assembly) findCases(ctx context.Context) error {
	a.chosenBudget = a.BudgetSeconds > 0
	if !a.chosenBudget {
		a.BudgetSeconds = FullBudget.Seconds()
	}
	var all []Case
	found := make([][]Case, len(a.built))
	for i, b := range a.built {
		a.show("finding benchmarks", i, len(a.built))
		a.Programs[b.source] = b.Programs
		var err error
		if found[i], err = a.casesOf(ctx, b); err != nil {
			return err
		}
		all = append(all, found[i]...)
	}
	if len(all) == 0 {
		return a.nothingFound()
	}
	selected, err := Select(all, a.Settings, a.Bench)
	if err != nil {
		return err
	}
	wanted := map[string]bool{}
	for _, c := range selected {
		wanted[c.Name] = true
	}
	for i, b := range a.built {
		a.addCases(b, slices.DeleteFunc(found[i], func(c Case) bool { return !wanted[c.Name] }))
	}
	a.finding = time.Since(a.Started)
	return nil
}

// comparisonBudget is the default for several builds, in seconds.
// A slow linker takes its time from the measuring, up to a point.
func comparisonBudget(cases int, linking, finding time.Duration) float64 {
	const perCase, leastPerCase, leastBudget, timesFinding = 1.95, 1.2, 30, 60
	budget := max(perCase*float64(cases)-linking.Seconds(), leastPerCase*float64(cases))
	return math.Ceil(min(max(budget, leastBudget, timesFinding*finding.Seconds()), FullBudget.Seconds()))
}

// NothingFoundError says that a pattern chose none of the benchmark functions that there are.
type NothingFoundError struct {
	Bench     string
	Functions []string
}

func (e *NothingFoundError) Error() string {
	return fmt.Sprintf("--bench %q matches no benchmark; the nearest functions are %s",
		cmp.Or(e.Bench, "."), strings.Join(naming.Nearest(e.Bench, e.Functions), ", "))
}

func (a *assembly) nothingFound() error {
	none := &NothingFoundError{Bench: a.Bench}
	for _, b := range a.built {
		none.Functions = append(none.Functions, build.Functions(b.Spec, b.Package)...)
	}
	return none
}

func (a *assembly) casesOf(ctx context.Context, b *Built) ([]Case, error) {
	limits := runner.Limits(*a.Options, false)
	if err := b.Probe(ctx, limits); err != nil {
		return nil, fmt.Errorf("%s: %w", b.source.Package, err)
	}
	if b.Driver == worker.NoDriver {
		a.Warnings = append(
			a.Warnings,
			b.source.Package+" cannot be given the driver, as in the module cache, "+
				"so every turn takes a process of its own; "+
				"that resolves less in the same time, and a copy of the module in a folder avoids it",
		)
	}
	if a.Known != nil {
		a.Run.Problems = a.Known.Puzzles
		return slices.Clone(a.Known.Cases), nil
	}
	seen, err := b.Discover(ctx, worker.Tour{Bench: b.Bench, Procs: orElse(a.CPU, 0)[0], Seen: a.checkClock}, limits)
	if err != nil {
		return nil, err
	}
	b.Found = seen.Found
	a.Units = slices.Compact(slices.Sorted(slices.Values(append(a.Units, seen.Units...))))
	cases := CasesOf(seen.Found)
	// A benchmark that has since been deleted does not run on either side, but is still listed.
	for _, function := range build.Functions(b.Spec, b.Package) {
		if b.Spec.Commit != "" && !b.Binary.OwnTests && !b.Binary.Has(function) {
			cases = append(
				cases,
				Case{
					Name:    function,
					Outcome: results.Outcome{Kind: results.Skipped, Reason: "deleted: today's benchmarks lack it"},
				},
			)
		}
	}
	// A key that --x or --series names may be in another package only; Select looks at all of them together.
	if _, err := arrange(cases, a.Layout); err != nil {
		_, _ = arrange(cases, results.Layout{}) // the default layout cannot be wrong
	}
	return cases, nil
}

// CasesOf presents what a tour found.
func CasesOf(found []worker.Found) (cases []Case) {
	for _, f := range found {
		cases = append(cases, Case{Name: f.Name, Seen: max(f.Sample.Wall, 1), Outcome: f.Outcome})
	}
	return cases
}

func (a *assembly) checkClock() error {
	if budget := runner.Budget(*a.Options); time.Since(a.Started) > budget {
		return runner.Refuse(
			"running each benchmark once, to find the cases, took all of the --budget of %v; raise it, "+
				"or leave slow ones out with --bench",
			budget,
		)
	}
	return nil
}

func (a *assembly) addCases(b *Built, cases []Case) {
	found := map[string]worker.Found{}
	for _, f := range b.Found {
		found[f.Name] = f
	}
	ofBuild, _ := strconv.Atoi(b.Spec.Setting("GOMAXPROCS"))
	for _, asked := range orElse(a.CPU, 0) {
		for _, c := range cases {
			measured := c.in(b.source, cmp.Or(asked, found[c.Name].Procs, ofBuild, a.Run.Machine.Procs))
			measured.Seen = found[c.Name].Sample
			switch {
			case len(a.Specs) > 1: // what matters is each case against itself, so those turns stay close
				measured.Group = fmt.Sprint(b.source.Package, "\n", c.Name, "\n", asked)
				measured.Essential = false
			case a.Layout.Series == "procs":
				measured.Group = b.source.Package + "\n" + c.Name
			default:
				measured.Group = b.source.Package + "\n" + measured.Group
			}
			a.Cases = append(a.Cases, measured)
		}
	}
}
