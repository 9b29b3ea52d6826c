package runner

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

func near(got, want, share float64) bool { return math.Abs(got/want-1) <= share }

func TestAFigureIsALongRunsOrCarriesACaution(t *testing.T) {
	for name, c := range map[string]struct {
		behaviour
		caution results.CautionKind
	}{
		"ordinary":                   {behaviour: behaviour{call: 1e-7}},
		"slow":                       {behaviour: behaviour{call: 1.5}},
		"tiny, with a first call":    {behaviour{call: 1e-9, first: 0.15}, results.FirstCall},
		"slow set-up":                {behaviour: behaviour{call: 1e-8, setUp: 2}},
		"set-up in an unknown timer": {behaviour: behaviour{call: 1e-7, setUp: 0.01, plain: true}},
		"cold in short turns":        {behaviour: behaviour{call: 2e-5, chill: 1.6, warm: 5e-4}},
		"cold in any turn":           {behaviour: behaviour{call: 2e-5, chill: 1.6, warm: 1}},
		"changes its input":          {behaviour{call: 3e-6, first: 5e-3}, results.FirstCall},
		"grows with the count":       {behaviour{call: 1e-7, growth: 1e-9}, results.DependsOnN},
		"has no loop":                {behaviour{call: 1e-3, ignoresN: true}, results.IgnoresN},
		"does nothing":               {behaviour{call: 3e-10, empty: true}, results.EmptyLoop},
	} {
		w := newWorld(t)
		w.add("g", "Case", 0, c.behaviour)
		w.add("g", "Rival", 0, behaviour{call: min(max(c.call, 1e-8), 1e-3)})
		cell := w.mustMeasure(60)["Case"]
		if len(times(cell).Values) < stats.FewestSamples || (c.caution == "") != (len(cell.Cautions) == 0) ||
			c.caution != "" && !results.HasCaution(cell, c.caution) {
			t.Errorf("%s: %d samples, and %v", name, len(times(cell).Values), cell.Cautions)
		}
		if got := stats.Median(times(cell).Values); c.growth == 0 && !c.ignoresN && !near(got, c.call, 0.1) {
			t.Errorf("%s: reads %v, not %v", name, got, c.call)
		}
	}
}

func TestARareCostIsCountedAndNeverTheSame(t *testing.T) {
	const call = 2e-7
	for _, period := range []int{1000, 30_000, 100_000, 500_000, 2_500_000} {
		for _, budget := range []float64{2, 8, 60} {
			w := newWorld(t)
			w.add("g", "Plain", 0, behaviour{call: call})
			w.add(
				"g",
				"Rare",
				0,
				behaviour{call: call, period: period, rare: 0.2 * call * float64(period), slab: 32 * float64(period)},
			)
			cells := w.mustMeasure(budget)
			ratio := stats.Paired(times(cells["Rare"]), times(cells["Plain"]))
			verdict := stats.Rule{Better: -1, Within: 0.03, NeedsLongRun: true}.Judge(ratio)
			bytes := stats.Median(cells["Rare"].Unit("B/op").Values)
			counted := verdict == stats.Worse && near(ratio.Value, 1.2, 0.05) && near(bytes, 32, 0.3)
			if verdict == stats.Same || budget == 60 && !counted {
				t.Errorf("one in %d, in %v s: %s at %.3f and %v B", period, budget, verdict, ratio.Value, bytes)
			}
		}
	}
}

func TestEqualCasesAreTheSameAfterALongRunAndTheRunEndsEarly(t *testing.T) {
	w := newWorld(t)
	w.add("g", "One", 0, behaviour{call: 1e-6})
	w.add("g", "Other", 0, behaviour{call: 1e-6})
	cells := w.mustMeasure(300)
	ratio := stats.Paired(times(cells["One"]), times(cells["Other"]))
	if verdict := (stats.Rule{Within: 0.03, NeedsLongRun: true}).Judge(ratio); verdict != stats.Same || w.clock > 10 {
		t.Errorf("%s after %v s", verdict, w.clock)
	}
}

func (w *world) addCurve(series string, cost func(size float64) float64, sizes ...float64) {
	for _, size := range sizes {
		w.add(fmt.Sprint(size), fmt.Sprint(series, size), size, behaviour{call: cost(size)})
	}
}

