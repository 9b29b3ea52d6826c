package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/bench/runner/worker"
	"puzzlebench/bench/stats"
)

func TestAFigureIsALongRunsOrCarriesACaution(t *testing.T) {
	const micro, milli = time.Microsecond, time.Millisecond
	for name, c := range map[string]struct {
		behaviour
		caution results.CautionKind
	}{
		"plain":            {behaviour: behaviour{each: 20}},
		"set-up":           {behaviour: behaviour{each: 20, once: 10 * milli}},
		"small set-up":     {behaviour: behaviour{each: 20, once: milli}},
		"lazy":             {behaviour: behaviour{each: 3, cold: 150 * milli}},
		"cold stack":       {behaviour: behaviour{each: 50 * milli, cold: 300 * milli}},
		"slow and cold":    {behaviour: behaviour{each: 300 * milli, cold: 300 * milli}},
		"stops its timer":  {behaviour: behaviour{each: 50, untimed: 90 * micro}},
		"faults":           {behaviour: behaviour{each: 3 * milli, bytes: 4 << 20, faults: 4 * milli}},
		"all garbage":      {behaviour{each: 150, bytes: 900}, results.CollectsOften},
		"no loop":          {behaviour{once: micro}, results.IgnoresN},
		"grows":            {behaviour{each: 5, growth: 0.1}, results.DependsOnN},
		"grows later":      {behaviour{each: 1000, growth: 0.02}, results.DependsOnN},
		"very slow set-up": {behaviour{each: 20, once: 600 * milli}, results.DependsOnN},
	} {
		w := newWorld(t)
		w.add(Case{}, "A", c.behaviour)
		cells, err := w.run(results.Settings{BudgetSeconds: 60}, false)
		got, values := cells["A"].Cautions, times(cells["A"]).Values
		if err != nil || len(values) < stats.FewestSamples || w.clock > time.Minute {
			t.Errorf("%s: %d samples in %v: %v", name, len(values), w.clock, err)
		} else if c.caution != "" && !results.HasCaution(cells["A"], c.caution) || c.caution == "" && len(got) > 0 {
			t.Errorf("%s has the cautions %v", name, got)
		} else if c.caution == "" && math.Abs(slices.Max(values)/c.each.Seconds()-1) > 0.12 {
			t.Errorf("%s reads %v s, not %v", name, values, c.each)
		}
		first, kept := cells["A"].Facts[results.FirstCallFact]
		if c.cold > c.each && (!kept || first < c.cold.Seconds()) {
			t.Errorf("%s: the first call took %v", name, first)
		}
	}
}

func TestASlowerMachineLosesSamplesAndNotPoints(t *testing.T) {
	for _, slowdown := range []float64{1, 1.9} {
		w := newWorld(t).addCurves(8)
		w.slowdown = slowdown
		cells, err := w.run(results.Settings{BudgetSeconds: 80}, false)
		if err != nil || w.clock > 86*time.Second {
			t.Errorf("it took %v: %v", w.clock, err)
		}
		for _, c := range w.cases {
			cost, n := time.Duration(slowdown*float64(w.benchmark[c.Name].each)), len(times(cells[c.Name]).Values)
			switch {
			case cost > 2*time.Second && (cells[c.Name].Outcome.Reason != "over 2 s a call" || w.started[c.Name] > 1):
				t.Errorf("%s, of %v, ends with %q after %d processes",
					c.Name, cost, cells[c.Name].Outcome, w.started[c.Name])
			case cost <= 2*time.Second && n == 0, c.Essential && n < stats.FewestSamples:
				t.Errorf("at %v, %s has %d samples: %v", slowdown, c.Name, n, cells[c.Name].Outcome)
			}
		}
	}
}

func TestATightBudgetDropsTheDearestCases(t *testing.T) {
	w := newWorld(t)
	for i := range 12 {
		cost := time.Duration(12-i) * 100 * time.Millisecond
		w.add(Case{Seen: worker.Sample{Iterations: 1, Wall: cost}}, fmt.Sprint("C", i), behaviour{each: cost})
	}
	cells, err := w.run(results.Settings{BudgetSeconds: 8}, false)
	measured := func(c Case) bool { return len(times(cells[c.Name]).Values) > 0 }
	first := slices.IndexFunc(w.cases, measured)
	if err != nil || first < 1 || slices.ContainsFunc(w.cases[first:], func(c Case) bool { return !measured(c) }) ||
		cells["C0"].Outcome != noTimeLeft {
		t.Errorf("the first case measured is number %d: %v", first, err)
	}
}

