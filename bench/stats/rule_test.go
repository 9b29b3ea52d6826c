package stats

import (
	"math"
	"slices"
	"testing"

	"puzzlebench/bench/results"
)

// timed is a case with so many rounds, whose times wobble evenly around a level by a fraction.
func timed(rounds int, level, wobble float64) *results.Cell {
	cell := &results.Cell{}
	for i := range rounds {
		cell.Ensure(results.TimeUnit).Add(level*(1+wobble*[]float64{-1, 0, 1}[i%3]), i+1, 0)
	}
	return cell
}

func steady(rounds int) *results.Cell { return timed(rounds, 1, 0) }

// withLong gives two cases long runs with those ratios.
func withLong(a, base *results.Cell, ratios ...float64) {
	for i, ratio := range ratios {
		a.Unit(results.TimeUnit).AddLong(ratio, 100+i)
		base.Unit(results.TimeUnit).AddLong(1, 100+i)
	}
}

func inLayouts(cell *results.Cell) *results.Cell {
	times := cell.Unit(results.TimeUnit)
	times.Layouts = times.Rounds
	return cell
}

func counted(unit string, values ...float64) *results.Cell {
	cell := &results.Cell{}
	for i, value := range values {
		cell.Ensure(unit).Add(value, i+1, 0)
	}
	return cell
}

func TestAVerdictItsReasonAndWhatItNeeds(t *testing.T) {
	for name, c := range map[string]struct {
		now     *results.Cell
		floor   float64
		family  int
		verdict Verdict
		reason  Reason
		needs   Need
	}{
		"no samples":           {&results.Cell{}, 0, 0, Unresolved, TooFew, MoreRounds},
		"five rounds":          {timed(5, 2, 0.001), 0, 0, Unresolved, TooFew, MoreRounds},
		"slower":               {timed(12, 1.05, 0.001), 0, 0, Worse, "", Nothing},
		"faster":               {timed(12, 0.95, 0.001), 0, 0, Better, "", Nothing},
		"between two looks":    {timed(13, 1.05, 0.001), 0, 0, Worse, "", MoreRounds},
		"sure but not sharp":   {timed(12, 2, 0.1), 0, 0, Worse, "", MoreRounds},
		"small, so not sharp":  {timed(12, 1.1, 0.035), 0, 0, Worse, "", MoreRounds},
		"sharp but not sure":   {timed(12, 1.1, 0.015), 0, 5000, Worse, "", MoreRounds},
		"far out in six":       {timed(6, 3, 0.3), 0, 0, Worse, "", MoreRounds},
		"the same":             {timed(12, 1.01, 0.001), 0, 0, Same, "", Nothing},
		"barely the same":      {timed(12, 1.02, 0.01), 0, 0, Same, "", MoreRounds},
		"wide":                 {timed(12, 1, 0.2), 0, 0, Unresolved, Wide, MoreRounds},
		"wide for good":        {timed(MostRounds, 1, 0.2), 0, 0, Unresolved, Wide, NoRemedy},
		"weak":                 {timed(12, 1.1, 0.09), 0, 0, Unresolved, Weak, MoreRounds},
		"strong alone":         {timed(12, 1.1, 0.06), 0, 0, Worse, "", MoreRounds},
		"weak among many":      {timed(12, 1.1, 0.06), 0, 500, Unresolved, Weak, MoreRounds},
		"under the tolerance":  {timed(12, 1.027, 0.008), 0, 0, Unresolved, Slight, MoreRounds},
		"under the controls'":  {timed(12, 1.05, 0.001), 0.06, 0, Unresolved, Slight, MoreRounds},
		"just over the floors": {timed(12, 1.033, 0.008), 0.03, 0, Worse, "", Nothing},
	} {
		rule := plain
		rule.Floor, rule.Family = c.floor, c.family
		got := rule.Compare(c.now, steady(MostRounds))
		if got.Verdict != c.verdict || got.Reason != c.reason || got.Needs() != c.needs {
			t.Errorf("%s: %s (%s), needing %d; %+v", name, got.Verdict, got.Reason, got.Needs(), got.Estimate)
		}
	}
}

