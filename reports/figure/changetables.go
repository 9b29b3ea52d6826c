package figure

import (
	"cmp"
	"fmt"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/words"
)

// Verdicts is a comparison as one table: a row for every case, and one for any other unit that changed.
func Verdicts(c *analysis.Comparison) Table {
	t := Table{Rows: [][]string{{"Case", "Old", "New", "Change", "95% interval", "Verdict", "Why"}}}
	var leading, others []analysis.Change
	for _, units := range c.Cases() {
		leading = append(leading, units[0])
		others = append(others, slices.DeleteFunc(units[1:],
			func(change analysis.Change) bool { return !change.Ratio.Verdict.Differs() })...)
	}
	slices.SortStableFunc(leading, byWeight)
	slices.SortStableFunc(others, byWeight)
	for _, change := range (&analysis.UnitChanges{Changes: slices.Concat(leading, others)}).Rows() {
		r, name := change.Ratio, change.Name
		if change.Unit != results.TimeUnit {
			name += " (" + change.Unit + ")"
		}
		old, now := OldAndNew(change)
		interval := ChangeInterval(r, change.Unit)
		t.Rows = append(t.Rows, []string{name, old, now, Percent(change), interval, string(r.Verdict), why(change)})
	}
	for _, row := range absenceRows(c) {
		t.Rows = append(t.Rows, slices.Insert(row, 1, "", "", "", ""))
	}
	return t.withoutEmptyColumns()
}

// why is what keeps a row from a verdict, or its verdict from being believed.
func why(change analysis.Change) string {
	if change.OfOtherCode {
		return analysis.OtherCode.Text()
	}
	return cmp.Or(change.Unlike, analysis.ReasonText(change.Ratio.Reason))
}

// absenceRows gives the name, the verdict and the reason of each case that has no ratio.
func absenceRows(c *analysis.Comparison) (rows [][]string) {
	for _, absent := range c.NotCompared() {
		verdict := "not compared"
		if absent.Verdict == analysis.Failed {
			verdict = "failed in " + absent.Side
		}
		rows = append(rows, []string{absent.Name, verdict, absent.String()})
	}
	for _, absent := range c.Lacking(analysis.Untouched) {
		rows = append(rows, []string{absent.Name, "untouched", ""})
	}
	return rows
}

// ChangeTables is a comparison of builds for a page: a table for each unit, and one of the cases that have no ratio.
// The verdict stands beside the name, where a narrow screen shows it.
func ChangeTables(c *analysis.Comparison) (tables []Table) {
	for _, u := range c.Units {
		if u = c.Shown(u.Unit); len(u.Changes) == 0 {
			continue
		}
		t := Table{countOfVerdicts(u), [][]string{{"Case", "Verdict", "Change", "95% interval", "Old", "New", "Why"}}}
		for _, change := range u.Rows() {
			old, now := OldAndNew(change)
			verdict, interval := string(change.Ratio.Verdict), ChangeInterval(change.Ratio, change.Unit)
			t.Rows = append(t.Rows, []string{change.Name, verdict, Percent(change), interval, old, now, why(change)})
		}
		tables = append(tables, t.withoutEmptyColumns())
	}
	if rows := absenceRows(c); len(rows) > 0 {
		t := Table{"Not timed side by side", slices.Insert(rows, 0, []string{"Case", "Verdict", "Why"})}
		tables = append(tables, t.withoutEmptyColumns())
	}
	return tables
}

// SavedTable is two saved results in one unit.
// Its medians have benchstat's four digits, so that the two can be checked against each other.
func SavedTable(u *analysis.UnitChanges) Table {
	const digits = 4
	t := Table{
		countOfVerdicts(u),
		[][]string{{"Case", "Old", "New", "Change", "95% interval", "p", "Corrected p", "n", "Verdict"}},
	}
	for _, c := range u.Rows() {
		t.Rows = append(t.Rows, []string{
			c.Name,
			words.Quantity(c.Old.Value, c.Unit, digits),
			words.Quantity(c.New.Value, c.Unit, digits),
			Percent(c),
			cmp.Or(ChangeInterval(c.Ratio, c.Unit), "none"),
			probability(c.P),
			probability(c.Corrected),
			fmt.Sprintf("%d+%d", c.Old.N, c.New.N),
			c.Ratio.VerdictText(),
		})
	}
	return t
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
			} else if r.Verdict == stats.Unresolved && r.OneCore != nil && r.OneCore.Verdict != stats.Unresolved {
				row[4] += "; " + string(r.OneCore.Verdict) + " on one core"
			}
		}
		row[1] = words.Quantity(seconds, results.TimeUnit, 3)
		t.Rows = append(t.Rows, row)
	}
	return t
}
