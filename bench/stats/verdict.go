package stats

import (
	"cmp"
	"math"
	"slices"
)

// Verdict is the outcome of a comparison.
type Verdict string

// The verdicts.
const (
	Better Verdict = "better"
	Worse  Verdict = "worse"
	// Changed is a real difference in a unit where neither direction is known to be better.
	Changed Verdict = "changed"
	// Same means that the whole interval lies within the tolerance.
	Same Verdict = "same"
	// Unresolved means that the samples show neither a difference nor the lack of one.
	Unresolved Verdict = "unresolved"
)

// Differs reports whether v is a real difference, in any direction.
func (v Verdict) Differs() bool { return v == Better || v == Worse || v == Changed }

// DefaultWithin is the tolerance, as a fraction, unless the user gives one.
const DefaultWithin = 0.03

const (
	// FamilyAlpha is the chance of any false verdict in a table, or in a pick of the best of many.
	FamilyAlpha = 0.05
	// pairedAlpha is the level of one paired comparison.
	// With the early looks of [Rule.Settled], it errs once in a hundred at most.
	pairedAlpha = 0.005
)

// Rule is what a verdict depends on, beside the samples.
type Rule struct {
	// Better is -1 if lower is better, 1 if higher is, and 0 if that is not known.
	Better int
	// Floor is the largest difference that is put down to noise, and Within the largest that does not matter.
	Floor, Within float64
	// Family is the number of comparisons that this one was picked from; 0 means that it stands alone.
	Family int
	// NeedsLongRun is set if the samples are too short to show alone that two cases are the same.
	NeedsLongRun bool
}

// Among returns the rule for a comparison that was picked, by its result, from all pairs of so many cases.
func (rule Rule) Among(cases int) Rule {
	rule.Family = cases * (cases - 1) / 2
	return rule
}

// Judge gives the verdict on a ratio.
func (rule Rule) Judge(r Ratio) Verdict {
	// Six noisy rounds seldom reach that level, but an interval that lies so far out is no accident either.
	const farOut = 1.3
	significant := !r.Paired || r.P < pairedAlpha || r.Low > farOut || r.High < 1/farOut
	if rule.Family > 1 {
		significant = significant && r.P*float64(rule.Family) < FamilyAlpha
	}
	return rule.verdict(r, significant)
}

// JudgeCorrected gives the verdict on one row of a table, from the p-value that [Holm] gave it.
func (rule Rule) JudgeCorrected(r Ratio, corrected float64) Verdict {
	switch {
	case r.Exact:
		return rule.verdict(r, true)
	case r.Paired: // half of the allowance is kept for the early looks
		return rule.verdict(r, corrected < FamilyAlpha/2)
	case math.IsNaN(r.Low) && r.direction == 0 && r.N < FewestSamples && !math.IsNaN(r.Value):
		// Four samples a side are enough for a rank test, though not for an interval.
		r.direction = cmp.Compare(r.Value, 1)
	}
	return rule.verdict(r, corrected < FamilyAlpha)
}

func (rule Rule) verdict(r Ratio, significant bool) Verdict {
	floor := rule.Floor
	if r.Paired { // enough rounds resolve even what the placement of data does, which nobody asked about
		floor = max(floor, rule.Within)
	}
	aboveFloor := !(math.Abs(math.Log(r.Value)) <= math.Log1p(floor)) // true where there is no ratio
	switch {
	case r.Exact && r.direction == 0:
		return Same
	case !r.Exact && rule.AwaitsLongRun(r):
		return Unresolved
	case !r.Exact && rule.tolerates(r.Low, r.High):
		return Same
	case r.direction == 0 || r.LayoutLuck || !r.Exact && (!significant || !aboveFloor):
		return Unresolved
	case rule.Better == 0:
		return Changed
	case r.direction == rule.Better:
		return Better
	default:
		return Worse
	}
}

func (rule Rule) tolerates(low, high float64) bool {
	return rule.Within > 0 && low >= 1/(1+rule.Within) && high <= 1+rule.Within
}

// Holm corrects p-values for their number, so that the chance of any false verdict among them is that of one.
func Holm(ps []float64) []float64 {
	order := make([]int, len(ps))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ps[a], ps[b]) })
	corrected, highest := make([]float64, len(ps)), 0.0
	for rank, i := range order {
		highest = max(highest, ps[i]*float64(len(ps)-rank))
		corrected[i] = min(highest, 1)
	}
	return corrected
}
