package runner

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/worker"
	"puzzlebench/bench/stats"
)

func TestTheTimeThatIsLeftGoesToTheQuotedRatios(t *testing.T) {
	w := newWorld(t)
	w.procs, w.options.WholeCurves = 2, true
	for _, size := range []float64{1, 2, 3, 4, 5, 6, 7, 8} {
		w.add(fmt.Sprint(size), fmt.Sprint("A", size), size, behaviour{call: 1e-3, scatter: 0.3})
		w.add(fmt.Sprint(size), fmt.Sprint("B", size), size, behaviour{call: 1e-2, scatter: 0.3})
	}
	w.declare()
	cells := w.mustMeasure(8)
	quoted := stats.Paired(times(cells["B8"]), times(cells["A8"]))
	if other := len(times(cells["A3"]).Values); quoted.High/quoted.Low > 1.1*1.1*1.01 || other >= quoted.N {
		t.Errorf("the largest size has %+v, and another %d samples", quoted.Estimate, other)
	}
}

func TestAVerySlowRivalDoesNotHoldUpTheRatioOfASlowOne(t *testing.T) {
	w := newWorld(t)
	w.procs, w.options.WholeCurves = 2, true
	w.add("g", "A", 1, behaviour{call: 1e-3, scatter: 0.3})
	w.add("g", "B", 1, behaviour{call: 0.2, scatter: 0.3})
	w.add("g", "C", 1, behaviour{call: 1.9, scatter: 0.3})
	w.declare()
	cells := w.mustMeasure(20)
	if slow, slowest := len(times(cells["B"]).Values), len(times(cells["C"]).Values); slow < slowest+6 {
		t.Errorf("they have %d and %d samples", slow, slowest)
	}
}

func TestTheQuotedPairsFollowTheSamplesAndNotThePilot(t *testing.T) {
	w := newWorld(t)
	w.procs, w.options.WholeCurves = 2, true
	for i, calls := range [][]float64{{16, 4, 1, 64, 256}, {16, 2, 1, 64, 256}, {1, 4, 16, 64, 256}} {
		for j, call := range calls {
			w.add(fmt.Sprint(i), fmt.Sprintf("%c%d", 'A'+j, i), 1, behaviour{call: call * 1e-3, scatter: 0.3})
			w.cases[len(w.cases)-1].Workload = fmt.Sprint(i)
		}
	}
	w.slowdown = func(float64) float64 { // the pilot takes the runner-up for one of the field
		if job := w.jobs[len(w.jobs)-1]; job.Name == "B0" && job.Request.Inspect {
			return 8
		}
		return 1
	}
	w.declare()
	w.problems[0].Baseline = "A"
	cells := w.mustMeasure(24)
	for _, pair := range [][2]string{{"B0", "C0"}, {"A0", "C0"}, {"E0", "C0"}, {"B1", "C1"}, {"C2", "A2"}} {
		if r := stats.Paired(times(cells[pair[0]]), times(cells[pair[1]])); r.High/r.Low > 1.1*1.1 {
			t.Errorf("%v is %+v", pair, r.Estimate)
		}
	}
	if unquoted := len(times(cells["E1"]).Values); unquoted >= len(times(cells["E0"]).Values) {
		t.Errorf("a case that no sentence quotes has %d samples", unquoted)
	}
}

func TestAQuotedRatioTakesARunIntoOvertimeUnlessTheUserSetABudget(t *testing.T) {
	for _, byDefault := range []bool{true, false} {
		w := newWorld(t)
		w.procs, w.options.WholeCurves = 2, byDefault
		w.add("g", "A", 1, behaviour{call: 1e-3, scatter: 0.3})
		w.add("g", "B", 1, behaviour{call: 0.2, scatter: 0.3})
		w.add("h", "C", 1, behaviour{call: 1.5})
		w.declare()
		cells := w.mustMeasure(12)
		r := stats.Paired(times(cells["B"]), times(cells["A"]))
		if (r.High/r.Low <= 1.1*1.1) != byDefault || (w.clock > 14) != byDefault {
			t.Errorf("by default %v: %+v after %.0f s", byDefault, r.Estimate, w.clock)
		}
	}
}

