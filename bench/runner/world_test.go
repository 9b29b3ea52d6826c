package runner

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/bench/runner/schedule"
	"puzzlebench/bench/runner/worker"
)

// behaviour is a fake benchmark. Its times are in seconds.
type behaviour struct {
	call, bytes, allocations float64
	// first is what a process's first call computes more, and drains what that of each call of the benchmark does.
	first, drains float64
	// setUp comes before the loop, inside the timer unless that is reset. It allocates setUpBytes.
	setUp, setUpBytes float64
	resets            bool
	// untimed is what each call takes more with the timer stopped.
	untimed float64
	// Every period calls, it takes rare seconds and slab bytes more.
	period     int
	rare, slab float64
	// growth is what each call takes more for every iteration of the run.
	growth float64
	// paused multiplies its time beside rivals. The copy of its loop allocates escapes more.
	paused, escapes float64
	// plain has no loop that the driver can meet. ignoresN has no loop at all. empty's work was dropped by the compiler.
	plain, ignoresN, empty bool
	goroutines             bool
	// scatter is how far its time varies from process to process on several cores.
	scatter   float64
	exclusive bool // it holds a port
	hangs     bool
	resident  uint64
	peak      int
	// firstDraw multiplies its bytes on the inputs of the first round.
	firstDraw float64
	// afterOthers multiplies its time in a process in which others have run. Its first call makes firstAllocations.
	afterOthers      float64
	firstAllocations int
	// failsAt is the process, from 1, in which it fails.
	failsAt int
}

// world is a machine with a clock that only its processes move.
type world struct {
	*testing.T
	dir       string
	cases     []results.Case
	benchmark map[string]behaviour // by build and name
	options   Options
	problems  []results.Problem
	cpu       []int
	procs     int

	clock   float64
	started map[string]int
	jobs    []worker.Job
	// slowdown, if set, is how much slower the machine is at a time.
	slowdown func(clock float64) float64
	// stalls, if set, reports whether the machine stands still early in a process.
	stalls func(process int) bool
	// mostLive is the most memory that processes held together, and cancelAt the run that is interrupted.
	mostLive       uint64
	runs, cancelAt int
	cancel         func()
}

func newWorld(t *testing.T) *world {
	return &world{T: t, dir: t.TempDir(), benchmark: map[string]behaviour{}, started: map[string]int{}, procs: 1}
}

// add gives a case a series of its own unless it has a size.
func (w *world) add(group, name string, size float64, b behaviour) { w.addIn("", group, name, size, b) }

func (w *world) addIn(build, group, name string, size float64, b behaviour) {
	key := results.Key{Build: build, Package: "p", Name: name, Procs: w.procs}
	c := results.Case{Key: key, Group: group, Series: name, Seen: 1}
	if c.Size = size; size > 0 {
		c.Series = name[:1]
	}
	w.cases, w.benchmark[build+name] = append(w.cases, c), b
}

// declare makes all cases so far those of a problem.
func (w *world) declare() {
	problem := results.Problem{Function: "P"}
	for i, c := range w.cases {
		w.cases[i].Problem, w.cases[i].Variant = "P", c.Series
		problem.Variants = append(problem.Variants, results.Variant{Name: c.Series, Role: results.Ranked})
	}
	w.problems = []results.Problem{problem}
}

func (w *world) Now() time.Duration { return duration(w.clock) }

// runAll runs some cases after one another.
func (w *world) runAll(
	_ context.Context,
	_ worker.Program,
	s worker.Selection,
	_ worker.Limits,
) (worker.Output, error) {
	var output worker.Output
	for _, c := range w.cases {
		if b := w.benchmark[c.Build+c.Name]; b.afterOthers > 0 && strings.Contains(s.Bench, worker.Pattern(c.Name)) {
			if strings.Contains(s.Bench, "|") {
				b.call *= b.afterOthers
			}
			values := []worker.Value{{Amount: 1e9 * b.call, Unit: worker.Nanoseconds}}
			output.Found = append(output.Found, worker.Found{Name: c.Name, Sample: worker.Sample{Values: values}})
		}
	}
	return output, nil
}

