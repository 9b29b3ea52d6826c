package stats_test

import (
	"fmt"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// The machine's speed changes by far more than the two cases differ. Taking the ratio round by round cancels that.
func ExampleCompare() {
	rounds := []int{1, 2, 3, 4, 5, 6}
	old := &results.Samples{Unit: results.TimeUnit, Rounds: rounds, Values: []float64{100, 180, 120, 150, 101, 170}}
	now := &results.Samples{Unit: results.TimeUnit, Rounds: rounds, Values: []float64{110, 199, 131, 166, 111, 186}}
	rule := stats.Rule{Better: -1, Within: stats.DefaultWithin}
	for _, paired := range []bool{true, false} {
		ratio := stats.Compare(stats.SideOf(now), stats.SideOf(old), paired)
		fmt.Printf("%.1f %s\n", ratio.Value, rule.Judge(ratio))
	}
	// Output:
	// 1.1 worse
	// 1.1 unresolved
}
