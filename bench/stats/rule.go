package stats

import (
	"cmp"
	"math"
	"slices"

	"puzzlebench/bench/results"
)

// Sampling is how the samples of two cases were taken.
type Sampling int

// The ways.
const (
	// InTurns means that samples with the same round ran side by side.
	InTurns Sampling = iota
	// Apart means that nothing pairs them.
	Apart
	// Saved is for two saved results, which are tested as benchstat does: a real difference is named, however small.
	Saved
)

// Rule is what a verdict depends on, beside the samples.
type Rule struct {
	// Unit is time if it is empty.
	Unit string
	// Better is -1 if lower is better, 1 if higher is, and 0 if that is not known.
	Better   int
	Sampling Sampling
	// Floor is the largest difference that is put down to noise, and Within the largest that does not matter.
	Floor, Within float64
	// Family is the number of comparisons that this one is one of, or was picked from; 0 means that it stands alone.
	Family int
	// NeedsLongRun is set if the samples are too short to show alone that two times are the same.
	NeedsLongRun bool
	// Layouts is the number of code layouts that the rounds go through before they may stop.
	Layouts int
	// Limit is 1 plus the loss that a gate lets through, as 1.1 for 10%, or 0 if no gate judges the comparison.
	Limit float64
}

// RuleOf returns the rule for the times of a run. A user who sets the length of a sample has said what counts as long.
func RuleOf(settings results.Settings) Rule {
	return Rule{
		Better:       -1,
		Within:       cmp.Or(settings.Within/100, DefaultWithin),
		NeedsLongRun: settings.Benchtime == "",
		Layouts:      min(settings.Layouts, EnoughLayouts),
	}
}

// Among returns the rule for a comparison that was picked, by its result, from all pairs of so many cases.
func (rule Rule) Among(cases int) Rule {
	rule.Family = cases * (cases - 1) / 2
	return rule
}

func (rule Rule) unit() string { return cmp.Or(rule.Unit, results.TimeUnit) }

// Comparison is all that a [Rule] says of one case over another.
type Comparison struct {
	Ratio
	Verdict Verdict
	// Reason says why the verdict is [Unresolved].
	Reason Reason
	// OneCore compares the same two on one core, if both were measured there. It is another quantity, never pooled.
	OneCore *Comparison

	rule Rule
	// obstacle is what keeps any samples of these two cases from a verdict.
	obstacle Reason
	// cautioned is set if either has a caution.
	cautioned bool
	// holm is the corrected p-value that a [Table] gave it, or 0.
	holm float64
	// extremes are the least and the greatest ratio of any two samples.
	extremes [2]float64
}

// Compare judges a over base. Either may still lack samples.
func (rule Rule) Compare(a, base *results.Cell) Comparison {
	return rule.CompareWith(a, base, SideOf(a.Unit(rule.unit())).Summary, SideOf(base.Unit(rule.unit())).Summary)
}

// CompareWith is [Rule.Compare] for a caller that has the two summaries, or has facts with no samples behind them.
func (rule Rule) CompareWith(a, base *results.Cell, ofA, ofBase Estimate) Comparison {
	now, old := a.Unit(rule.unit()), base.Unit(rule.unit())
	c := Comparison{
		Ratio:     Compare(Side{now, ofA}, Side{old, ofBase}, rule.Sampling == InTurns),
		rule:      rule,
		obstacle:  obstacleOf(a, base, rule.unit()),
		cautioned: len(a.Cautions)+len(base.Cautions) > 0,
		extremes:  [2]float64{math.NaN(), math.NaN()},
	}
	if hasValues(now) && hasValues(old) {
		c.extremes[0] = relative(slices.Max(old.Values), slices.Min(now.Values))
		c.extremes[1] = relative(slices.Min(old.Values), slices.Max(now.Values))
		// One value of a unit that is declared exact needs no test.
		if rule.Sampling == Saved && (!c.Exact || c.N != 1) {
			c.testByRank(now.Values, old.Values)
		}
	}
	if rule.Unit == rateUnit && c.Paired {
		c.long = longRunsOf(base.Unit(results.TimeUnit), a.Unit(results.TimeUnit)) // it is the time, upside down
	}
	if isOneBenchmark(a, base) && min(ofA.Value, ofBase.Value) < 0 {
		c.Value = relative(ofBase.Value, ofA.Value)
		c.Low, c.High = relative(ofBase.High, ofA.Low), relative(ofBase.Low, ofA.High)
	}
	c.judge()
	if a.OneCore != nil && base.OneCore != nil {
		c.compareOneCore(a.OneCore, base.OneCore)
	}
	return c
}

