package analysis

import (
	"strings"
	"testing"

	"puzzlebench/bench/results"
)

func TestWhatLongRunsLeftUncheckedIsSaid(t *testing.T) {
	const unchecked, contradicted = "A is ahead, but had no long run", "in a long run and"
	for name, test := range map[string]struct {
		prefix string
		times  []float64
		// long is that of the first case, if it had one.
		long float64
		want []string
	}{
		"a leader":  {"F/impl=", []float64{100, 200}, 0, []string{unchecked, "2 of 2 measured cases had no"}},
		"a guess":   {"F", []float64{100, 200}, 0, []string{unchecked}},
		"in a tie":  {"F/impl=", []float64{100, 101, 200}, 0, []string{unchecked}},
		"no leader": {"F/impl=", []float64{100, 101}, 0, []string{"! is ahead, but"}},
		"borne out": {"F/impl=", []float64{100, 200}, 100, []string{"! " + unchecked, "! " + contradicted, "1 of 2"}},
		"far off":   {"F/impl=", []float64{100, 900}, 450, []string{"A took 450 ns in a long run and 100"}},
	} {
		file := &results.File{Run: &results.Run{Plan: &results.Plan{}}, Finished: true}
		for i, nanoseconds := range test.times {
			cell := &results.Cell{Name: test.prefix + string(rune('A'+i)), Samples: steady(nanoseconds)}
			file.Cells = append(file.Cells, cell)
		}
		skipped := &results.Cell{Name: test.prefix + "Z", Outcome: results.Skip(results.BeyondLimit, "")}
		if file.Cells = append(file.Cells, skipped); test.long > 0 {
			file.Cells[0].Samples[0].AddLong(1e-9*test.long, 17)
		}
		report := analyse(t, file)
		t.Run(name, func(t *testing.T) {
			expect(t, strings.Join(append(report.Warnings, report.Notes...), "\n"), test.want...)
		})
	}
}

func TestAProblemsLeaderIsNamedUnlessTheRunWasAPreview(t *testing.T) {
	for isPreview, want := range map[bool]string{false: "variant=a/n=10 is ahead, but", true: "! long run"} {
		run := newProblemRun("a", "b")
		run.Run.Plan, run.Run.Quick, run.Finished = &results.Plan{}, isPreview, true
		run.add("Random", "", 10, 100, 200)
		report := analyse(t, run.File)
		expect(t, strings.Join(append(report.Warnings, report.Notes...), "\n"), want)
	}
}
