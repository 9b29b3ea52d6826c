package reach

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/worker"
)

// Options say how cases are run.
type Options struct {
	// Program has the cases' folder, environment and flags.
	Program worker.Program
	Limits  worker.Limits
	Scratch string
	// Benchtimes are the lengths of the runs that a case must all come through to be untouched.
	Benchtimes []string
	// No such run is begun after Until. ForNames is how long it may then go on with the cases that are touched.
	Until    time.Time
	ForNames time.Duration
}

const (
	// mostTraps is the most that a case is run into. Each may cost a link.
	mostTraps = 12
	// namingBenchtime is the length of a run of a case that is touched anyway.
	namingBenchtime = "100ms"
	// longestRun is the deadline of a run, if the user's is not shorter. Comparing a slow case is no loss.
	longestRun = 15 * time.Second
	// mostAtOnce keeps each run's share of the memory limit useful.
	mostAtOnce = 8
)

// probe is one case on its way through the traps.
type probe struct {
	results.Touch
	// sprung are the traps that it has met, and done is set once it needs no more runs.
	sprung []string
	done   bool
}

func (p *probe) isTouched() bool { return p.Why != "" || len(p.Enters) > 0 }

// Probe runs some cases, side by side, and returns the touches of those that the change reaches or may reach.
func (c *Change) Probe(ctx context.Context, cases []results.Key, o Options) (touches []results.Touch, err error) {
	changed := traps{}
	for _, f := range c.functions() {
		changed.add(f)
	}
	var probes []*probe
	for _, key := range cases {
		p := &probe{Touch: c.everywhere}
		p.done = len(changed) == 0 && (p.isTouched() || !c.ChangesFiles())
		p.Package, p.Name, p.Procs, p.More = key.Package, key.Name, key.Procs, c.changed == nil
		probes = append(probes, p)
	}
	c.runEach(ctx, probes, changed, o) // this settles which are touched
	o.Until = time.Now().Add(o.ForNames)
	for slices.ContainsFunc(probes, func(p *probe) bool { return !p.done }) && ctx.Err() == nil {
		c.runEach(ctx, probes, changed, o)
	}
	for _, p := range probes {
		if p.isTouched() {
			touches = append(touches, p.Touch)
		}
	}
	return touches, ctx.Err()
}

// runEach takes each unfinished case one step further. Cases that have met the same traps share a binary.
func (c *Change) runEach(ctx context.Context, probes []*probe, changed traps, o Options) {
	atOnce := min(runtime.GOMAXPROCS(0), mostAtOnce)
	o.Limits = worker.Limits{Deadline: min(o.Limits.Deadline, longestRun), Memory: o.Limits.Memory / uint64(atOnce)}
	var running errgroup.Group
	running.SetLimit(atOnce)
	links := map[string]func() (string, error){}
	for _, p := range probes {
		if p.done {
			continue
		}
		armed, key := c.armedFor(p, changed), fmt.Sprint(p.isTouched(), slices.Sorted(slices.Values(p.sprung)))
		if links[key] == nil {
			var path string
			defer func() { os.Remove(path) }()
			links[key] = sync.OnceValues(func() (_ string, err error) {
				path, err = c.link(ctx, armed, o.Scratch)
				return path, err
			})
		}
		link := links[key]
		running.Go(func() error {
			if err := c.step(ctx, p, link, armed, changed, o); err != nil {
				p.giveUp(err)
			}
			return nil
		})
	}
	_ = running.Wait() // an error is a case's doubt
}

func (p *probe) giveUp(why error) {
	if !p.isTouched() {
		p.Why, p.Detail = results.ByDoubt, doubt(why).Detail
	}
	p.done, p.More = true, true
}

// armedFor returns the traps that a case has not met. Until it is known to be touched, there are
// also traps on its ways out of the process.
func (c *Change) armedFor(p *probe, changed traps) traps {
	armed := maps.Clone(changed)
	for _, name := range p.sprung {
		delete(armed, name)
	}
	if !p.isTouched() {
		maps.Copy(armed, c.exits())
	}
	return armed
}

// step runs a case until it meets one more trap, or none.
func (c *Change) step(
	ctx context.Context,
	p *probe,
	link func() (string, error),
	armed, changed traps,
	o Options,
) error {
	if len(p.sprung) == mostTraps || time.Now().After(o.Until) {
		return errors.New("no time was left to find out")
	}
	var err error
	if o.Program.Binary, err = link(); err != nil {
		return err
	}
	if p.isTouched() {
		o.Benchtimes = []string{namingBenchtime}
	}
	for _, benchtime := range o.Benchtimes {
		stoppedIn, err := run(ctx, p.Name, p.Procs, benchtime, o)
		switch {
		case err == nil:
			continue
		case armed[stoppedIn] == nil:
			return err
		case changed[stoppedIn] != nil:
			p.sprung = append(p.sprung, stoppedIn)
			for _, name := range c.namesIn(changed[stoppedIn]) {
				if !slices.Contains(p.Enters, name) {
					p.Enters = append(p.Enters, name)
				}
			}
		case startsProcesses.MatchString(stoppedIn) && c.ChangesFiles():
			p.Why, p.Detail = results.ByFiles, "it starts another process, which may read a changed file"
		case startsProcesses.MatchString(stoppedIn):
			p.Why, p.Detail = results.ByDoubt, "it starts another process, which cannot be followed"
		default:
			p.Why, p.Detail = results.ByFiles, "it opens files, and may read a changed one, such as "+c.files[0]
		}
		p.done = len(p.sprung) == len(changed)
		return nil
	}
	p.done = true
	return nil
}

var (
	resultLine = regexp.MustCompile(`\d\t +[\d.]+ \S`)
	// A traceback gives a frame's registers on the line below its function, unless the call was inlined.
	frameLine = regexp.MustCompile(`^\t.* fp=0x[0-9a-f]+ sp=0x`)
)

// run runs one case as go test would. The error is nil only if it gave its result and the process ended well.
// If it crashed, stoppedIn is the function that it was in.
func run(ctx context.Context, name string, procs int, benchtime string, o Options) (stoppedIn string, err error) {
	program, pattern := o.Program, worker.Pattern(name)
	program.Env = slices.Concat(program.Env, []string{"GOTRACEBACK=system", "GOMAXPROCS=" + strconv.Itoa(procs)})
	program.Args = slices.Concat([]string{
		"-test.run=^$", "-test.bench=" + pattern, "-test.skip=" + pattern + "/.*", "-test.benchmem",
		"-test.benchtime=" + benchtime, "-test.cpu=" + strconv.Itoa(procs), "-test.paniconexit0",
	}, program.Args)
	var previous string
	var named, finished, stopped bool
	outcome, err := program.Follow(ctx, o.Limits, func(line string) bool {
		if call := strings.LastIndexByte(previous, '('); stoppedIn == "" && call > 0 && frameLine.MatchString(line) {
			stoppedIn = previous[:call]
		}
		named = named || strings.Contains(line, "Benchmark"+name)
		finished = finished || named && resultLine.MatchString(line)
		stopped = stopped || strings.Contains(line, "--- FAIL") || strings.Contains(line, "--- SKIP")
		previous = line
		return false
	})
	switch {
	case err != nil:
		return "", err
	case outcome.Kind != "":
		return stoppedIn, fmt.Errorf("its untimed run ended with: %s", outcome.Cause())
	case finished && !stopped:
		return "", nil
	default:
		return "", errors.New("its untimed run gave no result")
	}
}