func TestOnlyALongRunThatAgreesMakesTwoCasesTheSame(t *testing.T) {
	for _, c := range []struct {
		long     []float64
		wobble   float64
		reason   Reason
		needs    Need
		disputed bool
	}{
		{nil, 0, NoLongRun, LongRun, false},
		{[]float64{1.004}, 0, "", Nothing, false},
		{[]float64{0.8}, 0, LongRunDisagrees, LongRun, true},
		{[]float64{1.2, 1.001, 1.001}, 0, "", Nothing, false},
		{[]float64{1.2, 1.001}, 0, LongRunDisagrees, LongRun, false},
		{[]float64{1.2, 1.19, 1.21}, 0, LongRunDisagrees, NoRemedy, true},
		// A machine whose speed changes excuses a little, and no more.
		{[]float64{1.06}, 0, LongRunDisagrees, LongRun, true},
		{[]float64{1.06}, 0.2, "", Nothing, false},
		{[]float64{1.15}, 0.2, LongRunDisagrees, LongRun, true},
	} {
		now, old := timed(12, 1, c.wobble), timed(12, 1, c.wobble)
		withLong(now, old, c.long...)
		got := RuleOf(results.Settings{}).Compare(now, old)
		if got.Reason != c.reason || got.Needs() != c.needs || got.Disputed() != c.disputed {
			t.Errorf("%+v: %s (%s), needing %d, disputed %v", c, got.Verdict, got.Reason, got.Needs(), got.Disputed())
		}
	}
	if got := RuleOf(results.Settings{Benchtime: "1s"}).Compare(steady(12), steady(12)); got.Verdict != Same {
		t.Errorf("with samples of the user's own length: %s", got.Verdict)
	}
}

func TestALongRunMayMissALargeDifferenceByALittle(t *testing.T) {
	for long, want := range map[float64]Need{5.5: Nothing, 7: LongRun} {
		now, old := timed(12, 5, 0), steady(12)
		withLong(now, old, long)
		if got := plain.Compare(now, old).Needs(); got != want {
			t.Errorf("%v: needs %d", long, got)
		}
	}
}

func TestALongRunFarFromItsOwnSamplesDisputesThem(t *testing.T) {
	for unit, wants := range map[string]map[float64]bool{
		results.TimeUnit: {105: false, 120: true, 60: false, 40: true},
		bytesUnit:        {102: false, 105: true, 95: true},
	} {
		for long, want := range wants {
			samples := counted(unit, slices.Repeat([]float64{100}, 6)...).Unit(unit)
			if samples.AddLong(long, 7); LevelDisputed(samples) != want {
				t.Errorf("%v %s against 100: %v", long, unit, !want)
			}
		}
	}
}

func TestSwappingTheSidesMirrorsTheVerdict(t *testing.T) {
	rng, rule := seeded(), plain
	mirror := map[Verdict]Verdict{Better: Worse, Worse: Better, Same: Same, Unresolved: Unresolved}
	for i := range 1500 {
		a, b, level := &results.Cell{}, &results.Cell{}, 1+0.1*rng.Float64()
		for round := range 1 + rng.IntN(24) {
			a.Ensure(results.TimeUnit).Add(noisy(rng, level, 0.02), round+1, 1+round%16)
			b.Ensure(results.TimeUnit).Add(noisy(rng, 1, 0.02), round+1, 1+round%16)
		}
		rule.Sampling = Sampling(i % 3)
		if one, other := rule.Compare(a, b), rule.Compare(b, a); mirror[one.Verdict] != other.Verdict {
			t.Fatalf("%s one way and %s the other: %+v", one.Verdict, other.Verdict, one)
		}
	}
}

func TestRoundsOnOneLayoutCountOnce(t *testing.T) {
	for want, layouts := range map[int][]int{6: {1, 2, 3, 5, 6, 7}, 24: {1, 2, 3}} {
		now := timed(24, 1.2, 0.001)
		now.Unit(results.TimeUnit).Layouts = slices.Repeat(layouts, 24/len(layouts))
		if c := plain.Compare(now, steady(24)); c.N != want || c.Rounds != 24 {
			t.Errorf("in %v: %+v", layouts, c)
		}
	}
}

func TestADifferenceThatLayoutCouldMakeMustMeetEveryLayout(t *testing.T) {
	rule := plain
	rule.Layouts = 16
	for level, want := range map[float64]Need{1.5: MoreRounds, 3: Nothing} {
		if got := rule.Compare(inLayouts(timed(12, level, 0.001)), steady(12)).Needs(); got != want {
			t.Errorf("%v: needs %d", level, got)
		}
	}
}