func TestEveryPointHasAnIntervalOrEndsItsCurve(t *testing.T) {
	sizes := []float64{10, 100, 1000, 10_000, 100_000, 1e6}
	for _, budget := range []float64{3, 10, 30, 300} {
		for _, later := range []float64{1, 4} {
			w := newWorld(t)
			w.slowdown = func(clock float64) float64 { return map[bool]float64{false: 1, true: later}[clock > budget/4] }
			w.addCurve("Q", func(n float64) float64 { return 1e-10 * n * n }, sizes...)
			for _, series := range []string{"A", "B", "C"} {
				w.addCurve(series, func(n float64) float64 { return 5e-8 * n }, sizes...)
			}
			sampled := 0
			for name, cell := range w.mustMeasure(budget) {
				n := len(times(cell).Values)
				if n > 0 && n < stats.FewestSamples || n == 0 && cell.Outcome.Kind != results.Skipped {
					t.Errorf("in %v s, %s has %d samples and %v", budget, name, n, cell.Outcome)
				}
				sampled += min(n, 1)
			}
			if w.started["Q1e+06"] > 0 || w.clock > 1.15*budget+2 || budget >= 30 && later == 1 && sampled != 23 {
				t.Errorf("in %v s, %d cases were sampled in %.1f s", budget, sampled, w.clock)
			}
		}
	}
}

