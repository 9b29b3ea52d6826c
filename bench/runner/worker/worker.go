// Package worker is the only one that knows how a benchmark process is spoken to.
//
// A [Worker] is one live process: ask it for a turn, and get a [Sample] or a
// [Stopped] error. Keeping the process alive lets cases take turns of about a
// millisecond, so that they all meet the same noise. A binary without the driver
// gets a fresh process for every turn instead.
package worker

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/host"
	"puzzlebench/bench/results"
)

// Program is a test binary and how to run it.
type Program struct {
	Binary, Dir string
	Env, Args   []string
	// Driver is set by [Program.Probe].
	Driver Driver
}

// Driver is how a binary takes turns.
type Driver int

// The kinds of driver.
const (
	NoDriver Driver = iota
	// Repeating runs the benchmark's function anew for each turn, after a forced collection.
	Repeating
	// Continuous takes slices of one long loop, and can change its case.
	Continuous
)

// Spec is what a worker is started with.
type Spec struct {
	Program
	Name  string
	Procs int
	// CaseEnv is added to the program's environment.
	CaseEnv []string
	// KeepHeap has the runtime hold on to freed pages.
	KeepHeap bool
	// Profile, if it has a path, is written when the worker is closed.
	Profile driver.Profile
	Limits
}

// Turn is what a worker is asked for: so many iterations or, if Timed is set, a ramp up to that time as in go test.
type Turn struct {
	Iterations int
	Timed      time.Duration
	Inspect    bool
	// Relay, if it has laps, asks for glimpses instead.
	Relay driver.Relay
	// LeadIn is the iterations to run first, untimed. A [Repeating] driver takes them as a turn of their own.
	LeadIn int
	// RunUp asks for a [driver.RunUp] first.
	RunUp bool
	// Touch is the bytes of heap to take from the system first.
	Touch int
	// Core is where it should start, as [host.Core] counts them; 0 is anywhere.
	Core int
}

func (t Turn) benchtime() string {
	if t.Timed > 0 {
		return t.Timed.String()
	}
	return strconv.Itoa(t.Iterations) + "x"
}

// Worker measures one case.
type Worker struct {
	spec    Spec
	process *process // nil until the first turn
	token   string
	trouble trouble
	// idle is the CPU time that the process had used before its first turn.
	idle time.Duration
}

// New returns a worker, whose process starts with its first turn.
func New(spec Spec) *Worker { return &Worker{spec: spec, token: "puzzlebench-" + rand.Text()} }

// Assign gives a worker with a [Continuous] driver another case of the same program.
func (w *Worker) Assign(spec Spec) { w.spec = spec }

func (s Spec) env() []string {
	if !s.KeepHeap {
		return s.CaseEnv
	}
	settings := os.Getenv("GODEBUG")
	for _, variable := range s.Env {
		if value, found := strings.CutPrefix(variable, "GODEBUG="); found {
			settings = value
		}
	}
	return append(slices.Clone(s.CaseEnv), strings.TrimSuffix("GODEBUG=madvdontneed=0,"+settings, ","))
}

// Probe starts the binary once, to see that it runs and which driver it has.
func (p *Program) Probe(ctx context.Context, limits Limits) error {
	w := New(Spec{Program: *p, Limits: limits})
	if err := w.start(); err != nil {
		return err
	}
	var said []string
	greeting, greeted := w.reply(ctx, func(line string) { said = append(said, line) })
	switch {
	case greeted && greeting.Continuous:
		p.Driver = Continuous
	case greeted:
		p.Driver = Repeating
	case ctx.Err() != nil:
		return ctx.Err()
	case !w.process.cmd.ProcessState.Success():
		const most = 12
		why := cmp.Or(w.process.killed.Reason, w.process.cmd.ProcessState.String())
		return fmt.Errorf("the test binary ended before any benchmark ran (%s):\n%s",
			why, strings.Join(said[:min(len(said), most)], "\n"))
	}
	w.Close(ctx)
	return nil
}

func (w *Worker) start(args ...string) (err error) {
	env := append(w.spec.env(), driver.TokenVariable+"="+w.token)
	w.process, err = w.spec.start(w.spec.Procs, env, append(args, "-test.run=^"+driver.TestName+"$")...)
	return err
}

func (w *Worker) reply(ctx context.Context, other func(line string)) (reply driver.Reply, ok bool) {
	ok = w.process.await(ctx, w.spec.Limits, func(line string) reading {
		if text, ours := strings.CutPrefix(line, w.token); ours && json.Unmarshal([]byte(text), &reply) == nil {
			return done
		}
		other(line)
		return noise
	})
	return reply, ok
}

