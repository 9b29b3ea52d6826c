package stats

import (
	"cmp"
	"math"
)

// Standing is how a comparison stands against the limit of a gate.
type Standing int

// The standings.
const (
	// Unjudged may be far over the limit.
	Unjudged Standing = iota
	// Uncleared is more likely under the limit than over it, but that was not shown.
	Uncleared
	// Cleared was shown to be within the limit.
	Cleared
	// Over was shown to be past it.
	Over
)

// Clearance is a standing and its grounds.
type Clearance struct {
	Standing Standing
	// Reason says why it is neither cleared nor over. A step that is cleared as mere rounding has [Truncated].
	Reason Reason
	// Worst is the greatest loss that the samples allow, as a fraction.
	Worst float64
	// OnOneCore is set if the comparison on one core decided it.
	OnOneCore bool
}

// IsDecided reports whether the case was shown to be on one side of the limit.
func (c Clearance) IsDecided() bool { return c.Standing == Cleared || c.Standing == Over }

// Clearance sets the comparison against its rule's limit.
func (c Comparison) Clearance() Clearance { return c.Against(c.rule.Limit) }

// Against sets the comparison against a limit, which is given as [Rule.Limit] is.
// One core decides what all cores leave open, unless they contradict it.
func (c Comparison) Against(limit float64) Clearance {
	own := c.against(limit)
	if own.IsDecided() || c.OneCore == nil {
		return own
	}
	twin := c.OneCore.against(limit)
	twin.OnOneCore = true
	objects := c.direction != 0 && c.loss(c.Value) > limit-1 || own.Reason == LongRunDisagrees
	if !twin.IsDecided() || !c.AgreesWithOneCore() || twin.Standing == Cleared && objects {
		return own
	}
	return twin
}

// AgreesWithOneCore reports whether there is a comparison on one core, whose interval meets this one's.
func (c Comparison) AgreesWithOneCore() bool {
	return c.OneCore != nil && !(c.Low > c.OneCore.High || c.High < c.OneCore.Low)
}

func (c Comparison) against(limit float64) Clearance {
	low, high := c.Low, c.High
	if !c.Bounded() {
		low, high = c.extremes[0], c.extremes[1]
	}
	least, worst := min(c.loss(low), c.loss(high)), max(c.loss(low), c.loss(high))
	standing, reason := c.standing(limit, least, worst)
	return Clearance{Standing: standing, Reason: reason, Worst: worst}
}

func (c Comparison) standing(limit, least, worst float64) (Standing, Reason) {
	allowed := rounded(limit - 1)
	longRunFault := c.longRunFault(c.rule.passes(limit))
	switch {
	case c.obstacle == Truncated:
		return Cleared, Truncated
	case c.obstacle != "":
		return Unjudged, c.obstacle
	case c.Exact && c.direction == 0: // stray bytes are no loss, even against a limit of nothing
	case least > allowed && (c.Exact || c.isSignificant()), c.Bounded() && least > max(allowed, c.rule.Within):
		// One interval in forty lies above a limit of zero by chance, so a small loss takes the evidence of a verdict.
		return Over, ""
	case c.hasTooFew():
		return Unjudged, TooFew
	case worst > allowed && c.LayoutLuck:
		return Unjudged, LayoutLuck
	case worst > tuning.farPast*cmp.Or(allowed, c.rule.Within), c.loss(c.Value) > allowed:
		return Unjudged, Wide
	case longRunFault != "":
		return Unjudged, longRunFault
	case worst > allowed:
		return Uncleared, Wide
	}
	// What is left was shown to be within the limit.
	if c.cautioned {
		return Uncleared, Cautioned
	}
	return Cleared, ""
}

// loss is how much worse a ratio is, as a fraction. In a unit with no known direction, more is taken for worse.
func (c Comparison) loss(ratio float64) float64 {
	if math.IsNaN(ratio) { // it rose from zero
		ratio = math.Inf(1)
	}
	return rounded((ratio - 1) * float64(cmp.Or(-c.rule.Better, 1)))
}

// rounded keeps a count that rose by exactly the limit from passing it by a float's error.
func rounded(fraction float64) float64 { return math.Round(fraction*1e9) / 1e9 }

// passes is the least and the greatest ratio of a long run that bears out a pass.
func (rule Rule) passes(limit float64) (low, high float64) {
	most := max(limit, 1+rule.Within)
	if rule.Better > 0 {
		return 1 / most, math.Inf(1)
	}
	return 0, most
}
