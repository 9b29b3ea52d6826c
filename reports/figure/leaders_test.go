package figure

import (
	"slices"
	"strings"
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
)

func TestEveryVariantIsRankedOrNamedAsAbsent(t *testing.T) {
	report := storedReport(t)
	lines := Absentees(report)
	if len(lines) == 0 {
		t.Fatal("the stored run has curves that stop, and none is named")
	}
	for _, q := range overviews(report) {
		line := ""
		if i := slices.IndexFunc(
			lines,
			func(l string) bool { return strings.HasPrefix(l, rankingName(q)+": ") },
		); i >= 0 {
			line = strings.TrimPrefix(lines[i], rankingName(q))
		}
		named := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" ,;:", r) })
		for _, s := range q.Series {
			if ranked := slices.Contains(q.Ranking, s.At(q.Size())); ranked == slices.Contains(named, s.Name) {
				t.Errorf("%s of %s: ranked is %v, and the line is %q", s.Name, q.Group.Name, ranked, line)
			}
		}
	}
}

func TestOneCoreHasRowsOfItsOwn(t *testing.T) {
	cell := func(name string, seconds float64) *results.Cell {
		times := &results.Samples{Unit: results.TimeUnit}
		for round := range 12 {
			times.Add(seconds*(1+float64(round%3)/1000), round+1, 0)
		}
		return &results.Cell{Name: name, Procs: 2, Samples: []*results.Samples{times}}
	}
	a, b := cell("F/impl=a", 1), cell("F/impl=b", 2)
	a.OneCore, b.OneCore = cell(a.Name, 3), cell(b.Name, 4.5)
	report, err := analysis.Analyse([]*results.File{{Cells: []*results.Cell{a, b}}}, results.Layout{})
	if err != nil {
		t.Fatal(err)
	}
	rows := Standings(report.Questions[0], 0).Rows
	if len(rows) != 5 || !strings.HasPrefix(rows[2][2], "2.00×") ||
		rows[4][0] != "b, on one core" || !strings.HasPrefix(rows[4][2], "1.50×") {
		t.Errorf("got %q", rows)
	}
}
