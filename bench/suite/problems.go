package suite

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"puzzlebench/bench/problem/check"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner"
)

// problemCases returns the cases of a binary's problem, if it has one, and has the run describe it.
func (a *Assembly) problemCases(b *built) []results.Case {
	declared := b.binary.Problem
	if declared == nil {
		return nil
	}
	described := declared.Describe()
	described.Package = b.source.Package
	i := slices.IndexFunc(a.Run.Problems, func(p results.Problem) bool { return p.Package == described.Package })
	if i < 0 {
		a.Run.Problems = append(a.Run.Problems, described)
	} else if b.spec.Commit == "" || a.Specs[len(a.Specs)-1].Commit != "" { // the page shows the newest code
		a.Run.Problems[i] = described
	}
	for _, other := range a.built[:slices.Index(a.built, b)] {
		if other.source.Package != b.source.Package || other.binary.Problem == nil {
			continue
		}
		if changed := declared.ChangedWorkloads(other.binary.Problem); len(changed) > 0 {
			a.Warnings = append(
				a.Warnings,
				fmt.Sprintf("%s has other code in %s than in %s, so a change may come from the inputs",
					strings.Join(changed, ", "), other.spec.Name, b.spec.Name),
			)
		}
	}
	return declared.Cases()
}

// checkProblems checks the answers of the users' problems, and readies their cases to be timed.
func (a *Assembly) checkProblems(ctx context.Context) error {
	type pool struct {
		pkg, workload string
		size          float64
	}
	rivals := map[pool][]check.Checked{}
	for _, b := range a.built {
		var own []*results.Case
		var wanted []results.Case
		for i, c := range a.Cases {
			if a.BuiltIn == nil && c.Problem != "" && runner.SourceOf(c.Key) == b.source && a.isNamed(c) {
				own, wanted = append(own, &a.Cases[i]), append(wanted, c)
			}
		}
		if len(own) == 0 || a.Purpose == ToList {
			continue
		}
		a.show("checking answers")
		report, err := check.Run(ctx, b.binary.Problem, wanted, check.Options{
			Program: b.Program, Limits: a.Limits(), LongestCall: runner.LongestCall(a.BudgetSeconds, len(a.Cases)),
		})
		if err != nil {
			return err
		}
		a.Warnings, a.Checks = append(a.Warnings, report.Warnings...), append(a.Checks, report)
		for _, c := range own {
			key := pool{c.Package, c.Workload, c.Size}
			rivals[key] = append(rivals[key], check.Checked{Case: c, Report: report})
		}
	}
	for _, group := range rivals {
		check.Apply(group)
	}
	return nil
}

func (a *Assembly) isNamed(c results.Case) bool {
	return len(a.Profiling) == 0 || slices.ContainsFunc(a.Profiling, func(name string) bool {
		return name == c.Name || withoutProcs.ReplaceAllString(name, "") == c.Name
	})
}
