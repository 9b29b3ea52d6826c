package stats

import (
	"cmp"
	"math"
	"slices"
)

// Need is what a comparison still lacks.
type Need int

// The needs.
const (
	// Nothing is lacking: it is decided, and sharp enough.
	Nothing Need = iota
	// MoreRounds would narrow it.
	MoreRounds
	// LongRun of both cases in one round is all that a verdict or a gate waits for.
	LongRun
	// NoRemedy is for one that is not settled, and that neither would help.
	NoRemedy
)

// Needs says what to measure next for a comparison whose cases take turns. That on one core has needs of its own.
func (c Comparison) Needs() Need {
	const toConfirm = 2 // one long run may be an accident
	awaited := c.awaitsLongRun()
	switch {
	case c.obstacle != "":
		return NoRemedy
	case awaited && c.long.runs < MostLongRuns, c.Disputed() && c.long.runs < toConfirm:
		return LongRun
	case c.Rounds >= MostRounds:
		return NoRemedy
	case c.lacksLayouts():
		return MoreRounds
	case c.LayoutLuck:
		return NoRemedy
	case !c.isSettled():
		return MoreRounds
	case awaited:
		return NoRemedy
	default:
		return Nothing
	}
}

func (c Comparison) awaitsLongRun() bool {
	if c.Reason == NoLongRun || c.Reason == LongRunDisagrees {
		return true
	}
	if c.rule.Limit == 0 {
		return false
	}
	reason := c.against(c.rule.Limit).Reason
	return reason == NoLongRun || reason == LongRunDisagrees
}

// lacksLayouts reports whether the difference is one that layout could make, and some layouts have not been seen.
func (c Comparison) lacksLayouts() bool {
	return c.Rounds < c.rule.Layouts && math.Abs(math.Log(c.Value)) < math.Log(tuning.mostByLayout)
}

// isSettled is true only at a planned look, and on evidence far stronger than a verdict needs.
func (c Comparison) isSettled() bool {
	if c.Exact {
		return true
	}
	if !c.Paired || !c.Bounded() || !slices.Contains(tuning.looks, c.Rounds) || c.IsAtLimit() {
		return false
	}
	sure := c.Corrected() < tuning.lookAlpha && c.Width() <= 1 && c.Verdict.Differs()
	return sure || c.rule.tolerates(c.logs.interval(tuning.lookLevel))
}

// IsAtLimit reports whether a gate judges the comparison, and more rounds could still put it on either side.
func (c Comparison) IsAtLimit() bool {
	if c.rule.Limit == 0 || c.Exact {
		return false
	}
	if !c.Paired || !c.Bounded() {
		return true
	}
	low, high := c.logs.interval(tuning.lookLevel)
	return (c.loss(low) > c.rule.Limit-1) != (c.loss(high) > c.rule.Limit-1)
}

// Width is how many times too wide the interval is, and infinite if there is none.
// A small difference needs half the tolerance on either side; a large one may have more.
func (c Comparison) Width() float64 {
	if !c.Bounded() {
		return math.Inf(1)
	}
	wanted := min(tuning.sharpShare*math.Abs(math.Log(c.Value)), tuning.sharpEnough)
	wanted = max(wanted, math.Log1p(cmp.Or(c.rule.Within, LeastFloor))/2)
	return math.Log(c.High/c.Low) / 2 / wanted
}
