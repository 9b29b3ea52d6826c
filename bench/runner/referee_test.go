package runner

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

func near(got, want, share float64) bool { return math.Abs(got/want-1) <= share }

func needsPauses(t *testing.T) {
	if !driver.CanPause {
		t.Skip("this system cannot pause")
	}
}

func TestAFigureIsALongRunsOrCarriesACaution(t *testing.T) {
	for name, c := range map[string]struct {
		behaviour
		caution results.CautionKind
	}{
		"ordinary":                    {behaviour: behaviour{call: 1e-7}},
		"slow":                        {behaviour: behaviour{call: 1.5}},
		"tiny, with a first call":     {behaviour{call: 1e-9, first: 0.15}, results.FirstCall},
		"slow set-up":                 {behaviour: behaviour{call: 1e-8, setUp: 1, resets: true}},
		"set-up in the timer":         {behaviour: behaviour{call: 1e-7, setUp: 0.01}},
		"set-up in an unknown timer":  {behaviour: behaviour{call: 1e-7, setUp: 0.01, plain: true}},
		"mostly untimed":              {behaviour: behaviour{call: 5e-8, untimed: 9e-5}},
		"changes its input":           {behaviour{call: 3e-6, first: 5e-3}, results.FirstCall},
		"drains a small input":        {behaviour{call: 1e-7, drains: 5e-6}, results.FirstCall},
		"builds a table once":         {behaviour: behaviour{call: 3e-6, first: 5e-3, firstAllocations: 100}},
		"starts cold":                 {behaviour: behaviour{call: 1e-7, first: 4e-5}},
		"grows with the count":        {behaviour{call: 1e-7, growth: 1e-9}, results.DependsOnN},
		"shares out one allocation":   {behaviour{call: 1e-3, setUpBytes: 1 << 20}, results.DependsOnN},
		"has no loop":                 {behaviour{call: 1e-3, ignoresN: true}, results.IgnoresN},
		"does nothing on a busy core": {behaviour{call: 5e-10, empty: true}, results.EmptyLoop},
		"does nothing":                {behaviour{call: 3e-10, empty: true}, results.EmptyLoop},
	} {
		w := newWorld(t)
		w.add("g", "Case", 0, c.behaviour)
		w.add("g", "Rival", 0, behaviour{call: min(max(c.call, 1e-8), 1e-3)})
		cell := w.mustMeasure(120)["Case"]
		if len(times(cell).Values) < stats.FewestSamples || (c.caution == "") != (len(cell.Cautions) == 0) ||
			c.caution != "" && !results.HasCaution(cell, c.caution) || w.clock > 125 {
			t.Errorf("%s: %d samples in %.0f s, and %v", name, len(times(cell).Values), w.clock, cell.Cautions)
		}
		if got := stats.Median(times(cell).Values); c.growth == 0 && !c.ignoresN && !near(got, c.call, 0.1) {
			t.Errorf("%s: reads %v, not %v", name, got, c.call)
		}
	}
}

func TestAPauseIsUsedOnlyWhileItAgreesWithTheReferee(t *testing.T) {
	needsPauses(t)
	const call = 1e-6
	for _, c := range []struct {
		behaviour
		why results.Why
	}{
		{behaviour{}, ""},
		{behaviour{paused: 1.02}, ""},
		{behaviour{paused: 1.3}, results.OtherTime},
		{behaviour{paused: 0.75}, results.OtherTime},
		{behaviour{paused: 20}, results.OtherTime},
		{behaviour{escapes: 1}, results.OtherAllocations},
		{behaviour{plain: true}, results.NoOrdinaryLoop},
		{behaviour{goroutines: true}, results.HasGoroutines},
		{behaviour{bytes: 4096, allocations: 1}, results.Collects},
		{behaviour{exclusive: true}, results.FailedBesideRival},
	} {
		for _, rounds := range []int{0, 12} {
			w := newWorld(t)
			c.call, w.options.Rounds, w.options.Layouts = call, rounds, 16
			w.procs = 2
			w.add("g", "Case", 0, c.behaviour)
			w.add("g", "Rival", 0, behaviour{call: 1.5 * call})
			cell := w.mustMeasure(20)["Case"]
			own, rival := w.step("Case"), w.step("Rival")
			if own.Why != c.why || (own.Way == results.Paused) != (c.why == "") || rival.Way != own.Way {
				t.Errorf("%+v: it is %+v, and its rival %+v", c, own.Sampling, rival.Sampling)
			}
			values := times(cell).Values
			if cell.Outcome.Kind != "" || len(values) < stats.FewestSamples || rounds > 0 && len(values) != rounds {
				t.Errorf("%+v: %d samples, and %v", c, len(values), cell.Outcome)
			}
			for i, value := range values {
				if !near(value, call, 0.1) || cell.Unit("allocs/op").Values[i] != c.allocations {
					t.Errorf("%+v: a sample reads %v", c, value)
				}
			}
		}
	}
}

