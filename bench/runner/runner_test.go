package runner

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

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
			if w.clock > 1.15*budget+5 || budget >= 30 && later == 1 && sampled != 23 {
				t.Errorf("in %v s, %d cases were sampled in %.1f s", budget, sampled, w.clock)
			}
		}
	}
}

func TestACurveEndsOnlyAtAMeasuredSlowCallAndAHangIsAFailure(t *testing.T) {
	w := newWorld(t)
	w.addCurve("Exponential", func(n float64) float64 { return 1e-9 * math.Exp2(n) }, 5, 10, 20, 40, 80)
	w.addCurve("Jumping", func(n float64) float64 { return 5e-8 * n * map[bool]float64{false: 1, true: 30}[n == 1e5] },
		1e2, 1e3, 1e4, 1e5, 1e6)
	w.addCurve("Hanging", func(n float64) float64 { return 1e-9 * n }, 10, 100, 1000)
	w.benchmark["Hanging1000"] = behaviour{hangs: true}
	w.addCurve("Flattening", func(n float64) float64 { return min(1e-9*n*n*n, 2e-3) }, 8, 16, 64, 1e6)
	cells := w.mustMeasure(60)
	for name, want := range map[string]results.OutcomeKind{
		"Flattening1e+06": "",
		"Exponential20":   "", "Exponential40": results.Skipped, "Jumping1e+06": "", "Hanging1000": results.TimedOut,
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
	needsPauses(t)
	w.options.MemoryLimit = 2 << 30
	for i := range 8 {
		w.add("g", fmt.Sprint("Large", i), 0, behaviour{call: 1e-6, resident: 400 << 20})
	}
	cells := w.mustMeasure(10)
	if w.mostLive > 2<<30 || w.mostLive < 800<<20 || len(times(cells["Large7"]).Values) == 0 {
		t.Errorf("they held %d MiB", w.mostLive>>20)
	}
}

func TestResumingAnywhereLosesNothingAndRetriesNoFailure(t *testing.T) {
	for cancelAt := 1; cancelAt < 60; cancelAt++ {
		w := newWorld(t)
		w.options.Rounds, w.cancelAt = 6, cancelAt
		w.add("g", "A", 0, behaviour{call: 1e-5})
		w.add("g", "B", 0, behaviour{call: 2e-5})
		w.add("h", "C", 0, behaviour{call: 1e-5})
		w.add("h", "Failing", 0, behaviour{call: 1e-5, failsAt: 8})
		cells, err := w.measure(60, false)
		if errors.Is(err, context.Canceled) {
			w.cancelAt = 0
			cells, err = w.measure(60, true)
		}
		a, b := times(cells["A"]).Rounds, times(cells["B"]).Rounds
		if err != nil || len(slices.Compact(a)) != 6 || !slices.Equal(a, b) || len(times(cells["C"]).Values) != 6 {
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
		"Chilled": {call: 1e-6, paused: 2}, "Rare": {call: 1e-7, period: 1e6, rare: 0.1},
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
		w.declare()
		w.mustMeasure(10)
		if latest := w.jobs[len(w.jobs)-1].Request; latest.Heap != runway || latest.Overshoot != want {
			t.Errorf("for %v bytes a call: a heap of %d, and %d more", bytes, latest.Heap, latest.Overshoot)
		}
	}
}

func TestASampleOfFewCallsSpansSeveralCollectionsIfThoseMayBeDear(t *testing.T) {
	for held, spans := range map[uint64]bool{0: true, 100 << 20: true, 3 << 20: false} {
		w := newWorld(t)
		// A collection comes in every second call.
		w.add("g", "Deep", 0, behaviour{call: 0.03, period: 1, slab: 2 << 20, resident: held})
		w.declare()
		if w.mustMeasure(10); (w.step("Deep").Iterations >= 3) != spans {
			t.Errorf("holding %d bytes, a sample has %d calls", held, w.step("Deep").Iterations)
		}
	}
}

func TestASampleHasSeveralCallsThatOutgrowTheHeapUnlessTheyAreSlow(t *testing.T) {
	for b, want := range map[behaviour]int{
		{call: 0.03, bytes: 20 << 20}:                 6,
		{call: 0.4, bytes: 20 << 20, peak: 1 << 20}:   1,
		{call: 0.2, bytes: 100 << 20, peak: 70 << 20}: 6, // which may be mostly page faults
	} {
		w := newWorld(t)
		w.add("g", "Large", 0, b)
		w.declare()
		if w.mustMeasure(20); w.step("Large").Iterations != want {
			t.Errorf("a sample has %d calls of %v s", w.step("Large").Iterations, b.call)
		}
	}
}

func TestWithoutABudgetNoCurveOfAProblemIsCut(t *testing.T) {
	sizes := []float64{1, 2, 3, 4, 5, 6, 7, 8}
	for _, whole := range []bool{true, false} {
		w := newWorld(t)
		w.options.WholeCurves = whole
		for _, series := range []string{"A", "B"} {
			w.addCurve(series, func(n float64) float64 { return 0.05 * n }, sizes...)
		}
		w.declare()
		cells := w.mustMeasure(22)
		for name, cell := range cells {
			// A short budget thins the sizes, and keeps the largest.
			if kept := whole || strings.ContainsAny(name, "2468"); kept &&
				len(times(cell).Values) < stats.FewestSamples {
				t.Errorf("whole curves %v: %s has %v", whole, name, cell.Outcome)
			}
		}
		if cut := cells["A7"].Outcome.Cause() == results.OverBudget; cut == whole {
			t.Errorf("whole curves %v: A7 has %v", whole, cells["A7"].Outcome)
		}
	}
}

func TestBuildsAreAdmittedInPairsAndNoCaseVanishes(t *testing.T) {
	for seed := range uint64(15) {
		w, random := newWorld(t), rand.New(rand.NewPCG(seed, 0))
		later := 1 + 4*float64(random.IntN(2))
		w.slowdown = func(clock float64) float64 { return map[bool]float64{false: 1, true: later}[clock > 2] }
		kinds := []behaviour{
			{call: 1e-6},
			{call: 1e-6},
			{call: 1e-3},
			{call: 0.1},
			{hangs: true},
			{call: 1e-6, failsAt: 9},
		}
		const benchmarks = 30
		for _, build := range []string{"old", "new"} {
			for i := range benchmarks {
				w.addIn(build, fmt.Sprint(i), fmt.Sprint("B", i), 0, kinds[random.IntN(min(i+1, len(kinds)))])
			}
		}
		cells := w.mustMeasure(float64(3 + random.IntN(20)))
		for i := range benchmarks {
			old, now := cells[fmt.Sprint("oldB", i)], cells[fmt.Sprint("newB", i)]
			if old == nil || now == nil {
				t.Fatalf("seed %d: benchmark %d has vanished", seed, i)
			}
			for cell, other := range map[*results.Cell]*results.Cell{old: now, now: old} {
				isSampled := func(c *results.Cell) bool { return len(times(c).Values) >= stats.FewestSamples }
				isAlone := cell.Outcome.Cause() == results.OverBudget && other.Outcome.Kind == ""
				if isAlone || !isSampled(cell) && cell.Outcome.Kind == "" {
					t.Errorf("seed %d: benchmark %d has %v and %v", seed, i, old.Outcome, now.Outcome)
				}
			}
		}
	}
}

func TestAChangeThatMakesACallFarTooSlowIsNoLackOfTime(t *testing.T) {
	for _, size := range []float64{0, 1000} {
		w := newWorld(t)
		for build, call := range []float64{0.055, 8} {
			name := []string{"old", "new"}[build]
			w.addIn(name, "small", "A1", size/10, behaviour{call: call / 100})
			w.addIn(name, "large", "A2", size, behaviour{call: call})
		}
		cells := w.mustMeasure(30)
		if cells["newA2"].Outcome.Cause() != results.TooSlow || len(times(cells["oldA2"]).Values) == 0 {
			t.Errorf("size %v: %v and %v", size, cells["oldA2"].Outcome, cells["newA2"].Outcome)
		}
	}
}

func TestEachRoundHasInputsOfItsOwnThatItsRivalsShare(t *testing.T) {
	w := newWorld(t)
	w.options.Rounds = 3
	w.add("g", "A", 0, behaviour{call: 1e-6})
	w.add("g", "B", 0, behaviour{call: 1e-6})
	w.declare()
	w.mustMeasure(10)
	draws := map[string][]int{}
	for _, job := range w.jobs {
		draws[job.Name] = slices.Compact(append(draws[job.Name], job.Request.Draw))
	}
	if want := []int{0, 1, 2, 3}; !slices.Equal(draws["A"], want) || !slices.Equal(draws["B"], want) {
		t.Errorf("got %v", draws)
	}
}

func TestASlowFirstCallIsNotTakenForTheVariantsPace(t *testing.T) {
	for _, b := range []behaviour{{call: 0.05, first: 0.15}, {call: 1e-6, first: 1.5}, {call: 0.2, first: 1}} {
		w := newWorld(t)
		w.add("g", "Cold", 1, b)
		w.declare()
		if got := stats.Median(times(w.mustMeasure(40)["Cold"]).Values); !near(got, b.call, 0.05) {
			t.Errorf("a call of %v s reads %v", b.call, got)
		}
	}
}

func TestAVariantThatFillsTheHeapInAFewCallsOutlastsItsYoungRuntimeThoughThePilotReadSlow(t *testing.T) {
	const call = 5e-4
	for bytes, isLong := range map[float64]bool{64 << 10: false, 2 << 20: true} {
		w := newWorld(t)
		w.procs = 2
		w.add("g", "A", 1, behaviour{call: call, bytes: bytes, goroutines: true})
		w.slowdown = func(float64) float64 {
			if w.jobs[len(w.jobs)-1].Request.Inspect {
				return 2.5
			}
			return 1
		}
		w.declare()
		w.options.Rounds = 6
		w.mustMeasure(10)
		r := w.jobs[len(w.jobs)-1].Request
		if warm, timed := call*float64(r.Warmup), call*float64(r.Count); (warm > 0.015 && timed > 0.03) != isLong {
			t.Errorf("with %v bytes a call, it warms up for %v s and is timed for %v s", bytes, warm, timed)
		}
	}
}

func TestASampleOfFewCallsWarmsUpForSeveralUnlessTheyAreSlow(t *testing.T) {
	for call, want := range map[float64]int{2e-3: 8, 0.05: 1} {
		w := newWorld(t)
		w.add("g", "A", 1, behaviour{call: call})
		w.declare()
		if w.mustMeasure(10); w.step("A").Warmups != want {
			t.Errorf("calls of %v s have %d warm-ups", call, w.step("A").Warmups)
		}
	}
}
