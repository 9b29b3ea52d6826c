package session

import (
	"bytes"
	"cmp"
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
	"sync"
	"testing"
	"time"

	"puzzlebench/internal/measure/driver"
	"puzzlebench/internal/measure/worker"
	"puzzlebench/internal/record"
	"puzzlebench/internal/stats"
	"puzzlebench/internal/store"
)

// behaviour is a fake benchmark: each turn costs once + n × each, and a process's first turn cold more.
type behaviour struct {
	each, once, cold time.Duration
	// untimed is spent with the timer stopped, in every iteration.
	untimed time.Duration
	// growth makes an iteration dearer for every other one.
	growth float64
	// bytes are allocated by each iteration. Every turn but each third then pays faults for taking its heap again.
	bytes  float64
	faults time.Duration
	// cooling is paid by a turn that follows another process's, unless it has a run-up or a lead-in.
	cooling time.Duration
	// failsAt is the process, from 1, in which it fails.
	failsAt int
}

// world is a machine with a clock that only its workers move.
type world struct {
	*testing.T
	dir    string
	cases  []Case
	driver worker.Driver

	mutex     sync.Mutex
	clock     time.Duration
	slowdown  float64
	benchmark map[string]behaviour
	started   map[string]int
	// glimpsed counts the relays of each case, outside the pilot.
	glimpsed map[string]int
	// latest took the latest turn.
	latest *fakeWorker
	// cancelAt interrupts the run at that turn.
	turns, cancelAt int
	cancel          func()
	// disturbAt is a turn that takes four times as long.
	disturbAt int
}

func (w *world) Now() time.Duration {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.clock
}

func (*world) core() int { return 1 }

func (*world) baton() (string, func()) { return "baton", func() {} }

func (w *world) start(spec worker.Spec) taker {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.started[spec.Name]++
	w.clock += 2 * time.Millisecond
	return &fakeWorker{world: w, spec: spec, number: w.started[spec.Name]}
}

func (*world) walk(context.Context, worker.Program, worker.Tour, worker.Limits) (worker.Sights, error) {
	return worker.Sights{}, nil
}

type fakeWorker struct {
	*world
	spec   worker.Spec
	number int
	warm   bool
	taken  int
}

func (*fakeWorker) Assign(worker.Spec)                   {}
func (*fakeWorker) Resident() uint64                     { return 0 }
func (*fakeWorker) Close(context.Context) record.Outcome { return record.Outcome{} }

func (f *fakeWorker) Take(ctx context.Context, turn worker.Turn) (worker.Sample, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.turns++
	if f.turns == f.cancelAt {
		f.cancel()
	}
	b, n := f.benchmark[f.spec.Name], max(turn.Iterations, 1)
	if turn.Relay.Laps > 0 {
		return f.glimpse(b, turn.Relay), nil
	}
	cost := func() time.Duration {
		return time.Duration(f.slowdown * (float64(b.once) + float64(n)*(float64(b.each)+b.growth*float64(n))))
	}
	for cost() < turn.Timed && n < mostIterations {
		n *= 2
	}
	timed := cost()
	f.clock += time.Duration(turn.LeadIn) * b.each
	f.taken++
	if f.taken%3 > 0 && turn.LeadIn < 2 {
		timed += b.faults
	}
	if f.latest != f && !turn.RunUp && turn.LeadIn == 0 {
		timed += b.cooling
	}
	f.latest = f
	if !f.warm {
		timed, f.warm = timed+b.cold, true
	}
	if f.turns == f.disturbAt {
		timed *= 4
	}
	wall := timed + time.Duration(n)*b.untimed
	f.clock += min(wall, f.spec.Deadline)
	switch {
	case ctx.Err() != nil:
		return worker.Sample{}, ctx.Err()
	case wall > f.spec.Deadline:
		return worker.Sample{}, &worker.Stopped{Outcome: record.Outcome{Kind: record.TimedOut, Reason: "timed out"}}
	case f.number == b.failsAt:
		return worker.Sample{}, &worker.Stopped{Outcome: record.Outcome{Kind: record.Failed, Reason: "failed"}}
	}
	values := []worker.Value{
		{Amount: float64(timed) / float64(n), Unit: worker.Nanoseconds},
		{Amount: b.bytes, Unit: worker.Bytes},
	}
	return worker.Sample{Iterations: n, Wall: wall, Values: values, Heap: driver.Heap{Runway: smallestHeap}}, nil
}

func (f *fakeWorker) glimpse(b behaviour, relay driver.Relay) worker.Sample {
	if relay.Baton != "" {
		f.glimpsed[f.spec.Name]++
	}
	one := time.Duration(f.slowdown * float64(b.once+time.Duration(relay.Iterations)*b.each))
	wall := one * time.Duration(relay.Laps+driver.ColdLaps)
	f.clock += wall
	times := slices.Repeat([]float64{float64(one) / float64(relay.Iterations)}, relay.Laps)
	return worker.Sample{Iterations: relay.Iterations, Wall: wall, Glimpses: times}
}

