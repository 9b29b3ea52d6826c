package analysis

import (
	"cmp"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// Gap is why a case has no ratio. Files hold it as it is.
type Gap string

// The gaps.
const (
	// Untouched is a verdict, and the only gap that is: nothing that the case runs differs between the builds.
	Untouched Gap = "untouched"
	// FailsNow is a failure, a hang or a lack of memory on the new side, and FailedBefore one on the old side alone.
	FailsNow     Gap = "failed"
	FailedBefore Gap = "failed-before"
	// TooSlowNow was timed on the old side only, TooSlowBefore on the new side only, and TooSlowAlways on neither.
	TooSlowNow    Gap = "too-slow"
	TooSlowBefore Gap = "too-slow-before"
	TooSlowAlways Gap = "too-slow-on-both"
	// NoTime is a case that the budget, or an interruption, left out.
	NoTime Gap = "no-time"
	// Added is a case that is truly new, and Removed one that only the old side has.
	Added   Gap = "new"
	Removed Gap = "removed"
	// OtherCode is a case of whose code the old side could not be given today's.
	OtherCode Gap = "other-benchmark-code"
	// SkippedOnce skipped itself on one side, and SkippedAlways on both.
	SkippedOnce   Gap = "skipped-on-one-side"
	SkippedAlways Gap = "skipped"
	// NotApplicable is a variant that takes no such size, or needs another processor, on both sides.
	NotApplicable Gap = "not-applicable"
	// OtherUnits is a case whose two sides share no unit.
	OtherUnits Gap = "other-units"
)

var gapTexts = map[Gap]string{
	Untouched:     "it runs nothing that has changed",
	FailsNow:      "it fails on the new side",
	FailedBefore:  "it failed only on the old side",
	TooSlowNow:    "it is too slow to time on the new side",
	TooSlowBefore: "it was too slow to time on the old side",
	TooSlowAlways: "it is too slow to time on both sides",
	NoTime:        "there was no time for it",
	Added:         "it is new",
	Removed:       "it is missing from the new side",
	OtherCode:     "today's benchmark does not compile against the old side",
	SkippedOnce:   "it is skipped on one side",
	SkippedAlways: "it is skipped on both sides",
	NotApplicable: "it does not apply here",
	OtherUnits:    "its two sides share no unit",
}

// Text gives the gap as a clause.
func (g Gap) Text() string { return gapTexts[g] }

// Absence is a case that has no ratio.
type Absence struct {
	Key  results.Key
	Name string
	// Verdict is the same for an untouched case. For any other it says which sides have samples, or that one failed.
	Verdict Verdict
	Gap     Gap
	// Outcome is why a side lacks it, if that was recorded. Side names that one, or the new if both do.
	Outcome results.Outcome
	Side    string
}

// String says why the case has no ratio, with what the run recorded of that.
func (a Absence) String() string {
	switch a.Gap {
	case Untouched, Added, Removed, NoTime: // their outcomes say no more
		return a.Gap.Text()
	default:
		detail := strings.TrimPrefix(a.Outcome.Reason, string(results.TooSlow)+": ") // the gap has said that
		return results.JoinNonEmpty(": ", a.Gap.Text(), detail)
	}
}

// measured reports whether a cell has samples that can be believed.
func measured(cell *results.Cell) bool {
	return cell != nil && cell.Outcome.Kind != results.Failed &&
		slices.ContainsFunc(cell.Samples, func(s *results.Samples) bool { return len(s.Values) > 0 })
}

func outcomeOf(cell *results.Cell) results.Outcome {
	if cell == nil {
		return results.Skip(results.NotInBuild, "")
	}
	return cell.Outcome
}

// absenceOf accounts for a case that cannot be compared. Either cell is nil if its side does not list the case.
func (c *Comparison) absenceOf(name string, was, is *results.Cell) Absence {
	a := Absence{Key: results.KeyOf(cmp.Or(is, was)), Name: name, Outcome: outcomeOf(is), Side: c.New}
	a.Gap = c.gapOf(was, is)
	if a.Gap == FailedBefore || measured(is) && a.Gap != FailsNow {
		a.Outcome, a.Side = outcomeOf(was), c.Old
	}
	switch {
	case a.Gap == Untouched:
		a.Verdict = stats.Same
	case a.Gap == FailsNow, a.Gap == FailedBefore:
		a.Verdict = Failed
	case measured(was) == measured(is):
		a.Verdict = NotCompared
	case measured(was):
		a.Verdict = OnlyOld
	default:
		a.Verdict = OnlyNew
	}
	return a
}

func (c *Comparison) gapOf(was, is *results.Cell) Gap {
	old, now := outcomeOf(was), outcomeOf(is)
	// A side with samples is not why the case has no ratio, whatever ended it later.
	oldIs := func(cause results.Cause) bool { return !measured(was) && old.Cause() == cause }
	newIs := func(cause results.Cause) bool { return !measured(is) && now.Cause() == cause }
	neverBegun := !measured(was) && old.Kind == "" || !measured(is) && now.Kind == ""
	switch {
	case c.OfBuilds && was == is: // one binary stands for both
		return Untouched
	case now.IsFailure():
		return FailsNow
	case c.OfBuilds && c.first.LacksTodays(results.KeyOf(cmp.Or(is, was))):
		return OtherCode
	case c.OfBuilds && now.Kind == results.Untouched && !oldIs(results.NotInBuild):
		return Untouched
	case oldIs(results.NotInBuild):
		return Added
	case newIs(results.NotInBuild):
		return Removed
	case !measured(was) && old.IsFailure():
		return FailedBefore
	case measured(was) && newIs(results.TooSlow):
		return TooSlowNow
	case measured(is) && oldIs(results.TooSlow):
		return TooSlowBefore
	case oldIs(results.OverBudget), newIs(results.OverBudget), neverBegun:
		return NoTime
	case oldIs(results.TooSlow) && newIs(results.TooSlow):
		return TooSlowAlways
	case measured(was) && measured(is):
		return OtherUnits
	case measured(was), measured(is), oldIs(results.TooSlow), newIs(results.TooSlow):
		return SkippedOnce
	case old.Cause() == now.Cause() && (newIs(results.BeyondLimit) || newIs(results.Unavailable)):
		return NotApplicable
	default:
		return SkippedAlways
	}
}

// Lacking returns the cases that have one of some gaps.
func (c *Comparison) Lacking(gaps ...Gap) []Absence {
	return slices.DeleteFunc(slices.Clone(c.Absent), func(a Absence) bool { return !slices.Contains(gaps, a.Gap) })
}

// NotCompared returns the cases that have neither a ratio nor a verdict.
func (c *Comparison) NotCompared() []Absence {
	return slices.DeleteFunc(slices.Clone(c.Absent), func(a Absence) bool { return a.Gap == Untouched })
}
