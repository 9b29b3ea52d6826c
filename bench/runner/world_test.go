package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/bench/runner/worker"
)

// behaviour is a fake benchmark: each turn costs once + n × each, and a process's first turn cold more.
type behaviour struct {
	each, once, cold time.Duration
	// untimed is spent with the timer stopped, in every iteration.
	untimed time.Duration
	// setUp is spent before the timer starts, in every turn.
	setUp time.Duration
	// growth makes an iteration dearer for every other one.
	growth float64
	// bytes are allocated by each iteration. Every turn but each third then pays faults for taking its heap again.
	bytes  float64
	faults time.Duration
	// collection is paid for each whole heap that a turn goes through.
	collection time.Duration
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
	// disturbAt is a turn that takes four times as long, and stall more.
	disturbAt int
	stall     time.Duration
	// wait is how long a turn waits for its core, before its timer starts.
	wait func() time.Duration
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

func (*fakeWorker) Assign(worker.Spec)                    {}
func (*fakeWorker) Resident() uint64                      { return 0 }
func (*fakeWorker) Close(context.Context) results.Outcome { return results.Outcome{} }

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
	timed := cost() + b.collection*time.Duration(b.bytes*float64(n)/smallestHeap)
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
		timed = 4*timed + f.stall
	}
	wall := b.setUp + timed + time.Duration(n)*b.untimed + f.wait()
	f.clock += min(wall, f.spec.Deadline)
	switch {
	case ctx.Err() != nil:
		return worker.Sample{}, ctx.Err()
	case wall > f.spec.Deadline:
		return worker.Sample{}, &worker.Stopped{Outcome: results.Outcome{Kind: results.TimedOut, Reason: "timed out"}}
	case f.number == b.failsAt:
		return worker.Sample{}, &worker.Stopped{Outcome: results.Outcome{Kind: results.Failed, Reason: "failed"}}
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
		wait:      func() time.Duration { return 0 },
		driver:    worker.Repeating,
		benchmark: map[string]behaviour{},
		started:   map[string]int{},
		glimpsed:  map[string]int{},
	}
}

func (w *world) add(c Case, name string, b behaviour) {
	c.Key, c.Series = results.Key{Package: "p", Name: name, Procs: 2}, cmp.Or(c.Series, name)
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

func (w *world) run(settings results.Settings, resume bool) (map[string]*results.Cell, error) {
	folder, err := store.OpenFolder(w.dir, resume)
	if err != nil {
		w.Fatal(err)
	}
	ctx, cancel := context.WithCancel(w.Context())
	defer cancel()
	w.clock, w.cancel = 0, cancel
	suite := Suite{
		Run: &results.Run{
			Format:   store.Format,
			Package:  "p",
			Settings: settings,
			Machine:  results.Machine{Procs: 2},
		},
		Programs: map[Source]*Programs{{Package: "p"}: {Program: worker.Program{Driver: w.driver}}},
		Cases:    w.cases,
	}
	err = errors.Join(run(ctx, suite, folder, Options{Settings: settings}, w), folder.Close())
	file, loadErr := store.Load(w.dir, nil)
	if loadErr != nil {
		w.Fatal(loadErr)
	}
	cells := map[string]*results.Cell{}
	for _, cell := range file.Cells {
		cells[cell.Name] = cell
	}
	return cells, err
}

func times(cell *results.Cell) *results.Samples {
	return cmp.Or(cell.Unit(results.TimeUnit), &results.Samples{})
}
