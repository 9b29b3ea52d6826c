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
