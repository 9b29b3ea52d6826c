package worker

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"puzzlebench/bench/results"
)

// Tour selects benchmarks to run one after another in one process, as go test does.
type Tour struct {
	Bench, Skip, Benchtime string
	// Procs is 0 to leave the processor count to the binary.
	Procs int
	// Seen, if set, is told of each case, and ends the tour by returning an error.
	Seen  func() error
	count int
}

// Found is a case that a tour met. It has a sample or an outcome.
type Found struct {
	Name    string
	Procs   int
	Sample  Sample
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
}

// Walk runs a tour, with no driver.
func (p Program) Walk(ctx context.Context, tour Tour, limits Limits) (Sights, error) {
	args := []string{
		"-test.run=^$",
		"-test.bench=" + tour.Bench,
		"-test.benchtime=" + tour.Benchtime,
		"-test.count=" + strconv.Itoa(max(tour.count, 1)),
	}
	if tour.Skip != "" {
		args = append(args, "-test.skip="+tour.Skip)
	}
	child, err := p.start(tour.Procs, nil, args...)
	if err != nil {
		return Sights{}, err
	}
	_ = child.input.Close() // an empty input, as under go test
	w := &walk{procs: tour.Procs}
	child.await(ctx, limits, func(line string) reading {
		meaning := w.read(line)
		if meaning == progress && tour.Seen != nil {
			err = tour.Seen()
		}
		if err != nil {
			return done
		}
		return meaning
	})
	child.kill()
	if !w.ended || w.crash != "" && !child.cmd.ProcessState.Success() {
		w.trouble.crash = w.crash
		w.Death = w.trouble.outcome(child)
	}
	return w.Sights, cmp.Or(ctx.Err(), err)
}

// walk follows verbose output, which announces each benchmark before running it.
type walk struct {
	Sights
	procs   int
	began   time.Time
	trouble trouble
	crash   string
	ended   bool // the binary printed its last word
}

var (
	// An announcement may follow output that lacked a line end, but is never part of an indented log line.
	announcement = regexp.MustCompile(`^(?:\S.*?)??Benchmark((?:[^\s\p{Ll}]\S*)?)$`)
	verdictLine  = regexp.MustCompile(`--- (?:FAIL|SKIP): Benchmark(\S*)$`)
	// Package testing sets a tab on both sides of the count, which a benchmark's own print seldom does.
	afterName = regexp.MustCompile(`^(?:-(\d+))? *\t( *\d+\t.*)$`)
)

func (w *walk) current() string {
	if len(w.Announced) == 0 {
		return ""
	}
	return w.Announced[len(w.Announced)-1]
}

func (w *walk) read(line string) reading {
	w.trouble.read(line)
	w.crash = cmp.Or(w.crash, w.trouble.crash)
	switch {
	case line == "PASS" || line == "FAIL":
		w.ended = true
	case strings.HasPrefix(line, "Unit "):
		w.Units = append(w.Units, line)
	case strings.Contains(line, "--- "):
		if match := verdictLine.FindStringSubmatch(line); match != nil {
			w.stop(match[1])
			return progress
		}
	case w.readResult(line):
		return progress
	default:
		if match := announcement.FindStringSubmatch(line); match != nil && w.crash == "" {
			w.Announced, w.began, w.trouble = append(w.Announced, match[1]), time.Now(), trouble{}
			return progress
		}
	}
	return noise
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
	procs, _ := strconv.Atoi(cmp.Or(match[1], "1"))
	sample.Wall, w.began = time.Since(w.began), time.Now()
	// Only the last result under a name is sure to be package testing's own.
	if last := len(w.Found) - 1; last >= 0 && w.Found[last].Name == w.current() {
		w.Found[last].Sample = sample
	} else {
		w.Found = append(w.Found, Found{Name: w.current(), Procs: procs, Sample: sample})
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
	switch {
	case len(family) == 0:
		w.Found = append(w.Found, Found{Name: name, Procs: w.procs, Outcome: outcome})
	case outcome.Kind == results.Failed && !slices.ContainsFunc(family, func(f Found) bool { return f.Outcome.Kind == results.Failed }):
		for i := range family {
			family[i].Outcome = outcome
		}
	}
}
