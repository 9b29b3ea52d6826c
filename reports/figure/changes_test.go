package figure

import (
	"strings"
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
)

// runWithChanges has a case for each way in which two builds can come out.
func runWithChanges() *results.File {
	builds := []results.Build{{Name: "main", Commit: "abc"}, {Name: results.TreeBuild}}
	builds[1].Reach.Touched = []results.Touch{{Name: "Slower", Procs: 2, Enters: []string{"p.scan"}, More: true}}
	file := &results.File{Run: &results.Run{Format: 4, Builds: builds}}
	timed := func(level, wobble float64) *results.Cell {
		cell := &results.Cell{}
		for i := range 12 {
			cell.Ensure(results.TimeUnit).Add(1e-6*level*(1+wobble*[]float64{-1, 0, 1}[i%3]), i+1, 0)
		}
		return cell
	}
	add := func(name string, sides ...*results.Cell) {
		for i, cell := range sides {
			cell.Name, cell.Procs, cell.Config.Build = name, 2, builds[i].Name
		}
		file.Cells = append(file.Cells, sides...)
	}
	old, now := timed(1, 0), timed(1.05, 0.2)
	old.OneCore, now.OneCore = timed(0.5, 0), timed(0.525, 0.001)
	add("Collects", old, now)
	add("Close", timed(1, 0), timed(1, 0.001))
	add("Slower", timed(1, 0), timed(2, 0.01))
	add("Quadratic", timed(1, 0), &results.Cell{Outcome: results.SlowerThan(2)})
	untouched := results.Outcome{Kind: results.Untouched}
	add("Elsewhere", &results.Cell{Outcome: untouched}, &results.Cell{Outcome: untouched})
	return file
}

func TestTheWordsAndTablesOfAComparison(t *testing.T) {
	c := analysis.CompareBuilds(runWithChanges())[0]
	lines := append([]string{Direction(c), Tally(c), ChangePages(c, c.Time())[0].Title}, LargestChanges(c)...)
	lines = append(lines, ChangeFindings(c)...)
	for _, table := range append(ChangeTables(c), Verdicts(c)) {
		for _, row := range table.Rows {
			lines = append(lines, strings.Join(row, "|"))
		}
	}
	checkGolden(t, "changes", strings.Join(lines, "\n")+"\n")
}

func TestAMetricThatPassesZeroIsNeverWrittenOrDrawnAsAQuotient(t *testing.T) {
	levels := []float64{-40, -3, 0, 5, 70}
	for _, from := range levels {
		for _, to := range levels {
			file := runWithChanges()
			file.Cells = file.Cells[2:4]
			for i, cell := range file.Cells {
				for round := range 12 {
					cell.Ensure("score").Add([]float64{from, to}[i], round+1, 0)
				}
			}
			c := analysis.CompareBuilds(file)[0]
			u := c.Units[len(c.Units)-1]
			bar, text := ChangePages(c, u)[0].Bars[0], Percent(u.Changes[0])
			isQuotient := from > 0 && to > 0
			if bar.Absent == isQuotient || strings.Contains(text, "Inf") || from < 0 && strings.Contains(text, "×") {
				t.Errorf("%v to %v is %s, and drawn as %+v", from, to, text, bar)
			}
		}
	}
}
