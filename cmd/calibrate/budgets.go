package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/bench/stats"
)

// coverage is how a run used its budget.
type coverage struct {
	// sampled counts the cases with an interval, among those with any sample.
	sampled tally
	cases   int
	// pilot is the share of the budget that was gone when the first round ended.
	pilot float64
}

func coverageOf(dir string) (c coverage, err error) {
	file, err := store.Load(dir, nil)
	if err != nil {
		return c, err
	}
	for _, cell := range file.Cells {
		if times := cell.Unit(results.TimeUnit); times != nil {
			c.sampled.count(len(times.Values) >= stats.FewestSamples)
		}
	}
	text, err := os.ReadFile(filepath.Join(dir, "results.txt"))
	if first := regexp.MustCompile(`# spent (\S+)`).FindSubmatch(text); first != nil {
		spent, _ := strconv.ParseFloat(string(first[1]), 64)
		c.pilot = spent / file.Run.BudgetSeconds
	}
	c.cases = len(file.Cells)
	return c, err
}

func (c *calibration) addPilot(run string, share float64) {
	c.add(run+": finding benchmarks, and the pilot", fmt.Sprintf("%.0f%% of the budget", 100*share),
		"at most a fifth", share <= 0.2)
}

// sweep runs four variants at six sizes, of which the quadratic one cannot reach the last.
func (c *calibration) sweep() error {
	const run, reachable = "4 variants at 6 sizes in 30 s", 23
	out, err := c.ours("", knownRatios, "--bench", "Sweep", "--budget", "30s")
	if err != nil {
		return err
	}
	got, err := coverageOf(out)
	c.add(run+": cases with an interval", fmt.Sprintf("%d of %d", got.sampled.yes, got.cases),
		"all but the slowest", got.sampled.yes >= reachable)
	c.addPilot(run, got.pilot)
	return err
}

// wholeRun is make bench.
func (c *calibration) wholeRun() error {
	const run, leastCases, longest = "`make bench`", 700, 330 * time.Second
	out := cmp.Or(c.keep, filepath.Join(c.scratch, "whole"))
	_, wall, err := timed("", c.command, "run", "--out", out)
	if err != nil {
		return err
	}
	got, err := coverageOf(out)
	c.add(run+": measured cases with six samples", got.sampled.String(), "all, and at least 700",
		got.sampled.share() == 1 && got.sampled.all >= leastCases)
	c.add(run+": wall time", fmt.Sprintf("%.0f s", wall.Seconds()), "at most 330 s", wall <= longest)
	c.addPilot(run, got.pilot)
	return err
}