func TestOnlyPausesAndInspectionsLeaveTheUnchangedBinary(t *testing.T) {
	for _, benchtime := range []string{"", "1000x", "50ms"} {
		w := newWorld(t)
		w.options.Benchtime = benchtime
		w.add("g", "A", 0, behaviour{call: 1e-6})
		w.add("g", "B", 0, behaviour{call: 1e-6})
		cells := w.mustMeasure(20)
		for _, job := range w.jobs {
			if (job.Binary == "unchanged") == (job.Request.Way == driver.Paused || job.Request.Inspect) {
				t.Errorf("%q: %+v", benchtime, job)
			}
		}
		if first := w.jobs[0]; first.Binary != "unchanged" || benchtime == "1000x" && cells["A"].Iterations != 1000 {
			t.Errorf("%q: it began with %+v, and has %d iterations", benchtime, first, cells["A"].Iterations)
		}
	}
}

func TestASlowSetUpIsNotRepeatedForEachStepOfARamp(t *testing.T) {
	for _, plain := range []bool{false, true} {
		w := newWorld(t)
		w.options.Rounds = 6
		w.add("g", "Case", 0, behaviour{call: 1e-8, setUp: 1, resets: true, plain: plain})
		w.mustMeasure(300)
		if count, _, _ := ParseBenchtime(w.jobs[len(w.jobs)-1].Benchtime); (count == 0) != plain {
			t.Errorf("with an unknown loop %v, a sample has the count %d", plain, count)
		}
	}
}

func TestAVariantIsHeldAgainstItselfAlone(t *testing.T) {
	needsPauses(t)
	w := newWorld(t)
	w.add("g", "Heap", 0, behaviour{call: 6e-4, paused: 1.9})
	w.add("g", "Sort", 0, behaviour{call: 9e-4})
	w.declare()
	if got := stats.Median(times(w.mustMeasure(20)["Heap"]).Values); !near(got, 6e-4, 0.05) {
		t.Errorf("it reads %v", got)
	}
}

func TestCasesThatCannotBeAliveTogetherAreNamedOnce(t *testing.T) {
	needsPauses(t)
	w := newWorld(t)
	w.add("g", "A", 0, behaviour{call: 1e-6, exclusive: true})
	w.add("g", "B", 0, behaviour{call: 2e-6, exclusive: true})
	w.mustMeasure(10)
	if text, _ := os.ReadFile(filepath.Join(w.dir, "results.txt")); strings.Count(string(text), "resolves less") != 1 {
		t.Error("the run does not say so, once")
	}
}

func TestABusyMachineCausesNoCautionAndNoUnequalCounts(t *testing.T) {
	for seed := 1; seed <= 15; seed++ {
		w := newWorld(t)
		w.slowdown = func(clock float64) float64 { return 3 + 2*math.Sin(clock*float64(37*seed)) }
		w.stalls = func(process int) bool { return process*(seed+1)%7 < 2 }
		for _, build := range []string{"old", "new"} {
			w.addIn(build, "g", "Parallel", 0, behaviour{call: 1e-8, plain: true})
		}
		cells := w.mustMeasure(30)
		for id, cell := range cells {
			if results.HasCaution(cell, results.DependsOnN) || cell.Iterations < 1e4 {
				t.Errorf("seed %d: %s has %d iterations, and %v", seed, id, cell.Iterations, cell.Cautions)
			}
		}
		if ratio := stats.Paired(times(cells["newParallel"]),
			times(cells["oldParallel"])); !near(ratio.Value, 1.25, 0.6) {
			t.Errorf("seed %d: the ratio is %v", seed, ratio.Value)
		}
	}
}

