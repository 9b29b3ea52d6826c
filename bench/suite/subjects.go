package suite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"puzzlebench/bench/build"
	"puzzlebench/bench/profiler"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner"
)

// Subject presents one of a suite's cases to the profiler. Built is empty if this very program holds the case.
func Subject(s runner.Suite, built []*Built, request Request, c runner.Case) (profiler.Subject, error) {
	source := runner.Source{Build: c.Build, Package: c.Package}
	subject := profiler.Subject{Key: c.Key, Program: s.Programs[source].Program, Calls: c.Calls}
	if c.Outcome.Kind != "" {
		return subject, fmt.Errorf("%s: %s", c.Name, c.Outcome.Reason)
	}
	if c.Prepare != nil {
		prepared := c.Prepare()
		subject.Env = prepared.Env
		if prepared.Skip != "" {
			return subject, errors.New(prepared.Skip)
		}
	}
	if request.Known != nil {
		subject.TimedIn = request.Known.TimedIn
	}
	if i := slices.IndexFunc(built, func(b *Built) bool { return b.source == source }); i >= 0 {
		binary := built[i].Binary
		subject.Source = binary.Source
		subject.Decisions = func(ctx context.Context, packages []string) ([]build.Decision, error) {
			return request.Builder.Decisions(ctx, binary, packages)
		}
		return subject, nil
	}
	subject.Source = request.Known.Source
	subject.Decisions = func(ctx context.Context, _ []string) ([]build.Decision, error) {
		return request.ownDecisions(ctx)
	}
	return subject, nil
}

// ownDecisions compiles the puzzles once, if Go and the very source of this program are at hand.
func (r Request) ownDecisions(ctx context.Context) ([]build.Decision, error) {
	known := r.Known
	if known.decisions != nil {
		return known.decisions()
	}
	known.decisions = sync.OnceValues(func() ([]build.Decision, error) {
		tree := build.Tree()
		packages, err := r.Builder.List(ctx, tree, []string{known.Package})
		if err != nil || len(packages) != 1 {
			return nil, errors.Join(err, errors.New("the source is not here"))
		}
		binary, err := r.Builder.Build(ctx, tree, packages[0], nil)
		if err != nil {
			return nil, err
		}
		decisions, err := r.Builder.Decisions(ctx, binary, []string{known.SourcePackages})
		checked := map[string]bool{}
		for _, d := range decisions {
			if built, unknown := known.Source(d.File); !checked[d.File] && unknown == nil {
				if now, _ := os.ReadFile(d.File); results.Fingerprint(now) != results.Fingerprint(built) {
					return nil, errors.New("the source has changed")
				}
			}
			checked[d.File] = true
		}
		return decisions, err
	})
	return known.decisions()
}