func newWorld(t *testing.T) *world {
	return &world{
		T:         t,
		dir:       t.TempDir(),
		slowdown:  1,
		driver:    worker.Repeating,
		benchmark: map[string]behaviour{},
		started:   map[string]int{},
		glimpsed:  map[string]int{},
	}
}

func (w *world) add(c Case, name string, b behaviour) {
	c.Key, c.Series = record.Key{Package: "p", Name: name, Procs: 2}, cmp.Or(c.Series, name)
	w.cases, w.benchmark[name] = append(w.cases, c), b
}

// addCurves adds a linear, a quadratic and a cubic variant at sizes up to a million, in several workloads.
func (w *world) addCurves(workloads int) *world {
	for workload := range workloads {
		for size := 10.0; size <= 1e6; size *= 10 {
			for power, scale := range []float64{10, 1e-3, 2e-4} {
				c := Case{
					Group: fmt.Sprint(workload, " ", size), Series: fmt.Sprint(workload, " ", power), Size: size,
					Essential: workload == 0 && size == 1e6 && power < 2,
				}
				w.add(c, fmt.Sprintf("W%d/power=%d/n=%.0f", workload, power+1, size),
					behaviour{each: time.Duration(100 + scale*math.Pow(size, float64(power+1)))})
			}
		}
	}
	return w
}

func (w *world) run(settings record.Settings, resume bool) (map[string]*record.Cell, error) {
	folder, err := store.OpenFolder(w.dir, resume)
	if err != nil {
		w.Fatal(err)
	}
	ctx, cancel := context.WithCancel(w.Context())
	defer cancel()
	w.clock, w.cancel = 0, cancel
	suite := Suite{
		Run: &record.Run{
			Format:   store.Format,
			Package:  "p",
			Settings: settings,
			Machine:  record.Machine{Procs: 2},
		},
		Programs: map[Source]*Programs{{Package: "p"}: {Program: worker.Program{Driver: w.driver}}},
		Cases:    w.cases,
	}
	err = errors.Join(run(ctx, suite, folder, Options{Settings: settings}, w), folder.Close())
	file, loadErr := store.Load(w.dir, nil)
	if loadErr != nil {
		w.Fatal(loadErr)
	}
	cells := map[string]*record.Cell{}
	for _, cell := range file.Cells {
		cells[cell.Name] = cell
	}
	return cells, err
}

func times(cell *record.Cell) *record.Samples {
	return cmp.Or(cell.Unit(record.TimeUnit), &record.Samples{})
}

func TestAFigureIsALongRunsOrCarriesACaution(t *testing.T) {
	const micro, milli = time.Microsecond, time.Millisecond
	for name, c := range map[string]struct {
		behaviour
		caution record.CautionKind
	}{
		"plain":            {behaviour: behaviour{each: 20}},
		"set-up":           {behaviour: behaviour{each: 20, once: 10 * milli}},
		"small set-up":     {behaviour: behaviour{each: 20, once: milli}},
		"lazy":             {behaviour: behaviour{each: 3, cold: 150 * milli}},
		"cold stack":       {behaviour: behaviour{each: 50 * milli, cold: 300 * milli}},
		"slow and cold":    {behaviour: behaviour{each: 300 * milli, cold: 300 * milli}},
		"stops its timer":  {behaviour: behaviour{each: 50, untimed: 90 * micro}},
		"faults":           {behaviour: behaviour{each: 3 * milli, bytes: 4 << 20, faults: 4 * milli}},
		"all garbage":      {behaviour{each: 150, bytes: 900}, record.CollectsOften},
		"no loop":          {behaviour{once: micro}, record.IgnoresN},
		"grows":            {behaviour{each: 5, growth: 0.1}, record.DependsOnN},
		"grows later":      {behaviour{each: 1000, growth: 0.02}, record.DependsOnN},
		"very slow set-up": {behaviour{each: 20, once: 600 * milli}, record.DependsOnN},
	} {
		w := newWorld(t)
		w.add(Case{}, "A", c.behaviour)
		cells, err := w.run(record.Settings{BudgetSeconds: 60}, false)
		got, values := cells["A"].Cautions, times(cells["A"]).Values
		if err != nil || len(values) < stats.FewestSamples || w.clock > time.Minute {
			t.Errorf("%s: %d samples in %v: %v", name, len(values), w.clock, err)
		} else if c.caution != "" && !record.HasCaution(cells["A"], c.caution) || c.caution == "" && len(got) > 0 {
			t.Errorf("%s has the cautions %v", name, got)
		} else if c.caution == "" && math.Abs(slices.Max(values)/c.each.Seconds()-1) > 0.12 {
			t.Errorf("%s reads %v s, not %v", name, values, c.each)
		}
		first, kept := cells["A"].Facts[record.FirstCallFact]
		if c.cold > c.each && (!kept || first < c.cold.Seconds()) {
			t.Errorf("%s: the first call took %v", name, first)
		}
	}
}

