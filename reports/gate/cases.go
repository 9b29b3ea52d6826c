package gate

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
	"puzzlebench/reports/words"
)

// finding is how one case stands in one respect.
type finding struct {
	// name is empty if it is about no one case.
	name     string
	standing stats.Standing
	// text is what the ruling says of it, which for a cleared case is seldom anything. Several can share a heading.
	heading, text string
	// remedy is what might clear it.
	remedy    string
	untouched bool
}

const newSideFailed = "the new side failed: "

// examine finds how each case of a comparison stands in each unit that has a limit.
func (g Gate) examine(c *analysis.Comparison) (found []finding) {
	for _, absent := range c.Absent {
		if absent.Gap != analysis.Added && absent.Gap != analysis.NotApplicable { // these had nothing to lose
			found = append(found, ofAbsence(c, absent))
		}
	}
	for _, line := range c.Failures {
		found = append(found, finding{standing: stats.Over, heading: newSideFailed, text: line})
	}
	for _, unit := range slices.Sorted(maps.Keys(g.Limits)) {
		for _, change := range c.In(unit).Changes {
			found = append(found, ofChange(c, change, g.Limits[unit]))
		}
		found = append(found, lacking(c, unit)...)
	}
	return found
}

func ofAbsence(c *analysis.Comparison, absent analysis.Absence) finding {
	f := finding{name: absent.Name, text: fmt.Sprintf("%s (%s)", absent.Name, absent)}
	recorded := fmt.Sprintf("%s (%s)", absent.Name, absent.Outcome.Reason)
	switch gap := absent.Gap; {
	case gap == analysis.FailsNow:
		f.standing, f.heading, f.text = stats.Over, newSideFailed, recorded
	case gap == analysis.TooSlowNow && c.OfBuilds: // two separate runs may end a curve at different sizes by chance
		f.standing, f.heading, f.text = stats.Over, "far slower: ", recorded
	case gap == analysis.NoTime:
		f.standing, f.remedy = stats.Unjudged, moreBudget
	case gap == analysis.TooSlowBefore, gap == analysis.SkippedAlways:
		f.standing = stats.Uncleared // neither can hide a loss that a longer run would find
	case !c.OfBuilds && (gap == analysis.Removed || gap == analysis.SkippedOnce || gap == analysis.FailedBefore):
		f.standing = stats.Uncleared // saved results need not come from the same benchmarks
	case gap == analysis.Untouched:
		f.standing, f.text, f.untouched = stats.Cleared, "", true
	default:
		f.standing = stats.Unjudged
	}
	return f
}

func ofChange(c *analysis.Comparison, change analysis.Change, percent float64) finding {
	clearance := change.Judged.Against(1 + percent/100)
	f := finding{name: change.Name, standing: clearance.Standing}
	shown := change.Name + " " + figure.Percent(change)
	if clearance.OnOneCore {
		shown = change.Name + " " + figure.OnOneCore(change)
	}
	why := cmp.Or(change.Unlike, analysis.ReasonText(clearance.Reason))
	switch reason := clearance.Reason; {
	case f.standing == stats.Over:
		how := "worse in " + change.Unit
		if change.Unit == results.TimeUnit {
			how = "slower"
		}
		f.heading, f.text = fmt.Sprintf("%s by over %g%%: ", how, percent), shown
		return f
	case change.OfOtherCode:
		f.standing, why = stats.Unjudged, analysis.OtherCode.Text()
	case reason == stats.Wide && math.IsInf(clearance.Worst, 0):
		why, f.remedy = "it may have risen from 0", MoreSamples(c, change)
	case reason == stats.Wide:
		why, f.remedy = fmt.Sprintf("it may be %.0f%% worse", 100*clearance.Worst), MoreSamples(c, change)
	case reason == stats.TooFew, reason == stats.NoLongRun:
		f.remedy = MoreSamples(c, change)
	case reason == stats.Cautioned:
		why = "caution: " + string(change.Caution)
	case reason == stats.Truncated:
		why = "go test truncates " + change.Unit + ", and so small a step is no sign of a new allocation"
	case clearance.OnOneCore:
		f.text = shown
		return f
	case f.standing == stats.Cleared:
		return f
	}
	f.text = fmt.Sprintf("%s (%s)", shown, why)
	return f
}

// lacking finds the cases that were compared, but not in a unit that has a limit.
func lacking(c *analysis.Comparison, unit string) (found []finding) {
	for _, name := range c.Lost[unit] {
		found = append(found, finding{name: name, text: fmt.Sprintf("%s (it has no %s on the new side)", name, unit)})
	}
	if len(c.Units) > 0 && len(c.In(unit).Changes)+len(c.Lost[unit]) == 0 {
		return []finding{{text: fmt.Sprintf("--fail-above judges %s, which no shared case has", unit)}}
	}
	// A metric of one benchmark's own is not asked of the others, but all are expected to have a time.
	for _, units := range c.Cases() {
		if name := units[0].Name; unit == results.TimeUnit && units[0].Unit != unit {
			found = append(found, finding{name: name, standing: stats.Uncleared, text: name + " (it has no time)"})
		}
	}
	return found
}

const moreBudget = "raise --budget, or narrow the run with --bench"

// MoreSamples gives the advice that fits where a change's samples came from.
func MoreSamples(c *analysis.Comparison, change analysis.Change) string {
	if c.OfBuilds {
		return moreBudget
	}
	u := c.In(change.Unit)
	needed := u.Needed()
	if change.Ratio.Reason != stats.TooFew {
		needed = 2 * max(change.Old.N, change.New.N, needed)
	}
	flag := "go test -count="
	if c.InRounds {
		flag = "puzzlebench run --rounds "
	}
	return fmt.Sprintf("with %s, %d a side are needed (%s%[2]d), or fewer cases (--filter)",
		words.Count(len(u.Changes), "case"), needed, flag)
}
