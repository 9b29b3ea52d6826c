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

// problemsBudget is the default where all cases are those of problems. Their curves are whole however long they take.
const problemsBudget = 140 * time.Second

// findCases fills in the suite's cases and, if the user gave none, its budget.
func (a *Assembly) findCases(ctx context.Context) error {
	if a.BuiltIn == nil {
		a.show("finding benchmarks")
	}
	a.chosenBudget = a.BudgetSeconds > 0
	if !a.chosenBudget {
		a.BudgetSeconds = FullBudget.Seconds()
	}
	found := make([][]results.Case, len(a.built))
	for i, b := range a.built {
		a.Programs[b.source] = b.Programs
		var err error
		if found[i], err = a.casesOf(ctx, b); err != nil {
			return fmt.Errorf("%s: %w", b.source.Package, err)
		}
	}
	all := slices.Concat(found...)
	if len(all) == 0 {
		return a.nothingFound()
	}
	selected, err := Select(all, a.Settings.Settings, a.Bench)
	if err != nil {
		return err
	}
	selected = a.planned(selected)
	for _, b := range a.built {
		a.addCases(b, selected)
	}
	isBenchmark := func(c results.Case) bool { return c.Problem == "" }
	if !a.chosenBudget && len(a.Specs) == 1 && !slices.ContainsFunc(a.Cases, isBenchmark) {
		a.BudgetSeconds = problemsBudget.Seconds()
	}
	if a.isIdentical() {
		return nil
	}
	return a.checkProblems(ctx)
}

// comparisonBudget is the default for several builds, in seconds. A case gets at most what go test -count=10
// would give it, and the run ends as soon as all are answered.
func comparisonBudget(cases []results.Case) float64 {
	const perCase, leastBudget, timesSeen = 10, 30, 60
	var count, seen float64
	for _, c := range cases {
		if c.Outcome.Kind == "" {
			count, seen = count+1, seen+c.Seen.Seconds()
		}
	}
	// A slow set-up or call is paid for in every sample.
	return math.Ceil(min(max(perCase*count, leastBudget, timesSeen*seen), FullBudget.Seconds()))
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

func (a *Assembly) nothingFound() error {
	if a.Purpose == ToVerify {
		return fmt.Errorf("%s has no answers to check: no function has a //puzzlebench:variant", a.Run.Package)
	}
	none := &NothingFoundError{Bench: a.Bench}
	for _, b := range a.built {
		none.Functions = append(none.Functions, build.Functions(b.pkg)...)
	}
	return none
}

// casesOf returns a binary's cases, each with its source, its group and its series.
func (a *Assembly) casesOf(ctx context.Context, b *built) (cases []results.Case, err error) {
	if a.BuiltIn != nil {
		cases = a.builtInCases(b)
	} else if cases = a.problemCases(b); a.Purpose != ToVerify {
		var ordinary []results.Case
		ordinary, err = a.discover(ctx, b)
		cases = append(cases, ordinary...)
	}
	for i := range cases {
		cases[i].Build, cases[i].Package = b.source.Build, b.source.Package
	}
	return cases, err
}

func (a *Assembly) discover(ctx context.Context, b *built) (cases []results.Case, err error) {
	tour := worker.Selection{Bench: cmp.Or(a.Bench, "."), Procs: a.counts()[0], Seen: a.checkClock}
	if declared := b.binary.Problem; declared != nil {
		tour.Skip = worker.Pattern(declared.Function)
	}
	seen, err := b.Discover(ctx, tour, a.Limits())
	if err != nil {
		return nil, err
	}
	a.Units = slices.Compact(slices.Sorted(slices.Values(append(a.Units, seen.Units...))))
	for _, found := range seen.Found {
		key := results.Key{Name: found.Name, Procs: found.Procs}
		cases = append(cases, results.Case{Key: key, Seen: max(found.Wall, 1), Outcome: found.Outcome})
	}
	for _, function := range build.Unordered(b.pkg) {
		sortByName(cases, function)
	}
	for _, function := range b.deleted() {
		cases = append(cases, results.Case{
			Key:     results.Key{Package: b.source.Package, Name: function},
			Outcome: results.Skip("deleted", "today's benchmarks lack it"),
		})
	}
	// A key that --x or --series names may be in another package only; Select looks at all of them together.
	if _, err := arrange(cases, a.Layout); err != nil {
		_, _ = arrange(cases, results.Layout{}) // the default layout cannot be wrong
	}
	return cases, nil
}

// sortByName orders the cases of one function, which stand together.
func sortByName(cases []results.Case, function string) {
	isOwn := func(c results.Case) bool { return strings.HasPrefix(c.Name, function+"/") }
	from := max(slices.IndexFunc(cases, isOwn), 0)
	to := from
	for to < len(cases) && isOwn(cases[to]) {
		to++
	}
	slices.SortFunc(cases[from:to], func(a, b results.Case) int { return cmp.Compare(a.Name, b.Name) })
}

func (a *Assembly) checkClock() error {
	if time.Since(a.Started) > a.Budget()+a.Limits().Deadline {
		return runner.Refuse("finding the cases took all of the --budget of %v; raise it, "+
			"or leave slow ones out with --bench", a.Budget())
	}
	return nil
}

// counts are the values of GOMAXPROCS to measure at, of which 0 leaves it to the binary.
func (a *Assembly) counts() []int {
	if len(a.CPU) == 0 {
		return []int{0}
	}
	return a.CPU
}

// addCases adds those of the cases that are a binary's, at each processor count.
func (a *Assembly) addCases(b *built, cases []results.Case) {
	ofBuild, _ := strconv.Atoi(b.spec.Setting("GOMAXPROCS"))
	for _, asked := range a.counts() {
		for _, c := range cases {
			if runner.SourceOf(c.Key) != b.source {
				continue
			}
			c.Procs = cmp.Or(asked, c.Procs, ofBuild, a.Run.Machine.Procs)
			switch {
			case len(a.Specs) > 1: // what matters is each case against itself
				c.Group, c.Keep = fmt.Sprint(c.Name, "\n", asked), false
			case a.Layout.Series == "procs":
				c.Group = c.Name
			default:
				c.Group = fmt.Sprint(c.Group, "\n", c.Procs)
			}
			c.Group = c.Package + "\n" + c.Group
			a.Cases = append(a.Cases, c)
			a.notePlace(c)
		}
	}
}

// notePlace has the run record where a problem's case stands, once for all builds and processor counts.
func (a *Assembly) notePlace(c results.Case) {
	c.Key = results.Key{Package: c.Package, Name: c.Name}
	if c.Problem != "" &&
		!slices.ContainsFunc(a.Run.Cases, func(known results.Case) bool { return known.Key == c.Key }) {
		a.Run.Cases = append(a.Run.Cases, c)
	}
}