func (w *world) run(ctx context.Context, jobs []worker.Job, limits worker.Limits) (taken []worker.Result, _ error) {
	if w.runs++; w.runs == w.cancelAt {
		w.cancel()
	}
	live := uint64(0)
	for i, job := range jobs {
		id := job.Dir + job.Name
		w.started[id]++
		w.jobs = append(w.jobs, job)
		b := w.benchmark[id]
		result := w.sample(job, b)
		took, deadline := result.Wall, limits.Deadline
		if limits.First > 0 && len(result.Reports) < 2 {
			deadline = limits.First
		}
		switch {
		case b.hangs || took > deadline:
			result = worker.Result{Outcome: results.Outcome{Kind: results.TimedOut, Reason: "timed out"}}
			took = deadline
		case b.exclusive && i > 0, b.failsAt == w.started[id]:
			result = worker.Result{Outcome: results.Outcome{Kind: results.Failed, Reason: "failed: on purpose"}}
		}
		w.clock, live, taken = w.clock+took.Seconds(), live+b.resident, append(taken, result)
	}
	w.mostLive = max(w.mostLive, live)
	return taken, ctx.Err()
}

// process is a fake benchmark as it runs.
type process struct {
	behaviour
	// speed multiplies its times, and stall is added to the next.
	speed, stall float64
	wall, cpu    float64
}

// loop runs some iterations of a run of total, and returns their time and bytes.
func (p *process) loop(from, to, total float64) (timed, bytes float64) {
	work := (to - from) * (p.call + p.growth*total)
	if bytes = (to - from) * p.bytes; p.ignoresN {
		work = p.call
	}
	if p.period > 0 {
		events := math.Floor(to/float64(p.period)) - math.Floor(from/float64(p.period))
		work, bytes = work+events*p.rare, bytes+events*p.slab
	}
	if from == 0 && to > 0 {
		work, p.first = work+p.first+p.drains, 0
	}
	timed = work * p.speed
	if to > 1 {
		timed, p.stall = timed+p.stall, 0
	}
	p.wall, p.cpu = p.wall+timed+(to-from)*p.untimed, p.cpu+work
	return timed, bytes
}

// runN is package testing's.
func (p *process) runN(count float64) (timed, bytes float64) {
	timed, bytes = p.loop(0, count, count)
	if p.wall += p.setUp; !p.resets {
		timed, bytes = timed+p.setUp, bytes+p.setUpBytes
	}
	return timed, bytes
}

func (p *process) asGoTestDoes(benchtime string) (count, timed, bytes float64) {
	fixed, length, _ := ParseBenchtime(benchtime)
	count = 1
	if timed, bytes = p.runN(1); fixed > 1 {
		count = float64(fixed)
		timed, bytes = p.runN(count)
	}
	for timed < length.Seconds() && count < schedule.MostIterations {
		count = min(max(math.Floor(min(1.2*length.Seconds()*count/timed, 100*count)), count+1), schedule.MostIterations)
		timed, bytes = p.runN(count)
	}
	return count, timed, bytes
}