func TestACurveEndsWhereItsGrowthSaysButAHangIsAFailure(t *testing.T) {
	w := newWorld(t)
	w.addCurve("Exponential", func(n float64) float64 { return 1e-9 * math.Exp2(n) }, 5, 10, 20, 40, 80)
	w.addCurve("Jumping", func(n float64) float64 { return 5e-8 * n * map[bool]float64{false: 1, true: 30}[n == 1e5] },
		1e2, 1e3, 1e4, 1e5, 1e6)
	w.addCurve("Hanging", func(n float64) float64 { return 1e-9 * n }, 10, 100, 1000)
	w.benchmark["Hanging1000"] = behaviour{hangs: true}
	cells := w.mustMeasure(60)
	for name, want := range map[string]results.OutcomeKind{
		"Exponential20": "", "Exponential40": results.Skipped, "Jumping1e+06": "", "Hanging1000": results.TimedOut,
	} {
		if got := cells[name].Outcome; got.Kind != want {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestATooSmallBudgetSaysWhatIsNeeded(t *testing.T) {
	w := newWorld(t)
	w.add("g", "Huge", 0, behaviour{call: 4})
	if _, err := w.measure(5, false); !strings.Contains(fmt.Sprint(err), "at least 32s is needed") {
		t.Errorf("got %v", err)
	}
}

func TestAChosenBudgetNeverGrows(t *testing.T) {
	w := newWorld(t)
	w.add("g", "Essential", 0, behaviour{call: 100})
	w.cases[0].Keep = true
	if _, err := w.measure(300, false); !strings.Contains(fmt.Sprint(err), "--budget 5m0s is too small") {
		t.Errorf("got %v", err)
	}
}

func TestLiveProcessesKeepToTheMemoryLimitTogether(t *testing.T) {
	w := newWorld(t)
	w.options.MemoryLimit = 2 << 30
	for i := range 8 {
		w.add("g", fmt.Sprint("Large", i), 0, behaviour{call: 1e-6, resident: 400 << 20})
	}
	cells := w.mustMeasure(10)
	if w.mostLive > 2<<30 || w.mostLive < 800<<20 || len(times(cells["Large7"]).Values) == 0 {
		t.Errorf("they held %d MiB", w.mostLive>>20)
	}
}

func TestCasesThatCannotBeAliveTogetherTakeWholeRuns(t *testing.T) {
	w := newWorld(t)
	w.add("g", "A", 0, behaviour{call: 1e-6, exclusive: true})
	w.add("g", "B", 0, behaviour{call: 2e-6, exclusive: true})
	for name, cell := range w.mustMeasure(10) {
		if cell.Outcome.Kind != "" || len(times(cell).Values) < stats.FewestSamples {
			t.Errorf("%s: %v", name, cell.Outcome)
		}
	}
	if text, _ := os.ReadFile(filepath.Join(w.dir, "results.txt")); strings.Count(string(text), "resolves less") != 1 {
		t.Error("the run does not say so, once")
	}
}

func TestResumingAnywhereLosesNothingAndRetriesNoFailure(t *testing.T) {
	for cancelAt := 1; cancelAt < 20; cancelAt++ {
		w := newWorld(t)
		w.options.Rounds, w.cancelAt = 5, cancelAt
		w.add("g", "A", 0, behaviour{call: 1e-5})
		w.add("g", "B", 0, behaviour{call: 2e-5})
		w.add("h", "C", 0, behaviour{call: 1e-5})
		w.add("h", "Failing", 0, behaviour{call: 1e-5, failsAt: 4})
		cells, err := w.measure(60, false)
		if errors.Is(err, context.Canceled) {
			w.cancelAt = 0
			cells, err = w.measure(60, true)
		}
		a, b := times(cells["A"]).Rounds, times(cells["B"]).Rounds
		if err != nil || len(slices.Compact(a)) != 5 || !slices.Equal(a, b) || len(times(cells["C"]).Values) != 5 {
			t.Errorf("cut at %d: rounds %v and %v: %v", cancelAt, a, b, err)
		}
	}
}

func TestALargerBudgetExtendsAFinishedRun(t *testing.T) {
	w := newWorld(t)
	w.addCurve("A", func(n float64) float64 { return 1e-6 * n }, 1e3, 1e4, 1e5, 1e6)
	before := w.mustMeasure(4)
	if before["A1e+06"].Outcome.Cause() != results.OverBudget {
		t.Fatal(before["A1e+06"])
	}
	if _, err := w.measure(3, true); !strings.Contains(fmt.Sprint(err), "a smaller --budget") {
		t.Errorf("got %v", err)
	}
	after, err := w.measure(30, true)
	kept := times(before["A1000"]).Values
	if err != nil || after["A1e+06"].Outcome.Kind != "" || len(times(after["A1e+06"]).Values) < stats.FewestSamples ||
		!slices.Equal(times(after["A1000"]).Values[:len(kept)], kept) {
		t.Errorf("%v: %+v", err, after["A1e+06"])
	}
}

func TestEveryPlanThatThePilotMakesCanBeResumed(t *testing.T) {
	kinds := map[string]behaviour{
		"Tiny": {call: 1e-9}, "Quick": {call: 1e-6}, "Slow": {call: 1.5}, "Plain": {call: 1e-6, plain: true},
		"Growing": {call: 1e-6, growth: 1e-8}, "Loopless": {call: 1e-6, ignoresN: true},
		"Chilled": {call: 1e-6, chill: 2, warm: 1}, "Rare": {call: 1e-7, period: 1e6, rare: 0.1},
	}
	for name, kind := range kinds {
		for _, keep := range []bool{false, true} {
			w := newWorld(t)
			w.add("g", name, 0, kind)
			w.add("g", "Rival", 0, behaviour{call: kind.call})
			w.cases[0].Keep = keep
			w.mustMeasure(60)
			if _, err := w.measure(90, true); err != nil {
				t.Errorf("%s kept %v: %v", name, keep, err)
			}
		}
	}
}

func TestAnEditedPlanIsRefused(t *testing.T) {
	for _, edit := range [][2]string{{`"iterations": `, `"iterations": -`}, {`"name": "A"`, `"name": "B"`}, {`"steps": [`, `"steps": [null,`}} {
		w := newWorld(t)
		w.add("g", "A", 0, behaviour{call: 1e-6})
		w.mustMeasure(5)
		path := filepath.Join(w.dir, "run.json")
		text, _ := os.ReadFile(path)
		if err := os.WriteFile(path, []byte(strings.Replace(string(text), edit[0], edit[1], 1)), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := w.measure(5, true); !strings.Contains(fmt.Sprint(err), "no pilot would make") {
			t.Errorf("%s: %v", edit[1], err)
		}
	}
}

func TestASampleHasThePagesThatItsLargeAllocationsWillNeed(t *testing.T) {
	const runway = 4 << 20
	for bytes, want := range map[float64]int{1 << 20: 2 << 20, 16 << 20: runway} {
		w := newWorld(t)
		w.add("g", "Table", 0, behaviour{call: 4e-3, period: 1, slab: bytes})
		w.mustMeasure(10)
		if w.latest.Heap != runway || w.latest.Overshoot != want {
			t.Errorf("for %v bytes a call: a heap of %d, and %d more", bytes, w.latest.Heap, w.latest.Overshoot)
		}
	}
}

func TestASampleOfFewCallsSpansSeveralCollections(t *testing.T) {
	w := newWorld(t)
	w.add("g", "Deep", 0, behaviour{call: 0.03, period: 1, slab: 2 << 20}) // a collection in every second call
	if calls := w.mustMeasure(10)["Deep"].Iterations; calls < 3 {
		t.Errorf("a sample has %d calls", calls)
	}
}