func TestARareCostIsCountedAndNeverTheSame(t *testing.T) {
	const call = 2e-7
	for _, period := range []int{1000, 30_000, 100_000, 500_000, 2_500_000} {
		for _, budget := range []float64{2, 8, 60} {
			w := newWorld(t)
			w.add("g", "Plain", 0, behaviour{call: call})
			every := float64(period)
			w.add("g", "Rare", 0, behaviour{call: call, period: period, rare: 0.2 * call * every, slab: 32 * every})
			cells := w.mustMeasure(budget)
			c := stats.RuleOf(results.Settings{}).Compare(cells["Rare"], cells["Plain"])
			bytes := stats.Median(cells["Rare"].Unit("B/op").Values)
			counted := c.Verdict == stats.Worse && near(c.Value, 1.2, 0.05) && near(bytes, 32, 0.3)
			if c.Verdict == stats.Same || budget == 60 && !counted {
				t.Errorf("one in %d, in %v s: %s at %.3f and %v B", period, budget, c.Verdict, c.Value, bytes)
			}
		}
	}
}

func TestEqualCasesAreTheSameAfterALongRunAndTheRunEndsEarly(t *testing.T) {
	w := newWorld(t)
	w.add("g", "One", 0, behaviour{call: 1e-6})
	w.add("g", "Other", 0, behaviour{call: 1e-6})
	cells := w.mustMeasure(300)
	if c := stats.RuleOf(results.Settings{}).Compare(cells["One"], cells["Other"]); c.Verdict != stats.Same ||
		w.clock > 10 {
		t.Errorf("%s after %v s", c.Verdict, w.clock)
	}
}

func TestCodeBoundByTheCollectorIsSharpenedOnOneCore(t *testing.T) {
	garbage := behaviour{call: 1e-6, bytes: 4096, allocations: 1, scatter: 0.3}
	for name, c := range map[string]struct {
		change func(*world, *behaviour)
		want   bool
	}{
		"in doubt":                   {func(*world, *behaviour) {}, true},
		"with --cpu":                 {func(w *world, _ *behaviour) { w.cpu = []int{2} }, false},
		"with goroutines":            {func(_ *world, b *behaviour) { b.goroutines = true }, false},
		"with no garbage":            {func(_ *world, b *behaviour) { b.bytes = 0 }, false},
		"if only the copy allocates": {func(_ *world, b *behaviour) { b.allocations, b.escapes = 0, 1 }, false},
		"in no doubt":                {func(_ *world, b *behaviour) { b.scatter = 0 }, false},
	} {
		w, b := newWorld(t), garbage
		w.procs = 2
		c.change(w, &b)
		w.add("g", "Base", 0, b)
		b.call *= 1.05
		w.add("g", "Planted", 0, b)
		cells := w.mustMeasure(4)
		one := stats.RuleOf(results.Settings{}).Compare(cells["Planted"], cells["Base"]).OneCore
		if len(cells) != 2 || cells["Base"].Procs != 2 || (one != nil) != c.want ||
			c.want && one.Verdict != stats.Worse {
			t.Errorf("%s: %d cells, and on one core %+v", name, len(cells), one)
		}
	}
}

