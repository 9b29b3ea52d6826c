package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/montanaflynn/stats"
)

type findings struct {
	idle, loaded            contest
	packageBias, puzzleBias map[string]float64
	budget, wholeRun        time.Duration
}

// median is NaN for no values, which meets no target.
func median(values []float64) float64 {
	m, _ := stats.Median(values)
	return m
}

func readings(trials []trial, variant string) (all []reading) {
	for _, t := range trials {
		for name, r := range t.cases {
			if strings.HasSuffix(name, "/variant="+variant) {
				all = append(all, r)
			}
		}
	}
	return all
}

// called is the share of a variant's readings that were called different: in any direction if it is the same code, and slower if not.
func called(trials []trial, variant string) (share float64, text string) {
	all := readings(trials, variant)
	found := len(slices.DeleteFunc(slices.Clone(all), func(r reading) bool { return !r.different || variant == "planted" && r.ratio < 1 }))
	return float64(found) / float64(len(all)), fmt.Sprintf("%d of %d", found, len(all))
}

func ratioError(trials []trial) float64 {
	var errors []float64
	for _, r := range readings(trials, "same") {
		errors = append(errors, math.Expm1(math.Abs(math.Log(r.ratio))))
	}
	return median(errors)
}

func seconds(trials []trial) float64 {
	var walls []float64
	for _, t := range trials {
		walls = append(walls, t.wall.Seconds())
	}
	return median(walls)
}

func (f findings) table() string {
	text := "| | puzzlebench | `go test -count=10` | target | met |\n|---|--:|--:|---|---|\n"
	row := func(what, paired, plain, target string, met bool) {
		text += fmt.Sprintf("| %s | %s | %s | %s | %s |\n", what, paired, plain, target, map[bool]string{true: "yes", false: "**no**"}[met])
	}
	for i, c := range []contest{f.idle, f.loaded} {
		condition := []string{"", ", one core loaded"}[i]
		share, paired := called(c.paired, "same")
		_, plain := called(c.plain, "same")
		row("identical code called different"+condition, paired, plain, "at most 5%", share <= 0.05)
		share, paired = called(c.paired, "planted")
		_, plain = called(c.plain, "planted")
		row("planted 30% found"+condition, paired, plain, "at least 90%", share >= 0.9)
	}
	paired, plain := ratioError(f.idle.paired), ratioError(f.idle.plain)
	row("median error of a ratio", fmt.Sprintf("%.1f%%", 100*paired), fmt.Sprintf("%.1f%%", 100*plain), "at most 3%, and no larger", paired <= min(0.03, plain))
	paired, plain = seconds(f.idle.paired), seconds(f.idle.plain)
	row(fmt.Sprintf("time for %d cases", len(f.idle.plain[0].cases)), fmt.Sprintf("%.0f s", paired), fmt.Sprintf("%.0f s", plain), "at most a tenth", paired <= plain/10)
	detail := ""
	for i, biases := range []map[string]float64{f.packageBias, f.puzzleBias} {
		low, high := slices.Min(slices.Collect(maps.Values(biases))), slices.Max(slices.Collect(maps.Values(biases)))
		row("medians against long runs, "+[]string{"a package", "the puzzles"}[i], fmt.Sprintf("%+.0f%% to %+.0f%%", 100*low, 100*high), "", "within 10%", max(-low, high) <= 0.1)
		for _, kind := range slices.Sorted(maps.Keys(biases)) {
			detail += fmt.Sprintf("  %+5.1f%%  %s\n", 100*biases[kind], kind)
		}
	}
	if f.budget > 0 {
		row("wall time of a whole run", fmt.Sprintf("%.0f s", f.wholeRun.Seconds()), "", fmt.Sprintf("within 10%% of %.0f s", f.budget.Seconds()), (f.wholeRun-f.budget).Abs() <= f.budget/10)
	}
	return text + "\nMedians against long runs:\n" + detail
}
