package figure

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/words"
)

// Table is plain text in rows. The first row is the heading, and the first column names the rows.
type Table struct {
	Caption string
	Rows    [][]string
}

// withoutEmptyColumns drops the columns that have only a heading.
func (t Table) withoutEmptyColumns() Table {
	for column := len(t.Rows[0]) - 1; column > 0; column-- {
		if !slices.ContainsFunc(t.Rows[1:], func(row []string) bool { return row[column] != "" }) {
			for i := range t.Rows {
				t.Rows[i] = slices.Delete(t.Rows[i], column, column+1)
			}
		}
	}
	return t
}

func caption(q *analysis.Question, size float64) string {
	for _, s := range q.Series {
		if p := s.At(size); p != nil && q.Group.SizeKey != "" {
			return "At " + p.Where()
		}
	}
	return ""
}

// Standings is the series at one size, in the question's order.
func Standings(q *analysis.Question, size float64) Table {
	unit := q.Unit.Name
	t := Table{
		caption(q, size),
		[][]string{{"Variant", analysis.UnitTitle(unit), "Against " + q.Baseline.Label, "Allocated", "Peak"}},
	}
	for _, s := range q.Series {
		p, base, against := s.At(size), q.Baseline.At(size), ""
		switch {
		case !p.Has(unit):
			t.Rows = append(t.Rows, []string{s.Label, s.WhyAbsent(size), "", "", ""})
			continue
		case q.Group.Listed:
		case !s.Ranked():
			against = "not ranked"
		case p == base && len(q.Series) > 1:
			against = string(analysis.Baseline)
		case p != base && base.Has(unit):
			r := analysis.RatioOf(p, base, q.Unit)
			against = r.WithInterval() + ", " + r.VerdictText()
		}
		t.Rows = append(
			t.Rows,
			[]string{
				s.Label,
				p.Text(unit),
				against,
				p.Text("B/op"),
				p.Text(results.PeakUnit) + p.Text(results.ResidentUnit),
			},
		)
	}
	return t.withoutEmptyColumns()
}

// Work is the counts and the other units at the question's size. It has no rows if there are none.
func Work(q *analysis.Question) Table {
	shown := map[string]bool{q.Unit.Name: true, "B/op": true, results.PeakUnit: true, results.ResidentUnit: true}
	var points []*analysis.Point
	names := map[string]bool{}
	for _, s := range q.Series {
		if p := s.At(q.Size()); p != nil {
			points = append(points, p)
			for name := range p.Values {
				names[name] = names[name] || !shown[name] && (name != results.FirstCallFact || p.HasSlowStart())
			}
		}
	}
	maps.DeleteFunc(names, func(_ string, wanted bool) bool { return !wanted })
	if len(names) == 0 {
		return Table{}
	}
	t := Table{"Work per call", [][]string{{"Variant"}}}
	for _, p := range points {
		t.Rows = append(t.Rows, []string{p.Series.Label})
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		t.Rows[0] = append(t.Rows[0], analysis.UnitTitle(name))
		for i, p := range points {
			t.Rows[i+1] = append(t.Rows[i+1], p.Text(name))
		}
	}
	return t
}

// Sources is a column of times for each source.
func Sources(side analysis.SideBySide) Table {
	t := Table{Rows: [][]string{{"Variant"}}}
	for _, g := range side.Groups {
		t.Rows[0] = append(t.Rows[0], g.Source)
	}
	for _, points := range side.Rows {
		row := []string{points[0].Series.Label}
		for i, p := range points {
			cell := p.Text(results.TimeUnit)
			if p != nil && i > 0 {
				r := analysis.RatioOf(p, points[0], analysis.Time)
				cell += ", " + r.WithInterval() + ", " + string(r.Verdict)
			}
			row = append(row, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// ChangesTable is a comparison in one unit.
// Its medians have benchstat's four digits, so that the two can be checked against each other.
func ChangesTable(u *analysis.UnitChanges) Table {
	const digits = 4
	t := Table{
		changesHeadline(u),
		[][]string{{"Case", "Old", "New", "Change", "95% interval", "p", "Corrected p", "n", "Verdict"}},
	}
	for _, c := range u.Changes {
		r, interval := c.Ratio, cmp.Or(ChangeInterval(c.Ratio, u.Unit.Name), "none")
		t.Rows = append(t.Rows, []string{
			c.Name,
			words.Quantity(c.Old.Value, u.Unit.Name, digits),
			words.Quantity(c.New.Value, u.Unit.Name, digits),
			Change(r.Value, r.Estimate, u.Unit.Name),
			interval,
			probability(c.P),
			probability(c.Corrected),
			fmt.Sprintf("%d+%d", c.Old.N, c.New.N),
			r.VerdictText(),
		})
	}
	return t
}

func sizeOf(p *analysis.Point) string {
	if p.Series.Group.SizeKey == "" {
		return ""
	}
	return p.Where()
}

// Leaders is the fastest variant of each group, for the end of a run.
func Leaders(report *analysis.Report) Table {
	t := Table{Rows: [][]string{{"Group", "At", "Fastest", "Time", "Baseline takes"}}}
	for _, g := range report.Groups {
		q := g.Overview()
		if q == nil || q.Unit != analysis.Time {
			continue
		}
		if g.Listed || len(q.Ranking) == 0 {
			t.Rows = append(t.Rows, unranked(g)...)
			continue
		}
		best, gain := q.Ranking[0], ""
		name := best.Series.Name
		switch tied := len(q.Leaders()) - 1; {
		case tied > 0 && !best.Time().Bounded():
			name += " (too few samples)"
		case tied > 0:
			name += fmt.Sprintf(" (not told from %d more)", tied)
		}
		name += q.Reservation()
		if base := q.Baseline.At(best.Size); base.Has(q.Unit.Name) && base != best {
			gain = analysis.RatioOf(base, best, q.Unit).String() + " (" + base.Series.Name + ")"
		}
		t.Rows = append(t.Rows, []string{g.Name, sizeOf(best), name, best.Text(q.Unit.Name), gain})
	}
	return t.withoutEmptyColumns()
}

// unranked is a row of [Leaders] for each series of a group that has no winner.
func unranked(g *analysis.Group) (rows [][]string) {
	for _, s := range g.Series {
		if len(s.Points) == 0 {
			continue
		}
		last, name := s.Points[len(s.Points)-1], g.Name+": "+s.Name
		if rest, ofFunctions := strings.CutPrefix(g.Name, "Benchmarks"); ofFunctions {
			name = s.Name + strings.TrimPrefix(rest, " by "+g.SizeKey)
		}
		time := last.Text(results.TimeUnit)
		if !s.Ranked() {
			time = "in doubt"
		}
		rows = append(rows, []string{name, sizeOf(last), "", time, ""})
	}
	return rows
}

func probability(p float64) string {
	if p < 0.0005 {
		return "<0.001"
	}
	return fmt.Sprintf("%.3f", p)
}
