package main

import (
	"strings"
	"testing"

	"puzzlebench/bench/stats"
)

func TestAScoreCountsOnlyTheRightVerdicts(t *testing.T) {
	var s score
	s.add(map[string]reading{
		"A/variant=base": {
			verdict: "baseline",
		},
		"A/variant=sameA": {verdict: stats.Better},
		"A/variant=sameB": {verdict: stats.Unresolved},
		"A/variant=planted": {
			verdict: stats.Worse,
		},
		"B/variant=planted": {verdict: stats.Better},
		"C/variant=planted": {verdict: stats.Same},
	})
	if s.fooled != (tally{1, 2}) || s.found != (tally{1, 3}) || (tally{}).share() <= 1 {
		t.Errorf("got %+v", s)
	}
}

func TestTheScratchRepositorysEditsLeaveTheLoopsAlone(t *testing.T) {
	before, after := scratchSource(0), scratchSource(3)
	if !strings.Contains(before, untouchedLoops) || !strings.Contains(after, untouchedLoops) || before == after ||
		after == scratchSource(4) {
		t.Error("each run must have an edit of its own, beside the same loops")
	}
}

func TestBenchmarksAreChosenAtEvenSteps(t *testing.T) {
	names := strings.Fields("a b c d e f g h i")
	for count, want := range map[int]string{3: "beh", 9: "abcdefghi", 20: "abcdefghi"} {
		if got := strings.Join(evenly(names, count), ""); got != want {
			t.Errorf("%d: got %s", count, got)
		}
	}
}

func TestOneCoreAnswersOnlyWhereAllCoresDidNot(t *testing.T) {
	rowOf := func(name, verdict string) row { return row{"name": name, "unit": "sec/op", "verdict": verdict} }
	got := timeRows([]row{rowOf("A", "unresolved"), rowOf("A", "worse"), rowOf("B", "same"), rowOf("B", "worse")})
	if got["A"]["verdict"] != "worse" || got["B"]["verdict"] != "same" {
		t.Errorf("got %v", got)
	}
}
