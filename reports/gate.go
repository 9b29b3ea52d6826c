package reports

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchunit"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
	"puzzlebench/reports/words"
)

// Gate holds, by unit, the percentage by which a case may get worse.
type Gate map[string]float64

// GateError is the error of a gate that found something worse. Any other error means that it could not judge.
type GateError struct{ reason string }

func (e *GateError) Error() string { return e.reason }

// ParseGate reads limits such as "10" for time, and "allocs/op=0".
func ParseGate(limits []string) (Gate, error) {
	gate := Gate{}
	for _, limit := range limits {
		unit, number := results.TimeUnit, limit
		if i := strings.LastIndexByte(limit, '='); i >= 0 {
			_, unit = benchunit.Tidy(1, limit[:i])
			number = limit[i+1:]
		}
		percent, err := strconv.ParseFloat(strings.TrimSuffix(number, "%"), 64)
		if err != nil || !(percent >= 0) || math.IsInf(percent, 0) || unit == "" {
			return nil, fmt.Errorf(
				"--fail-above %q must be a percentage of 0 or more, with a unit before it if that is not time, "+
					"as in allocs/op=0",
				limit,
			)
		}
		gate[unit] = percent
	}
	return gate, nil
}

// OfRun judges each build of a run against the first.
func (g Gate) OfRun(file *results.File) error {
	var doubts error
	for _, c := range analysis.CompareBuilds(file) {
		err := g.judge(c)
		if _, worse := errors.AsType[*GateError](err); worse {
			return &GateError{c.New + " against " + c.Old + ": " + err.Error()}
		}
		doubts = cmp.Or(doubts, err)
	}
	return doubts
}

// OfComparison judges the new side against the old.
func (g Gate) OfComparison(c *Comparison) error { return g.judge(c.changes) }

// OfFailures judges a new side by its failures alone, for when it has nothing to compare.
func OfFailures(file *results.File) error { return failed(analysis.FailuresOf(file)) }

func failed(failures []string) error {
	if len(failures) == 0 {
		return nil
	}
	return &GateError{"the new side failed: " + words.List(failures)}
}

func (g Gate) judge(c *analysis.Comparison) error {
	if c.OfBuilds && len(c.Units)+len(c.Absent) == 0 { // the same binary
		return nil
	}
	var found []string
	var doubts error
	for _, unit := range slices.Sorted(maps.Keys(g)) {
		worse, err := regressions(c, unit, g[unit])
		doubts = cmp.Or(doubts, err)
		if how := strings.TrimPrefix("worse in "+unit, "worse in "+results.TimeUnit); len(worse) > 0 {
			found = append(found,
				fmt.Sprintf("%s by over %g%%: %s", cmp.Or(how, "slower"), g[unit], strings.Join(worse, ", ")))
		}
	}
	if err := failed(c.Failures); err != nil {
		found = append(found, err.Error())
	}
	if len(found) > 0 {
		return &GateError{strings.Join(found, "; ")}
	}
	for _, absent := range c.Absent {
		if absent.Outcome.Cause() == results.OverBudget {
			doubts = cmp.Or(doubts,
				fmt.Errorf("%s cannot be judged, since one side had no time for it; raise --budget", absent.Name))
		}
	}
	return doubts
}

// regressions describes each case that is resolved to be worse by over percent. The error names one that may be.
func regressions(c *analysis.Comparison, unit string, percent float64) (worse []string, doubt error) {
	i := slices.IndexFunc(c.Units, func(u *analysis.UnitChanges) bool { return u.Unit.Name == unit })
	if i < 0 {
		return nil, fmt.Errorf("--fail-above judges %s, which no shared case has", unit)
	}
	u, limit := c.Units[i], percent/100
	// loss is how much worse a ratio is, as a fraction. In a unit with no known direction, more is taken for worse.
	loss := func(ratio float64) float64 {
		if math.IsNaN(ratio) { // it rose from zero
			ratio = math.Inf(1)
		}
		return words.Round(ratio, 12)*float64(cmp.Or(-u.Unit.Better, 1)) - float64(cmp.Or(-u.Unit.Better, 1))
	}
	over := func(ratio, limit float64) bool { return words.Round(loss(ratio), 9) > limit }
	for _, change := range u.Changes {
		r, text := change.Ratio, change.Name+" "+figure.Change(change.Ratio.Value, change.Ratio.Estimate, unit)
		verdict := change.VerdictWithin(min(c.Within, limit))
		switch {
		case verdict.Differs() && over(r.Value, limit):
			worse = append(worse, text)
		case verdict != stats.Unresolved:
		case change.Unlike != "":
			doubt = cmp.Or(doubt, fmt.Errorf("%s cannot be judged: %s", change.Name, change.Unlike))
		case r.Bounded() && !over(r.Low, limit) && !over(r.High, limit):
		case over(r.Value, max(limit, c.Within)): // the likeliest culprit is the one to name
			doubt = fmt.Errorf("%s may be a regression, but is not resolved; %s", text, moreSamples(c, u, change))
		case u.TooFew(change):
			doubt = cmp.Or(doubt, fmt.Errorf("too few samples to judge %s; %s", change.Name, moreSamples(c, u, change)))
		}
	}
	return worse, doubt
}

// moreSamples gives the advice that fits where the samples came from.
func moreSamples(c *analysis.Comparison, u *analysis.UnitChanges, change analysis.Change) string {
	if c.OfBuilds {
		return "raise --budget, or narrow the run with --bench"
	}
	needed := u.Needed()
	if !u.TooFew(change) {
		needed = 2 * max(change.Old.N, change.New.N, needed)
	}
	flag := "go test -count="
	if c.InRounds {
		flag = "puzzlebench run --rounds "
	}
	return fmt.Sprintf("with %s, %d a side are needed (%s%[2]d), or fewer cases (--filter)",
		words.Count(len(u.Changes), "case"), needed, flag)
}
