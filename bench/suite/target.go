// Package suite works out what a run is to measure: it builds the test binaries, finds
// their cases, chooses among them, and sorts them into the groups that take turns.
package suite

import (
	"context"
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"os"
	"strings"
	"time"

	"puzzlebench/bench/build"
	"puzzlebench/bench/host"
	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/bench/runner"
	"puzzlebench/bench/runner/worker"
)

// Target is a test binary that is already built, and its cases.
type Target struct {
	Binary  string
	Dir     string // where it runs; empty for the current folder
	Package string
	Commit  string
	Cases   []Case
	Puzzles []results.Problem

	// For profiles: TimedIn is the function that makes the timed calls, and Source reads
	// the files of the packages that the pattern SourcePackages names.
	TimedIn, SourcePackages string
	Source                  func(path string) ([]byte, error)
	decisions               func() ([]build.Decision, error)
}

// Case is one benchmark of a [Target].
type Case struct {
	Name string // without the Benchmark prefix
	// Cases of one Group take turns. A Series is one variant across sizes.
	Group, Series string
	Size          float64
	Quick         bool // part of a preview
	Essential     bool // kept whatever it costs
	Headline      bool // served first by a tight budget, and given more of a generous one
	// Focus marks the headline cases whose ratios open the report. They get rounds until those are sharp.
	Focus bool
	// Profiled cases have their profile stored by a full run.
	Profiled bool
	// Calls is the number of operations in one iteration; 0 means one.
	Calls int
	// Seen is how long one iteration took when the case was found, if it was run then.
	Seen time.Duration
	// Outcome is set if the case is already known not to be measurable.
	Outcome results.Outcome
	// Prepare, if set, is called before the case first runs.
	Prepare func() runner.Preparation
}

func (c Case) in(source runner.Source, procs int) runner.Case {
	measured := runner.Case{
		Key:   results.Key{Build: source.Build, Package: source.Package, Name: c.Name, Procs: procs},
		Group: fmt.Sprint(c.Group, "\n", procs), Series: c.Series, Size: c.Size,
		Quick: c.Quick, Essential: c.Essential, Headline: c.Headline, Focus: c.Focus, Profiled: c.Profiled,
		Calls: c.Calls, Outcome: c.Outcome, Prepare: c.Prepare,
	}
	if c.Seen > 0 {
		measured.Seen = worker.Sample{Iterations: 1, Wall: c.Seen}
	}
	return measured
}

// OfTarget presents all of a target's cases to a session, at each of the processor counts or else at this process's.
func OfTarget(ctx context.Context, target Target, options runner.Options, cpus []int) (runner.Suite, error) {
	binary, err := os.ReadFile(target.Binary)
	if err != nil {
		return runner.Suite{}, err
	}
	run := newRun(options)
	run.Package, run.Problems, run.Binary = target.Package, target.Puzzles, fmt.Sprintf("%x", sha256.Sum256(binary))
	run.Commit, run.Dirty = strings.CutSuffix(target.Commit, "-dirty")
	run.Environment = build.Environment(ctx, false)
	if info, err := buildinfo.ReadFile(target.Binary); err == nil {
		run.GoVersion = info.GoVersion
	}
	source, programs := runner.Source{
		Package: target.Package,
	}, &runner.Programs{
		Program: worker.Program{Binary: target.Binary, Dir: target.Dir},
	}
	s := runner.Suite{Run: run, Programs: map[runner.Source]*runner.Programs{source: programs}}
	for _, procs := range orElse(cpus, run.Machine.Procs) {
		for _, c := range target.Cases {
			s.Cases = append(s.Cases, c.in(source, procs))
		}
	}
	return s, programs.Probe(ctx, runner.Limits(options, false))
}

func newRun(options runner.Options) *results.Run {
	return &results.Run{
		Format:   store.Format,
		Started:  options.Started.UTC().Truncate(time.Second),
		Machine:  host.Machine(),
		Settings: options.Settings,
	}
}

func orElse(counts []int, fallback int) []int {
	if len(counts) == 0 {
		return []int{fallback}
	}
	return counts
}
