// Package worker is the only one that knows how a benchmark process is started and understood.
//
// [Run] takes one sample of each of some cases, each in a fresh process. Several run at once only to hand a baton
// round. [Program.Discover] lists the cases of a binary. Either way the process is an ordinary test binary, and what
// is known of it comes from package testing's own output and from the report of package driver.
//
// A benchmark can tell whether its output is verbose, and may do other work then. So no sample is. Only a listing
// is, and a second run that asks why the first gave no result.
package worker

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"strconv"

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
	// Benchtime is as for go test. If it is empty, the count is that of the request.
	Benchtime string
	// Repeats, if set, runs the benchmark so many times in its one process.
	Repeats int
	// Request is for the driver, if it has a way. It needs neither a token nor a name.
	Request driver.Request
}

// Times is the Benchtime of a fixed count.
func Times(count int) string { return strconv.Itoa(count) + "x" }

// Result is a sample, or the outcome of a case that gave none.
type Result struct {
	Sample
	Outcome results.Outcome
	// Reports are the driver's, one for each repeat. The sample is that of the last.
	Reports []driver.Report
}

// Join adds a further piece to a sample. An outcome of any piece is that of the whole.
func (r Result) Join(piece Result) Result {
	switch {
	case r.Outcome.Kind != "":
	case r.Iterations == 0, piece.Outcome.Kind != "":
		return piece
	default:
		r.Sample = r.meanWith(piece.Sample)
	}
	return r
}

func (j Job) selection() Selection {
	j.Request.Name = "Benchmark" + j.Name
	return Selection{
		Bench: Pattern(j.Name),
		// A pattern also matches longer names.
		Skip:      Pattern(j.Name) + "/.*",
		Benchtime: cmp.Or(j.Benchtime, Times(j.Request.Total())),
		Procs:     j.Procs,
		repeats:   j.Repeats,
		request:   j.Request,
	}
}

// Run takes a sample of each job. If there are several, they must be paused, and take turns in this order.
// The memory limit holds for all of them together.
func Run(ctx context.Context, jobs []Job, limits Limits) ([]Result, error) {
	batons, err := ring(jobs)
	if err != nil {
		return nil, err
	}
	taken, together := make([]Result, len(jobs)), &memoryUse{}
	var running errgroup.Group
	for i, job := range jobs {
		running.Go(func() error {
			seen, err := job.run(ctx, job.selection(), limits, together, batons[i])
			taken[i] = seen.resultOf(job)
			if err == nil && taken[i].IsMissing() && len(jobs) == 1 {
				taken[i].Outcome, err = job.whySilent(ctx, limits)
			}
			return err
		})
	}
	return taken, running.Wait()
}

// whySilent tells a benchmark that skips itself from one that is not there. Only verbose output does.
func (j Job) whySilent(ctx context.Context, limits Limits) (results.Outcome, error) {
	again := j.selection()
	again.verbose = true
	seen, err := j.RunAll(ctx, again, limits)
	return cmp.Or(seen.resultOf(j).Outcome, noSuchCase), err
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

func (o Output) resultOf(job Job) Result {
	// A parent that fails or skips itself speaks for its child.
	i := slices.IndexFunc(o.Found, func(f Found) bool { return f.Name == job.Name || f.Outcome.Kind != "" })
	result := Result{Outcome: cmp.Or(o.Death, o.Complaint, noSuchCase), Reports: o.reports}
	if i >= 0 && o.Death.Kind == "" {
		result.Sample, result.Outcome = o.Found[i].Sample, cmp.Or(o.Found[i].Outcome, o.Complaint)
	}
	if len(o.reports) > 0 {
		result.Report = o.reports[len(o.reports)-1]
	}
	if failure := result.Report.Failure; failure != "" {
		result.Outcome = results.Outcome{Kind: results.Failed, Reason: failure}
	}
	if result.Report.Regular && result.Outcome.Kind == "" {
		result.takeFromReport()
	}
	result.CPU, result.Resident = o.used.CPU, max(uint64(result.Report.Resident), o.used.Peak)
	return result
}

func newToken() string { return "puzzlebench-" + rand.Text() + " " }
