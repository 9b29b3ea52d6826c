package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"puzzlebench/bench/results"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// noisy has a heavy tail, as a shared machine does: one sample in ten is disturbed.
func noisy(rng *rand.Rand, level, spread float64) float64 {
	if rng.IntN(10) == 0 {
		level *= 1 + rng.Float64()
	}
	return level * math.Exp(spread*rng.NormFloat64())
}

// trial is two cases whose true ratio is known.
type trial struct {
	rule          Rule
	truth, spread float64
	// rounds is the budget. If it is 0, each run has one of its own.
	rounds int
}

// run measures as a schedule does: what the comparison needs, until that is nothing or the budget ends.
func (t trial) run(rng *rand.Rand) Comparison {
	a, b, budget := &results.Cell{}, &results.Cell{}, t.rounds
	if budget == 0 {
		budget = FewestSamples + rng.IntN(60)
	}
	now, old := a.Ensure(results.TimeUnit), b.Ensure(results.TimeUnit)
	for round := 1; ; round++ {
		layout := 0
		if t.rule.Layouts > 0 {
			layout = 1 + (round-1)%t.rule.Layouts
		}
		now.Add(noisy(rng, t.truth, t.spread), round, layout)
		old.Add(noisy(rng, 1, t.spread), round, layout)
		if round < budget &&
			!slices.Contains(tuning.looks, round) { // no other round can settle it, as a test of Needs shows
			continue
		}
		if c := t.rule.Compare(a, b); round == budget || c.Needs() != MoreRounds {
			return c
		}
	}
}

// shares gives the share of many runs of which each claim is true.
func (t trial) shares(runs int, claims ...func(Comparison) bool) []float64 {
	rng, shares := seeded(), make([]float64, len(claims))
	for range runs {
		c := t.run(rng)
		for i, claim := range claims {
			if claim(c) {
				shares[i] += 1 / float64(runs)
			}
		}
	}
	return shares
}

func (t trial) covers(c Comparison) bool { return c.Low <= t.truth && t.truth <= c.High }

func differs(c Comparison) bool { return c.Verdict.Differs() }

func is(verdict Verdict) func(Comparison) bool {
	return func(c Comparison) bool { return c.Verdict == verdict }
}

func stands(standing Standing) func(Comparison) bool {
	return func(c Comparison) bool { return c.Clearance().Standing == standing }
}

// eachMachine runs a check from quiet to wild, with and without layouts.
func eachMachine(rule Rule, truth float64, check func(trial)) {
	for _, rule.Layouts = range []int{0, 16} {
		for _, spread := range []float64{0.005, 0.03, 0.2} {
			check(trial{rule: rule, truth: truth, spread: spread})
		}
	}
}

var plain = Rule{Better: -1, Within: DefaultWithin}

func gated(limit float64) Rule {
	rule := plain
	rule.Limit = limit
	return rule
}

func TestIdenticalCodeSeldomDiffers(t *testing.T) {
	t.Parallel()
	// With no floor and no tolerance, nothing but the level holds false alarms back.
	eachMachine(Rule{Better: -1}, 1, func(tr trial) {
		got := tr.shares(2000, differs, tr.covers)
		if got[0] > 0.01 || got[1] < 0.93 {
			t.Errorf("%+v: %.3f differ, and %.3f of the intervals cover", tr, got[0], got[1])
		}
	})
}

func TestWhatLiesJustPastTheToleranceIsSeldomTheSame(t *testing.T) {
	t.Parallel()
	eachMachine(plain, 1.0301, func(tr trial) {
		got := tr.shares(2000, is(Same), tr.covers)
		if got[0] > 0.05 || got[1] < 0.93 {
			t.Errorf("%+v: %.3f are the same, and %.3f of the intervals cover", tr, got[0], got[1])
		}
	})
}

func TestIntervalsCoverAtTheLimitOfAGate(t *testing.T) {
	t.Parallel()
	eachMachine(gated(1.1), 1.1, func(tr trial) {
		got := tr.shares(2000, tr.covers)
		if got[0] < 0.93 {
			t.Errorf("%+v: %.3f of the intervals cover", tr, got[0])
		}
	})
}

func TestNoDisturbanceLetsALargeSlowdownThrough(t *testing.T) {
	t.Parallel()
	tr := trial{rule: gated(1.1), truth: 1.3, spread: 0.005, rounds: 16}
	tr.rule.Layouts = 16
	got := tr.shares(2000, stands(Cleared), stands(Uncleared), stands(Over))
	// Only if a third of the old side is disturbed does the estimate itself fall under the limit.
	if got[0] > 0 || got[1] > 0.001 || got[2] < 0.9 {
		t.Errorf("cleared, merely not cleared, and over: %.4f", got)
	}
}

func TestFivePercentIsFound(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		family, rounds int
		spread, least  float64
	}{{1, 16, 0.005, 0.78}, {1, 24, 0.02, 0.7}, {1, 48, 0.02, 0.97}, {25, 24, 0.02, 0.6}, {25, 48, 0.02, 0.9}} {
		tr := trial{rule: plain, truth: 1.05, spread: c.spread, rounds: c.rounds}
		tr.rule.Layouts, tr.rule.Family = 16, c.family
		if got := tr.shares(400, is(Worse)); got[0] < c.least {
			t.Errorf("%+v: found in %.2f", c, got[0])
		}
	}
}

func TestClearComparisonsStopEarly(t *testing.T) {
	for truth, want := range map[float64]Verdict{1: Same, 2: Worse, 0.5: Better} {
		tr := trial{rule: plain, truth: truth, spread: 0.005, rounds: MostRounds}
		got := tr.shares(200, is(want), func(c Comparison) bool { return c.Rounds <= 12 })
		if got[0] < 0.99 || got[1] < 0.5 {
			t.Errorf("%v: %.2f are %s, and %.2f took 12 rounds at most", truth, got[0], want, got[1])
		}
	}
}
