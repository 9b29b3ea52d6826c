package suite

import (
	"strings"
	"testing"

	"puzzlebench/bench/results"
)

func TestOnlyTheCasesOfAnUnorderedFunctionAreSorted(t *testing.T) {
	var cases []results.Case
	for name := range strings.FieldsSeq("Z/b Z/a Walk/dog Walk/ant Walk/cat A/b A/a") {
		cases = append(cases, results.Case{Key: results.Key{Name: name}})
	}
	sortByName(cases, "Walk")
	sortByName(cases, "Absent")
	var names []string
	for _, c := range cases {
		names = append(names, c.Name)
	}
	if got := strings.Join(names, " "); got != "Z/b Z/a Walk/ant Walk/cat Walk/dog A/b A/a" {
		t.Error(got)
	}
}