func TestOvertimeEndsEvenIfARatioNeverNarrows(t *testing.T) {
	w := newWorld(t)
	w.procs, w.options.WholeCurves = 2, true
	w.add("g", "A", 1, behaviour{call: 1e-3, scatter: 0.9})
	w.add("g", "B", 1, behaviour{call: 1.5, scatter: 0.1})
	w.declare()
	const owed, oneRound = 12, 2
	if w.mustMeasure(20); w.clock > owed+oneRound+20*tuning.ForRatios || w.clock < 20*tuning.ForRatios {
		t.Errorf("the run took %.0f s", w.clock)
	}
}

func TestARatioAgainstASlowCallIsNarrowedInAlignedLayouts(t *testing.T) {
	w := newWorld(t)
	w.procs, w.options.WholeCurves, w.options.Layouts = 2, true, 48
	w.add("g", "A", 1, behaviour{call: 1e-3, scatter: 0.4})
	w.add("g", "C", 1, behaviour{call: 1.6})
	w.declare()
	cells := w.mustMeasure(20)
	isLoose := func(layout int) bool { return !results.IsAligned(layout) }
	if far := times(cells["C"]).Layouts; len(far) < 9 || slices.ContainsFunc(far[6:], isLoose) {
		t.Errorf("the slowest met the layouts %v", far)
	}
}

func TestTheRunnerRanksBuildsAndQueriesAsAReportDoes(t *testing.T) {
	roles := map[byte]results.Role{'j': results.Ranked, 'q': results.Query, 'b': results.Setup}
	for variants, want := range map[string]string{
		"j1 j2 b1 q1":    "[j1 j2] [j1] [b1]",
		"j1 b1 q1 b2 q2": "[b1 b2] [j1 q1 q2] [j1 q1] [b1 b2]",
	} {
		problem := &results.Problem{Comparisons: []results.Comparison{
			{Variants: []string{"j1", "b1", "q1"}}, {Variants: []string{"b1", "b2"}},
		}}
		for name := range strings.FieldsSeq(variants) {
			problem.Variants = append(problem.Variants, results.Variant{Name: name, Role: roles[name[0]]})
		}
		var got []string
		for _, set := range rankingsOf(problem) {
			got = append(got, fmt.Sprint(set.variants))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s are ranked as %v", variants, got)
		}
	}
}

func TestATieForTheLeadIsSampledUntilItIsResolvedOrClose(t *testing.T) {
	for _, ratio := range []float64{1, 1.04, 1.08, 1.12} {
		w := newWorld(t)
		w.procs, w.options.WholeCurves = 2, true
		w.add("g", "A", 1, behaviour{call: 0.01, scatter: 0.15})
		w.add("g", "B", 1, behaviour{call: 0.01 * ratio, scatter: 0.15})
		w.add("h", "C", 1, behaviour{call: 1.9}) // which takes the whole budget
		w.declare()
		cells := w.mustMeasure(12)
		if c := stats.RuleOf(results.Settings{}).Compare(cells["B"], cells["A"]); !c.IsClose() && !c.Verdict.Differs() {
			t.Errorf("a ratio of %v ends as %+v", ratio, c.Estimate)
		}
	}
}

func TestAQuotedRatioGetsMoreRoundsThanAVerdictWould(t *testing.T) {
	w := newWorld(t)
	w.procs, w.options.WholeCurves = 2, true
	w.add("g", "A", 1, behaviour{call: 1e-3})
	w.add("g", "B", 1, behaviour{call: 1e-1})
	random := rand.New(rand.NewPCG(1, 2))
	w.slowdown = func(float64) float64 { return math.Exp(2 * random.Float64()) }
	w.declare()
	cells := w.mustMeasure(300)
	if n := stats.Paired(times(cells["B"]), times(cells["A"])).Rounds; n <= stats.MostRounds ||
		n > tuning.MostRoundsToQuote {
		t.Errorf("it has %d rounds", n)
	}
}

