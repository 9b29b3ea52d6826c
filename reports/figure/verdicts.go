package figure

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/words"
)

// OldAndNew writes a change's two values so that they agree with its ratio. That is taken round by round, and can be
// far from the quotient of two medians on a machine whose speed varies. So the new value is the old one times the ratio.
func OldAndNew(change analysis.Change, unit string) (old, now string) {
	const digits = 3
	value := change.New.Value
	if r := change.Ratio; r.Paired && r.Value > 0 && (words.IsTime(unit) || words.IsRate(unit)) {
		value = change.Old.Value * r.Value
	}
	return words.Quantity(change.Old.Value, unit, digits), words.Quantity(value, unit, digits)
}

// FromTo is the same as one text, with the unit where the values do not show it.
func FromTo(change analysis.Change, unit string) string {
	old, now := OldAndNew(change, unit)
	if unit != results.TimeUnit && unit != "B/op" && unit != "B/s" {
		now += " " + unit
	}
	return old + " → " + now
}

// Direction says which way a comparison went.
func Direction(c *analysis.Comparison) string {
	var parts []string
	for _, way := range []struct {
		unit    string
		verdict analysis.Verdict
		text    string
	}{
		{results.TimeUnit, stats.Worse, "is slower"}, {results.TimeUnit, stats.Better, "is faster"},
		{"B/op", stats.Worse, "allocates more"}, {"B/op", stats.Better, "allocates less"},
	} {
		changes := changesIn(c, way.unit)
		all := len(changes)
		changes = slices.DeleteFunc(
			changes,
			func(change analysis.Change) bool { return change.Ratio.Verdict != way.verdict },
		)
		if len(changes) > 0 && all > 1 {
			way.text += " in " + words.Exact(float64(len(changes))) + " of " + words.Count(all, "case")
		}
		if len(changes) > 0 {
			parts = append(parts, way.text)
		}
	}
	if len(c.Failures) > 0 {
		parts = slices.Insert(parts, 0, "fails in "+words.Count(len(c.Failures), "case"))
	}
	if len(parts) == 0 {
		return c.New + " shows no resolved change in time or bytes against " + c.Old
	}
	return "Against " + c.Old + ", " + c.New + " " + words.List(parts)
}

func changesIn(c *analysis.Comparison, unit string) []analysis.Change {
	if i := slices.IndexFunc(c.Units, func(u *analysis.UnitChanges) bool { return u.Unit.Name == unit }); i >= 0 {
		return slices.Clone(c.Units[i].Changes)
	}
	return nil
}

// byWeight puts losses before gains, and those before what did not change. Within each, the largest comes first.
func byWeight(a, b analysis.Change) int {
	order := []analysis.Verdict{stats.Unresolved, stats.Changed, stats.Better, stats.Worse}
	return cmp.Or(slices.Index(order, b.Ratio.Verdict)-slices.Index(order, a.Ratio.Verdict),
		cmp.Compare(math.Abs(math.Log(b.Ratio.Value)), math.Abs(math.Log(a.Ratio.Value))))
}

// LargestChanges gives a line to each of the few cases that changed most, with its time and its bytes.
func LargestChanges(c *analysis.Comparison) (lines []string) {
	const most = 4
	times, bytes := changesIn(c, results.TimeUnit), changesIn(c, "B/op")
	all := slices.SortedStableFunc(slices.Values(slices.Concat(times, bytes)), byWeight)
	var names []string
	for _, change := range all {
		if !slices.Contains(names, change.Name) && len(names) < most &&
			(len(names) == 0 || change.Ratio.Verdict.Differs()) {
			names = append(names, change.Name)
		}
	}
	for _, name := range names {
		var parts []string
		for _, unit := range []string{results.TimeUnit, "B/op"} {
			for _, change := range changesIn(c, unit) {
				if r := change.Ratio; change.Name == name && !change.IsNothing() {
					parts = append(
						parts,
						FromTo(change, unit)+" ("+Change(r.Value, r.Estimate, unit)+", "+string(r.Verdict)+")",
					)
				}
			}
		}
		lines = append(lines, name+": "+strings.Join(parts, "; "))
	}
	return lines
}

// Verdicts is a comparison as one table: every case's time, and any other unit that changed.
func Verdicts(c *analysis.Comparison) Table {
	t := Table{Rows: [][]string{{"Case", "Old", "New", "Change", "95% interval", "Verdict"}}}
	for i, u := range c.Units {
		unit := u.Unit.Name
		for _, change := range slices.SortedStableFunc(slices.Values(u.Changes), byWeight) {
			r, name := change.Ratio, change.Name
			if unit != results.TimeUnit {
				name += " (" + unit + ")"
			}
			if old, now := OldAndNew(change, unit); i == 0 || r.Verdict.Differs() {
				t.Rows = append(
					t.Rows,
					[]string{
						name,
						old,
						now,
						Change(r.Value, r.Estimate, unit),
						ChangeInterval(r, unit),
						string(r.Verdict),
					},
				)
			}
		}
	}
	for _, absent := range c.Absent {
		t.Rows = append(t.Rows, []string{absent.Name, "", "", "", "", absent.String()})
	}
	return t.withoutEmptyColumns()
}

// CommitsTable sets each commit against its parent. Its times follow from the first by the ratios, so that they agree.
func CommitsTable(l *analysis.Ladder) Table {
	t := Table{l.Rungs[0].Cell.Name, [][]string{{"Commit", "Time", "Against its parent", "95% interval", "Verdict"}}}
	seconds := l.Rungs[0].Time().Value
	for _, rung := range l.Rungs {
		row := []string{rung.Label, "", "", "", ""}
		if rung.Below != nil {
			r := analysis.RatioOf(rung.Point, rung.Below.Point, analysis.Time)
			seconds *= r.Value
			row[2], row[3] = Change(r.Value, r.Estimate, results.TimeUnit), ChangeInterval(r, results.TimeUnit)
			if row[4] = string(r.Verdict); r.Verdict == analysis.Baseline {
				row[2], row[3], row[4] = "", "", "the same binary"
			}
		}
		row[1] = words.Quantity(seconds, results.TimeUnit, 3)
		t.Rows = append(t.Rows, row)
	}
	return t
}
