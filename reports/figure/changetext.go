package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/words"
)

// OldAndNew writes a change's two values, with the digits that it takes to show which way they went.
func OldAndNew(change analysis.Change) (old, now string) {
	const fewestDigits, mostDigits = 3, 4
	for digits := fewestDigits; digits <= mostDigits && old == now; digits++ {
		old = words.Quantity(change.Old.Value, change.Unit, digits)
		now = words.Quantity(change.New.Value, change.Unit, digits)
		if !change.Ratio.Verdict.Differs() {
			break
		}
	}
	return old, now
}

// FromTo is the same as one text, with the unit where the values do not show it.
func FromTo(change analysis.Change) string {
	old, now := OldAndNew(change)
	if unit := change.Unit; unit != results.TimeUnit && unit != "B/op" && unit != "B/s" {
		now += " " + unit
	}
	return old + " → " + now
}

// Percent writes how far a change went.
func Percent(change analysis.Change) string {
	if change.Old.Value < 0 { // it is a share of the old value's size, and no factor
		return fmt.Sprintf("%+.1f%%", 100*(change.Ratio.Value-1))
	}
	return Change(change.Ratio.Value, change.Ratio.Estimate, change.Unit)
}

// OnOneCore writes a change that one core decided, as in "+5.0% on one core; with all cores, -3% to +12%".
func OnOneCore(change analysis.Change) string {
	return Percent(*change.OneCore) + " on one core" + AllCores(change)
}

// AllCores is what must follow any figure from one core.
func AllCores(change analysis.Change) string {
	return "; with all cores, " + cmp.Or(ChangeInterval(change.Ratio, change.Unit), Percent(change))
}

// Direction says which way a comparison went.
func Direction(c *analysis.Comparison) string {
	all := len(c.Cases()) + len(c.Absent)
	var parts []string
	add := func(text string, cases int) {
		if cases > 0 && all > 1 {
			text += " in " + words.Exact(float64(cases)) + " of " + words.Count(all, "case")
		}
		if cases > 0 {
			parts = append(parts, text)
		}
	}
	add("fails", len(c.Lacking(analysis.FailsNow)))
	add("is too slow to time", len(c.Lacking(analysis.TooSlowNow)))
	for _, way := range []struct {
		unit    string
		verdict analysis.Verdict
		text    string
	}{
		{results.TimeUnit, stats.Worse, "is slower"}, {results.TimeUnit, stats.Better, "is faster"},
		{"B/op", stats.Worse, "allocates more"}, {"B/op", stats.Better, "allocates less"},
	} {
		changes := c.In(way.unit).Changes
		add(way.text, count(changes, func(c analysis.Change) bool { return c.Ratio.Verdict == way.verdict }))
		add(way.text+" on one core", count(changes, func(c analysis.Change) bool {
			return c.IsDecidedOnOneCore() && c.OneCore.Ratio.Verdict == way.verdict
		}))
	}
	switch {
	case len(parts) > 0:
		return "Against " + c.Old + ", " + c.New + " " + words.List(parts)
	case len(c.Failures) > 0:
		return c.New + " failed before its end"
	case len(c.Lacking(analysis.Untouched)) == all:
		return "No benchmark runs anything that differs between " + c.Old + " and " + c.New
	case len(c.Units) == 0:
		return "No case could be compared between " + c.Old + " and " + c.New
	default:
		return c.New + " shows no resolved change in time or bytes against " + c.Old
	}
}

func count[T any](items []T, counts func(T) bool) (n int) {
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}

// Tally counts every case of a comparison once.
func Tally(c *analysis.Comparison) string {
	var changed, same, unresolved []analysis.CaseChanges
	for _, units := range c.Cases() {
		switch {
		case units.Differs():
			changed = append(changed, units)
		case units[0].Deciding().Ratio.Verdict == stats.Same:
			same = append(same, units)
		default:
			unresolved = append(unresolved, units)
		}
	}
	onOneCore := func(cases []analysis.CaseChanges, differs bool) string {
		n := count(cases, func(units analysis.CaseChanges) bool {
			return units[0].IsDecidedOnOneCore() && units[0].OneCore.Ratio.Verdict.Differs() == differs
		})
		if n == 0 {
			return ""
		}
		return fmt.Sprintf(" (%d on one core)", n)
	}
	text := fmt.Sprintf("Of %s: %d changed%s, %d the same within %s%s, %d unresolved",
		words.Count(len(changed)+len(same)+len(unresolved)+len(c.Absent), "case"),
		len(changed), onOneCore(changed, true),
		len(same), words.Percent(c.Within), onOneCore(same, false),
		len(unresolved))
	if n := len(c.Lacking(analysis.Untouched)); n > 0 {
		text += fmt.Sprintf(", %d untouched", n)
	}
	if n := len(c.NotCompared()); n > 0 {
		text += fmt.Sprintf(", %d not compared", n)
	}
	return text + "."
}