func TestTheRatiosAreNarrowedWhereTheRivalsEndThoughTheLeaderGoesOn(t *testing.T) {
	w := newWorld(t)
	w.procs, w.options.WholeCurves = 2, true
	for i, call := range []float64{1e-3, 1e-2, 1e-1} {
		w.add("1", fmt.Sprintf("%c1", 'A'+i), 1, behaviour{call: call, scatter: 0.3})
	}
	w.add("2", "A2", 2, behaviour{call: 2e-3})
	w.add("slow", "D", 1, behaviour{call: 1.9}) // which takes the whole budget
	w.declare()
	cells := w.mustMeasure(12)
	for _, rival := range []string{"B1", "C1"} {
		if r := stats.Paired(times(cells[rival]), times(cells["A1"])); r.High/r.Low > 1.1*1.1 {
			t.Errorf("%s is %+v", rival, r.Estimate)
		}
	}
}

func TestALeaderWithACostThatItsSamplesMissIsFoundOutInOvertime(t *testing.T) {
	for name, late := range map[string]behaviour{
		"rare":    {call: 1e-5, period: 20_000, rare: 1.8},
		"growing": {call: 1e-5, growth: 2e-9},
	} {
		w := newWorld(t)
		w.procs, w.options.WholeCurves = 2, true
		w.add("g", "A", 1, late)
		w.add("g", "B", 1, behaviour{call: 4e-5})
		w.add("h", "C", 1, behaviour{call: 1.9}) // which takes the whole budget
		w.declare()
		cells := w.mustMeasure(12)
		isBehind := stats.Median(times(cells["A"]).Values) > stats.Median(times(cells["B"]).Values)
		if !isBehind && !results.HasCaution(cells["A"], results.Unchecked) {
			t.Errorf("with a %s cost it leads, at %v", name, times(cells["A"]).Values)
		}
	}
}

func TestAVariantThatMayNotLeadTakesNoRoundsFromTheOneThatDoes(t *testing.T) {
	w := newWorld(t)
	w.procs, w.options.WholeCurves = 2, true
	for i, call := range []float64{1e-5, 1e-3, 1e-2, 1e-1} {
		w.add("g", fmt.Sprintf("%c", 'A'+i), 1, behaviour{call: call, scatter: 0.3})
	}
	w.cases[0].Cautions = []results.Caution{{Kind: results.Remembers, Text: "remembers"}}
	w.add("h", "E", 1, behaviour{call: 1.9}) // which takes the whole budget
	w.declare()
	cells := w.mustMeasure(12)
	leader := times(cells["B"])
	if r := stats.Paired(times(cells["C"]), leader); r.High/r.Low > 1.1*1.1 || leader.Long == nil {
		t.Errorf("the runner-up is %+v, and the leader has the long runs %v", r.Estimate, leader.Long)
	}
}

func TestAQuickSampleOnBothSidesOfASlowCallNarrowsTheirRatioInFewRounds(t *testing.T) {
	rounds := 0
	for seed := range uint64(10) {
		w, random := newWorld(t), rand.New(rand.NewPCG(seed, 3))
		w.procs, w.options.WholeCurves = 2, true
		w.add("g", "A", 1, behaviour{call: 1e-3})
		w.add("g", "B", 1, behaviour{call: 1.5})
		w.slowdown = func(float64) float64 { // a slow call meets all speeds
			if w.jobs[len(w.jobs)-1].Name == "B" {
				return 1
			}
			return math.Exp(0.25 * random.NormFloat64())
		}
		w.declare()
		cells := w.mustMeasure(20)
		r := stats.Paired(times(cells["B"]), times(cells["A"]))
		if rounds += r.Rounds; r.High/r.Low > 1.1*1.1 || !near(r.Value, 1500, 0.15) {
			t.Errorf("the ratio is %+v", r.Estimate)
		}
		var order strings.Builder
		for _, job := range w.jobs {
			order.WriteString(job.Name)
		}
		if strings.Contains(order.String(), "BB") || strings.HasSuffix(order.String(), "B") {
			t.Errorf("a slow call lacks a quick sample on one side: %s", &order)
		}
	}
	if rounds > 10*15 { // samples in one piece need about 30
		t.Errorf("it takes %d rounds on average", rounds/10)
	}
}

