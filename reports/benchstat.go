package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/perf/benchmath"
	"golang.org/x/perf/benchunit"
	"gonum.org/v1/gonum/stat"

	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
	"puzzlebench/reports/page"
)

// writeBenchstat writes the tables that benchstat would. Its own table code is internal, and an installed
// binary cannot run it, so this lays out the numbers of benchmath and benchunit, the packages that it uses.
func writeBenchstat(w io.Writer, report *analysis.Report) error {
	var out strings.Builder
	tests := rankTests{}
	for _, q := range report.Questions {
		columns := slices.DeleteFunc(slices.Clone(q.Series),
			func(s *analysis.Series) bool { return s == q.Baseline || len(s.Points) == 0 })
		columns = slices.Insert(columns, 0, q.Baseline)
		out.WriteString("# " + strings.TrimSuffix(q.Group.Name+": "+q.Text, ": ") + "\n")
		if g := q.Group; g.Problem != nil {
			var names []string
			for _, s := range columns {
				names = append(names, s.Name)
			}
			fmt.Fprintf(&out,
				"# benchstat -filter '.name:%s /workload:%s' -row /%s@num -col '/variant@(%s)' results.txt\n",
				g.Problem.Function, g.Workload.Name, g.SizeKey, strings.Join(names, " "))
		}
		for _, unit := range q.Group.Units {
			if q.Has(unit.Name) {
				table := benchstatTable{unit: unit, tests: tests}
				out.WriteString("\n" + table.text(q, columns))
			}
		}
		out.WriteString("\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

type benchstatTable struct {
	unit      analysis.Unit
	tests     rankTests
	footnotes []string
}

func (t *benchstatTable) text(q *analysis.Question, columns []*analysis.Series) string {
	columns = slices.DeleteFunc(slices.Clone(columns),
		func(s *analysis.Series) bool { return len(s.With(t.unit.Name)) == 0 })
	names, units := []string{""}, []string{q.Group.SizeKey}
	for i, s := range columns {
		names, units = append(names, "│ "+s.Name), append(units, "│ "+t.unit.Name)
		if i > 0 {
			names, units = append(names, ""), append(units, "vs base")
		}
	}
	rows := [][]string{names, units}
	for _, size := range q.Sizes() {
		if row := t.row(columns, size); row != nil {
			rows = append(rows, row)
		}
	}
	if len(rows) > 3 {
		rows = append(rows, t.geomeanRow(columns))
	}
	text := terminalTable(figure.Table{Rows: rows})
	for i, note := range t.footnotes {
		text += superscript(i+1) + " " + note + "\n"
	}
	return text
}

// row is nil if no column has a value at the size.
func (t *benchstatTable) row(columns []*analysis.Series, size float64) []string {
	samples := make([]*benchmath.Sample, len(columns))
	var centres []float64
	for i, s := range columns {
		if p := s.At(size); p != nil && p.Cell.Unit(t.unit.Name) != nil {
			samples[i] = benchmath.NewSample(slices.Clone(p.Cell.Unit(t.unit.Name).Values),
				&benchmath.DefaultThresholds)
			centres = append(centres, p.Values[t.unit.Name].Value)
		}
	}
	if centres == nil {
		return nil
	}
	scaler, row := benchunit.CommonScale(centres, benchunit.ClassOf(t.unit.Name)), []string{"all"}
	if columns[0].Group.SizeKey != "" {
		row[0] = page.CSVNumber(size)
	}
	for i, sample := range samples {
		value, change := "", ""
		if sample != nil {
			summary := t.unit.Assumption.Summary(sample, 0.95)
			value = "  " + scaler.Format(summary.Center) + " ± " + summary.PctRangeString() +
				t.note(summary.Warnings...)
			if i > 0 && samples[0] != nil {
				test := t.tests.compare(t.unit.Assumption, samples[0], sample)
				change = test.FormatDelta(centres[0], summary.Center) + " (" + test.String() + ")" +
					t.note(test.Warnings...)
			}
		}
		row = append(row, value)
		if i > 0 {
			row = append(row, change)
		}
	}
	return row
}

func (t *benchstatTable) geomeanRow(columns []*analysis.Series) []string {
	row, bases := []string{"geomean"}, columns[0].With(t.unit.Name)
	for i, s := range columns {
		var centres, ratios []float64
		for _, p := range s.With(t.unit.Name) {
			centre := p.Values[t.unit.Name].Value
			centres = append(centres, centre)
			if base := columns[0].At(p.Size); base.Has(t.unit.Name) && base.Values[t.unit.Name].Value == centre {
				ratios = append(ratios, 1)
			} else if base.Has(t.unit.Name) && base.Values[t.unit.Name].Value != 0 {
				ratios = append(ratios, centre/base.Values[t.unit.Name].Value)
			} else if base.Has(t.unit.Name) {
				ratios = append(ratios, 0)
			}
		}
		var value string
		change := "?"
		if slices.Min(centres) > 0 {
			value = "  " + benchunit.Scale(stat.GeometricMean(centres, nil), benchunit.ClassOf(t.unit.Name))
		} else {
			value = " " + t.footnote("summaries must be >0 to compute geomean")
		}
		if len(ratios) > 0 && slices.Min(ratios) > 0 {
			change = fmt.Sprintf("%+.2f%%", 100*(stat.GeometricMean(ratios, nil)-1))
		}
		if len(ratios) != len(bases) || len(ratios) != len(centres) {
			change += t.footnote("benchmark set differs from baseline; geomeans may not be comparable")
		}
		row = append(row, value)
		if i > 0 {
			row = append(row, change)
		}
	}
	return row
}

func (t *benchstatTable) note(warnings ...error) (marks string) {
	for _, warning := range warnings {
		marks += t.footnote(warning.Error())
	}
	return marks
}

func (t *benchstatTable) footnote(text string) string {
	if !slices.Contains(t.footnotes, text) {
		t.footnotes = append(t.footnotes, text)
	}
	return " " + superscript(slices.Index(t.footnotes, text)+1)
}

func superscript(n int) string {
	return strings.Map(func(digit rune) rune { return []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")[digit-'0'] }, fmt.Sprint(n))
}

// rankTests remembers benchmath's rank tests, which take milliseconds when there are
// ties, by all that they depend on: the order in which the two samples' values fall.
type rankTests map[string]benchmath.Comparison

func (r rankTests) compare(assumption benchmath.Assumption, a, b *benchmath.Sample) benchmath.Comparison {
	pattern := []byte(assumption.SummaryLabel())
	for rest, other := a.Values, b.Values; len(rest) > 0 || len(other) > 0; pattern = append(pattern, ' ') {
		least := slices.MinFunc(slices.Concat(rest[:min(len(rest), 1)], other[:min(len(other), 1)]), cmp.Compare)
		for ; len(rest) > 0 && rest[0] == least; rest = rest[1:] {
			pattern = append(pattern, 'a')
		}
		for ; len(other) > 0 && other[0] == least; other = other[1:] {
			pattern = append(pattern, 'b')
		}
	}
	if _, known := r[string(pattern)]; !known {
		r[string(pattern)] = assumption.Compare(a, b)
	}
	return r[string(pattern)]
}
