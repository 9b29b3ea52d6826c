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

// Gate lets a change through if no case is worse by more than its limits.
type Gate struct {
	// Limits are percentages, by unit.
	Limits map[string]float64
	// Strict refuses a case that is merely not cleared.
	Strict bool
}

// GateError is the error of a gate that found something worse. Any other error means that it could not judge.
type GateError struct{ reason string }

func (e *GateError) Error() string { return e.reason }

// ParseLimits reads limits such as "10" for time, and "allocs/op=0".
func ParseLimits(texts []string) (map[string]float64, error) {
	limits := map[string]float64{}
	for _, limit := range texts {
		unit, number := results.TimeUnit, limit
		if i := strings.LastIndexByte(limit, '='); i >= 0 {
			_, unit = benchunit.Tidy(1, limit[:i])
			number = limit[i+1:]
		}
		percent, err := strconv.ParseFloat(strings.TrimSuffix(number, "%"), 64)
		if err != nil || !(percent >= 0) || math.IsInf(percent, 0) || unit == "" {
			return nil, fmt.Errorf("--fail-above %q must be a percentage of 0 or more, "+
				"with a unit before it if that is not time, as in allocs/op=0", limit)
		}
		limits[unit] = percent
	}
	return limits, nil
}

// standing is how a case stands at the gate, from best to worst.
type standing int

const (
	// noted has passed, with something to say.
	noted standing = iota
	// uncleared may be over the limit, though not by much.
	uncleared
	// unjudged may be far over it.
	unjudged
	over
)

// ruling gathers what a gate has to say, by standing.
type ruling map[standing][]string

func (r ruling) add(s standing, format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r[s], text) {
		r[s] = append(r[s], text)
	}
}

// OfRun judges each build of a run against the first. It returns its last word on a change that passes.
func (g Gate) OfRun(file *results.File) (string, error) {
	all := ruling{}
	for _, c := range analysis.CompareBuilds(file) {
		for s, texts := range g.judge(c) {
			all.add(s, "%s against %s: %s", c.New, c.Old, strings.Join(texts, "; "))
		}
	}
	return g.conclude(all)
}

// OfComparison judges the new side against the old. It returns its last word on a change that passes.
func (g Gate) OfComparison(c *Comparison) (string, error) { return g.conclude(g.judge(c.changes)) }

// OfFailures judges a new side by its failures alone, for when it has nothing to compare.
func OfFailures(file *results.File) error {
	if failures := analysis.FailuresOf(file); len(failures) > 0 {
		return &GateError{newSideFailed + words.List(failures)}
	}
	return nil
}

const newSideFailed = "the new side failed: "

func (g Gate) conclude(r ruling) (string, error) {
	list := func(heading string, standings ...standing) string {
		var texts []string
		for _, s := range standings {
			texts = append(texts, r[s]...)
		}
		if len(texts) == 0 {
			return ""
		}
		return heading + strings.Join(texts, "; ")
	}
	rest := results.JoinNonEmpty(". ", list("Not cleared: ", unjudged, uncleared), list("Note: ", noted))
	switch {
	case len(r[over]) > 0:
		return "", &GateError{results.JoinNonEmpty(". ", list("", over), rest)}
	case len(r[unjudged]) > 0, g.Strict && len(r[uncleared]) > 0:
		return "", errors.New("the gate cannot pass. " + rest)
	default:
		return results.JoinNonEmpty(". ", "The gate passed", rest) + ".", nil
	}
}

func (g Gate) judge(c *analysis.Comparison) ruling {
	r := ruling{}
	if c.OfBuilds && len(c.Units)+len(c.Absent) == 0 { // the same binary
		return r
	}
	for _, unit := range slices.Sorted(maps.Keys(g.Limits)) {
		g.judgeUnit(r, c, unit)
	}
	if len(c.Failures) > 0 {
		r.add(over, "%s%s", newSideFailed, words.List(c.Failures))
	}
	for _, absent := range c.Absent {
		switch {
		case absent.Outcome.Cause() == results.OverBudget:
			r.add(unjudged, "%s (one side had no time for it; raise --budget)", absent.Name)
		case absent.Verdict == analysis.OnlyOld:
			r.add(
				uncleared,
				"%s (%s)",
				absent.Name,
				results.JoinNonEmpty(": ", "missing from the new side", absent.Outcome.Reason),
			)
		case absent.Verdict == analysis.Failed && absent.Side == c.Old:
			r.add(noted, "%s failed only on the old side", absent.Name)
		}
	}
	return r
}

func (g Gate) judgeUnit(r ruling, c *analysis.Comparison, unit string) {
	for _, name := range c.Lost[unit] {
		r.add(unjudged, "%s (it has no %s on the new side)", name, unit)
	}
	i := slices.IndexFunc(c.Units, func(u *analysis.UnitChanges) bool { return u.Unit.Name == unit })
	if i < 0 {
		if len(c.Units) > 0 && len(c.Lost[unit]) == 0 {
			r.add(unjudged, "--fail-above judges %s, which no shared case has", unit)
		}
		return
	}
	var worse []string
	for _, change := range c.Units[i].Changes {
		text := change.Name + " " + figure.Change(change.Ratio.Value, change.Ratio.Estimate, unit)
		switch s, why := standingOf(c, c.Units[i], change, g.Limits[unit]/100); {
		case s == over:
			worse = append(worse, text)
		case why != "":
			r.add(s, "%s (%s)", text, why)
		}
	}
	if how := "worse in " + unit; len(worse) > 0 {
		if unit == results.TimeUnit {
			how = "slower"
		}
		r.add(over, "%s by over %g%%: %s", how, g.Limits[unit], strings.Join(worse, ", "))
	}
}

// standingOf judges one case in one unit. It gives no reason for one that is cleared or over the limit.
func standingOf(
	c *analysis.Comparison,
	u *analysis.UnitChanges,
	change analysis.Change,
	limit float64,
) (standing, string) {
	clearance := change.Judged.Against(1 + limit)
	why := fmt.Sprintf("it may be %.0f%% worse; %s", 100*clearance.Worst, moreSamples(c, u, change))
	switch clearance.Reason {
	case stats.Wide:
	case stats.Truncated:
		why = "go test truncates " + u.Unit.Name + ", and so small a step is no sign of a new allocation"
	case stats.TooFew:
		why = "too few samples; " + moreSamples(c, u, change)
	default:
		why = cmp.Or(change.Unlike, analysis.ReasonText(clearance.Reason))
	}
	standings := map[stats.Standing]standing{stats.Unjudged: unjudged, stats.Uncleared: uncleared, stats.Over: over}
	return standings[clearance.Standing], why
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