func TestOnOneCoreAPauseHoldsTheCollectorAndHasItsOwnReferee(t *testing.T) {
	needsPauses(t)
	for paused, want := range map[float64]results.Way{1: results.Paused, 1.4: results.Whole} {
		w := newWorld(t)
		w.procs = 2
		w.add("g", "Base", 0, behaviour{call: 1e-6, bytes: 4096, allocations: 1, scatter: 0.3, paused: paused})
		w.add("g", "Planted", 0, behaviour{call: 1.05e-6, bytes: 4096, allocations: 1, scatter: 0.3})
		one := times(w.mustMeasure(8)["Base"].OneCore)
		base, planted := w.step("Base"), w.step("Planted")
		if base.Why != results.Collects || base.OneCore.Way != want || planted.OneCore.Way != want ||
			len(one.Referee) == 0 || !near(stats.Median(one.Values), 1e-6, 0.02) {
			t.Errorf("%v times as slow in a pause: %+v reads %v", paused, base.OneCore, one.Values)
		}
	}
}

// The first rival's pilot meets a machine at half its speed.
func slowAtFirst(w *world) {
	w.slowdown = func(float64) float64 {
		if w.started["Second"] == 0 {
			return 2
		}
		return 1
	}
}

func TestThePilotsLuckGivesRivalsNeitherOtherCountsNorOtherTurns(t *testing.T) {
	for _, plain := range []bool{false, true} {
		w := newWorld(t)
		w.options.Rounds = 12
		slowAtFirst(w)
		w.add("g", "First", 0, behaviour{call: 1e-6, plain: plain})
		w.add("g", "Second", 0, behaviour{call: 1e-6, plain: plain})
		cells, turn := w.mustMeasure(60), map[string]float64{"First": 1, "Second": 1}
		for _, job := range w.jobs {
			if job.Request.Way == driver.Paused {
				turn[job.Name] = float64(job.Request.Count) / float64(job.Request.Turns)
			}
		}
		first, second := float64(cells["First"].Iterations), float64(cells["Second"].Iterations)
		if !near(w.step("First").Pilot.Call, 2e-6, 0.05) || !near(first, second, 0.2) ||
			!near(turn["First"], turn["Second"], 0.05) {
			t.Errorf("%v and %v iterations, in turns of %v", first, second, turn)
		}
	}
}

func TestAWholeRunOutlastsItsYoungHeap(t *testing.T) {
	w := newWorld(t)
	w.procs, w.options.Rounds = 2, 6
	w.add("g", "Garbage", 0, behaviour{call: 1e-6, bytes: 200, allocations: 1})
	w.add("h", "Lean", 0, behaviour{call: 1e-6})
	cells := w.mustMeasure(60)
	if garbage, lean := cells["Garbage"].Iterations, cells["Lean"].Iterations; garbage < 30_000 || lean > 20_000 {
		t.Errorf("%d iterations with garbage, and %d without", garbage, lean)
	}
}

func TestLongRunsThatMetTwoSpeedsAreTakenAgainInTurns(t *testing.T) {
	needsPauses(t)
	w := newWorld(t)
	w.add("g", "One", 0, behaviour{call: 1e-6})
	w.add("g", "Other", 0, behaviour{call: 1e-6})
	w.slowdown = func(float64) float64 {
		job := w.jobs[len(w.jobs)-1]
		_, length, _ := ParseBenchtime(job.Benchtime)
		if job.Request.Draw == 6 || job.Name == "One" && length.Seconds() > 0.5 {
			return 1.5
		}
		return 1
	}
	cells := w.mustMeasure(60)
	one := times(cells["One"])
	if c := stats.RuleOf(results.Settings{}).Compare(cells["One"], cells["Other"]); c.Verdict != stats.Same ||
		len(one.Long) != 1 || len(one.PausedLong) != 1 {
		t.Errorf("%s %s, with long runs %v and %v", c.Verdict, c.Reason, one.Long, one.PausedLong)
	}
}

func TestACaseThatNeedsAnEarlierOneGetsACaution(t *testing.T) {
	for factor, want := range map[float64]bool{1.5: false, 100: true} {
		w := newWorld(t)
		w.add("g", "First", 0, behaviour{call: 1e-6})
		w.add("h", "Later", 0, behaviour{call: 1e-6, afterOthers: factor})
		if got := results.HasCaution(w.mustMeasure(60)["Later"], results.DependsOnSibling); got != want {
			t.Errorf("at %v times as long after the other, the caution is %v", factor, got)
		}
	}
}