func TestLayoutLuckMustShowTwice(t *testing.T) {
	for _, c := range []struct {
		aligned  float64
		loose    [4]float64
		verdict  Verdict
		standing Standing
	}{
		{1.4, [4]float64{1.4, 1, 1, 0.7}, Unresolved, Unjudged},
		{1.4, [4]float64{1.4, 1, 1.4, 1.4}, Worse, Over},
		{1.4, [4]float64{1.25, 2.5, 1.2, 0.7}, Worse, Over},
		{1.06, [4]float64{1.06, 1, 1, 1.06}, Worse, Cleared},
	} {
		now := inLayouts(timed(16, c.aligned, 0.001))
		for i, value := range c.loose {
			now.Unit(results.TimeUnit).Values[4*i+3] = value
		}
		got := gated(1.1).Compare(now, steady(16))
		if got.Verdict != c.verdict || got.Clearance().Standing != c.standing ||
			c.standing == Unjudged && got.Clearance().Reason != LayoutLuck {
			t.Errorf("%+v: %s, %+v", c, got.Verdict, got.Clearance())
		}
	}
}

func TestManyLooseRoundsNeedMoreThanTwoToShowLuck(t *testing.T) {
	now := timed(64, 1.4, 0.001)
	times := now.Unit(results.TimeUnit)
	for i := range times.Values {
		times.Layouts = append(times.Layouts, 1+i%16)
	}
	times.Values[3], times.Values[7] = 1, 1
	if got := plain.Compare(now, steady(64)); got.Verdict != Worse {
		t.Errorf("%s (%s)", got.Verdict, got.Reason)
	}
}

func TestAThroughputIsClearedByTheLongRunsOfItsTime(t *testing.T) {
	for long, want := range map[float64]Standing{0.5: Cleared, 1.5: Unjudged} {
		now, old := steady(12), steady(12)
		withLong(now, old, long)
		for _, cell := range []*results.Cell{now, old} {
			cell.Samples = append(cell.Samples, timed(12, 1, 0.001).Samples...)
			cell.Samples[1].Unit = rateUnit
		}
		rule := Rule{Unit: rateUnit, Better: 1, Within: DefaultWithin, NeedsLongRun: true, Limit: 1.1}
		if got := rule.Compare(now, old).Clearance(); got.Standing != want {
			t.Errorf("%v: %+v", long, got)
		}
	}
}

func TestOnlyAStepThatRoundingCanMakeIsPutDownToIt(t *testing.T) {
	memory := func(bytes, allocations float64) *results.Cell {
		cell := counted(bytesUnit, bytes, bytes, bytes)
		cell.Samples = append(cell.Samples, counted(allocationsUnit, allocations, allocations, allocations).Samples...)
		return cell
	}
	for c, want := range map[[4]float64]Reason{{256, 4, 255, 3}: Truncated, {264, 4, 256, 3}: "", {1, 1, 0, 0}: ""} {
		if got := (Rule{Unit: allocationsUnit}).Compare(memory(c[0], c[1]), memory(c[2], c[3])); got.Reason != want {
			t.Errorf("%v: %s (%s)", c, got.Verdict, got.Reason)
		}
	}
}

func TestCounts(t *testing.T) {
	six := func(count float64) []float64 { return slices.Repeat([]float64{count}, 6) }
	for _, c := range []struct {
		unit     string
		now, old []float64
		want     Verdict
	}{
		{allocationsUnit, six(101), six(100), Worse},
		{allocationsUnit, six(3), six(0), Worse},
		{allocationsUnit, six(0), six(3), Better},
		{allocationsUnit, six(1_600_008), six(1_600_000), Worse},
		{bytesUnit, six(1_600_008), six(1_600_000), Same},
		{bytesUnit, six(0), six(0), Same},
		{bytesUnit, []float64{64}, []float64{64}, Same},
		{bytesUnit, []float64{0, 0, 1, 0, 0, 0}, six(0), Same},
		{bytesUnit, []float64{0, 0, 900, 0, 0, 700}, six(0), Unresolved},
	} {
		rule := Rule{Unit: c.unit, Better: -1, Floor: 0.2, Within: 0.2, NeedsLongRun: true}
		if got := rule.Compare(counted(c.unit, c.now...), counted(c.unit, c.old...)); got.Verdict != c.want {
			t.Errorf("%+v: %s", c, got.Verdict)
		}
	}
}

