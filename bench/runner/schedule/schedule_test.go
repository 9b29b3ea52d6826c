package schedule

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"puzzlebench/bench/results"
)

func planOf(groups ...[]string) *results.Plan {
	plan := &results.Plan{}
	for _, names := range groups {
		var g results.PlannedGroup
		for _, name := range names {
			g.Steps = append(g.Steps, results.Step{Name: name, Rounds: 1, Turns: 4, Seconds: 0.01, TurnSeconds: 0.001})
		}
		plan.Groups = append(plan.Groups, g)
	}
	return plan
}

// play runs a schedule to its end, and returns its rounds.
func play(s *Schedule, budget time.Duration, timeOf func(name string) float64) (rounds []Round) {
	for {
		round, more := s.Next(budget)
		if !more {
			return rounds
		}
		var taken []Result
		for _, step := range round.Steps {
			taken = append(taken, Result{Time: timeOf(step.Name)})
		}
		took := time.Duration(plannedSeconds(round.members) * float64(time.Second))
		s.Record(round, taken, took)
		rounds, budget = append(rounds, round), budget-took
	}
}

func TestEveryStepTakesEveryPositionEquallyOften(t *testing.T) {
	for n := 2; n <= 9; n++ {
		plan, taken := planOf(strings.Split("abcdefghi"[:n], "")), map[string]int{}
		for i := range plan.Groups[0].Steps {
			plan.Groups[0].Steps[i].Rounds = 2 * n
		}
		rounds := play(New(plan, results.Settings{Rounds: 2 * n, Seed: 3}, &results.File{}), 0,
			func(string) float64 { return 1 })
		for _, round := range rounds {
			for position, step := range round.Turns()[:n] {
				taken[fmt.Sprint(round.Steps[step].Name, position)]++
			}
		}
		counts := slices.Collect(maps.Values(taken))
		if len(rounds) != 2*n || slices.Min(counts) != 2 || slices.Max(counts) != 2 {
			t.Errorf("of %d steps in %d rounds: %v", n, len(rounds), taken)
		}
	}
}

func TestAShortCaseRunsOnBothSidesOfALongOne(t *testing.T) {
	if got := (Round{Steps: []results.Step{{Turns: 1}, {Turns: 4}}}).Turns(); !slices.Equal(got, []int{1, 1, 0, 1, 1}) {
		t.Errorf("got %v", got)
	}
}

func TestTimeGoesWhereTheDoubtIs(t *testing.T) {
	rng, counts := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	s := New(planOf([]string{"clear", "twice"}, []string{"noisy", "noisy too"}), results.Settings{}, &results.File{})
	play(s, time.Second, func(name string) float64 {
		counts[name]++
		if strings.HasPrefix(name, "noisy") {
			return math.Exp(0.2 * rng.NormFloat64())
		}
		return map[string]float64{"clear": 1, "twice": 2}[name] * math.Exp(0.002*rng.NormFloat64())
	})
	if counts["clear"] != 6 || counts["noisy"] < 40 || counts["noisy"]+counts["clear"] > 50 {
		t.Errorf("a second for 50 rounds went to %v", counts)
	}
}

func TestOwedRoundsAreRunWithTheirPartnersWhateverTheBudget(t *testing.T) {
	plan := planOf([]string{"slow", "quick"}, []string{"other"})
	plan.Groups[0].Steps[0] = results.Step{Name: "slow", Rounds: 6, Turns: 1, Seconds: 10, TurnSeconds: 10}
	counts := map[string]int{}
	play(New(plan, results.Settings{}, &results.File{}), time.Second,
		func(name string) float64 { counts[name]++; return 1 })
	if !maps.Equal(counts, map[string]int{"slow": 6, "quick": 6, "other": 1}) {
		t.Errorf("got %v", counts)
	}
}

func TestAShortBudgetFavoursTheHeadlines(t *testing.T) {
	for budget, want := range map[time.Duration]map[string]int{
		245 * time.Millisecond: {"head": 6, "side": 1, "slow": 1},
		765 * time.Millisecond: {"head": 32, "side": 6, "slow": 1},
	} {
		plan := planOf([]string{"head", "head too"}, []string{"side"}, []string{"slow"})
		plan.Groups[0].Headline = true
		plan.Groups[0].Steps[0].Focus, plan.Groups[0].Steps[1].Focus = true, true
		plan.Groups[2].Steps[0] = results.Step{Name: "slow", Rounds: 1, Turns: 1, Seconds: 0.06, TurnSeconds: 0.05}
		plan.Groups[1].Steps[0].Seconds = map[bool]float64{true: 0.06, false: 0.01}[want["side"] == 1]
		counts := map[string]int{}
		play(New(plan, results.Settings{}, &results.File{}), budget, func(name string) float64 {
			counts[name]++
			if name == "head" { // it never gets sharp
				return float64(1 + counts[name]%2)
			}
			return 1
		})
		if delete(counts, "head too"); !maps.Equal(counts, want) {
			t.Errorf("%v went to %v", budget, counts)
		}
	}
}

func TestLeadingCurvesGetTheirIntervalsFirst(t *testing.T) {
	plan, counts := planOf([]string{"side"}, []string{"leading"}), map[string]int{}
	plan.Groups[1].Leading = true
	play(New(plan, results.Settings{}, &results.File{}), 85*time.Millisecond,
		func(name string) float64 { counts[name]++; return 1 })
	if !maps.Equal(counts, map[string]int{"leading": 6, "side": 2}) {
		t.Errorf("got %v", counts)
	}
}

