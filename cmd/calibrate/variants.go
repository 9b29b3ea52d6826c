package main

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/bench/stats"
)

const (
	knownRatios, puzzles = "./bench/calibration", "./bench"
	freshKinds, perGroup = 6, 3 * time.Second
)

// contest sets both methods on a planted slowdown and on identical code, for the same time.
func (c *calibration) contest(condition string, percent int) error {
	const copies = 6 // so that the trials hold over 300 comparisons of identical code
	var ours, plain score
	var walls []float64
	budget := freshKinds * perGroup
	for trial := range c.trials {
		variations := [][]string{{fmt.Sprint("-planted=", percent)}, {"-planted=0", fmt.Sprint("-copies=", copies)}}
		for _, flags := range variations {
			args := []string{
				knownRatios,
				"--bench",
				"Fresh",
				"--budget",
				budget.String(),
				"--seed",
				fmt.Sprint(trial + 1),
				"--",
			}
			readings, wall, err := c.summary(append(args, flags...)...)
			if err != nil {
				return err
			}
			ours.add(readings)
			c.noteMisses(readings, condition)
			walls = append(walls, wall.Seconds())
		}
		if trial*c.plainTrials/c.trials == (trial+1)*c.plainTrials/c.trials {
			continue
		}
		cells, err := goTest("", "-bench", "Fresh", "-count", "10", "-benchtime", (perGroup / 30).String(), knownRatios,
			fmt.Sprint("-planted=", percent))
		if err != nil {
			return err
		}
		for name, cell := range cells {
			function, _, _ := strings.Cut(name, "/")
			plain.add(
				map[string]reading{
					name: {verdict: asBenchstat(cells[function+"/variant=base"], cell, results.TimeUnit)},
				},
			)
		}
	}
	c.add(fmt.Sprintf("%d%% more work found, at 3 s a group%s", percent, condition), ours.found.String(),
		plain.found.String(), "at least 90%", ours.found.share() >= 0.9)
	c.add("identical code called different"+condition, ours.fooled.String(), plain.fooled.String(), "at most 1% of 300",
		ours.fooled.share() <= 0.01 && ours.fooled.all >= 300)
	// The wall time includes compiling, which the budget does not. A run that is settled ends early.
	c.add("wall time of a package run"+condition, fmt.Sprintf("%.1f to %.1f s", slices.Min(walls), slices.Max(walls)),
		"", fmt.Sprintf("at most 10%% over %v", budget), slices.Max(walls) <= 1.1*budget.Seconds())
	return nil
}

var headlinePairs = []pair{
	{puzzles, "Convert/workload=hardest/variant=%s/y=1000000", "bfs-ring", "bfs-index"},
	{puzzles, "Convert/workload=hardest/variant=%s/y=1000000", "dp-map", "dp-array"},
	{puzzles, "Convert/workload=hardest/variant=%s/y=1000000", "dp-array", "bfs-index"},
	{puzzles, "Elevator/workload=random/variant=%s/digits=1000000", "recursive-memo", "iterative-dp"},
}

// wholeRun is make bench.
func (c *calibration) wholeRun() error {
	if c.budget == 0 {
		return nil
	}
	out := cmp.Or(c.keep, filepath.Join(c.scratch, "whole"))
	_, wall, err := timed("", c.command, "run", "--out", out, "--budget", c.budget.String())
	if err != nil {
		return err
	}
	file, err := store.Load(out, nil)
	if err != nil {
		return err
	}
	times := map[string]*results.Samples{}
	for _, cell := range file.Cells {
		times[cell.Name] = cell.Unit(results.TimeUnit)
	}
	widest := 0.0
	for _, p := range headlinePairs {
		variant, base := p.cases()
		r := stats.Paired(times[variant], times[base])
		widest = max(widest, r.High/r.Value-1)
		c.details = append(
			c.details,
			fmt.Sprintf("%s over %s: %.3g (%.3g to %.3g) from %d rounds\n",
				variant, p.base, r.Value, r.Low, r.High, r.N),
		)
	}
	floor, _ := stats.Floor(file.Cells, results.TimeUnit)
	c.add("`make bench`: noise floor", fmt.Sprintf("%.1f%%", 100*floor), "", "at most 3%", floor <= 0.03)
	c.add("`make bench`: widest interval of ring, map, array and memoised recursion",
		fmt.Sprintf("±%.0f%%", 100*widest), "", "within ±15%", widest <= 0.15)
	c.add("`make bench`: wall time", fmt.Sprintf("%.0f s", wall.Seconds()), "",
		fmt.Sprintf("within 10%% of %v", c.budget), (wall-c.budget).Abs() <= c.budget/10)
	return nil
}

// noteMisses lists the planted slowdowns that were not found, so that a reader can see by how much.
func (c *calibration) noteMisses(readings map[string]reading, condition string) {
	for _, name := range slices.Sorted(maps.Keys(readings)) {
		if r := readings[name]; strings.HasSuffix(name, "=planted") && r.verdict != stats.Worse {
			miss := fmt.Sprintf("missed%s: %s, at %.3f (%.3f to %.3f)\n", condition, name, r.ratio, r.low, r.high)
			c.details = append(c.details, miss)
		}
	}
}