func TestATableStepsDown(t *testing.T) {
	row := func(p float64) *Comparison {
		return &Comparison{Ratio: Ratio{Estimate: Estimate{2, 1.5, 2.5, 9}, P: p, direction: 1}, rule: plain}
	}
	rows := []*Comparison{row(0.04), row(0.001), row(0.016), row(0.03)}
	Table(rows)
	// The fourth fails at a family of two, so the first may not be tried alone.
	for i, want := range []Verdict{Unresolved, Worse, Worse, Unresolved} {
		if corrected := []float64{0.06, 0.004, 0.048, 0.06}[i]; rows[i].Verdict != want ||
			math.Abs(rows[i].Corrected()-corrected) > 1e-12 {
			t.Errorf("p = %v is %s, at a corrected %v", rows[i].P, rows[i].Verdict, rows[i].Corrected())
		}
	}
}

func TestEachUnitsFloorFollowsItsControls(t *testing.T) {
	controlled := func(rounds int, level float64) *results.Cell {
		cell := steady(rounds)
		cell.Control = *timed(rounds, level, 0).Samples[0]
		return cell
	}
	// The second has too few rounds for any verdict, so it does not count.
	cells := []*results.Cell{controlled(6, 1.08), controlled(2, 1.5)}
	cells[0].Samples = append(cells[0].Samples, counted(bytesUnit, 50, 50, 50, 50, 50, 50).Samples...)
	cells[0].OtherControls = counted(bytesUnit, 51, 51, 51, 51, 51, 51).Samples
	for unit, want := range map[string]float64{results.TimeUnit: 0.08, bytesUnit: 0.02, "other": LeastFloor} {
		if floor, _ := Floor(cells, unit); math.Abs(floor-want) > 1e-9 {
			t.Errorf("%s: %v, want %v", unit, floor, want)
		}
	}
}

func TestLayoutEffectNeedsLooseLayoutsToStandOut(t *testing.T) {
	for shift, want := range map[float64]float64{1: 0, 1.4: 0.4} {
		cell := steady(16)
		cell.Control = *inLayouts(steady(16)).Samples[0]
		cell.Control.Values[3], cell.Control.Values[7] = shift, shift
		if got := LayoutEffect(cell, 0.03); math.Abs(got-want) > 1e-9 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestAPausedLongRunExcusesOnlyWhatTheMachineCouldHaveDone(t *testing.T) {
	for name, c := range map[string]struct {
		wobble, whole, paused float64
		want                  Verdict
	}{
		"a change of speed":          {0.3, 1.25, 1, Same},
		"a rare cost":                {0.3, 1.25, 1.25, Unresolved},
		"one that the pause hides":   {0.01, 1.25, 1, Unresolved},
		"one that the first run hid": {0.3, 1, 1.25, Unresolved},
		"no whole run":               {0.3, 0, 1, Unresolved},
	} {
		a, base := timed(12, 1, c.wobble), timed(12, 1, c.wobble)
		if c.whole > 0 {
			withLong(a, base, c.whole)
		}
		a.Unit(results.TimeUnit).AddPausedLong(c.paused, 200)
		base.Unit(results.TimeUnit).AddPausedLong(1, 200)
		if got := RuleOf(results.Settings{}).Compare(a, base); got.Verdict != c.want {
			t.Errorf("%s: %s %s", name, got.Verdict, got.Reason)
		}
	}
}

func TestOneLuckyLongRunDoesNotOutvoteTheOthers(t *testing.T) {
	for want, all := range map[Standing][][]float64{
		Cleared:  {{1.5, 1, 1}, {1}, {0.7, 1.4, 1}},
		Unjudged: {{1.5, 1}, {1, 1.5, 1.6}, {1.5, 1.5, 1}},
	} {
		for _, ratios := range all {
			a, base := timed(12, 1, 0.3), timed(12, 1, 0.3)
			withLong(a, base, ratios...)
			if got := RuleOf(results.Settings{}).Compare(a, base).Against(1.1); got.Standing != want {
				t.Errorf("after long runs of %v: %+v", ratios, got)
			}
		}
	}
}

func TestEqualBytesAreNotTheSameIfALongRunShowsMore(t *testing.T) {
	a, base := steady(12), steady(12)
	for _, cell := range []*results.Cell{a, base} {
		for round := range 12 {
			cell.Ensure(bytesUnit).Add(64, round+1, 0)
		}
	}
	a.Unit(bytesUnit).AddLong(208, 100)
	a.Cautions = []results.Caution{{Kind: results.Unchecked}}
	if got := (Rule{Unit: bytesUnit, Better: -1}).Compare(a, base); got.Reason != LongRunDisagrees {
		t.Errorf("they are %s", got.Verdict)
	}
}
