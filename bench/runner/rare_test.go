package runner

import (
	"fmt"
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

// addHopelessPairs adds groups whose doubt no budget removes.
func (w *world) addHopelessPairs() {
	w.procs = 2
	for i := range 20 {
		w.add(fmt.Sprint(i/2), fmt.Sprintf("%cNoisy", 'A'+i), 0, behaviour{call: 1e-5, scatter: 0.5, plain: true})
	}
}

func winsUnwarned(a, rival *results.Cell) bool {
	return stats.RuleOf(results.Settings{}).Compare(a, rival).Verdict == stats.Better && a.Cautions == nil
}

func TestHopelessPairsDoNotKeepABenchmarksLeaderFromItsLongRun(t *testing.T) {
	for name, late := range map[string]behaviour{
		"rare":    {call: 1e-5, period: 20_000, rare: 1.8},
		"growing": {call: 1e-5, growth: 2e-9},
	} {
		w := newWorld(t)
		w.addHopelessPairs()
		w.add("g", "Late", 0, late)
		w.add("g", "Steady", 0, behaviour{call: 4e-5})
		if cells := w.mustMeasure(30); winsUnwarned(cells["Late"], cells["Steady"]) {
			t.Errorf("with a %s cost it leads", name)
		}
	}
}

func TestALeaderAtASmallerSizeGetsItsLongRunToo(t *testing.T) {
	w := newWorld(t)
	w.addHopelessPairs()
	w.add("small", "Y1", 1, flushing(400_000))
	w.add("small", "Z1", 1, behaviour{call: 4e-7})
	w.add("large", "Y2", 2, behaviour{call: 2e-6})
	w.add("large", "Z2", 2, behaviour{call: 1e-6})
	if cells := w.mustMeasure(40); winsUnwarned(cells["Y1"], cells["Z1"]) {
		t.Error("it leads")
	}
}

func TestARareCostAtTheLargestSizeIsLookedForAtAllOthers(t *testing.T) {
	w := newWorld(t)
	w.procs, w.options.WholeCurves = 2, true
	for size := 1.0; size <= 3; size++ {
		w.add(fmt.Sprint(size), fmt.Sprint("A", size), size, flushing(400_000))
		w.add(fmt.Sprint(size), fmt.Sprint("B", size), size, behaviour{call: 4e-7})
	}
	w.add("slow", "C", 1, behaviour{call: 1.9}) // which takes the whole budget
	w.declare()
	cells := w.mustMeasure(12)
	for _, size := range []string{"1", "2", "3"} {
		if winsUnwarned(cells["A"+size], cells["B"+size]) {
			t.Errorf("it leads at %s", size)
		}
	}
}

func TestTheHeadlineIsCheckedAtTheLargestSizeWithoutCautions(t *testing.T) {
	w := newWorld(t)
	w.procs, w.options.WholeCurves = 2, true
	for size := 1.0; size <= 2; size++ {
		w.add(fmt.Sprint(size), fmt.Sprint("A", size), size, behaviour{call: 1e-4})
		w.add(fmt.Sprint(size), fmt.Sprint("B", size), size, behaviour{call: 1e-3})
	}
	w.cases[3].Cautions = []results.Caution{{Kind: results.FewInputs, Text: "has few inputs"}}
	w.add("slow", "C", 1, behaviour{call: 1.9}) // which takes the whole budget
	w.declare()
	if cells := w.mustMeasure(12); times(cells["A1"]).Long == nil {
		t.Error("its leader had no long run")
	}
}

func TestLeadersLeaveMostOfAShortBudgetToThePairsInDoubt(t *testing.T) {
	w := newWorld(t)
	w.addHopelessPairs()
	for i := range 10 {
		w.add(fmt.Sprint("clear", i), fmt.Sprint("Quick", i), 0, behaviour{call: 1e-5})
		w.add(fmt.Sprint("clear", i), fmt.Sprint("Slow", i), 0, behaviour{call: 1e-4})
	}
	longRuns := 0
	for _, cell := range w.mustMeasure(30) {
		longRuns += len(times(cell).Long)
	}
	if longRuns < 1 || longRuns > 3 {
		t.Errorf("there were %d long runs", longRuns)
	}
}

func TestSamplesAsLongAsALongRunAreNotTakenAgain(t *testing.T) {
	w := newWorld(t)
	w.add("g", "A", 1, flushing(400_000))
	longRuns := 0
	w.slowdown = func(float64) float64 { // its first two long runs meet a slow machine
		if w.jobs[len(w.jobs)-1].Request.Count > 1e6 && longRuns < 2 {
			longRuns++
			return 1.5
		}
		return 1
	}
	w.declare()
	if cells := w.mustMeasure(300); w.clock > 60 || !near(stats.Median(times(cells["A"]).Values), 8e-7, 0.2) {
		t.Errorf("after %.0f s it has %v", w.clock, times(cells["A"]).Values)
	}
}