func TestTheLeadersDistanceFromTheFloorIsNarrowed(t *testing.T) {
	w := newWorld(t)
	w.procs, w.options.WholeCurves = 2, true
	w.add("g", "F", 1, behaviour{call: 1e-4, scatter: 0.4})
	w.add("g", "A", 1, behaviour{call: 1e-3})
	w.add("g", "B", 1, behaviour{call: 1e-2})
	w.add("h", "C", 1, behaviour{call: 1.9}) // which takes the whole budget
	w.declare()
	w.problems[0].Variants[0].Role = results.Floor
	cells := w.mustMeasure(12)
	if r := stats.Paired(times(cells["A"]), times(cells["F"])); r.High/r.Low > 1.1*1.1 {
		t.Errorf("it is %+v", r.Estimate)
	}
}

func TestALongRunIsLongThoughThePilotReadFarTooSlow(t *testing.T) {
	w := newWorld(t)
	w.procs, w.options.WholeCurves = 2, true
	w.add("g", "A", 1, behaviour{call: 1e-4, bytes: 1 << 19})
	w.add("g", "B", 1, behaviour{call: 1e-2})
	w.slowdown = func(float64) float64 {
		if job := w.jobs[len(w.jobs)-1]; job.Name == "A" && job.Request.Inspect {
			return 8
		}
		return 1
	}
	w.declare()
	w.mustMeasure(12)
	if !slices.ContainsFunc(w.jobs, func(j worker.Job) bool { return j.Name == "A" && j.Request.Count > 9000 }) {
		t.Error("no run of the leader lasted a second")
	}
}

func TestAVariantThatLeavesGarbageWarmsUpForAsLongAsASample(t *testing.T) {
	for bytes, isLong := range map[float64]bool{0: false, 1 << 19: true} {
		w := newWorld(t)
		w.add("g", "A", 1, behaviour{call: 1e-4, bytes: bytes})
		w.declare()
		if w.mustMeasure(12); (w.step("A").Warmups > 100) != isLong {
			t.Errorf("with %v bytes a call, it warms up for %d", bytes, w.step("A").Warmups)
		}
	}
}

func TestALongRunsBytesAreHeldAgainstTheSampleWithItsInputs(t *testing.T) {
	for b, isDisputed := range map[behaviour]bool{
		{call: 1e-5, bytes: 100, firstDraw: 1.5}:                                false,
		{call: 1e-5, bytes: 100, firstDraw: 1.5, period: 20_000, slab: 4 << 20}: true,
	} {
		w := newWorld(t)
		w.procs, w.options.WholeCurves = 2, true
		w.add("g", "A", 1, b)
		w.add("g", "B", 1, behaviour{call: 1e-3, scatter: 0.5})
		w.declare()
		if cells := w.mustMeasure(30); (cells["A"].Iterations > 10_000 || cells["A"].Cautions != nil) != isDisputed {
			t.Errorf("%+v ends with %d calls and %v", b, cells["A"].Iterations, cells["A"].Cautions)
		}
	}
}

func TestAPreviewGoesIntoNoOvertime(t *testing.T) {
	w := newWorld(t)
	w.procs, w.options.WholeCurves, w.options.Quick = 2, true, true
	w.add("g", "A", 1, behaviour{call: 1e-3, scatter: 0.9})
	w.add("g", "B", 1, behaviour{call: 0.5, scatter: 0.5})
	w.declare()
	if w.mustMeasure(10); w.clock > 11 {
		t.Errorf("it took %.0f s", w.clock)
	}
}
