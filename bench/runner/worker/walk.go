package worker

import (
	"cmp"
	"context"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/host"
	"puzzlebench/bench/results"
)

// Tour selects benchmarks to run one after another in one process, as go test does.
type Tour struct {
	Bench, Skip, Benchtime string
	// Procs is 0 to leave the processor count to the binary.
	Procs int
	// Seen, if set, is told of each case, and ends the tour by returning an error.
	Seen func() error

	twice   bool
	request driver.Request
}

// Found is a case that a tour met. It has a sample or an outcome, unless it was only listed.
type Found struct {
	Name string
	// Procs is 0 if it is not known.
	Procs int
	Sample
	Outcome results.Outcome
}

// Sights is what a tour met.
type Sights struct {
	Found []Found
	// Units are the lines that give a unit's metadata.
	Units []string
	// Death is set if the process did not come to its end. Announced lists the benchmarks that it began.
	Death     results.Outcome
	Announced []string
	// Complaint is set if all benchmarks passed and the process still failed, as when a TestMain finds a leak.
	Complaint results.Outcome

	resident uint64
}

// Walk runs a tour.
func (p Program) Walk(ctx context.Context, tour Tour, limits Limits) (Sights, error) {
	return p.walk(ctx, tour, limits, &crowd{}, nil)
}

func (t Tour) arguments() []string {
	// This form of verbose output marks package testing's own lines, and sends them past any change of os.Stdout.
	args := []string{"-test.v=test2json", "-test.run=^$", "-test.benchmem", "-test.paniconexit0"}
	args = append(args, "-test.bench="+t.Bench, "-test.benchtime="+t.Benchtime)
	if t.Skip != "" {
		args = append(args, "-test.skip="+t.Skip)
	}
	if t.twice {
		args = append(args, "-test.count=2")
	}
	if t.Procs > 0 {
		args = append(args, "-test.cpu="+strconv.Itoa(t.Procs))
	}
	return args
}

func (p Program) walk(ctx context.Context, t Tour, limits Limits, with *crowd, baton []*os.File) (Sights, error) {
	w := &walk{procs: t.Procs, token: newToken(), began: time.Now()}
	var env []string
	if t.Procs > 0 { // with the flag alone, the first sample of a b.Loop would run on all processors
		env = append(env, "GOMAXPROCS="+strconv.Itoa(t.Procs))
	}
	if way := t.request.Way; way != "" && way != driver.Plain {
		t.request.Token = w.token
		env = append(env, driver.RequestVariable+"="+driver.Encode(t.request))
	}
	child, err := p.start(env, t.arguments(), with, baton)
	if err != nil {
		return Sights{}, err
	}
	child.await(ctx, limits, func(line string) reading {
		meaning := w.read(line)
		if meaning == progress && t.Seen != nil {
			err = t.Seen()
		}
		if err != nil {
			return done
		}
		return meaning
	})
	w.conclude(child)
	return w.Sights, cmp.Or(ctx.Err(), err)
}

// walk follows verbose output, which announces each benchmark before running it.
type walk struct {
	Sights
	procs   int
	token   string
	began   time.Time
	report  driver.Report
	trouble trouble
	crash   string
	// verdict is package testing's last word, and afterword what the process printed after it.
	verdict   string
	afterword []string
}

// marker opens each line with which package testing frames its output.
const marker = "\x16"

var (
	verdictLine = regexp.MustCompile(`^\s*--- (?:FAIL|SKIP): Benchmark(\S*)$`)
	// Package testing sets a tab on both sides of the count, which a benchmark's own print seldom does.
	afterName = regexp.MustCompile(`^(?:-(\d+))? *\t( *\d+(?:\t.*)?)$`)
)

func (w *walk) current() string {
	if len(w.Announced) == 0 {
		return ""
	}
	return w.Announced[len(w.Announced)-1]
}

