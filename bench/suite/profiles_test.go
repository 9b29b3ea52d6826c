package suite

import (
	"strings"
	"testing"
	"time"

	"puzzlebench/bench/build"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner"
)

func withCases(patterns ...string) *Assembly {
	a := &Assembly{Request: Request{Options: &runner.Options{}, Specs: []*build.Spec{build.Tree()}}}
	a.BudgetSeconds, a.Profiles = 60, patterns
	a.Cases = []results.Case{{Key: results.Key{Name: "Parse/n=1"}}, {Key: results.Key{Name: "Print"}, Profiled: true}}
	return a
}

func TestACaseIsFoundAsGoTestPrintsIt(t *testing.T) {
	if c, err := withCases().find("", "Parse/n=1-8"); err != nil || c.Name != "Parse/n=1" {
		t.Errorf("%v, %v", c.Name, err)
	}
	if _, err := withCases().find("", "Prnt"); err == nil || !strings.Contains(err.Error(), "Print") {
		t.Errorf("got %v", err)
	}
	if matches, _ := BenchMatcher(FunctionsOf([]string{"Print-8"})); !matches("Print") || matches("Printf") {
		t.Error("the pattern must choose just the case's function")
	}
}

func TestOnlyAWholeRunProfilesUnasked(t *testing.T) {
	if err := withCases("Absent").CheckProfilePatterns(); err == nil {
		t.Error("a pattern that matches nothing was taken")
	}
	asked, whole := withCases("Parse"), withCases()
	whole.WholeCurves = true
	if withCases().ProfilingTime() != 0 || asked.ProfilingTime() < time.Second || whole.ProfilingTime() == 0 {
		t.Errorf("they take %v, %v and %v", withCases().ProfilingTime(), asked.ProfilingTime(), whole.ProfilingTime())
	}
}
