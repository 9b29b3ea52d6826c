package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"


	"puzzlebench/bench/results"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// noisy has a heavy tail, as a shared machine does: one round in ten is disturbed.
func noisy(rng *rand.Rand, level, spread float64) float64 {
	if rng.IntN(10) == 0 {
		level *= 1 + rng.Float64()
	}
	return level * math.Exp(spread*rng.NormFloat64())
}

func draw(rng *rand.Rand, n int, level, spread float64) *results.Samples {
	s := &results.Samples{Unit: results.TimeUnit}
	for round := range n {
		s.Values, s.Rounds = append(s.Values, noisy(rng, level, spread)), append(s.Rounds, round+1)
	}
	return s
}

func first(s *results.Samples, n int) *results.Samples {
	return &results.Samples{Unit: s.Unit, Values: s.Values[:n], Rounds: s.Rounds[:n]}
}

// sequential stops as the scheduler does, or when the budget ends.
func sequential(rng *rand.Rand, rule Rule, truth, spread float64) (Verdict, int) {
	budget := FewestSamples + rng.IntN(MostRounds-FewestSamples)
	a, b := draw(rng, budget, truth, spread), draw(rng, budget, 1, spread)
	for n := FewestSamples; ; n++ {
		if n < budget && !IsLook(n) {
			continue
		}
		if r := Paired(first(a, n), first(b, n)); n == budget || rule.Settled(r) {
			return rule.Judge(r), n
		}
	}
}

func TestRepeatedLooksKeepTheErrorRates(t *testing.T) {
	const trials = 3000
	rng := seeded()
	for _, spread := range []float64{0.005, 0.03, 0.2} {
		different, same := 0, 0
		for range trials {
			// With no floor and no tolerance, nothing but the rule holds false alarms back.
			if verdict, _ := sequential(rng, Rule{Better: -1}, 1, spread); verdict.Differs() {
				different++
			}
			if verdict, _ := sequential(rng, Rule{Better: -1, Within: 0.03}, 1.0301, spread); verdict == Same {
				same++
			}
		}
		if different > trials/100 || same > trials/20 {
			t.Errorf("spread %v: of %d, %d equal pairs differ and %d pairs just past the tolerance are the same",
				spread, trials, different, same)
		}
	}
}

func TestClearComparisonsStopEarly(t *testing.T) {
	rng := seeded()
	for truth, want := range map[float64]Verdict{1: Same, 2: Worse, 0.5: Better} {
		var rounds []float64
		right := 0
		for range 200 {
			verdict, n := sequential(rng, Rule{Better: -1, Within: 0.03}, truth, 0.005)
			rounds = append(rounds, float64(n))
			if verdict == want {
				right++
			}
		}
		if right < 180 || Median(rounds) > 12 {
			t.Errorf("%v: %d of 200 are %s, after a median of %v rounds", truth, right, want, Median(rounds))
		}
	}
}

func TestSwappingTheSidesMirrorsTheVerdict(t *testing.T) {
	rng, rule := seeded(), Rule{Better: -1, Floor: 0.01, Within: 0.03}
	mirror := map[Verdict]Verdict{Better: Worse, Worse: Better, Same: Same, Unresolved: Unresolved}
	for i := range 3000 {
		n, together := 1+rng.IntN(24), i%2 == 0
		a, b := SideOf(draw(rng, n, 1+0.1*rng.Float64(), 0.02)), SideOf(draw(rng, n, 1, 0.02))
		one, other := rule.Judge(Compare(a, b, together)), rule.Judge(Compare(b, a, together))
		if mirror[one] != other {
			t.Fatalf("%d samples: %s one way and %s the other", n, one, other)
		}
	}
}

func TestRoundsOnOneLayoutCountOnce(t *testing.T) {
	a, b := draw(seeded(), 40, 1.2, 0.001), draw(seeded(), 40, 1, 0.001)
	for i := range a.Values {
		a.Layouts = append(a.Layouts, 1+i%4)
	}
	if r := Paired(a, b); r.N != 4 || (Rule{}).Judge(r) != Unresolved {
		t.Errorf("got %+v", r)
	}
}

