package suite

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"puzzlebench/bench/problem"
	"puzzlebench/bench/problem/check"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner"
)

// problemCases returns the cases of a binary's problems, and has the run describe them.
func (a *Assembly) problemCases(b *built) (cases []results.Case) {
	for _, declared := range a.problemsOf(b) {
		described := declared.Describe()
		described.Package = b.source.Package
		if stored := a.describedAs(b, declared); stored == nil {
			a.Run.Problems = append(a.Run.Problems, described)
		} else if b.spec.Commit == "" || a.Specs[len(a.Specs)-1].Commit != "" { // the page shows the newest code
			*stored = described
		}
		a.warnOfOtherInputs(b, declared)
		cases = append(cases, declared.Cases()...)
	}
	return cases
}

// describedAs returns what the run stores of a problem, or nil.
func (a *Assembly) describedAs(b *built, declared *problem.Declared) *results.Problem {
	return a.Run.ProblemOf(&results.Cell{
		Place: results.Place{Problem: declared.Function}, Config: results.Config{Pkg: b.source.Package},
	})
}

func (a *Assembly) warnOfOtherInputs(b *built, declared *problem.Declared) {
	for _, other := range a.built[:slices.Index(a.built, b)] {
		for _, earlier := range a.problemsOf(other) {
			if other.source.Package != b.source.Package || earlier.Function != declared.Function {
				continue
			}
			if changed := declared.ChangedWorkloads(earlier); len(changed) > 0 {
				a.Warnings = append(a.Warnings,
					fmt.Sprintf("%s has other code in %s than in %s, so a change may come from the inputs",
						strings.Join(changed, ", "), other.spec.Name, b.spec.Name))
			}
		}
	}
}

// checked is one problem in one build.
type checked struct {
	*built
	*check.Report
	cases []*results.Case
}

// checkProblems checks the problems' answers, and readies their cases to be timed.
func (a *Assembly) checkProblems(ctx context.Context) error {
	var all []checked
	for _, b := range a.built {
		for _, declared := range a.problemsOf(b) {
			one, err := a.checkProblem(ctx, b, declared)
			if err != nil {
				return err
			}
			if one.Report != nil {
				one.holdToRevision(all)
				all = append(all, one)
			}
		}
	}
	type pool struct {
		pkg   string
		place results.Place // with no variant
	}
	rivals := map[pool][]check.Checked{}
	for _, one := range all {
		a.Checks = append(a.Checks, one.Report)
		for _, warning := range one.Warnings {
			if !slices.Contains(a.Warnings, warning) {
				a.Warnings = append(a.Warnings, warning)
			}
		}
		one.NoteChanges(a.describedAs(one.built, one.Problem))
		for _, c := range one.cases {
			key := pool{c.Package, c.Place}
			key.place.Variant = ""
			rivals[key] = append(rivals[key], check.Checked{Case: c, Report: one.Report})
		}
	}
	for _, group := range rivals {
		check.Apply(group)
	}
	return nil
}

// checkProblem gives no report if none of the problem's cases is to run.
func (a *Assembly) checkProblem(ctx context.Context, b *built, declared *problem.Declared) (checked, error) {
	const shareOfBudget = 10
	one := checked{built: b}
	var wanted []results.Case
	for i, c := range a.Cases {
		if c.Problem == declared.Function && runner.SourceOf(c.Key) == b.source && a.isNamed(c) {
			one.cases, wanted = append(one.cases, &a.Cases[i]), append(wanted, c)
		}
	}
	if len(wanted) == 0 || a.Purpose == ToList {
		return one, nil
	}
	options := check.Options{
		Program: b.Program, Limits: a.Limits(),
		LongestCall: runner.LongestCall(a.BudgetSeconds, len(a.Cases)), Share: a.Budget() / shareOfBudget,
		Receipts: slices.ContainsFunc(a.built, func(other *built) bool { return other.spec.Commit != "" }),
	}
	if a.Purpose == ToVerify {
		options.Thorough, options.LongestCall, options.Share = true, runner.LongestCall(0, 1), 0
	}
	a.show("checking answers")
	var err error
	one.Report, err = check.Run(ctx, declared, wanted, options)
	return one, err
}

// holdToRevision compares a build's answers with those of the latest revision before it, if that has other code.
func (c checked) holdToRevision(before []checked) {
	for _, earlier := range slices.Backward(before) {
		isSame := earlier.source.Package == c.source.Package && earlier.Problem.Function == c.Problem.Function
		if isSame && earlier.spec.Commit != "" && earlier.spec.Commit != c.spec.Commit {
			c.HoldTo(earlier.Report, earlier.spec.Name)
			return
		}
	}
}

func (a *Assembly) isNamed(c results.Case) bool {
	return len(a.Profiling) == 0 || slices.ContainsFunc(a.Profiling, func(name string) bool {
		return name == c.Name || withoutProcs.ReplaceAllString(name, "") == c.Name
	})
}
