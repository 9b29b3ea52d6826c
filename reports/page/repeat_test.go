package page

import (
	"strings"
	"testing"

	"puzzlebench/bench/results"
)

func TestTheCommandThatRepeatsARunQuotesWhatWasTyped(t *testing.T) {
	run := &results.Run{Invocation: results.Invocation{
		Packages: []string{
			"./a b",
		},
		Against:   []string{"main...HEAD"},
		CPU:       []int{1, 4},
		TestFlags: []string{"-x=$HOME"},
	}}
	run.Full, run.BudgetSeconds, run.Seed, run.Filter = true, 90, 7, "a|b"
	const want = `puzzlebench run './a b' --against main...HEAD --full --budget 1m30s --seed 7 --filter a\|b --cpu 1,4 -- -x=\$HOME`
	if _, got, _ := strings.Cut(repeat(run), "\n"); got != want {
		t.Errorf("got %s", got)
	}
}