// Take runs one turn. The error is a [*Stopped] if the case is to blame.
func (w *Worker) Take(ctx context.Context, turn Turn) (Sample, error) {
	if w.spec.Driver == NoDriver {
		return w.takeAlone(ctx, turn)
	}
	if turn.LeadIn > 0 && w.spec.Driver == Repeating {
		if _, err := w.Take(ctx, Turn{Iterations: turn.LeadIn, Timed: turn.Timed, Core: turn.Core}); err != nil {
			return Sample{}, err
		}
	}
	request := driver.Request{
		Name: w.spec.Name, Pattern: Pattern(w.spec.Name), Env: w.spec.CaseEnv, Profile: w.spec.Profile,
		Benchtime: turn.benchtime(), Inspect: turn.Inspect, Relay: turn.Relay, Core: turn.Core,
		Touch: turn.Touch, LeadIn: turn.LeadIn,
	}
	if turn.RunUp {
		request.RunUp = turn.Iterations
	}
	w.trouble = trouble{}
	if w.process == nil {
		// A TestMain may look at -test.bench to see whether it must prepare for benchmarks.
		if err := w.start("-test.bench=" + request.Pattern); err != nil {
			return Sample{}, err
		}
		if _, greeted := w.reply(ctx, w.trouble.read); !greeted {
			return Sample{}, w.stopped(ctx, w.process)
		}
		if w.spec.Profile.Path != "" {
			w.idle = host.CPUTime(w.process.cmd.Process.Pid)
		}
	}
	_ = json.NewEncoder(w.process.input).Encode(request) // if the process has ended, the reply says how
	reply, alive := w.reply(ctx, w.trouble.read)
	if !alive {
		return Sample{}, w.stopped(ctx, w.process)
	}
	if reply.Relayed {
		return Sample{Iterations: turn.Relay.Iterations, Wall: reply.Wall, Glimpses: reply.Glimpses}, nil
	}
	sample, ok := parseSample(reply.Result)
	if !ok {
		return Sample{}, w.stopped(ctx, nil)
	}
	sample.Wall, sample.Heap, sample.Facts = reply.Wall, reply.Heap, reply.Facts
	sample.Concurrent = reply.Concurrent
	if !turn.Inspect || sample.Facts != nil {
		return sample, nil
	}
	if peak := host.PeakResident(w.process.cmd.Process.Pid); peak > 0 {
		sample.Facts = map[string]float64{results.ResidentUnit: float64(peak)}
	}
	return sample, nil
}

func (w *Worker) stopped(ctx context.Context, ended *process) error {
	return cmp.Or(ctx.Err(), error(&Stopped{w.trouble.outcome(ended)}))
}

// takeAlone gives a turn a process of its own. Unless the turn asks for the cold call, a warm-up comes first.
func (w *Worker) takeAlone(ctx context.Context, turn Turn) (Sample, error) {
	tour := Tour{
		Bench:     Pattern(w.spec.Name),
		Skip:      Pattern(w.spec.Name) + "/.",
		Benchtime: turn.benchtime(),
		Procs:     w.spec.Procs,
		count:     2,
	}
	if turn.Inspect {
		tour.count = 1
	}
	program := w.spec.Program
	program.Env = slices.Concat(program.Env, w.spec.env())
	if profile := w.spec.Profile; profile.Bytes > 0 {
		program.Args = append(slices.Clone(program.Args), "-test.memprofile="+profile.Path,
			"-test.memprofilerate="+strconv.Itoa(profile.Bytes))
	} else if profile.Path != "" {
		program.Args = append(slices.Clone(program.Args), "-test.cpuprofile="+profile.Path)
	}
	began := time.Now()
	seen, err := program.Walk(ctx, tour, w.spec.Limits)
	switch last := len(seen.Found) - 1; {
	case err != nil:
		return Sample{}, err
	case seen.Death.Kind != "":
		return Sample{}, &Stopped{seen.Death}
	case last < 0:
		return Sample{}, &Stopped{NoSuchCase}
	case seen.Found[last].Outcome.Kind != "":
		return Sample{}, &Stopped{seen.Found[last].Outcome}
	default:
		sample := seen.Found[last].Sample
		sample.Wall = time.Since(began)
		return sample, nil
	}
}

// Resident is the memory that the process holds, or 0 if that is not known.
func (w *Worker) Resident() uint64 {
	if w.process == nil {
		return 0
	}
	return host.Resident(w.process.cmd.Process.Pid)
}

// CPUTime is what a profiled process has used since its first turn, or 0 if that is not known.
func (w *Worker) CPUTime() time.Duration {
	if w.process == nil {
		return 0
	}
	return host.CPUTime(w.process.cmd.Process.Pid) - w.idle
}

// Close lets the process finish, so that a TestMain can clean up. It returns the outcome if it crashed
// instead: package testing goes on, and prints results, until a panic has been printed.
func (w *Worker) Close(ctx context.Context) results.Outcome {
	if w.process == nil {
		return results.Outcome{}
	}
	_ = w.process.input.Close() // it may have ended already
	w.trouble = trouble{}
	w.reply(ctx, w.trouble.read)
	w.process.kill()
	if w.trouble.crash == "" || w.process.cmd.ProcessState.Success() {
		return results.Outcome{}
	}
	return w.trouble.outcome(w.process)
}