func (w *walk) read(line string) reading {
	if text, ours := strings.CutPrefix(line, w.token); ours {
		w.readReport(text)
		return progress
	}
	if i := strings.LastIndex(line, marker); i >= 0 {
		return w.readFrame(line[i+len(marker):])
	}
	w.trouble.read(line)
	w.crash = cmp.Or(w.crash, w.trouble.crash)
	switch {
	case w.verdict != "":
		w.afterword = append(w.afterword, line)
	case strings.HasPrefix(line, "Unit "):
		w.Units = append(w.Units, line)
	case w.readResult(line):
		return progress
	}
	return noise
}

func (w *walk) readFrame(line string) reading {
	w.trouble.readVerdict(line)
	if name, announces := strings.CutPrefix(line, "=== RUN   Benchmark"); announces && w.crash == "" {
		w.Announced, w.began = append(w.Announced, name), time.Now()
		w.trouble, w.report = trouble{}, driver.Report{}
		return progress
	}
	if match := verdictLine.FindStringSubmatch(line); match != nil {
		w.stop(match[1])
		return progress
	}
	if line == "PASS" || line == "FAIL" {
		w.verdict = line
	}
	return noise
}

func (w *walk) readReport(text string) {
	w.report, _ = driver.Decode[driver.Report](text) // a line that the benchmark's own output tore is no report
	if w.report.Name != "" && w.report.Loop == driver.NoLoop {
		listed := Found{Name: w.current(), Procs: w.report.Procs, Sample: Sample{Wall: time.Since(w.began)}}
		w.Found = append(w.Found, listed)
	}
}

func (w *walk) readResult(line string) bool {
	_, rest, _ := strings.Cut(line, "Benchmark"+w.current())
	match := afterName.FindStringSubmatch(rest)
	if match == nil || len(w.Announced) == 0 {
		return false
	}
	sample, ok := parseSample(match[2])
	if !ok {
		return false
	}
	sample.Wall, sample.Report, w.began = time.Since(w.began), w.report, time.Now()
	found := Found{Name: w.current(), Sample: sample}
	found.Procs, _ = strconv.Atoi(cmp.Or(match[1], "1"))
	// Only the last result under a name is sure to be package testing's own.
	if last := len(w.Found) - 1; last >= 0 && w.Found[last].Name == found.Name {
		w.Found[last] = found
	} else {
		w.Found = append(w.Found, found)
	}
	return true
}

// stop records that a benchmark failed or skipped itself. A parent that fails for a reason of its
// own takes its children's results with it; one that only passes on a child's failure does not.
func (w *walk) stop(name string) {
	outcome := w.trouble.outcome(nil)
	w.trouble = trouble{}
	if !slices.Contains(w.Announced, name) { // a late failure is printed with the processor count
		name = w.current()
	}
	first := len(w.Found)
	for first > 0 && strings.HasPrefix(w.Found[first-1].Name+"/", name+"/") {
		first--
	}
	family := w.Found[first:]
	hasFailed := func(f Found) bool { return f.Outcome.Kind == results.Failed }
	switch {
	case len(family) == 0:
		w.Found = append(w.Found, Found{Name: name, Procs: w.procs, Sample: Sample{Report: w.report}, Outcome: outcome})
	case outcome.Kind == results.Failed && !slices.ContainsFunc(family, hasFailed):
		for i := range family {
			family[i].Outcome = outcome
		}
	}
}

// conclude takes in how the process ended.
func (w *walk) conclude(child *process) {
	state := child.cmd.ProcessState
	w.resident = host.PeakResident(state)
	switch {
	case state.Success():
	case w.verdict == "" || w.crash != "" || child.killed.Kind != "":
		w.trouble.crash = w.crash
		w.Death = w.trouble.outcome(child)
	case w.verdict == "PASS":
		w.Complaint = failure("failed after its benchmarks", cmp.Or(strings.Join(w.afterword, " "), state.String()))
	}
}