func TestATooSmallBudgetSaysWhatIsNeeded(t *testing.T) {
	_, err := newWorld(t).addCurves(1).run(results.Settings{BudgetSeconds: 3}, false)
	if _, refused := errors.AsType[*RefusalError](err); !refused {
		t.Fatalf("got %v", err)
	}
	_, rest, _ := strings.Cut(err.Error(), "at least ")
	needed, _ := time.ParseDuration(strings.Fields(rest)[0])
	if _, err := newWorld(t).addCurves(1).run(results.Settings{BudgetSeconds: needed.Seconds()}, false); err != nil {
		t.Errorf("the %v that it asked for is not enough: %v", needed, err)
	}
}

func twoGroups(t *testing.T) *world {
	w := newWorld(t)
	for i, name := range []string{"A/x", "A/y", "B/x", "B/y"} {
		w.add(Case{Group: name[:1]}, name, behaviour{each: time.Duration(i+1) * time.Millisecond})
	}
	return w
}

func TestResumingAtAnyTurnLosesNothingAndPairsNothingAcrossTheBreak(t *testing.T) {
	settings := results.Settings{BudgetSeconds: 100, Rounds: 4, Seed: 7}
	whole := twoGroups(t)
	if _, err := whole.run(settings, false); err != nil {
		t.Fatal(err)
	}
	for cancelAt := 1; cancelAt < whole.turns; cancelAt += 7 {
		w := twoGroups(t)
		w.cancelAt = cancelAt
		if _, err := w.run(settings, false); !errors.Is(err, context.Canceled) {
			t.Fatalf("turn %d: %v", cancelAt, err)
		}
		w.slowdown = 3 // a pair across the break would show
		cells, err := w.run(settings, true)
		r := stats.Paired(times(cells["A/y"]), times(cells["A/x"]))
		if err != nil || r.N != 4 || math.Abs(r.Value-2) > 1e-3 || len(times(cells["B/y"]).Values) != 4 ||
			len(cells["A/x"].Control.Values) != 4 {
			t.Fatalf("turn %d: %+v: %v", cancelAt, r, err)
		}
	}
}

func TestResumeDoesNotRetryAFailedCase(t *testing.T) {
	w, settings := twoGroups(t), results.Settings{BudgetSeconds: 100, Rounds: 20}
	w.benchmark["A/y"], w.cancelAt = behaviour{each: time.Millisecond, failsAt: 2}, 600
	_, _ = w.run(settings, false)
	cells, err := w.run(settings, true)
	if err != nil || w.started["A/y"] != 2 || cells["A/y"].Outcome.Kind != results.Failed ||
		len(times(cells["A/x"]).Values) != 20 {
		t.Errorf("it was started %d times: %v", w.started["A/y"], err)
	}
}

func TestAnEditedPlanIsRefusedAndChangesNothing(t *testing.T) {
	for _, field := range []string{"iterations", "warmups", "turns", "seconds", "glimpses", "glimpse_iterations"} {
		w, settings := twoGroups(t), results.Settings{BudgetSeconds: 100, Rounds: 2}
		_, _ = w.run(settings, false)
		plan, _ := os.ReadFile(filepath.Join(w.dir, "run.json"))
		edited := regexp.MustCompile(`"`+field+`": [\d.]+`).ReplaceAll(plan, []byte(`"`+field+`": 99999999999`))
		before, _ := os.ReadFile(filepath.Join(w.dir, "results.txt"))
		if err := os.WriteFile(filepath.Join(w.dir, "run.json"), edited, 0o666); err != nil {
			t.Fatal(err)
		}
		_, err := w.run(settings, true)
		after, _ := os.ReadFile(filepath.Join(w.dir, "results.txt"))
		if _, refused := errors.AsType[*RefusalError](err); !refused || !bytes.Equal(before, after) {
			t.Errorf("%s: %v", field, err)
		}
	}
}

func TestTheBaselineDoesNotChangeThePlan(t *testing.T) {
	var plans []*results.Plan
	for _, baseline := range []string{"x", "y"} {
		w := twoGroups(t)
		_, _ = w.run(results.Settings{BudgetSeconds: 10, Layout: results.Layout{Baseline: baseline}}, false)
		run, _ := store.ReadRun(w.dir)
		plans = append(plans, run.Plan)
	}
	if !reflect.DeepEqual(plans[0], plans[1]) {
		t.Errorf("%+v and %+v", plans[0], plans[1])
	}
}

