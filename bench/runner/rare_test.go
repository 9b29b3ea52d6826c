package runner

import (
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// flushing takes 0.2 µs a call, and 0.8 µs with the flush that comes once in a period.
func flushing(period int) behaviour {
	return behaviour{call: 2e-7, period: period, rare: 6e-7 * float64(period)}
}

func TestLongerSamplesOfWhichOnlyAFewMeetARareCostMakeNoWinner(t *testing.T) {
	for period := 300_000; period < 1_000_000; period += 50_000 {
		for _, budget := range []float64{10, 60} {
			w := newWorld(t)
			w.add("g", "Lazy", 0, flushing(period))
			w.add("g", "Plain", 0, behaviour{call: 4e-7})
			cells := w.mustMeasure(budget)
			c := stats.RuleOf(results.Settings{}).Compare(cells["Lazy"], cells["Plain"])
			if c.Verdict == stats.Better || budget == 60 && c.Verdict != stats.Worse {
				t.Errorf("one in %d, in %v s: %s at %.2f", period, budget, c.Verdict, c.Value)
			}
		}
	}
}
