package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"puzzlebench/bench/results"
)

// withSteady draws samples around one level, and steady times around another.
func withSteady(rng *rand.Rand, n int, level, steady, bytes float64) *results.Samples {
	s := draw(rng, n, level*1e-6, 0.03)
	for _, round := range s.Rounds {
		results.AddSteady(s, round, results.Steady{Seconds: noisy(rng, steady*1e-6, 0.004), Bytes: bytes})
	}
	return s
}

// stopping judges a pair where the scheduler would stop, or after so many rounds.
func stopping(a, b *results.Samples) Verdict {
	rule := Rule{Better: -1, Within: DefaultWithin}
	for n := FewestSamples; ; n++ {
		earlyA, earlyB := first(a, n), first(b, n)
		earlyA.Steady, earlyB.Steady = a.Steady, b.Steady
		if r := Paired(earlyA, earlyB); n == len(a.Values) || IsLook(n) && rule.Settled(r) {
			return rule.Judge(r)
		}
	}
}

func TestSteadyTimesSharpenOnlyWhatTheSamplesBearOut(t *testing.T) {
	const trials, rounds = 300, 16
	for name, c := range map[string]struct {
		level, steady, bytes float64
		verdict              Verdict
		fewest, most         int
	}{
		"5% more work":                    {1.05, 1.05, 0, Worse, 260, trials},
		"the same":                        {1, 1, 0, Same, 200, trials},
		"the same, called worse":          {1, 1, 0, Worse, 0, 3},
		"a rare cost, called the same":    {1.12, 1, 0, Same, 0, 15},
		"garbage for work, called better": {1, 0.96, 500, Better, 0, 3},
	} {
		rng, given := seeded(), 0
		for range trials {
			a, b := withSteady(rng, rounds, c.level, c.steady, c.bytes), withSteady(rng, rounds, 1, 1, 0)
			if stopping(a, b) == c.verdict {
				given++
			}
		}
		if given < c.fewest || given > c.most {
			t.Errorf("%s: %d of %d are %s", name, given, trials, c.verdict)
		}
	}
}

func TestCasesThatAreFarApartGoByTheirSamples(t *testing.T) {
	rng := seeded()
	a, b := withSteady(rng, 12, 2, 2, 0), withSteady(rng, 12, 1, 1, 0)
	if got, want := Paired(a, b).Value, pairedOn(a, b).Value; got != want {
		t.Errorf("got %v, not %v", got, want)
	}
}

func TestSteadyRatiosAreTheSameInEitherOrder(t *testing.T) {
	rng := seeded()
	for range 300 {
		level := 1 + 0.3*rng.Float64()
		a, b := withSteady(rng, 8, level, level, 100*rng.Float64()), withSteady(rng, 8, 1, 1, 50)
		if one, other := Paired(a, b), Paired(b, a); math.Abs(one.Low*other.High-1) > 1e-9 {
			t.Fatalf("%+v and %+v", one, other)
		}
	}
}

func TestOneControlsUnluckySamplesDoNotSetTheFloor(t *testing.T) {
	rng := seeded()
	var cells []*results.Cell
	for _, luck := range []float64{1, 1, 1, 1.3} {
		own, again := withSteady(rng, 20, 1, 1, 0), withSteady(rng, 20, luck, 1, 0)
		cells = append(cells, &results.Cell{Samples: []*results.Samples{own}, Control: *again})
	}
	if floor, controls := Floor(cells, results.TimeUnit); floor > 0.05 || controls != 4 {
		t.Errorf("%d controls give %v", controls, floor)
	}
}