func TestASlowerMachineLosesSamplesAndNotPoints(t *testing.T) {
	for _, slowdown := range []float64{1, 1.9} {
		w := newWorld(t).addCurves(8)
		w.slowdown = slowdown
		cells, err := w.run(record.Settings{BudgetSeconds: 80}, false)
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
	cells, err := w.run(record.Settings{BudgetSeconds: 8}, false)
	measured := func(c Case) bool { return len(times(cells[c.Name]).Values) > 0 }
	first := slices.IndexFunc(w.cases, measured)
	if err != nil || first < 1 || slices.ContainsFunc(w.cases[first:], func(c Case) bool { return !measured(c) }) ||
		cells["C0"].Outcome != noTimeLeft {
		t.Errorf("the first case measured is number %d: %v", first, err)
	}
}

func TestATooSmallBudgetSaysWhatIsNeeded(t *testing.T) {
	_, err := newWorld(t).addCurves(1).run(record.Settings{BudgetSeconds: 3}, false)
	if _, refused := errors.AsType[*RefusalError](err); !refused {
		t.Fatalf("got %v", err)
	}
	_, rest, _ := strings.Cut(err.Error(), "at least ")
	needed, _ := time.ParseDuration(strings.Fields(rest)[0])
	if _, err := newWorld(t).addCurves(1).run(record.Settings{BudgetSeconds: needed.Seconds()}, false); err != nil {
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
	settings := record.Settings{BudgetSeconds: 100, Rounds: 4, Seed: 7}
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
	w, settings := twoGroups(t), record.Settings{BudgetSeconds: 100, Rounds: 20}
	w.benchmark["A/y"], w.cancelAt = behaviour{each: time.Millisecond, failsAt: 2}, 600
	_, _ = w.run(settings, false)
	cells, err := w.run(settings, true)
	if err != nil || w.started["A/y"] != 2 || cells["A/y"].Outcome.Kind != record.Failed ||
		len(times(cells["A/x"]).Values) != 20 {
		t.Errorf("it was started %d times: %v", w.started["A/y"], err)
	}
}

func TestAnEditedPlanIsRefusedAndChangesNothing(t *testing.T) {
	for _, field := range []string{"iterations", "warmups", "turns", "seconds", "glimpses", "glimpse_iterations"} {
		w, settings := twoGroups(t), record.Settings{BudgetSeconds: 100, Rounds: 2}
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
	var plans []*record.Plan
	for _, baseline := range []string{"x", "y"} {
		w := twoGroups(t)
		_, _ = w.run(record.Settings{BudgetSeconds: 10, Layout: record.Layout{Baseline: baseline}}, false)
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
		cells, err := w.run(record.Settings{BudgetSeconds: 10}, false)
		if values := times(cells["A"]).Values; err != nil || math.Abs(slices.Max(values)/b.each.Seconds()-1) > 1e-6 {
			t.Errorf("%+v reads %v: %v", b, values, err)
		}
	}
}

func TestACaseThatCoolsBesideItsPartnersReadsAsItDoesAlone(t *testing.T) {
	for _, kind := range []worker.Driver{worker.Repeating, worker.Continuous} {
		w := newWorld(t)
		w.driver = kind
		w.add(Case{}, "Cached", behaviour{each: 25 * time.Microsecond, cooling: 450 * time.Microsecond})
		w.add(Case{}, "Large", behaviour{each: 20 * time.Millisecond})
		cells, err := w.run(record.Settings{BudgetSeconds: 10}, false)
		if values := times(cells["Cached"]).Values; err != nil || math.Abs(slices.Max(values)/25e-6-1) > 1e-6 {
			t.Errorf("with driver %d it reads %v: %v", kind, values, err)
		}
	}
}

func TestAPackagesQuickAllocatorAndItsRivalUseTheirHeapsBeforeEachTurn(t *testing.T) {
	w := newWorld(t)
	w.add(Case{}, "Quick", behaviour{each: 500, bytes: 700, cooling: 800 * time.Microsecond})
	w.add(Case{}, "Rival", behaviour{each: 700, bytes: 700})
	w.add(Case{}, "Light", behaviour{each: 70_000, bytes: 700})
	cells, err := w.run(record.Settings{BudgetSeconds: 10}, false)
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
