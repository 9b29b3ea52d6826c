package runner

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"puzzlebench/bench/results"
)

// fakeMachine has a clock that only its children move.
type fakeMachine struct {
	clock time.Time
	cost  map[string]time.Duration
	// slowdown applies after the pilot; failAt ends the run at that child.
	slowdown         float64
	children, failAt int
	ran              map[string]int
}

func (m *fakeMachine) now() time.Time { return m.clock }

func (m *fakeMachine) execute(_ context.Context, req request) (got response, err error) {
	if m.children++; m.children == m.failAt {
		return got, context.Canceled
	}
	defer func() { m.clock = m.clock.Add(got.wall) }()
	got.wall = 5 * time.Millisecond
	for _, step := range req.steps {
		m.ran[step.Name]++
		cost, iterations := m.cost[step.Name], max(step.Iterations, 1)
		if step.Rounds > 1 && m.slowdown > 0 {
			cost = time.Duration(float64(cost) * m.slowdown)
		}
		for range step.Warmups + 1 {
			if cost*time.Duration(iterations) > req.deadline {
				got.wall, got.outcome = got.wall+req.deadline, results.Outcome{Kind: results.TimedOut, Reason: "timed out"}
				return got, nil
			}
			got.wall += cost * time.Duration(iterations)
			s, _ := parseSample(fmt.Sprintf("X %d %d ns/op", iterations, cost), "X")
			got.samples = append(got.samples, s)
		}
	}
	return got, nil
}

type world struct {
	*testing.T
	machine *fakeMachine
	target  Target
	dir     string
}

// newWorld has a linear, a quadratic and a cubic variant at sizes up to a million, in several workloads.
func newWorld(t *testing.T, workloads int) *world {
	w := &world{T: t, dir: t.TempDir(), machine: &fakeMachine{cost: map[string]time.Duration{}, ran: map[string]int{}}}
	for workload := range workloads {
		for size := 10.0; size <= 1e6; size *= 10 {
			for power, scale := range []float64{10, 1e-3, 1e-3} {
				name := fmt.Sprintf("W%d/power=%d/n=%.0f", workload, power+1, size)
				w.machine.cost[name] = time.Duration(100 + scale*math.Pow(size, float64(power+1)))
				w.target.Cases = append(w.target.Cases, Case{
					Name: name, Group: fmt.Sprint(workload, " ", size), Series: fmt.Sprint(workload, " ", power), Size: size,
					Baseline: power == 0, Essential: workload == 0 && size == 1e6 && power < 2,
				})
			}
		}
	}
	return w
}

func (w *world) run(settings results.Settings, resume bool) (wall time.Duration, cells map[string]*results.Cell, err error) {
	folder, err := results.OpenFolder(w.dir, resume)
	if err != nil {
		w.Fatal(err)
	}
	began := w.machine.clock
	s := newSession(w.target, folder, Options{Settings: settings, Started: began})
	s.machine = w.machine
	err = errors.Join(s.run(w.Context(), &results.Run{Format: results.Format, Settings: settings, Machine: results.Machine{Procs: 2}}), folder.Close())
	file, loadErr := results.Load(w.dir, nil)
	if loadErr != nil {
		w.Fatal(loadErr)
	}
	cells = map[string]*results.Cell{}
	for _, cell := range file.Cells {
		cells[cell.Name] = cell
	}
	return w.machine.clock.Sub(began), cells, err
}

func TestThePlanFitsTheBudgetAndKeepsItsMinimums(t *testing.T) {
	for _, budget := range []float64{40, 70, 100} {
		w := newWorld(t, 12)
		wall, cells, err := w.run(results.Settings{BudgetSeconds: budget}, false)
		if err != nil || wall.Seconds() > budget || wall.Seconds() < 0.8*budget {
			t.Errorf("a budget of %v s took %v: %v", budget, wall, err)
		}
		for _, c := range w.target.Cases {
			cell := cells[c.Name]
			if times := cell.Unit(results.TimeUnit); times == nil {
				if c.Essential || cell.Outcome.Cause() != "time budget" {
					t.Errorf("%s has no samples: %v", c.Name, cell.Outcome)
				}
			} else if n, slow := len(times.Values), w.machine.cost[c.Name] > slowIteration; slow && n != slowRounds || !slow && (n < fewestRounds || n > mostRounds) {
				t.Errorf("%s has %d samples", c.Name, n)
			} else if c.Baseline && len(cell.Control.Values) != n {
				t.Errorf("%s has %d controls for %d samples", c.Name, len(cell.Control.Values), n)
			}
			if w.machine.cost[c.Name] > time.Minute && w.machine.ran[c.Name] > 0 {
				t.Errorf("%s was run, though smaller sizes predict it", c.Name)
			}
		}
		if ran := w.machine.ran["W0/power=2/n=1000000"]; ran != 1+slowRounds {
			t.Errorf("a slow case ran %d times, want once for the pilot and once a round", ran)
		}
	}
}

func TestACurveThatOutrunsItsPredictionIsSkippedAndNotFailed(t *testing.T) {
	w := newWorld(t, 1)
	w.machine.cost["W0/power=3/n=1000"] = time.Hour
	wall, cells, err := w.run(results.Settings{BudgetSeconds: 30}, false)
	for _, name := range []string{"W0/power=3/n=1000", "W0/power=3/n=10000"} {
		if outcome := cells[name].Outcome; err != nil || outcome.Kind != results.Skipped || outcome.Cause() != "time budget" || wall > 30*time.Second {
			t.Errorf("%s: %v after %v: %v", name, outcome, wall, err)
		}
	}
}

