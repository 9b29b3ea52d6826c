package gate

import (
	"fmt"
	"strings"
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/benchtext"
	"puzzlebench/reports/analysis"
)

// saved gives each line six times, with the listed figures in turn in place of its %.
func saved(t *testing.T, text string, figures ...string) *results.File {
	var lines strings.Builder
	for i := range 6 {
		figure := "100"
		if len(figures) > 0 {
			figure = figures[i%len(figures)]
		}
		lines.WriteString(strings.ReplaceAll(text, "%", figure) + "\n")
	}
	file, err := benchtext.Read(strings.NewReader(lines.String()), "in.txt", nil)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestSavedResultsPassOnlyAsFarAsTheyWereJudged(t *testing.T) {
	const a, b, score = "BenchmarkA 9 % ns/op", "\nBenchmarkB 9 5 ns/op", "Unit score " +
		"better=higher\nBenchmarkA 9 5 ns/op "
	const untimed = "\nBenchmarkC 9 5 things/op"
	memory := func(bytes, allocations int) string {
		return fmt.Sprintf("%s %d B/op %d allocs/op", a, bytes, allocations)
	}
	for name, c := range map[string]struct {
		old, now, limit, figures string
		status, strictStatus     Status
		says                     string
	}{
		"cleared":            {a, a, "10", "100 101", Passed, Passed, "The gate passed."},
		"slower":             {a, a, "10", "130 131", Failed, Failed, "slower by over 10%: A"},
		"reaches past":       {a + b, a + b, "10", "99 101 100 120", Passed, Undecided, "Not cleared: A"},
		"nothing cleared":    {a, a, "10", "99 101 100 120", Undecided, Undecided, "No case was cleared"},
		"likely over":        {a + b, a + b, "10", "101 112 113 121", Undecided, Undecided, "may be 21% worse"},
		"no time":            {a + untimed, a + untimed, "10", "100", Passed, Undecided, "C (it has no time)"},
		"reaches far past":   {a, a, "10", "99 101 100 205", Undecided, Undecided, "may be 105% worse"},
		"case gone":          {a + b, a, "10", "100", Passed, Undecided, "B (it is missing from the new side)"},
		"unit gone":          {memory(8, 1), a, "allocs/op=0", "100", Undecided, Undecided, "A (it has no allocs/op"},
		"truncated count":    {memory(255, 3), memory(256, 4), "allocs/op=5", "100", Passed, Passed, "truncates"},
		"stray byte":         {memory(0, 0), memory(1, 0), "B/op=10", "100", Passed, Passed, "truncates"},
		"a real allocation":  {memory(4096, 3), memory(4104, 4), "allocs/op=5", "100", Failed, Failed, "allocs/op"},
		"a real byte":        {memory(0, 0), memory(1, 1), "allocs/op=0", "100", Failed, Failed, "from 0"},
		"worse below zero":   {score + "-10 score", score + "-20 score", "score=5", "100", Failed, Failed, "A -100"},
		"better below zero":  {score + "-20 score", score + "-10 score", "score=5", "100", Passed, Passed, "passed"},
		"worse through zero": {score + "10 score", score + "-1 score", "score=5", "100", Failed, Failed, "A -110"},
	} {
		comparison, err := analysis.Compare(saved(t, c.old), saved(t, c.now, strings.Fields(c.figures)...), false)
		limits, limitErr := ParseLimits([]string{c.limit})
		if err != nil || limitErr != nil {
			t.Fatal(name, err, limitErr)
		}
		for strict, want := range map[bool]Status{false: c.status, true: c.strictStatus} {
			if got := (Gate{limits, strict}).Judge(
				comparison,
			); got.Status != want ||
				!strings.Contains(got.Summary, c.says) {
				t.Errorf("%s, strict %v: %+v", name, strict, got)
			}
		}
	}
}

func TestACurveThatEndsSoonerInAnotherRunIsNotJudged(t *testing.T) {
	const both = "BenchmarkA 9 % ns/op\nBenchmarkB 9 % ns/op"
	now := saved(t, both)
	now.Cells[1].Samples, now.Cells[1].Outcome = nil, results.SlowerThan(2)
	comparison, err := analysis.Compare(saved(t, both), now, false)
	if got := (Gate{Limits: map[string]float64{results.TimeUnit: 10}}).Judge(comparison); got.Status != Undecided {
		t.Errorf("%+v, %v", got, err)
	}
}
