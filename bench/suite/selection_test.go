package suite

import (
	"strings"
	"testing"

	"puzzlebench/bench/results"
)

// twoProblems have the workloads a and b, in opposite orders, at the sizes 1 and 2. A preview has the first case.
func twoProblems() (cases []results.Case) {
	for _, family := range [][2]string{{"P", "a"}, {"P", "b"}, {"Q", "b"}, {"Q", "a"}} {
		p := results.Problem{Function: family[0], SizeKey: "n"}
		cases = append(cases, p.Case(family[1], "v", 1), p.Case(family[1], "v", 2))
	}
	cases[0].Quick = true
	return cases
}

func briefly(cases []results.Case) string {
	var names []string
	for _, c := range cases {
		names = append(names, c.Problem+c.Workload+c.Name[len(c.Name)-1:])
	}
	return strings.Join(names, " ")
}

func TestOnlyTheFirstSelectedWorkloadIsTakenAtEverySize(t *testing.T) {
	for _, test := range []struct {
		settings results.Settings
		want     string
	}{
		{results.Settings{}, "Pa1 Pa2 Pb2 Qb1 Qb2 Qa2"},
		{results.Settings{Filter: "workload=b"}, "Pb1 Pb2 Qb1 Qb2"},
		{results.Settings{Filter: "P.*n=1"}, "Pa1 Pb1"},
		{results.Settings{Quick: true}, "Pa1"},
		{results.Settings{Quick: true, Filter: "Q.*n=2"}, "Qb2 Qa2"},
	} {
		selected, err := Select(twoProblems(), test.settings, "")
		if got := briefly(Thinned(selected)); err != nil || got != test.want {
			t.Errorf("%+v: got %s, %v; want %s", test.settings, got, err, test.want)
		}
	}
}

func TestASelectionOfNothingShowsWhatThereIs(t *testing.T) {
	_, err := Select(twoProblems(), results.Settings{Filter: "none"}, "")
	if err == nil || !strings.Contains(err.Error(), "P/workload=a/variant=v/n=1") {
		t.Error(err)
	}
}

func TestBenchReadsASpaceAsGoTestDoes(t *testing.T) {
	matches, err := BenchMatcher("Route/not found")
	if err != nil || !matches("Route/not_found") || matches("Route/found") {
		t.Error(err)
	}
}

func TestVerifyingGoesAsFarAsAPreview(t *testing.T) {
	if got := briefly(withinPreview(twoProblems()[:4])); got != "Pa1 Pb1" {
		t.Error(got)
	}
}
