package analysis

import (
	"fmt"
	"math"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// Change is one case in one unit, new over old.
type Change struct {
	Key  results.Key
	Name string
	Unit string
	// Old is a median. So is New, unless the two took turns: then it is Old times the ratio, which is taken round by
	// round and can be far from the quotient of two medians on a machine whose speed varies.
	Old, New Estimate
	// NewMedian is the median of the new side's own samples.
	NewMedian float64
	Ratio     Ratio
	// Corrected is P after allowing for the number of rows, by Holm's method.
	P, Corrected float64
	// Unlike, if set, says why the two sides cannot be compared.
	Unlike string
	// Caution is one that either side has, if any.
	Caution results.CautionKind
	// OfOtherCode is set if the old side could not be given today's benchmark, and ran its own.
	OfOtherCode bool
	// Judged is what the verdict rests on, for a gate to set against its limit.
	Judged *stats.Comparison
	// OneCore is the same case's time on one core, if the run measured that too.
	OneCore *Change
}

// oneCoreSuffix ends the name of a row that was measured on one core by the run's own choice.
const oneCoreSuffix = " (one core)"

func changeOf(name string, was, is *results.Cell, unit Unit, rule stats.Rule) Change {
	change := newChange(name, was, is, unit)
	judged := rule.CompareWith(is, was, stats.Estimate(change.New), stats.Estimate(change.Old))
	change.Judged = &judged
	if judged.OneCore != nil && unit.Name == results.TimeUnit {
		twin := newChange(name+oneCoreSuffix, was.OneCore, is.OneCore, unit)
		twin.Key, twin.Judged = change.Key, judged.OneCore
		twin.Key.Procs = 1
		change.OneCore = &twin
	}
	switch judged.Reason {
	case stats.IgnoresN:
		change.Unlike = "it ignores its iteration count"
	case stats.DependsOnN:
		change.Unlike = fmt.Sprintf(
			"it depends on the iteration count, which was %d and %d; measure both with --benchtime %[1]dx",
			was.Iterations, is.Iterations)
	}
	return change
}

func newChange(name string, was, is *results.Cell, unit Unit) Change {
	change := Change{
		Key:  results.KeyOf(is),
		Name: name,
		Unit: unit.Name,
		Old:  estimate(was.Unit(unit.Name).Values, unit.Assumption),
		New:  estimate(is.Unit(unit.Name).Values, unit.Assumption),
	}
	change.NewMedian = change.New.Value
	for _, cell := range []*results.Cell{was, is} {
		if len(cell.Cautions) > 0 {
			change.Caution = cell.Cautions[0].Kind
		}
	}
	return change
}

// decide gives a table's verdicts, holding the chance of a false one for the table as a whole.
func decide(table []*Change) {
	judged := make([]*stats.Comparison, len(table))
	for i, c := range table {
		judged[i] = c.Judged
	}
	stats.Table(judged)
	for _, c := range table {
		c.Ratio, c.P, c.Corrected = ratioOf(*c.Judged), c.Judged.P, c.Judged.Corrected()
		if r := c.Ratio; r.Paired && !c.Judged.Exact && r.Value > 0 {
			c.New = Estimate{c.Old.Value * r.Value, c.Old.Value * r.Low, c.Old.Value * r.High, c.New.N}
		}
	}
}

// IsNothing reports whether both sides are zero, which no reader needs to be told.
func (c Change) IsNothing() bool { return c.Old.Value == 0 && c.New.Value == 0 }

// Rows returns the changes, each followed by that on one core if there is one.
func (u *UnitChanges) Rows() (rows []Change) {
	for _, change := range u.all() {
		rows = append(rows, *change)
	}
	return rows
}

// IsDecidedOnOneCore reports whether one core gives the verdict that all cores lack, and they do not contradict it.
func (c Change) IsDecidedOnOneCore() bool {
	return c.Ratio.Verdict == stats.Unresolved && c.OneCore != nil &&
		c.OneCore.Ratio.Verdict != stats.Unresolved && c.Judged.AgreesWithOneCore()
}

// Deciding returns the row that says most of the case: its own, or that on one core.
func (c Change) Deciding() Change {
	if c.IsDecidedOnOneCore() {
		return *c.OneCore
	}
	return c
}

// CaseChanges is one case in the units that a reader wants. The first is time, if it has any.
type CaseChanges []Change

// Cases returns the cases that were compared.
func (c *Comparison) Cases() (cases []CaseChanges) {
	at := map[string]int{}
	others := slices.DeleteFunc(slices.Clone(c.Units), func(u *UnitChanges) bool { return u == c.Time() })
	for _, u := range slices.Insert(others, 0, c.Time()) {
		for _, change := range u.Changes {
			i, seen := at[change.Name]
			switch {
			case !seen:
				at[change.Name], cases = len(cases), append(cases, CaseChanges{change})
			case !change.IsNothing() && !change.repeats(cases[i][0]):
				cases[i] = append(cases[i], change)
			}
		}
	}
	return cases
}

// repeats reports whether a throughput is only the time upside down, as it is unless the bytes of a call changed.
func (c Change) repeats(time Change) bool {
	return c.Unit == "B/s" && time.Unit == results.TimeUnit &&
		math.Abs(math.Log(c.Ratio.Value*time.Ratio.Value)) < stats.DefaultWithin
}

// Differs reports whether the case has changed in any unit.
func (all CaseChanges) Differs() bool {
	return slices.ContainsFunc(all, func(c Change) bool { return c.Deciding().Ratio.Verdict.Differs() })
}

// Shown returns the rows of [Comparison.Cases] in one unit.
func (c *Comparison) Shown(unit Unit) *UnitChanges {
	shown := &UnitChanges{Unit: unit}
	for _, change := range slices.Concat(c.Cases()...) {
		if change.Unit == unit.Name {
			shown.Changes = append(shown.Changes, change)
		}
	}
	return shown
}
