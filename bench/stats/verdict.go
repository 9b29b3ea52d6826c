package stats

import "math"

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

// Reason is why a comparison has no verdict, or is not cleared. Files hold it as it is.
type Reason string

// The reasons.
const (
	// TooFew samples could not have been resolved however far apart they lay.
	TooFew Reason = "too-few-samples"
	// Wide is an interval that holds both no difference and one that matters.
	Wide Reason = "wide-interval"
	// Weak is an interval that excludes no difference, but not surely enough for so many looks or comparisons.
	Weak Reason = "weak-evidence"
	// Slight is a real difference that may or may not pass the noise floor and the tolerance.
	Slight Reason = "near-the-floor"
	// NoLongRun and LongRunDisagrees are for samples that agree, but are too short to rule out a rare cost.
	NoLongRun        Reason = "no-long-run"
	LongRunDisagrees Reason = "long-run-disagrees"
	// LayoutLuck is a difference that is there in some layouts of the code and gone in others.
	LayoutLuck Reason = "layout-luck"
	// IgnoresN and DependsOnN are the cautions that leave nothing to compare: the second, if the counts differed.
	IgnoresN   Reason = "ignores-n"
	DependsOnN Reason = "depends-on-n"
	// Truncated is a step in a count that is no more than package testing's rounding down could make.
	Truncated Reason = "truncated"
	// Cautioned is for a gate alone: one side has a caution, so its samples may not be what go test gives.
	Cautioned Reason = "caution"
)

func (c *Comparison) judge() { c.Verdict, c.Reason = c.verdict() }

func (c Comparison) verdict() (Verdict, Reason) {
	tolerated := c.rule.tolerates(c.Low, c.High)
	switch {
	case c.obstacle != "":
		return Unresolved, c.obstacle
	case c.Exact && c.direction == 0:
		return Same, ""
	case c.Exact, c.isSignificant() && c.isAboveFloor() && (!tolerated || c.rule.Sampling == Saved):
		return c.rule.name(c.direction), ""
	case tolerated && c.longRunFault(c.rule.tolerance()) != "":
		return Unresolved, c.longRunFault(c.rule.tolerance())
	case tolerated:
		return Same, ""
	case c.hasTooFew():
		return Unresolved, TooFew
	case c.LayoutLuck:
		return Unresolved, LayoutLuck
	case c.direction == 0:
		return Unresolved, Wide
	case !c.isSignificant():
		return Unresolved, Weak
	default:
		return Unresolved, Slight
	}
}

// isSignificant reports whether the difference is no accident, however small it is.
func (c Comparison) isSignificant() bool {
	switch {
	case c.direction == 0, c.Corrected() >= FamilyAlpha:
		return false
	case c.Paired: // its rounds were looked at again and again
		return c.P < tuning.alpha || c.Low > tuning.farOut || c.High < 1/tuning.farOut
	default:
		return true
	}
}

func (c Comparison) isAboveFloor() bool {
	floor := c.rule.Floor
	if c.Paired { // enough rounds resolve even what the placement of data does, which nobody asked about
		floor = max(floor, c.rule.Within)
	}
	return !(math.Abs(math.Log(c.Value)) <= math.Log1p(floor)) // true where there is no ratio
}

func (c Comparison) hasTooFew() bool {
	if c.rule.Sampling == Saved {
		return !c.Exact && c.leastP*float64(max(c.rule.Family, 1)) >= FamilyAlpha
	}
	return !c.Exact && c.N < FewestSamples
}

func (rule Rule) name(direction int) Verdict {
	switch rule.Better {
	case 0:
		return Changed
	case direction:
		return Better
	default:
		return Worse
	}
}

// tolerance is the least and the greatest ratio that is the same.
func (rule Rule) tolerance() (low, high float64) { return 1 / (1 + rule.Within), 1 + rule.Within }

func (rule Rule) tolerates(low, high float64) bool {
	least, most := rule.tolerance()
	return rule.Within > 0 && low >= least && high <= most
}

// Reorder corrects a ranking by medians. Heavy drift can put those in an order that the paired rounds refute.
func Reorder[Case any](ranking []Case, verdict func(a, base Case) Verdict) {
	for i := 1; i < len(ranking); i++ {
		for j := i; j > 0 && verdict(ranking[j], ranking[j-1]) == Better; j-- {
			ranking[j], ranking[j-1] = ranking[j-1], ranking[j]
		}
	}
}
