package analysis

import (
	"fmt"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// Change is one case in one unit, new over old.
type Change struct {
	Key  results.Key
	Name string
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
