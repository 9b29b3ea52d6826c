package stats

import (
	"slices"
)

// What follows is only for callers that do not yet use [Rule.Compare].

func (rule Rule) of(r Ratio) Comparison {
	c := Comparison{Ratio: r, rule: rule}
	c.judge()
	return c
}

// Judge gives the verdict on a ratio.
func (rule Rule) Judge(r Ratio) Verdict { return rule.of(r).Verdict }

// IsLook reports whether a comparison may stop after so many rounds.
func IsLook(rounds int) bool { return slices.Contains(tuning.looks, rounds) }

// Settled reports whether a paired ratio is decided and sharp enough.
func (rule Rule) Settled(r Ratio) bool { return rule.of(r).isSettled() }

// Doubt is [Comparison.Width].
func (rule Rule) Doubt(r Ratio) float64 { return rule.of(r).Width() }

// Disputed is [Comparison.Disputed].
func (rule Rule) Disputed(r Ratio) bool { return rule.of(r).Disputed() }

// AwaitsLongRun reports whether only a long run keeps a ratio from being called the same.
func (rule Rule) AwaitsLongRun(r Ratio) bool { return rule.of(r).awaitsLongRun() }

// LongWithin reports whether the long runs gave a ratio between two bounds.
func (r Ratio) LongWithin(low, high float64) bool {
	return Rule{NeedsLongRun: true}.of(r).longRunFault(low, high) == ""
}
