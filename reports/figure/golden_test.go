package figure

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// storedReport reads a run of three problems. Its times are made up, so that it has a crossover,
// a tie, a doubt, curves that stop, a further parameter, and variants with builders.
func storedReport(t *testing.T) *analysis.Report {
	t.Helper()
	file, err := store.Load(filepath.Join("testdata", "run"), nil)
	if err != nil {
		t.Fatal(err)
	}
	report, err := analysis.Analyse([]*results.File{file}, results.Layout{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func checkGolden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name+".golden")
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), got); diff != "" {
		t.Errorf("%s differs; if that is meant, run go test ./reports/figure -update\n%s", path, diff)
	}
}

// spell writes out all that a chart says, so that a golden file's diff can be read.
func spell(name string, c *chart.Chart) string {
	var out strings.Builder
	line := func(key string, parts ...string) {
		if text := results.JoinNonEmpty(" | ", parts...); text != "" {
			fmt.Fprintf(&out, "  %s: %s\n", key, strings.ReplaceAll(text, "\n", " "))
		}
	}
	out.WriteString(name + "\n")
	line("title", c.Title)
	line("subtitle", c.Subtitle)
	line("axes", c.X.Label, c.Y.Label)
	for _, curve := range c.Curves {
		var points []string
		for _, p := range curve.Points {
			points = append(points, fmt.Sprintf("%.0f:%.3g%s", p.X, p.Value, p.Tag))
		}
		line("curve", curve.Label, curve.Note, strings.Join(points, " "))
	}
	for _, bar := range c.Bars {
		line("bar", bar.Label, bar.Note, fmt.Sprint("style ", bar.Style))
	}
	if c.Grid != nil {
		for _, row := range c.Grid.Table() {
			line("row", strings.Join(row, " | "))
		}
	}
	for _, mark := range c.Marks {
		line(mark.Label, fmt.Sprintf("%.0f to %.0f", mark.From, mark.To))
	}
	line("footer", c.Footer)
	line("notes", c.Notes...)
	return out.String()
}

func TestGoldenCharts(t *testing.T) {
	set := NewSet(storedReport(t))
	for _, problem := range []string{"search", "topk", "sets"} {
		var text strings.Builder
		for _, f := range set.All {
			if strings.HasPrefix(f.Name, problem) {
				text.WriteString(spell(f.Name, f.Chart()))
			}
		}
		checkGolden(t, problem, text.String())
	}
	var highlights strings.Builder
	for _, f := range set.Highlights {
		highlights.WriteString(f.Name + ": " + f.Kind + "\n")
	}
	checkGolden(t, "highlights", highlights.String())
}

func TestAChangeOfLeadSaysWhenAQueryIsLeftOutOfIt(t *testing.T) {
	questions := storedReport(t).Questions
	i := slices.IndexFunc(questions, func(q *analysis.Question) bool {
		return len(q.Crossovers) > 0 && !q.Group.Problem.RanksQueries()
	})
	q, c := questions[i], &chart.Chart{Curves: []chart.Curve{{Points: []chart.Point{{X: 1e9}}}}}
	q.Series = append(q.Series, &analysis.Series{Variant: results.Variant{Role: results.Query}})
	if markCrossovers(c, q); c.Marks[0].Label != "lead changes among whole jobs" {
		t.Errorf("it is marked %q", c.Marks[0].Label)
	}
}

func TestGoldenTables(t *testing.T) {
	report := storedReport(t)
	tables := []Table{Leaders(report)}
	for _, q := range report.Questions {
		tables = append(tables, Standings(q, q.Size()), Work(q))
	}
	for _, steps := range NewSet(report).Ladders {
		tables = append(tables, LadderTable(steps.Ladder))
	}
	var text strings.Builder
	for _, table := range tables {
		for i, row := range table.Rows {
			if i == 0 {
				text.WriteString("# " + table.Caption + "\n")
			}
			text.WriteString(strings.TrimSpace(strings.Join(row, " | ")) + "\n")
		}
	}
	checkGolden(t, "tables", text.String())
}
