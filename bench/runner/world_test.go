package runner

import (
	"context"
	"errors"
	"math"
	"testing"
	"time"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/bench/runner/worker"
)

// behaviour is a fake benchmark. Its times are in seconds.
type behaviour struct {
	call float64
	// first is what a process's first call takes more, and setUp what comes before the loop.
	first, setUp float64
	// Every period calls, it takes rare seconds and slab bytes more.
	period     int
	rare, slab float64
	// growth is what each call takes more for every iteration of the run.
	growth float64
	// chill slows its turns by a factor if they are shorter than warm.
	chill, warm float64
	// plain has no loop that the driver can meet, so its set-up is in the timer. ignoresN has no loop at all.
	plain, ignoresN bool
	// empty is a loop whose work the compiler has dropped.
	empty     bool
	exclusive bool // it holds a port
	hangs     bool
	resident  uint64
	// failsAt is the process, from 1, in which it fails.
	failsAt int
}

// world is a machine with a clock that only its processes move.
type world struct {
	*testing.T
	dir       string
	cases     []results.Case
	benchmark map[string]behaviour
	options   Options

	clock   float64
	started map[string]int
	// latest is what the last process was asked.
	latest driver.Request
	// slowdown, if set, is how much slower the machine is at a time.
	slowdown func(clock float64) float64
	// mostLive is the most memory that processes held together, and cancelAt the run that is interrupted.
	mostLive       uint64
	runs, cancelAt int
	cancel         func()
}

func newWorld(t *testing.T) *world {
	return &world{T: t, dir: t.TempDir(), benchmark: map[string]behaviour{}, started: map[string]int{}}
}

// add gives a case a series of its own unless it has a size.
func (w *world) add(group, name string, size float64, b behaviour) {
	c := results.Case{Key: results.Key{Package: "p", Name: name, Procs: 1}, Group: group, Series: name, Seen: 1}
	if c.Size = size; size > 0 {
		c.Series = name[:1]
	}
	w.cases, w.benchmark[name] = append(w.cases, c), b
}

func (w *world) Now() time.Duration { return duration(w.clock) }

func (*world) walk(context.Context, worker.Program, worker.Tour, worker.Limits) (worker.Sights, error) {
	return worker.Sights{}, nil
}

func (w *world) run(ctx context.Context, jobs []worker.Job, limits worker.Limits) (taken []worker.Result, _ error) {
	if w.runs++; w.runs == w.cancelAt {
		w.cancel()
	}
	live := uint64(0)
	for i, job := range jobs {
		w.started[job.Name]++
		w.latest = job.Request
		b := w.benchmark[job.Name]
		result := w.sample(job, b)
		switch {
		case b.hangs || result.Process > limits.Deadline:
			result = worker.Result{Outcome: results.Outcome{Kind: results.TimedOut, Reason: "timed out"}}
			result.Process = limits.Deadline
		case b.exclusive && i > 0, b.failsAt == w.started[job.Name]:
			result.Outcome = results.Outcome{Kind: results.Failed, Reason: "failed: on purpose"}
		}
		w.clock, live, taken = w.clock+result.Process.Seconds(), live+b.resident, append(taken, result)
	}
	w.mostLive = max(w.mostLive, live)
	return taken, ctx.Err()
}

func (w *world) sample(job worker.Job, b behaviour) (result worker.Result) {
	r, speed := job.Request, 1.0
	if w.slowdown != nil {
		speed = w.slowdown(w.clock)
	}
	count := float64(r.Count)
	call := (b.call + b.growth*float64(r.Total())) * speed * (1 + 0.002*math.Sin(float64(w.started[job.Name]*len(job.Name))))
	pace := call
	if r.Way == driver.Paused && count*call/float64(r.Turns) < b.warm {
		pace *= b.chill
	}
	timed, bytes := count*pace, 0.0
	if b.ignoresN {
		timed = call
	}
	if b.period > 0 {
		events := float64((r.Warmup+r.Count)/b.period - r.Warmup/b.period)
		timed, bytes = timed+events*b.rare, events*b.slab
	}
	result.Wall = duration(timed + b.setUp + b.first + float64(r.Warmup+r.Stretch)*call)
	if r.Warmup == 0 && !job.Twice {
		timed += b.first
	}
	if b.plain || b.ignoresN {
		timed += b.setUp
	} else if r.Way != driver.Plain {
		result.Report = driver.Report{Loop: driver.Looping, Regular: r.Way != driver.Bare, Iterations: r.Count}
		result.Report.Timed, result.Report.Elapsed = duration(timed), duration(timed)
		result.Report.Wall, result.Report.CPU = duration(timed), duration(timed)
		if result.Report.Runway, result.Report.TurnPace = 4<<20, pace; r.Stretch > 0 {
			result.Report.StretchPace = call
		}
		if b.empty {
			result.Report.Empty = 1e9 * b.call
		}
	}
	result.Iterations, result.Process, result.Resident = r.Count, result.Wall+2*time.Millisecond, b.resident
	result.Values = []worker.Value{
		{Amount: math.Round(1e9*timed) / count, Unit: worker.Nanoseconds},
		{Amount: math.Round(bytes / count), Unit: worker.Bytes},
	}
	return result
}

// measure runs or resumes, and returns the cells by name.
func (w *world) measure(budget float64, resume bool) (map[string]*results.Cell, error) {
	w.Helper()
	folder, err := store.OpenFolder(w.dir, resume)
	if err != nil {
		w.Fatal(err)
	}
	ctx, cancel := context.WithCancel(w.Context())
	defer cancel()
	w.cancel, w.clock, w.options.BudgetSeconds = cancel, 0, budget
	suite := Suite{
		Run: &results.Run{
			Format:   store.Format,
			Package:  "p",
			Machine:  results.Machine{Procs: 1},
			Settings: w.options.Settings.Settings,
		},
		Programs: map[Source]*Programs{{Package: "p"}: {}}, Cases: w.cases,
	}
	err = errors.Join(run(ctx, suite, folder, w.options, w), folder.Close())
	cells := map[string]*results.Cell{}
	if file, loadErr := store.Load(w.dir, nil); loadErr == nil {
		for _, cell := range file.Cells {
			cells[cell.Name] = cell
		}
	}
	return cells, err
}

func (w *world) mustMeasure(budget float64) map[string]*results.Cell {
	w.Helper()
	cells, err := w.measure(budget, false)
	if err != nil {
		w.Fatal(err)
	}
	return cells
}

func times(cell *results.Cell) *results.Samples { return cell.Ensure(results.TimeUnit) }
