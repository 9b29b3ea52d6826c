// Package worker is the only one that knows how a benchmark process is started and understood.
//
// [Run] takes one sample of each of some cases, each in a fresh process. Several run at once only to hand a baton
// round. [Program.Discover] lists the cases of a binary. Either way the process is an ordinary test binary, and what
// is known of it comes from package testing's own output and from the report of package driver.
package worker

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
)

// Program is a test binary and how to run it.
type Program struct {
	Binary, Dir string
	Env, Args   []string
}

// Job is one sample to take.
type Job struct {
	Program
	// Name has no Benchmark prefix.
	Name  string
	Procs int
	// Request needs neither a token nor a name.
	Request driver.Request
	// Tasked is set if the driver has the loop, and package testing is only to call the benchmark.
	Tasked bool
	// Ramp, if set, has package testing choose the count for a run of that length.
	Ramp time.Duration
	// Twice runs the benchmark once more first, which is the only way to warm up an unchanged loop.
	Twice bool
}

// Result is a sample, or the outcome of a case that gave none.
type Result struct {
	Sample
	Outcome results.Outcome
}

func (j Job) tour() Tour {
	tour := Tour{
		Bench: Pattern(j.Name),
		// A pattern also matches longer names.
		Skip:      Pattern(j.Name) + "/.*",
		Benchtime: strconv.Itoa(j.Request.Total()) + "x",
		Procs:     j.Procs,
		twice:     j.Twice,
		request:   j.Request,
	}
	tour.request.Name = "Benchmark" + j.Name
	if j.Tasked {
		tour.Benchtime = "1x"
	} else if j.Ramp > 0 {
		tour.Benchtime = j.Ramp.String()
	}
	return tour
}

// Run takes a sample of each job. If there are several, they must be paused, and take turns in this order.
// The memory limit holds for all of them together.
func Run(ctx context.Context, jobs []Job, limits Limits) ([]Result, error) {
	batons, err := ring(jobs)
	if err != nil {
		return nil, err
	}
	taken, together := make([]Result, len(jobs)), &crowd{}
	var running errgroup.Group
	for i, job := range jobs {
		running.Go(func() error {
			began := time.Now()
			seen, err := job.walk(ctx, job.tour(), limits, together, batons[i])
			taken[i] = seen.resultOf(job)
			taken[i].Process = time.Since(began)
			return err
		})
	}
	return taken, running.Wait()
}

// ring returns, for each paused job, the pipe from which it takes the baton and the one to its successor.
// The baton lies in the first.
func ring(jobs []Job) ([][]*os.File, error) {
	ends := make([][]*os.File, len(jobs))
	if jobs[0].Request.Way != driver.Paused {
		return ends, nil
	}
	for i := range ends {
		ends[i] = make([]*os.File, 2)
	}
	var failures error
	for i := range ends {
		var err error
		ends[i][0], ends[(i+len(ends)-1)%len(ends)][1], err = os.Pipe()
		failures = errors.Join(failures, err)
	}
	_, err := ends[len(ends)-1][1].Write([]byte{0})
	if err = cmp.Or(failures, err); err != nil {
		closeAll(slices.Concat(ends...))
	}
	return ends, err
}

func closeAll(files []*os.File) {
	for _, file := range files {
		file.Close()
	}
}

// noSuchCase is the outcome of asking a binary for a name that it does not have.
var noSuchCase = results.Outcome{
	Kind:   results.Failed,
	Reason: "no result: no benchmark has this name when it is run alone",
}

// IsMissing reports whether the binary has no such case.
func (r Result) IsMissing() bool { return r.Outcome == noSuchCase }

func (s Sights) resultOf(job Job) Result {
	// A parent that fails or skips itself speaks for its child.
	i := slices.IndexFunc(s.Found, func(f Found) bool { return f.Name == job.Name || f.Outcome.Kind != "" })
	switch {
	case s.Death.Kind != "":
		return Result{Outcome: s.Death}
	case i < 0:
		return Result{Outcome: cmp.Or(s.Complaint, noSuchCase)}
	}
	found := s.Found[i]
	result := Result{found.Sample, cmp.Or(found.Outcome, s.Complaint)}
	if failure := found.Report.Failure; failure != "" {
		result.Outcome = results.Outcome{Kind: results.Failed, Reason: failure}
	}
	if r := result.Report; r.Regular && (!job.Request.Inspect || r.Loop == driver.Tasked) {
		result.takeTimeFromReport()
	}
	result.Resident = max(uint64(found.Report.Resident), s.resident)
	return result
}

func newToken() string { return "puzzlebench-" + rand.Text() + " " }