func TestRoundsOfDifferentGroupsNeverShareANumber(t *testing.T) {
	rounds := play(New(planOf([]string{"small"}, []string{"large"}), results.Settings{}, &results.File{}), time.Second,
		func(string) float64 { return 1 })
	numbers := map[int]bool{}
	for _, round := range rounds {
		numbers[round.Number] = true
	}
	if len(rounds) < 12 || len(numbers) != len(rounds) {
		t.Errorf("%d rounds have %d numbers", len(rounds), len(numbers))
	}
}

func TestASharpHeadlineLeavesItsTimeToTheOthers(t *testing.T) {
	plan, counts := planOf([]string{"head", "head too"}, []string{"side"}), map[string]int{}
	plan.Groups[0].Headline = true
	plan.Groups[0].Steps[0].Focus, plan.Groups[0].Steps[1].Focus = true, true
	play(New(plan, results.Settings{}, &results.File{}), 305*time.Millisecond, func(name string) float64 {
		counts[name]++
		return 1
	})
	if counts["head"] != 12 || counts["side"] != 6 {
		t.Errorf("got %v", counts)
	}
}

func TestStepsWithLikeGlimpsesShareARelay(t *testing.T) {
	short, long := results.Step{Glimpses: 20, Glimpse: 1}, results.Step{Glimpses: 20, Glimpse: 8}
	alone := results.Step{Glimpses: 9, Glimpse: 1}
	got := Round{Steps: []results.Step{long, short, {}, alone, short, long, {}}}.Relays()
	if fmt.Sprint(got) != "[[0 5] [1 4]]" {
		t.Errorf("got %v", got)
	}
}

func TestAShortBudgetFinishesMostGroupsUnlessTheyAreOfLayouts(t *testing.T) {
	for layouts, want := range map[int]map[string]int{
		0:  {"a": 6, "b": 6, "c": 6, "dear": 2},
		16: {"a": 4, "b": 4, "c": 4, "dear": 4},
	} {
		plan, counts := planOf([]string{"a"}, []string{"dear"}, []string{"b"}, []string{"c"}), map[string]int{}
		plan.Groups[1].Steps[0].Seconds = 0.03
		play(New(plan, results.Settings{Layouts: layouts}, &results.File{}), 245*time.Millisecond,
			func(name string) float64 { counts[name]++; return 1 })
		if !maps.Equal(counts, want) {
			t.Errorf("with %d layouts: %v", layouts, counts)
		}
	}
}

func TestSpareTimeGoesToAControlThatWouldSetTheFloor(t *testing.T) {
	plan := planOf([]string{"head", "head too"}, []string{"noisy", "noisy"})
	plan.Groups[0].Headline, plan.Groups[1].Steps[1].Control = true, true
	rng, counts := rand.New(rand.NewPCG(1, 1)), map[string]int{}
	play(New(plan, results.Settings{}, &results.File{}), 800*time.Millisecond, func(name string) float64 {
		counts[name]++
		if name == "noisy" {
			return math.Exp(0.2 * rng.NormFloat64())
		}
		return math.Exp(0.05 * rng.NormFloat64())
	})
	if counts["noisy"]/2 <= counts["head"] {
		t.Errorf("got %v", counts)
	}
}

func TestAComparisonOfBuildsGivesItsCasesEqualRights(t *testing.T) {
	for _, turn := range []float64{0.001, 0.05} {
		plan := planOf([]string{"head", "head"}, []string{"side", "side"})
		plan.Groups[0].Headline = true
		for _, g := range plan.Groups {
			g.Steps[0].Build, g.Steps[1].Build = "old", "new"
			g.Steps[0].TurnSeconds, g.Steps[1].TurnSeconds = turn, turn
		}
		rng, rounds := rand.New(rand.NewPCG(1, 1)), map[string]int{}
		s := New(plan, results.Settings{Layouts: 12}, &results.File{})
		for _, round := range play(s, time.Second, func(string) float64 { return math.Exp(rng.NormFloat64()) }) {
			rounds[round.Steps[0].Name]++
		}
		if max(rounds["head"]-rounds["side"], rounds["side"]-rounds["head"]) > 2 {
			t.Errorf("with turns of %v s, the rounds were %v", turn, rounds)
		}
	}
}

func TestARunPassesItsBudgetALittleOnlyToFinishAnInterval(t *testing.T) {
	// Of a budget of a second, the pilot has left so much for two groups that need 60 ms each.
	for left, want := range map[time.Duration]int{
		5 * time.Millisecond:   2,
		95 * time.Millisecond:  12,
		115 * time.Millisecond: 12,
		155 * time.Millisecond: 15,
	} {
		plan := planOf([]string{"a", "a too"}, []string{"b", "b too"})
		for _, g := range plan.Groups {
			g.Steps[0].Seconds, g.Steps[1].Seconds = 0.005, 0.005
		}
		random := rand.New(rand.NewPCG(1, 2))
		noisy := func(string) float64 { return 1 + random.Float64() }
		rounds := play(New(plan, results.Settings{BudgetSeconds: 1}, &results.File{}), left, noisy)
		if len(rounds) != want {
			t.Errorf("%v went to %d rounds, want %d", left, len(rounds), want)
		}
	}
}
