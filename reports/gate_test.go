package reports

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/benchtext"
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

func TestTheGatePassesOnlyWhatItJudged(t *testing.T) {
	const a, b, score = "BenchmarkA 9 % ns/op", "\nBenchmarkB 9 5 ns/op", "Unit score better=higher\nBenchmarkA 9 5 ns/op "
	memory := func(bytes, allocations int) string {
		return fmt.Sprintf("%s %d B/op %d allocs/op", a, bytes, allocations)
	}
	for name, c := range map[string]struct {
		old, now, limit, figures string
		status, strictStatus     int
		says                     string
	}{
		"cleared":            {a, a, "10", "100 101", 0, 0, "The gate passed."},
		"slower":             {a, a, "10", "130 131", 1, 1, "slower by over 10%: A"},
		"reaches past":       {a, a, "10", "99 101 100 120", 0, 2, "Not cleared: A"},
		"reaches far past":   {a, a, "10", "99 101 100 205", 2, 2, "may be 105% worse"},
		"case gone":          {a + b, a, "10", "100", 0, 2, "B (missing from the new side)"},
		"unit gone":          {memory(8, 1), a, "allocs/op=0", "100", 2, 2, "A (it has no allocs/op"},
		"truncated count":    {memory(255, 3), memory(256, 4), "allocs/op=5", "100", 0, 0, "truncates"},
		"stray byte":         {memory(0, 0), memory(1, 0), "B/op=10", "100", 0, 0, "truncates"},
		"a real allocation":  {memory(4096, 3), memory(4104, 4), "allocs/op=5", "100", 1, 1, "allocs/op"},
		"a real byte":        {memory(0, 0), memory(1, 1), "allocs/op=0", "100", 1, 1, "from 0"},
		"worse below zero":   {score + "-10 score", score + "-20 score", "score=5", "100", 1, 1, "A -100"},
		"better below zero":  {score + "-20 score", score + "-10 score", "score=5", "100", 0, 0, "passed"},
		"worse through zero": {score + "10 score", score + "-1 score", "score=5", "100", 1, 1, "A -110"},
	} {
		comparison, err := Compare(saved(t, c.old), saved(t, c.now, strings.Fields(c.figures)...), false)
		limits, limitErr := ParseLimits([]string{c.limit})
		if err != nil || limitErr != nil {
			t.Fatal(name, err, limitErr)
		}
		for strict, want := range map[bool]int{false: c.status, true: c.strictStatus} {
			said, err := Gate{limits, strict}.OfComparison(comparison)
			status := 0
			if _, worse := errors.AsType[*GateError](err); worse {
				status = 1
			} else if err != nil {
				status = 2
			}
			if said = fmt.Sprint(said, err); status != want || !strings.Contains(said, c.says) {
				t.Errorf("%s, strict %v: status %d, %s", name, strict, status, said)
			}
		}
	}
}
