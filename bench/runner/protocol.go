package runner

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"puzzlebench/bench/results"
)

// Environment variables that a test binary is free to ignore.
const (
	// PilotVariable is set for the pilot, whose samples are not kept, so that the binary may also report [results.PeakUnit].
	PilotVariable = "PUZZLEBENCH_PILOT"
	// ScriptVariable lists samples to take in order, one "WARMUP ITERATIONS NAME" a line.
	// The -test flags cannot say that: they have one count for all cases, no order, and no untimed iterations.
	ScriptVariable = "PUZZLEBENCH_SCRIPT"
)

const probeTime = 2 * time.Millisecond

// request is the work of one child. A step with no iterations is a probe, which chooses its own.
type request struct {
	steps    []results.Step
	env      []string
	deadline time.Duration
}

// response holds a child's samples in order, warm-ups included. If any are missing, outcome says why.
type response struct {
	samples  []sample
	outcome  results.Outcome
	wall     time.Duration
	resident uint64 // peak bytes; 0 if unknown
}

type sample struct {
	text       string // from the iteration count on
	iterations int
	values     map[string]float64 // by unit, as printed
}

// iterationTime is in nanoseconds. A benchmark may suppress ns/op, and then counts as slow enough for one iteration a sample.
func (s sample) iterationTime(calls int) float64 {
	if nanoseconds := s.values["ns/op"]; nanoseconds > 0 && nanoseconds < 1e18 {
		return nanoseconds * float64(max(calls, 1))
	}
	return float64(probeTime) / float64(s.iterations)
}

// parseSample reads a line of verbose output as a result of the case printed as name.
func parseSample(line, name string) (sample, bool) {
	_, rest, found := strings.Cut(line, name) // output with no line end may come first
	fields := strings.Fields(rest)
	if !found || len(fields) < 3 || len(fields)%2 == 0 || rest[0] != ' ' && rest[0] != '\t' {
		return sample{}, false
	}
	s := sample{values: map[string]float64{}, text: fields[0]}
	var err error
	if s.iterations, err = strconv.Atoi(fields[0]); err != nil || s.iterations <= 0 {
		return sample{}, false
	}
	for i := 1; i < len(fields); i += 2 {
		if s.values[fields[i+1]], err = strconv.ParseFloat(fields[i], 64); err != nil {
			return sample{}, false
		}
		s.text += "\t" + fields[i] + " " + fields[i+1]
	}
	return s, true
}

// exactPattern matches one case: -test.bench matches each level apart, and unanchored.
func exactPattern(name string) string {
	levels := strings.Split("Benchmark"+name, "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return strings.Join(levels, "/")
}

// processes is the real machine.
type processes struct {
	target      Target
	procs       int
	memoryLimit uint64
}

func (*processes) now() time.Time { return time.Now() }

func (p *processes) child(deadline time.Duration, pattern, benchtime string) child {
	return child{
		binary: p.target.Binary, dir: p.target.Dir, deadline: deadline, memoryLimit: p.memoryLimit,
		// Verbose output prints each result as one line, whatever the benchmark itself prints.
		args: []string{"-test.run=^$", "-test.v", "-test.benchmem", "-test.bench=" + pattern, "-test.benchtime=" + benchtime},
		env:  []string{"GOMAXPROCS=" + strconv.Itoa(p.procs)},
	}
}

func (p *processes) execute(ctx context.Context, req request) (response, error) {
	first := req.steps[0]
	c := p.child(req.deadline, exactPattern(first.Name), fmt.Sprintf("%dx", first.Iterations))
	var awaited []string
	script := ""
	for _, step := range req.steps {
		script += fmt.Sprintf("%d %d %s\n", untimedIterations(step, true), step.Iterations, step.Name)
		for range samplesOf(step, p.target.Scripted) {
			awaited = append(awaited, results.PrintedName(step.Name, p.procs))
		}
	}
	switch {
	case first.Iterations == 0:
		c = p.child(req.deadline, exactPattern(first.Name), probeTime.String())
		c.env = append(c.env, PilotVariable+"=1")
	case p.target.Scripted:
		c.env = append(c.env, ScriptVariable+"="+script)
	default:
		c.args = append(c.args, "-test.count="+strconv.Itoa(first.Warmups+1))
	}
	if first.KeepHeap {
		c.env = append(c.env, strings.TrimSuffix("GODEBUG=madvdontneed=0,"+os.Getenv("GODEBUG"), ","))
	}
	c.env = append(c.env, req.env...)

	var got response
	var verdict verdictReader
	end, err := c.run(ctx, func(line string) bool {
		// A failure in a later repetition still ends in PASS, so nothing after one is trusted.
		if verdict.read(line); len(got.samples) == len(awaited) || verdict.failed {
			return false
		}
		s, ok := parseSample(line, awaited[len(got.samples)])
		if ok {
			got.samples, verdict = append(got.samples, s), verdictReader{}
		}
		return ok
	})
	got.wall, got.resident = end.wall, end.resident
	if verdict.crash != "" && !p.target.Scripted {
		got.samples = nil // a benchmark that panics can print a result before the panic
	}
	if err == nil && len(got.samples) < len(awaited) {
		got.outcome = verdict.outcome(end)
	}
	return got, err
}

// verdictReader gathers from a child's output why a benchmark gave no result.
type verdictReader struct {
	failed, skipped bool
	message, crash  string
}

var logLine = regexp.MustCompile(`^\s+\S+\.go:\d+: (.+)`)

func (v *verdictReader) read(line string) {
	switch trimmed := strings.TrimSpace(line); {
	case strings.HasPrefix(trimmed, "--- FAIL"):
		v.failed = true
	case strings.HasPrefix(trimmed, "--- SKIP"):
		v.skipped = true
	case v.crash == "" && (strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")):
		v.crash = line
	case !v.failed && !v.skipped:
		if match := logLine.FindStringSubmatch(line); match != nil {
			v.message = match[1]
		}
	}
}

func (v *verdictReader) outcome(end ending) results.Outcome {
	const longest = 300
	message := v.message
	if len(message) > longest {
		message = strings.ToValidUTF8(message[:longest], "") + "…"
	}
	switch {
	case end.killed.Kind != "":
		return end.killed
	case v.crash != "":
		return results.Outcome{Kind: results.Failed, Reason: fmt.Sprintf("crashed: %.300s", v.crash)}
	case v.failed && strings.HasPrefix(message, "wrong answer:"):
		return results.Outcome{Kind: results.Failed, Reason: message}
	case v.failed:
		return results.Outcome{Kind: results.Failed, Reason: strings.TrimSuffix("failed: "+message, ": ")}
	case v.skipped:
		return results.Outcome{Kind: results.Skipped, Reason: strings.TrimSuffix("skipped itself: "+message, ": ")}
	default:
		return results.Outcome{Kind: results.Failed, Reason: "no result: the process ended with " + end.status}
	}
}