func TestAContinuousTurnTakesItsPagesBackBeforeItIsTimed(t *testing.T) {
	for _, b := range []behaviour{
		{each: 5 * time.Millisecond, bytes: 4 << 20, faults: 4 * time.Millisecond},
		{each: 400 * time.Microsecond, bytes: 900_000, faults: 200 * time.Microsecond},
		{each: 10 * time.Microsecond, bytes: 100_000, faults: 100 * time.Microsecond},
	} {
		w := newWorld(t)
		w.driver = worker.Continuous
		w.add(Case{}, "A", b)
		cells, err := w.run(results.Settings{BudgetSeconds: 10}, false)
		if values := times(cells["A"]).Values; err != nil || math.Abs(slices.Max(values)/b.each.Seconds()-1) > 1e-6 {
			t.Errorf("%+v reads %v: %v", b, values, err)
		}
	}
}

func TestALeadInSurvivesSlowerRivalsAndADisturbedPilot(t *testing.T) {
	const milli = time.Millisecond
	for _, rivals := range [][]time.Duration{{}, {9 * milli}, {9 * milli, 14 * milli}, {9 * milli, 14 * milli, 15 * milli, 16 * milli}} {
		for disturbAt := range 12 {
			w := newWorld(t)
			w.driver, w.disturbAt = worker.Continuous, disturbAt
			w.add(Case{}, "Array", behaviour{each: 4 * milli, bytes: 4 << 20, faults: 2 * milli})
			for i, each := range rivals {
				w.add(Case{}, fmt.Sprint("Rival", i), behaviour{each: each, bytes: 16 << 20})
			}
			cells, err := w.run(results.Settings{BudgetSeconds: 10}, false)
			if got := stats.Median(times(cells["Array"]).Values); err != nil || math.Abs(got/4e-3-1) > 1e-6 {
				t.Errorf("beside %v, with turn %d disturbed, it reads %v: %v", rivals, disturbAt, got, err)
			}
		}
	}
}

func TestACaseThatCoolsBesideItsPartnersReadsAsItDoesAlone(t *testing.T) {
	for _, kind := range []worker.Driver{worker.Repeating, worker.Continuous} {
		w := newWorld(t)
		w.driver = kind
		w.add(Case{}, "Cached", behaviour{each: 25 * time.Microsecond, cooling: 450 * time.Microsecond})
		w.add(Case{}, "Large", behaviour{each: 20 * time.Millisecond})
		cells, err := w.run(results.Settings{BudgetSeconds: 10}, false)
		if values := times(cells["Cached"]).Values; err != nil || math.Abs(slices.Max(values)/25e-6-1) > 1e-6 {
			t.Errorf("with driver %d it reads %v: %v", kind, values, err)
		}
	}
}

func TestAPuzzlesCaseThatCoolsReadsAsItDoesAloneHoweverFewItsIterations(t *testing.T) {
	for each := 50 * time.Microsecond; each < 3*time.Millisecond; each += each / 2 {
		w := newWorld(t)
		w.driver = worker.Continuous
		w.add(Case{}, "Branchy", behaviour{each: each, cooling: 200 * time.Microsecond})
		w.add(Case{}, "Large", behaviour{each: 20 * time.Millisecond})
		cells, err := w.run(results.Settings{BudgetSeconds: 10}, false)
		values := times(cells["Branchy"]).Values
		if err != nil || math.Abs(slices.Max(values)/each.Seconds()-1) > 1e-6 {
			t.Errorf("a call of %v reads %v: %v", each, slices.Max(values), err)
		}
	}
}

func TestAPackagesQuickAllocatorAndItsRivalUseTheirHeapsBeforeEachTurn(t *testing.T) {
	w := newWorld(t)
	w.add(Case{}, "Quick", behaviour{each: 500, bytes: 700, cooling: 800 * time.Microsecond})
	w.add(Case{}, "Rival", behaviour{each: 700, bytes: 700})
	w.add(Case{}, "Light", behaviour{each: 70_000, bytes: 700})
	cells, err := w.run(results.Settings{BudgetSeconds: 10}, false)
	if values := times(cells["Quick"]).Values; err != nil || math.Abs(slices.Max(values)/500e-9-1) > 1e-6 {
		t.Errorf("it reads %v: %v", values, err)
	}
	run, _ := store.ReadRun(w.dir)
	for _, step := range run.Plan.Groups[0].Steps {
		if (step.LeadIn > 0) == (step.Name == "Light") {
			t.Errorf("%s has a lead-in of %d", step.Name, step.LeadIn)
		}
	}
}