func (w *world) sample(job worker.Job, b behaviour) (result worker.Result) {
	r, nth := job.Request, w.started[job.Dir+job.Name]
	wobble := math.Sin(float64(nth*nth*(len(job.Name)+len(job.Dir))) + float64(job.Name[0]))
	if r.Draw == 1 {
		b.bytes *= cmp.Or(b.firstDraw, 1)
	}
	p := &process{behaviour: b, speed: 1 + 0.002*wobble, wall: 0.002, cpu: 0.002}
	if job.Procs > 1 {
		p.speed *= 1 + b.scatter*wobble
	}
	if w.slowdown != nil {
		p.speed *= w.slowdown(w.clock)
	}
	if w.stalls != nil && w.stalls(len(w.jobs)) {
		p.stall = 0.03
	}
	if r.Way == driver.Paused {
		p.speed *= cmp.Or(b.paused, 1)
	}
	if r.Way != "" && job.Binary != "driven" {
		w.Errorf("%s was driven in %s", job.Name, job.Binary)
	}
	var count, timed, bytes float64
	if r.Way == "" || b.plain || b.ignoresN {
		count, timed, bytes = p.asGoTestDoes(cmp.Or(job.Benchtime, worker.Times(r.Total())))
	} else {
		count, b.allocations = float64(r.Count), b.allocations+b.escapes
		for range max(job.Repeats, 1) {
			p.wall += 2 * b.setUp
			p.loop(0, float64(r.Warmup), float64(r.Total()))
			timed, bytes = p.loop(float64(r.Warmup), float64(r.Total()), float64(r.Total()))
			result.Reports = append(result.Reports, w.report(job, b, timed, timed/p.speed))
		}
		for isFirst := r.Steady > 0; isFirst || timed < r.Steady.Seconds()/2; isFirst = false {
			count = math.Ceil(count * r.Steady.Seconds() / timed)
			job.Request.Count = int(count)
			timed, bytes = p.loop(1, 1+count, 1+count)
			result.Reports = append(result.Reports, w.report(job, b, timed, timed/p.speed))
		}
		result.Report = result.Reports[len(result.Reports)-1]
	}
	result.Iterations, result.Resident = int(count), b.resident
	result.Wall, result.CPU = duration(p.wall), duration(p.cpu)
	result.Values = []worker.Value{
		{Amount: 1e9 * timed / count, Unit: worker.Nanoseconds},
		{Amount: math.Floor(bytes / count), Unit: worker.Bytes},
		{Amount: b.allocations, Unit: worker.Allocations},
	}
	return result
}

func (w *world) report(job worker.Job, b behaviour, timed, cpu float64) driver.Report {
	report := driver.Report{Loop: driver.Looping, Regular: true, Iterations: job.Request.Count}
	report.Timed, report.Wall, report.CPU = duration(timed), duration(timed), duration(cpu)
	report.Runway, report.Collection, report.Company = 4<<20, 200*time.Microsecond, b.goroutines
	if len(w.problems) > 0 {
		report.Loop, report.Inputs, report.Peak = driver.Tasked, 1, b.peak
	}
	if job.Request.Warmup == 0 {
		report.Allocations = b.firstAllocations
	}
	if b.empty {
		report.Empty = 0.3
	}
	return report
}

// measure runs or resumes, and returns the cells by build and name.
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
			Format: store.Format, Package: "p", Machine: results.Machine{Procs: w.procs}, Problems: w.problems,
			Settings: w.options.Settings.Settings, Invocation: results.Invocation{CPU: w.cpu},
		},
		Programs: map[Source]*Programs{}, Cases: w.cases,
	}
	for _, c := range w.cases {
		program := worker.Program{Binary: "driven", Dir: c.Build}
		suite.Programs[SourceOf(c.Key)] = &Programs{Program: program, Unchanged: "unchanged"}
	}
	err = errors.Join(run(ctx, suite, folder, w.options, w), folder.Close())
	cells := map[string]*results.Cell{}
	if file, loadErr := store.Load(w.dir, nil); loadErr == nil {
		for _, cell := range file.Cells {
			cells[cell.Config.Build+cell.Name] = cell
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

// step returns a case as run.json has it.
func (w *world) step(id string) *results.Step {
	w.Helper()
	run, err := store.ReadRun(w.dir)
	if err != nil {
		w.Fatal(err)
	}
	for _, group := range run.Plan.Groups {
		for _, step := range group.Steps {
			if step.Build+step.Name == id {
				return step
			}
		}
	}
	w.Fatalf("the plan lacks %s", id)
	return nil
}

func times(cell *results.Cell) *results.Samples { return cell.Ensure(results.TimeUnit) }