func (c *Comparison) compareOneCore(a, base *results.Cell) {
	if !hasValues(a.Unit(c.rule.unit())) || !hasValues(base.Unit(c.rule.unit())) {
		return
	}
	rule := c.rule
	rule.Floor, _ = Floor([]*results.Cell{a, base}, rule.unit()) // that of all cores is the very noise that it escapes
	twin := rule.Compare(a, base)
	twin.obstacle, twin.cautioned = cmp.Or(c.obstacle, twin.obstacle), c.cautioned || twin.cautioned
	if twin.long.runs == 0 { // a rare cost would have shown with all cores too
		twin.long.typical, twin.long.slack = c.long.typical, c.long.slack
	}
	twin.judge()
	c.OneCore = &twin
}

func hasValues(s *results.Samples) bool { return s != nil && len(s.Values) > 0 }

// isOneBenchmark tells a change to one benchmark from a comparison of two.
func isOneBenchmark(a, b *results.Cell) bool { return a.Name == b.Name }

// relative is 1 plus the change as a share of the old value. Unlike a quotient, it keeps its direction below zero.
func relative(old, now float64) float64 {
	switch {
	case old == now:
		return 1
	case old == 0 && !math.IsNaN(now):
		return math.Inf(cmp.Compare(now, 0))
	default:
		return 1 + (now-old)/math.Abs(old)
	}
}

// testByRank takes benchstat's p-value. Four samples a side are enough for that, though not for an interval.
func (c *Comparison) testByRank(now, old []float64) {
	c.P, c.leastP = RankSumP(old, now), LeastP(len(old), len(now))
	if !c.Bounded() && c.direction == 0 && c.N < FewestSamples && !math.IsNaN(c.Value) {
		c.direction = cmp.Compare(c.Value, 1)
	}
}

func obstacleOf(a, base *results.Cell, unit string) Reason {
	either := func(kind results.CautionKind) bool {
		return results.HasCaution(a, kind) || results.HasCaution(base, kind)
	}
	switch {
	case either(results.IgnoresN):
		return IgnoresN
	case either(results.Unchecked) && hidesACount(a, base, unit):
		return LongRunDisagrees
	case !isOneBenchmark(a, base) && unit == results.TimeUnit && (losesItsLead(a, base) || losesItsLead(base, a)):
		return LongRunDisagrees
	case !isOneBenchmark(a, base):
		return ""
	case either(results.DependsOnN) && a.Iterations != base.Iterations:
		return DependsOnN
	case isTruncated(a, base, unit):
		return Truncated
	default:
		return ""
	}
}

const bytesUnit, allocationsUnit, rateUnit = "B/op", "allocs/op", "B/s"

func isCount(unit string) bool { return unit == bytesUnit || unit == allocationsUnit }

// hidesACount reports whether the samples of a count are equal, while a long run of either side shows another.
func hidesACount(a, base *results.Cell, unit string) bool {
	now, old := a.Unit(unit), base.Unit(unit)
	return isCount(unit) && hasValues(now) && hasValues(old) && Median(now.Values) == Median(old.Values) &&
		(LevelDisputed(now) || LevelDisputed(old))
}

// isTruncated reports whether a count moved by at most one, with nothing in the other count to bear that out.
// Package testing rounds both down, so 3.99 allocations read 3, and a set-up shared among the calls may read 1 B.
func isTruncated(a, base *results.Cell, unit string) bool {
	hasCounts := func(c *results.Cell) bool { return hasValues(c.Unit(bytesUnit)) && hasValues(c.Unit(allocationsUnit)) }
	if !isCount(unit) || !hasCounts(a) || !hasCounts(base) {
		return false
	}
	step := func(unit string) float64 {
		return math.Abs(Median(a.Unit(unit).Values) - Median(base.Unit(unit).Values))
	}
	// An allocation takes a byte at least, so where there were none, a new one is no matter of rounding.
	isFirst := Median(base.Unit(bytesUnit).Values) == 0 && step(allocationsUnit) > 0
	return step(unit) > 0 && step(bytesUnit) <= 1 && step(allocationsUnit) <= 1 && !isFirst
}

// Table judges some comparisons again as one family, by Holm's method: each row that is shown to differ
// leaves a smaller family to the rest. So a table resolves all that its rows did with its size as their Family.
func Table(rows []*Comparison) {
	// A constant count in one run cannot raise a false alarm.
	tested := slices.DeleteFunc(slices.Clone(rows), func(c *Comparison) bool { return c.Exact && c.Paired })
	slices.SortStableFunc(tested, func(a, b *Comparison) int { return cmp.Compare(a.P, b.P) })
	family, highest := len(tested), 0.0
	for rank, c := range tested {
		c.rule.Family, c.holm = family, min(max(highest, c.P*float64(len(tested)-rank)), 1)
		c.judge()
		if highest = c.holm; highest < FamilyAlpha {
			family--
		}
	}
}

// Corrected is P after allowing for the family.
func (c Comparison) Corrected() float64 {
	return cmp.Or(c.holm, min(c.P*float64(max(c.rule.Family, 1)), 1))
}