func TestAConstantCountDiffersWhateverTheFloor(t *testing.T) {
	side := func(count float64) Side {
		return SideOf(&results.Samples{Unit: "allocs/op", Values: slices.Repeat([]float64{count}, 6)})
	}
	rule := Rule{Better: -1, Floor: 0.2, Within: 0.2}
	for counts, want := range map[[2]float64]Verdict{{101, 100}: Worse, {3, 0}: Worse, {0, 3}: Better, {0, 0}: Same, {7, 7}: Same} {
		if got := rule.Judge(Compare(side(counts[0]), side(counts[1]), false)); got != want {
			t.Errorf("%v: %s", counts, got)
		}
	}
}

func TestAFewBytesAmongMegabytesAreNoChange(t *testing.T) {
	for unit, want := range map[string]Verdict{"B/op": Same, "allocs/op": Worse} {
		side := func(count float64) Side {
			return SideOf(&results.Samples{Unit: unit, Values: slices.Repeat([]float64{count}, 6)})
		}
		if got := (Rule{Better: -1}).Judge(Compare(side(1_600_008), side(1_600_000), false)); got != want {
			t.Errorf("%s: %s", unit, got)
		}
	}
}

func TestEachUnitsFloorFollowsItsControls(t *testing.T) {
	times, bytes, bytesAgain := draw(seeded(), 10, 1, 0), draw(seeded(), 10, 1, 0), draw(seeded(), 10, 1.02, 0)
	bytes.Unit, bytesAgain.Unit = "B/op", "B/op"
	cells := []*results.Cell{
		{Samples: []*results.Samples{times, bytes}, Control: *draw(seeded(), 10, 1.08, 0)},
		// Too few rounds for any verdict, so it does not count.
		{Samples: []*results.Samples{draw(seeded(), 2, 1, 0)}, Control: *draw(seeded(), 2, 1.5, 0)},
	}
	cells[0].OtherControls = []*results.Samples{bytesAgain}
	for unit, want := range map[string]float64{results.TimeUnit: 0.08, "B/op": 0.02, "other": LeastFloor} {
		if floor, _ := Floor(cells, unit); math.Abs(floor-want) > 1e-9 {
			t.Errorf("%s: %v, want %v", unit, floor, want)
		}
	}
}


func TestLayoutEffectNeedsLooseLayoutsToStandOut(t *testing.T) {
	for shift, want := range map[float64]float64{1: 0, 1.4: 0.4} {
		cell := &results.Cell{Samples: []*results.Samples{draw(seeded(), 16, 1, 0)}, Control: *draw(seeded(), 16, 1, 0)}
		for i := range 16 {
			cell.Control.Layouts = append(cell.Control.Layouts, i+1)
			if !results.IsAligned(i+1) && i < 12 {
				cell.Control.Values[i] *= shift
			}
		}
		if got := LayoutEffect(cell, 0.03); math.Abs(got-want) > 1e-9 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestADifferenceThatARelinkRemovesIsNoVerdict(t *testing.T) {
	for inLooseLayouts, want := range map[[4]float64]Verdict{{1.4, 1, 1, 0.7}: Unresolved, {1.4, 2.5, 1.4, 0.7}: Worse} {
		a, b := &results.Samples{}, &results.Samples{}
		for layout := 1; layout <= 16; layout++ {
			value := 1.4 + float64(layout)/1000
			if !results.IsAligned(layout) {
				value = inLooseLayouts[layout/4-1]
			}
			a.Values, a.Rounds, b.Values = append(a.Values, value), append(a.Rounds, layout), append(b.Values, 1)
		}
		a.Layouts, b.Rounds = a.Rounds, a.Rounds
		if got := (Rule{Better: -1}).Judge(Paired(a, b)); got != want {
			t.Errorf("%v: %s", inLooseLayouts, got)
		}
	}
}
