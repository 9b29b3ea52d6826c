package schedule

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"puzzlebench/bench/results"
)

// source gives a case's true time and its noise.
type source struct{ seconds, noise float64 }

func stepOf(name string, iterations int, call float64) *results.Step {
	return &results.Step{
		Key: results.Key{Name: name}, Pilot: results.Pilot{Call: call}, Rounds: 6,
		Sampling: results.Sampling{Way: results.Whole, Iterations: iterations},
	}
}

// play runs a plan whose groups are pairs, and returns the rounds that each case got, and all rounds.
func play(settings Settings, budget float64, groups ...[2]source) (counts []int, rounds []Round) {
	plan, sources, index := &results.Plan{}, map[*results.Step]source{}, map[*results.Step]int{}
	for _, pair := range groups {
		g := &results.PlannedGroup{}
		for i, s := range pair {
			step := stepOf(fmt.Sprint(len(plan.Groups), i), 1000, 2e-5)
			step.Control = i == 0
			g.Steps, sources[step], index[step] = append(g.Steps, step), s, len(plan.Groups)
		}
		plan.Groups = append(plan.Groups, g)
	}
	counts = make([]int, len(groups))
	s, random := New(plan, settings, &results.File{}), rand.New(rand.NewPCG(1, 2))
	for round, more := s.Next(Spare{budget, budget}); more; round, more = s.Next(Spare{budget, budget}) {
		var taken []Result
		took := 0.0
		for _, part := range round.Parts {
			from := sources[part.Step]
			taken = append(taken, Result{Time: from.seconds * math.Exp(from.noise*random.NormFloat64())})
			took += float64(part.Count) * part.Pilot.Call
		}
		s.Record(round, taken, took)
		if budget -= took; round.Purpose != Checking {
			counts[index[round.Parts[0].Step]]++
		}
		rounds = append(rounds, round)
	}
	return counts, rounds
}

func TestTimeGoesWhereTheDoubtIs(t *testing.T) {
	counts, _ := play(Settings{}, 4, [2]source{{2e-5, 0.001}, {4e-5, 0.001}}, [2]source{{2e-5, 0.05}, {2.1e-5, 0.05}})
	if counts[0] != 6 || counts[1] < 20 {
		t.Errorf("the clear pair got %d rounds, and the doubtful one %d", counts[0], counts[1])
	}
}

func TestAPairAtTheGateGetsTheTimeFirst(t *testing.T) {
	atTheGate, elsewhere := [2]source{{2e-5, 0.1}, {2.2e-5, 0.1}}, [2]source{{2e-5, 0.2}, {1e-5, 0.2}}
	sharpenedFirst := func(settings Settings) int {
		_, rounds := play(settings, 1.5, atTheGate, elsewhere)
		sharpening := slices.DeleteFunc(rounds, func(r Round) bool { return r.Purpose != Sharpening })
		return slices.IndexFunc(append(sharpening, Round{group: &group{index: 1}}), func(r Round) bool {
			return r.group.index == 1
		})
	}
	if with, without := sharpenedFirst(Settings{Limit: 1.1}), sharpenedFirst(Settings{}); with <= without {
		t.Errorf("the pair got the first %d rounds with a gate, and %d without", with, without)
	}
}

func TestACloseDifferenceIsSeenInEveryLayout(t *testing.T) {
	settings := Settings{Settings: results.Settings{Layouts: 16}}
	counts, rounds := play(
		settings, 100, [2]source{{2e-5, 0.001}, {3e-5, 0.001}}, [2]source{{2e-5, 0.001}, {2e-4, 0.001}},
	)
	numbers := map[int]bool{}
	for _, round := range rounds {
		numbers[round.Number] = true
	}
	if counts[0] != 16 || counts[1] != 6 || len(numbers) != len(rounds) {
		t.Errorf("%v rounds, with %d numbers among %d", counts, len(numbers), len(rounds))
	}
}

func TestEveryPartTakesEveryPositionEquallyOften(t *testing.T) {
	for n := 1; n <= 7; n++ {
		parts, seen := make([]Part, n), map[[2]int]int{}
		for i := range parts {
			parts[i].Count = i
		}
		for round := range 2 * n {
			for place, part := range balance(parts, round) {
				seen[[2]int{part.Count, place}]++
			}
		}
		for at, times := range seen {
			if times != 2 {
				t.Errorf("of %d, part %d took place %d %d times", n, at[0], at[1], times)
			}
		}
	}
}

