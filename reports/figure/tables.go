package figure

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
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

// Standings is the series at one size, in the question's order. What was also measured on one core has a second row.
func Standings(q *analysis.Question, size float64) Table {
	unit := q.Unit.Name
	t := Table{caption(q, size), [][]string{
		{"Variant", analysis.UnitTitle(unit), "Against " + q.Baseline.Label, "Allocated", "Peak", "Retained"},
	}}
	add := func(label string, p, base *analysis.Point) {
		t.Rows = append(t.Rows, []string{
			label, p.Text(unit), against(q, p, base), p.Text("B/op"),
			p.Text(results.PeakUnit) + p.Text(results.ResidentUnit), p.Text(results.RetainedUnit),
		})
	}
	base := q.Baseline.At(size)
	for _, s := range q.Series {
		if p := s.At(size); p.Has(unit) {
			add(s.Label, p, base)
		} else {
			t.Rows = append(t.Rows, []string{s.Label, s.WhyAbsent(size), "", "", "", ""})
		}
	}
	for _, s := range q.Series {
		if p := s.At(size); p != nil && p.OneCore.Has(unit) {
			add(s.Label+", on one core", p.OneCore, cmp.Or(base, &analysis.Point{}).OneCore)
		}
	}
	return t.withoutEmptyColumns()
}

// against is p's ratio to the baseline, with its verdict.
func against(q *analysis.Question, p, base *analysis.Point) string {
	switch {
	case !q.Competes(p.Series) || !results.MayLead(p.Cell):
		return "not ranked"
	case len(q.Series) == 1 || !base.Has(q.Unit.Name):
		return ""
	case p == base:
		return string(analysis.Baseline)
	}
	r := analysis.RatioOf(p, base, q.Unit)
	if q.Group.Guessed && r.Verdict.Differs() {
		return r.WithInterval()
	}
	return r.WithInterval() + ", " + r.VerdictText()
}

// MapTable has a row for each cell of a map.
func MapTable(m *analysis.Map) Table {
	t := Table{Rows: [][]string{{"Input", "At", "Ahead", "Time", "Next", "Next takes"}}}
	if m.Group.Guessed {
		t.Rows[0][2] = "Shortest"
	}
	for _, row := range m.Rows {
		for _, l := range row.Leads {
			if l == nil {
				continue
			}
			next, margin := "", ""
			if l.Next != nil {
				next, margin = l.Next.Series.Label, l.Margin.WithInterval()
			}
			if l.Kind == analysis.Tied || l.Kind == analysis.InDoubt {
				margin += ", " + l.Margin.VerdictText()
			}
			t.Rows = append(t.Rows,
				[]string{row.Label, l.Best.Where(), l.Best.Series.Label, l.Best.Text(results.TimeUnit), next, margin})
		}
	}
	return t
}

// Work is the counts and the other units at the question's size. It has no rows if there are none.
func Work(q *analysis.Question) Table {
	shown := map[string]bool{
		q.Unit.Name: true, "B/op": true, results.PeakUnit: true, results.ResidentUnit: true, results.RetainedUnit: true,
	}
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

func probability(p float64) string {
	if p < 0.0005 {
		return "<0.001"
	}
	return fmt.Sprintf("%.3f", p)
}
