package runner

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/worker"
)

func TestSteadyTimesSeeThroughTheMachinesChangesOfSpeed(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	// The third is hardly slowed by a busy core, so it must not come between the other two.
	costs, slowdowns := []float64{100, 105, 140}, []float64{1.9, 1.9, 1.1}
	for range 100 {
		parts, busy := []*part{{}, {}, {}}, false
		for range 40 {
			for i, p := range parts {
				busy = busy != (rng.IntN(15) == 0)
				took := costs[i] * (1 + 0.003*rng.NormFloat64())
				if busy {
					took *= slowdowns[i]
				}
				if rng.IntN(6) == 0 { // an interrupt
					took += 40
				}
				p.glimpses = append(p.glimpses, took)
			}
		}
		for _, p := range parts {
			p.turns = []worker.Sample{{Iterations: 1, Values: []worker.Value{{Amount: 150, Unit: worker.Nanoseconds}}}}
		}
		times := steadyTimes(parts)
		level := math.Cbrt(times[parts[0]] * times[parts[1]] * times[parts[2]])
		if ratio := times[parts[1]] / times[parts[0]]; math.Abs(ratio-1.05) > 0.005 || math.Abs(level-150) > 1e-3 {
			t.Fatalf("the ratio is %v, at a level of %v", ratio, level)
		}
	}
}

func TestOnlyCloseCasesWithoutASetUpTakeGlimpses(t *testing.T) {
	const micro = time.Microsecond
	w := newWorld(t)
	behaviours := map[string]behaviour{
		"Base": {each: 20 * micro}, "Close": {each: 21 * micro}, "Far": {each: micro / 10},
		"Set-up": {each: 20 * micro, once: 3000 * micro},
	}
	for _, name := range []string{"Base", "Close", "Far", "Set-up"} {
		w.add(Case{Group: "one"}, name, behaviours[name])
	}
	cells, err := w.run(results.Settings{BudgetSeconds: 60}, false)
	if err != nil || w.glimpsed["Base"] == 0 || w.glimpsed["Close"] == 0 || len(w.glimpsed) != 2 {
		t.Fatalf("they took %v: %v", w.glimpsed, err)
	}
	for _, samples := range []*results.Samples{times(cells["Close"]), &cells["Base"].Control} {
		if len(samples.Steady) != len(samples.Values) {
			t.Errorf("%d samples have %d steady times", len(samples.Values), len(samples.Steady))
		}
	}
	round := times(cells["Base"]).Rounds[0]
	ratio := times(cells["Close"]).Steady[round].Seconds / times(cells["Base"]).Steady[round].Seconds
	if math.Abs(ratio-1.05) > 1e-4 {
		t.Errorf("the steady ratio is %v", ratio)
	}
}

func TestTheShortestRoundHasGlimpsesToo(t *testing.T) {
	for glimpse, want := range map[time.Duration]int{
		80 * time.Microsecond: 30, shortestTurn: fewestGlimpses, 2 * shortestTurn: 0,
	} {
		if got := glimpsesIn(shortestRound, glimpse); got != want {
			t.Errorf("it has %d glimpses of %v", got, glimpse)
		}
	}
}