func TestACurveThatMustLoseACaseLosesItsEnd(t *testing.T) {
	plan := &results.Plan{}
	for i, call := range []float64{2, 3, 1} {
		st := stepOf(fmt.Sprint(i), 1, call)
		st.Curve, st.Size, st.Keep = i/2, float64(i), i == 1
		plan.Groups = append(plan.Groups, &results.PlannedGroup{Steps: []*results.Step{st}})
	}
	s := New(plan, Settings{Settings: results.Settings{BudgetSeconds: 100}}, &results.File{})
	round, _ := s.Next(Spare{27, 27})
	if dropped := s.Review(round, Spare{ForOthers: 27}).Dropped; len(dropped) != 1 || dropped[0].Name != "2" {
		t.Errorf("it gave up %v", dropped)
	}
}

func TestASlowStartCostsNoCaseButASlowRunDoes(t *testing.T) {
	const cases, budget = 100, 70
	dropped := func(slowRounds int) (count int) {
		plan := &results.Plan{}
		for i := range cases {
			step := stepOf(fmt.Sprint(i), 1, 0.1)
			step.Curve = i
			plan.Groups = append(plan.Groups, &results.PlannedGroup{Steps: []*results.Step{step}})
		}
		s := New(plan, Settings{Settings: results.Settings{BudgetSeconds: budget}}, &results.File{})
		left := float64(budget)
		for round, more := s.Next(Spare{left, left}); more; round, more = s.Next(Spare{left, left}) {
			took := 0.1
			if round.Number <= slowRounds {
				took *= 2
			}
			s.Record(round, []Result{{Time: 0.1}}, took)
			left -= took
			count += len(s.Review(round, Spare{ForOthers: left}).Dropped)
		}
		return count
	}
	if start, all := dropped(10), dropped(math.MaxInt); start != 0 || all == 0 {
		t.Errorf("a slow start cost %d cases, and a slow run %d", start, all)
	}
}

func TestLateRoundsSpendNothingOnAQuietControlOrALooseLayout(t *testing.T) {
	settings := Settings{Settings: results.Settings{Layouts: 16, Within: 3}}
	_, rounds := play(settings, 100, [2]source{{2e-5, 0.02}, {2.06e-5, 0.06}})
	sampled := slices.DeleteFunc(rounds, func(r Round) bool { return r.Purpose == Checking })
	if len(sampled) <= 20 {
		t.Fatalf("only %d rounds", len(sampled))
	}
	for i, r := range sampled {
		early, hasTwin := i < 16, slices.ContainsFunc(r.Parts, func(p Part) bool { return p.Twin })
		if hasTwin != early || i < 32 && r.Layout != i%16+1 || i >= 32 && !results.IsAligned(r.Layout) {
			t.Errorf("round %d has layout %d, and a twin: %v", i+1, r.Layout, hasTwin)
		}
	}
}

func TestSamplingStopsOnlyAtAPlannedLook(t *testing.T) {
	looks := []int{6, 9, 12, 16, 24, 32, 48, 64, 96}
	seen := map[int]bool{}
	for _, noise := range []float64{0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.13} {
		counts, _ := play(Settings{}, 1000, [2]source{{2e-5, noise}, {3e-5, noise}})
		if seen[counts[0]] = true; !slices.Contains(looks, counts[0]) {
			t.Errorf("with a noise of %v it stopped after %d rounds", noise, counts[0])
		}
	}
	if len(seen) < 3 {
		t.Errorf("it stopped only at %v", seen)
	}
}

func TestOrderAndLengthChangeFromRoundToRound(t *testing.T) {
	_, rounds := play(Settings{Settings: results.Settings{Rounds: 6}}, 100, [2]source{{2e-5, 0}, {4e-5, 0}})
	openers, counts := map[string]bool{}, map[int]bool{}
	for _, r := range rounds {
		openers[r.Parts[0].Name], counts[r.Parts[0].Count] = true, true
	}
	if len(openers) != 2 || len(counts) < 4 {
		t.Errorf("rounds opened with %v, and had the counts %v", openers, counts)
	}
}

