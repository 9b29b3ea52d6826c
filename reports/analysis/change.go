package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// Change is one case, new over old. Its verdict rests on Corrected.
type Change struct {
	Key      results.Key
	Name     string
	Old, New Estimate
	Ratio    Ratio
	// Corrected is P after allowing for the number of cases, by Holm's method.
	P, Corrected float64
	// Unlike, if set, says why the two sides cannot be compared.
	Unlike string
	// Truncated is set if the step is no more than package testing's rounding down could make.
	Truncated bool
	// Caution is one that either side has, if any.
	Caution results.CautionKind

	raw  stats.Ratio
	rule stats.Rule
	// extremes are the least and the greatest ratio of any two samples.
	extremes [2]float64
}

func whyUnlike(was, is *results.Cell) string {
	either := func(kind results.CautionKind) bool {
		return results.HasCaution(was, kind) || results.HasCaution(is, kind)
	}
	switch {
	case either(results.IgnoresN):
		return "it ignores its iteration count"
	case either(results.DependsOnN) && was.Iterations != is.Iterations:
		return fmt.Sprintf(
			"it depends on the iteration count, which was %d and %d; measure both with --benchtime %[1]dx",
			was.Iterations,
			is.Iterations,
		)
	default:
		return ""
	}
}

func (c *Comparison) changeOf(was, is *results.Cell, unit Unit, noise Noise, needsLongRun bool) Change {
	old, now := was.Unit(unit.Name), is.Unit(unit.Name)
	change := Change{
		Key: results.KeyOf(is), Unlike: whyUnlike(was, is),
		Old: estimate(old.Values, unit.Assumption), New: estimate(now.Values, unit.Assumption),
		rule: stats.Rule{Better: unit.Better, Within: c.Within, NeedsLongRun: needsLongRun},
	}
	change.raw = stats.Compare(stats.Side{Samples: now, Summary: stats.Estimate(change.New)},
		stats.Side{Samples: old, Summary: stats.Estimate(change.Old)}, c.OfBuilds)
	change.Ratio = Ratio{Estimate: Estimate(change.raw.Estimate), Paired: change.raw.Paired}
	change.Ratio.Unchecked = change.rule.AwaitsLongRun(change.raw)
	change.extremes = [2]float64{
		relative(
			slices.Max(old.Values),
			slices.Min(now.Values),
		),
		relative(slices.Min(old.Values), slices.Max(now.Values)),
	}
	if a, b := change.Old, change.New; min(a.Value, b.Value) < 0 {
		change.Ratio.Estimate = Estimate{
			relative(a.Value, b.Value),
			relative(a.High, b.Low),
			relative(a.Low, b.High),
			b.N,
		}
	}
	if cautions := slices.Concat(is.Cautions, was.Cautions); len(cautions) > 0 {
		change.Caution = cautions[0].Kind
	}
	change.Truncated = isTruncated(was, is, unit.Name)
	switch {
	case c.OfBuilds:
		change.P, change.rule.Floor = change.raw.P, noise.floorOf(unit.Name)
	case unit.Assumption != benchmath.AssumeExact: // as benchstat has it
		change.P = stats.RankSumP(old.Values, now.Values)
	}
	return change
}

// relative is 1 plus the change as a share of the old value. Unlike a quotient, it keeps its direction below zero.
func relative(old, now float64) float64 {
	switch old {
	case now:
		return 1
	case 0:
		return math.Inf(cmp.Compare(now, 0))
	default:
		return 1 + (now-old)/math.Abs(old)
	}
}

// isTruncated reports whether a count moved by at most one, with nothing in the other count to bear that out.
// Package testing rounds both down, so 3.99 allocations read 3, and a set-up shared among the calls may read 1 B.
func isTruncated(was, is *results.Cell, unit string) bool {
	const bytes, allocations = "B/op", "allocs/op"
	if unit != bytes && unit != allocations || slices.Contains(
		[]*results.Samples{was.Unit(bytes), is.Unit(bytes), was.Unit(allocations), is.Unit(allocations)}, nil) {
		return false
	}
	step := func(unit string) float64 {
		return math.Abs(stats.Median(is.Unit(unit).Values) - stats.Median(was.Unit(unit).Values))
	}
	// An allocation takes a byte at least, so where there were none, a new one is no matter of rounding.
	isFirst := stats.Median(was.Unit(bytes).Values) == 0 && step(allocations) > 0
	return step(unit) > 0 && step(bytes) <= 1 && step(allocations) <= 1 && !isFirst
}

// Reach is how low and how high the ratio may be: its interval or, with too few samples for one, their extremes.
func (c Change) Reach() (low, high float64) {
	if c.Ratio.Bounded() {
		return c.Ratio.Low, c.Ratio.High
	}
	return c.extremes[0], c.extremes[1]
}

// LacksLongRun reports whether the two sides needed a long run, and had none whose ratio was at most so high.
func (c Change) LacksLongRun(most float64) bool {
	return c.rule.NeedsLongRun && c.raw.Paired && !c.raw.LongWithin(0, most)
}

// decide gives a table's verdicts, holding the chance of a false one for the table as a whole.
func decide(table []*Change) {
	var tested []*Change
	var ps []float64
	for _, c := range table {
		c.Corrected = c.P
		if !c.raw.Exact || !c.raw.Paired { // a constant count in one run cannot raise a false alarm
			tested, ps = append(tested, c), append(ps, c.P)
		}
	}
	for i, corrected := range stats.Holm(ps) {
		tested[i].Corrected = corrected
	}
	for _, c := range table {
		c.Ratio.Verdict = c.VerdictWithin(c.rule.Within)
		// Saved results keep benchstat's meaning: a real difference is named, however small.
		if strict := c.VerdictWithin(0); !c.raw.Paired && strict.Differs() {
			c.Ratio.Verdict = strict
		}
	}
}

// VerdictWithin is the verdict under another tolerance.
func (c Change) VerdictWithin(within float64) Verdict {
	if c.Unlike != "" || c.Truncated {
		return stats.Unresolved
	}
	rule := c.rule
	rule.Within = within
	return rule.JudgeCorrected(c.raw, c.Corrected)
}

// IsNothing reports whether both sides are zero, which no reader needs to be told.
func (c Change) IsNothing() bool { return c.Old.Value == 0 && c.New.Value == 0 }
