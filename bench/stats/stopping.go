package stats

import (
	"cmp"
	"math"
	"slices"
)

// Looking at a 95% interval after every round, and stopping when it excludes 1, calls
// equal code different about one time in five. So a run may stop only at a few planned
// looks, and only on evidence far stronger than a verdict needs (Haybittle and Peto's
// rule). The looks then add little to the error rate of the verdict at the end.
var looks = []int{6, 9, 12, 16, 24, 32, 48, 64}

// MostRounds is where a comparison ends even if it is not settled.
const MostRounds = 96

const (
	lookAlpha = 0.0005
	lookLevel = 0.99
)

// IsLook reports whether a comparison may stop after so many rounds.
func IsLook(rounds int) bool { return slices.Contains(looks, rounds) }

// Settled reports whether a paired ratio is decided and sharp enough. Ask it only when [IsLook].
func (rule Rule) Settled(r Ratio) bool {
	if !r.Paired || !r.Bounded() {
		return false
	}
	margin := r.logs.margin(lookLevel)
	if rule.tolerates(math.Exp(r.logs.mean-margin), math.Exp(r.logs.mean+margin)) {
		return true
	}
	return r.P*float64(max(rule.Family, 1)) < lookAlpha && rule.Doubt(r) <= 1 && rule.Judge(r).Differs()
}

// Doubt is how many times too wide a ratio's interval is. A small difference needs
// half the tolerance on either side; a large one is sharp enough at 5%.
func (rule Rule) Doubt(r Ratio) float64 {
	const shareOfDifference, widest, unknown = 0.2, 0.05, 10
	if !r.Bounded() {
		return unknown
	}
	wanted := min(shareOfDifference*math.Abs(math.Log(r.Value)), widest)
	wanted = max(wanted, math.Log1p(cmp.Or(rule.Within, LeastFloor))/2)
	return math.Log(r.High/r.Low) / 2 / wanted
}