func TestATooSmallBudgetSaysWhatIsNeeded(t *testing.T) {
	_, _, err := newWorld(t, 1).run(results.Settings{BudgetSeconds: 3}, false)
	var refusal *RefusalError
	if !errors.As(err, &refusal) {
		t.Fatalf("got %v", err)
	}
	_, rest, _ := strings.Cut(err.Error(), "at least ")
	needed, _ := time.ParseDuration(strings.Fields(rest)[0])
	if _, _, err := newWorld(t, 1).run(results.Settings{BudgetSeconds: needed.Seconds()}, false); err != nil {
		t.Errorf("the %v that it asked for is not enough: %v", needed, err)
	}
}

func TestASlowedMachineEndsEarlyToKeepTheBudget(t *testing.T) {
	w := newWorld(t, 12)
	w.machine.slowdown = 1.3
	if wall, _, err := w.run(results.Settings{BudgetSeconds: 100}, false); err != nil || wall > 103*time.Second {
		t.Errorf("took %v: %v", wall, err)
	}
}

func TestTheBudgetHoldsWhenTheMachineChangesSpeedAfterThePilot(t *testing.T) {
	for _, slowdown := range []float64{0.6, 0.7, 1.3, 1.7} {
		w := newWorld(t, 24)
		w.machine.slowdown = slowdown
		wall, _, err := w.run(results.Settings{BudgetSeconds: 100}, false)
		wall += time.Duration(len(w.target.Cases)) * reportPerCase // the budget covers the report too
		if err != nil || (wall-100*time.Second).Abs() > 10*time.Second {
			t.Errorf("at %v times the pilot's times it took %v: %v", slowdown, wall, err)
		}
	}
}

func TestResumingAtAnyChildLosesAndDoublesNothing(t *testing.T) {
	settings := results.Settings{BudgetSeconds: 100, Rounds: 4, Seed: 7}
	whole := newWorld(t, 1)
	_, want, _ := whole.run(settings, false)
	for failAt := 1; failAt < whole.machine.children; failAt += 2 {
		w := newWorld(t, 1)
		w.machine.failAt = failAt
		if _, _, err := w.run(settings, false); !errors.Is(err, context.Canceled) {
			t.Fatalf("child %d: %v", failAt, err)
		}
		_, got, err := w.run(settings, true)
		for name, cell := range want {
			if err != nil || got[name].Outcome != cell.Outcome || !slices.Equal(got[name].Control.Rounds, cell.Control.Rounds) ||
				cell.Outcome.Kind == "" && !slices.Equal(got[name].Unit(results.TimeUnit).Rounds, []int{1, 2, 3, 4}) {
				t.Fatalf("child %d: %s is %+v: %v", failAt, name, got[name], err)
			}
		}
	}
}

func TestEveryStepTakesEveryPositionEquallyOften(t *testing.T) {
	for n := 2; n <= 9; n++ {
		var steps []results.Step
		for i := range n {
			steps = append(steps, results.Step{Name: fmt.Sprint(i), Rounds: 2 * n, Warmups: 1})
		}
		plan, taken := &results.Plan{Groups: []results.PlannedGroup{{Steps: steps}}}, map[string]int{}
		for round := 1; round <= 2*n; round++ {
			for position, step := range schedule(plan, 3, round)[0] {
				if taken[fmt.Sprint(step.Name, "@", position)]++; taken[fmt.Sprint(step.Name, "@", position)] > 2 {
					t.Fatalf("of %d steps, %s is at position %d too often", n, step.Name, position)
				}
			}
		}
		if n > 4 && slices.Equal(schedule(plan, 3, 1)[0], schedule(plan, 4, 1)[0]) {
			t.Errorf("the seed does not change the order of %d steps", n)
		}
	}
}

func TestOneNoisyProbeDoesNotEndACurve(t *testing.T) {
	probed := func(size, nanoseconds float64) *estimate {
		return &estimate{Case: Case{Size: size}, perIteration: nanoseconds}
	}
	for spike := 1.0; spike <= 10; spike++ {
		if got := predict(Case{Size: 100}, []*estimate{probed(12, 1e5), probed(15, spike*1.25e5)}); got > time.Second/4 {
			t.Errorf("a linear curve with one probe %v times too slow is predicted to take %v", spike, got)
		}
	}
	if got := predict(Case{Size: 7}, []*estimate{probed(5, 1e7), probed(6, 1e8)}); got < time.Second/2 || got > 2*time.Second {
		t.Errorf("a curve that grows tenfold a step is predicted to take %v", got)
	}
}

func TestATightBudgetServesHeadlineCasesFirst(t *testing.T) {
	const dear = "W1/power=3/n=10000"
	for _, headline := range []bool{false, true} {
		w := newWorld(t, 30)
		w.target.Cases[slices.IndexFunc(w.target.Cases, func(c Case) bool { return c.Name == dear })].Headline = headline
		if _, cells, err := w.run(results.Settings{BudgetSeconds: 60}, false); err != nil || (len(cells[dear].Samples) > 0) != headline {
			t.Errorf("headline %v: %+v, %v", headline, cells[dear], err)
		}
	}
}

func TestATightBudgetThinsCurvesBeforeItShortensThem(t *testing.T) {
	w := newWorld(t, 60)
	w.target.Cases = slices.DeleteFunc(w.target.Cases, func(c Case) bool { return !c.Baseline })
	for i, c := range w.target.Cases {
		w.target.Cases[i].Coarse = c.Size == 10 || c.Size == 1e5
	}
	_, cells, err := w.run(results.Settings{BudgetSeconds: 60}, false)
	if err != nil || len(cells["W29/power=1/n=100000"].Samples) == 0 || len(cells["W29/power=1/n=10000"].Samples) > 0 {
		t.Errorf("got %+v, %+v, %v", cells["W29/power=1/n=100000"], cells["W29/power=1/n=10000"], err)
	}
}
