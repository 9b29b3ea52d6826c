package figure

import (
	"fmt"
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

func TestALeadThatChangesPastTheRankingIsToldAndNotDrawnWhereNoCurveIs(t *testing.T) {
	file := &results.File{}
	for name, times := range map[string][]float64{"a": {9, 9}, "b": {1, 2, 8, 9}, "c": {2, 4, 4, 4}, "d": {7, 7}} {
		for i, seconds := range times {
			cell := &results.Cell{Name: fmt.Sprintf("F/impl=%s/n=%d", name, 10<<i), Procs: 2}
			for round := range 12 {
				cell.Ensure(results.TimeUnit).Add(seconds*(1+float64(round%3)/1000), round+1, 0)
			}
			file.Cells = append(file.Cells, cell)
		}
	}
	report, err := analysis.Analyse([]*results.File{file}, results.Layout{Baseline: "a"})
	if err != nil {
		t.Fatal(err)
	}
	if row := Leaders(report).Rows[1]; !slices.Contains(row, "b; c at n = 80") {
		t.Errorf("the row is %q", row)
	}
	set, q := NewSet(report), report.Questions[0]
	if ofTimes, ofRatios := set.time(q).Marks, set.ratio(q).Marks; len(ofTimes) != 1 || len(ofRatios) != 0 {
		t.Errorf("the marks are %v and %v", ofTimes, ofRatios)
	}
}