// byWeight puts losses before gains, and those before what did not change. Within each, the largest comes first.
func byWeight(a, b analysis.Change) int {
	order := []analysis.Verdict{stats.Unresolved, stats.Changed, stats.Better, stats.Worse}
	x, y := a.Deciding().Ratio, b.Deciding().Ratio
	return cmp.Or(slices.Index(order, y.Verdict)-slices.Index(order, x.Verdict),
		cmp.Compare(math.Abs(math.Log(y.Value)), math.Abs(math.Log(x.Value))))
}

// LargestChanges gives a line to each of the few cases that changed most, with its time and its bytes.
func LargestChanges(c *analysis.Comparison) (lines []string) {
	const most = 4
	cases := c.Cases()
	slices.SortStableFunc(cases, func(a, b analysis.CaseChanges) int {
		return byWeight(slices.MinFunc(a, byWeight), slices.MinFunc(b, byWeight))
	})
	changed := count(cases, analysis.CaseChanges.Differs)
	for _, units := range cases[:min(max(changed, 1), most, len(cases))] {
		var parts []string
		for i, change := range units {
			row, how := change.Deciding(), Percent(change)
			if change.IsDecidedOnOneCore() {
				parts = append(parts, FromTo(row)+" ("+string(row.Ratio.Verdict)+", "+OnOneCore(change)+")")
			} else if i == 0 || change.Unit == "B/op" || change.Ratio.Verdict.Differs() {
				parts = append(parts, FromTo(row)+" ("+how+", "+string(row.Ratio.Verdict)+")")
			}
		}
		lines = append(lines, units[0].Name+": "+strings.Join(parts, "; "))
	}
	if changed > most {
		lines = append(lines, words.Count(changed-most, "more case")+" changed.")
	}
	return lines
}

// ChangeFindings says which changed functions the cases enter, and which none does. Cases that agree share a sentence.
func ChangeFindings(c *analysis.Comparison) (sentences []string) {
	var touches []string
	touched := map[string][]string{}
	note := func(name string, key results.Key) {
		text := touchText(c.Reach.TouchOf(key))
		if text != "" && touched[text] == nil {
			touches = append(touches, text)
		}
		touched[text] = append(touched[text], name)
	}
	for _, units := range c.Cases() {
		note(units[0].Name, units[0].Key)
	}
	for _, absent := range c.NotCompared() {
		note(absent.Name, absent.Key)
	}
	for _, text := range touches {
		sentences = append(sentences, words.List(touched[text])+": "+text+".")
	}
	if unentered := c.Reach.Unentered; len(unentered) > 0 {
		sentences = append(sentences,
			"No benchmark enters "+words.List(unentered)+", so the change has not been measured there.")
	}
	return sentences
}

func touchText(touch results.Touch) string {
	var enters, because string
	if len(touch.Enters) > 0 {
		enters = "enters the changed " + words.List(touch.Enters)
		if touch.More {
			enters += ", and perhaps others"
		}
	}
	if touch.Detail != "" {
		because = "compared because " + touch.Detail
	}
	return results.JoinNonEmpty("; ", enters, because)
}

// countOfVerdicts counts the verdicts in one unit.
func countOfVerdicts(u *analysis.UnitChanges) string {
	counts := map[analysis.Verdict]int{}
	for _, c := range u.Changes {
		counts[c.Deciding().Ratio.Verdict]++
	}
	resolved := fmt.Sprintf("%d better, %d worse", counts[stats.Better], counts[stats.Worse])
	if u.Unit.Better == 0 {
		resolved = fmt.Sprintf("%d changed", counts[stats.Changed])
	}
	if counts[stats.Same] > 0 {
		resolved += fmt.Sprintf(", %d the same", counts[stats.Same])
	}
	onOneCore := count(u.Changes, analysis.Change.IsDecidedOnOneCore)
	if onOneCore > 0 {
		resolved += fmt.Sprintf(" (%d of these on one core)", onOneCore)
	}
	headline := fmt.Sprintf("%s: %s, %d unresolved",
		analysis.UnitTitle(u.Unit.Name), resolved, counts[stats.Unresolved])
	// A mean would lend weight to figures that have none.
	if mean, cases := u.Geomean(); cases > 1 && 2*(counts[stats.Unresolved]+onOneCore) < len(u.Changes) {
		headline += fmt.Sprintf("; geometric mean %s over %s",
			Change(mean, analysis.Estimate{}, u.Unit.Name), words.Count(cases, "case"))
	}
	return headline
}
