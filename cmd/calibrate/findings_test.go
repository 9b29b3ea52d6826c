package main

import (
	"strings"
	"testing"
	"time"
)

func TestTableJudgesEachTarget(t *testing.T) {
	trialOf := func(wall time.Duration, scale, sameRatio float64, fooled bool) []trial {
		return []trial{{wall, map[string]reading{
			"Sort/variant=base":    {scale, 1, false},
			"Sort/variant=same":    {scale * sameRatio, sameRatio, fooled},
			"Sort/variant=planted": {scale * 1.3, 1.3, !fooled},
		}}}
	}
	steady, erratic := trialOf(10*time.Second, 1, 1.01, false), trialOf(200*time.Second, 1.05, 1.08, true)
	small, large := map[string]float64{"a": 0.05, "b": -0.05}, map[string]float64{"a": 0, "b": -0.2}
	good := contest{steady, erratic}
	if table := (findings{good, good, small, small, time.Minute, 58 * time.Second}).table(); strings.Contains(table, "**no**") {
		t.Errorf("a good runner misses a target:\n%s", table)
	}
	bad := contest{trialOf(200*time.Second, 1.3, 1.08, true), steady}
	if table := (findings{bad, bad, large, large, time.Minute, 70 * time.Second}).table(); strings.Contains(table, "| yes |") {
		t.Errorf("a bad runner meets a target:\n%s", table)
	}
}
