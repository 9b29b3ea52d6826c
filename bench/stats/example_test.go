package stats_test

import (
	"fmt"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// The machine's speed changes by far more than the two cases differ. Taking the ratio round by round cancels that.
func ExampleRule_Compare() {
	cell := func(times ...float64) *results.Cell {
		c := &results.Cell{}
		for i, time := range times {
			c.Ensure(results.TimeUnit).Add(time, i+1, 0)
		}
		return c
	}
	old, now := cell(100, 180, 120, 150, 101, 170), cell(110, 199, 131, 166, 111, 186)
	rule := stats.RuleOf(results.Settings{})
	for _, rule.Sampling = range []stats.Sampling{stats.InTurns, stats.Apart} {
		c := rule.Compare(now, old)
		fmt.Printf("%.1f %s\n", c.Value, c.Verdict)
	}
	// Output:
	// 1.1 worse
	// 1.1 unresolved
}