func TestWhatLacksOnlyALongRunIsServedBeforeAnySharpening(t *testing.T) {
	noisy := [2]source{{2e-5, 0.2}, {2.1e-5, 0.2}}
	_, rounds := play(Settings{}, 5, noisy, noisy, [2]source{{2e-5, 0.001}, {2e-5, 0.001}}, noisy)
	first := rounds[slices.IndexFunc(rounds, func(r Round) bool { return !r.Purpose.isOwed() })]
	if first.Purpose != Checking || first.group.index != 2 {
		t.Errorf("it went on with purpose %v in group %d", first.Purpose, first.group.index)
	}
}

func TestTheRefereeOverrulesAPauseThatItDoesNotBearOut(t *testing.T) {
	for _, c := range []struct {
		time, allocations float64
		runs              int
		want              results.Why
	}{
		{1.1, 1, 5, ""}, {1.3, 1, 2, ""}, {1.3, 1, 5, results.OtherTime}, {0.7, 1, 5, results.OtherTime},
		{3, 1, 2, results.OtherTime}, {1, 2, 2, results.OtherAllocations},
	} {
		planned := stepOf("a", 1000, 1)
		planned.Way = results.Paused
		st := takeUp(planned, nil)
		for unit, value := range map[string]float64{results.TimeUnit: c.time, allocationsUnit: c.allocations} {
			st.cell.Ensure(unit).Values = slices.Repeat([]float64{value}, 6)
			st.cell.Ensure(unit).Referee = slices.Repeat([]float64{1}, c.runs)
		}
		if got := st.overruled(); got != c.want {
			t.Errorf("%+v: %q", c, got)
		}
	}
}

func TestOneQuickMomentDoesNotEndAPause(t *testing.T) {
	planned := stepOf("a", 1000, 1)
	planned.Way = results.Paused
	st := takeUp(planned, nil)
	st.cell.Ensure(allocationsUnit).Values, st.cell.Ensure(allocationsUnit).Referee = []float64{0}, []float64{0}
	samples, referee := []float64{2, 2, 2}, []float64{1, 2, 2}
	for runs, awaits := range []bool{true, true, true, false} {
		st.times.Values, st.times.Referee = samples, referee[:runs]
		if st.awaitsReferee() != awaits || st.overruled() != "" {
			t.Errorf("after %d runs it awaits another: %v; %q", runs, st.awaitsReferee(), st.overruled())
		}
	}
}

func TestACaseWithMostOfItsSamplesIsNotGivenUp(t *testing.T) {
	plan := &results.Plan{Groups: []*results.PlannedGroup{{Steps: []*results.Step{stepOf("a", 1, 5)}}}}
	s := New(plan, Settings{Settings: results.Settings{BudgetSeconds: 20}}, &results.File{})
	var round Round
	for range 4 {
		round, _ = s.Next(Spare{100, 100})
		s.Record(round, []Result{{Time: 5}}, 5)
	}
	if dropped := s.Review(round, Spare{ForOthers: 0}).Dropped; len(dropped) > 0 {
		t.Errorf("it gave up %v", dropped)
	}
}

func TestBothBuildsOfACaseAreGivenUpTogether(t *testing.T) {
	quick, slow := stepOf("a", 1, 1), stepOf("a", 1, 5)
	quick.Build, slow.Build = "old", "new"
	plan := &results.Plan{Groups: []*results.PlannedGroup{{Steps: []*results.Step{quick, slow}}}}
	s := New(plan, Settings{Settings: results.Settings{BudgetSeconds: 100}}, &results.File{})
	round, _ := s.Next(Spare{10, 10})
	if dropped := s.Review(round, Spare{ForOthers: 10}).Dropped; len(dropped) != 2 {
		t.Errorf("it gave up %v", dropped)
	}
}

func TestOneQuickPoolDoesNotMakeAVariantEmpty(t *testing.T) {
	for inputs, want := range map[int]bool{0: true, 100: false} {
		st := takeUp(stepOf("a", 1, 1), nil)
		st.Pilot.Empty, st.Pilot.Timed, st.Pilot.Inputs, st.times.Values = 1, 9, inputs, []float64{1, 9, 9}
		if st.isAsQuickAsEmpty() != want {
			t.Errorf("with %d inputs it is not %v", inputs, want)
		}
	}
}
