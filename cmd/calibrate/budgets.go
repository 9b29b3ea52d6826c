package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/bench/stats"
)

// coverage is how a run used its budget.
type coverage struct {
	// sampled counts the cases with an interval, among those with any sample.
	sampled tally
	cases   int
	// cut counts the cases that had no time, and slowCalls is the seconds in calls that take over one.
	cut       int
	slowCalls float64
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
			if call := stats.Median(times.Values); call > 1 {
				c.slowCalls += call * float64(len(times.Values))
			}
		}
		if cell.Outcome.Cause() == results.OverBudget {
			c.cut++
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
	const run, longest, largest = "`make bench`", 150, 25e6
	out := cmp.Or(c.keep, filepath.Join(c.scratch, "whole"))
	_, wall, err := timed("", c.command, "run", "--out", out)
	if err != nil {
		return err
	}
	got, err := coverageOf(out)
	if err != nil {
		return err
	}
	c.add(run+": cases with six samples", fmt.Sprintf("%v, and %d cut", got.sampled, got.cut), "all, and none cut",
		got.sampled.share() == 1 && got.cut == 0)
	rest := wall.Seconds() - got.slowCalls
	c.add(run+": time beside the calls of over a second", fmt.Sprintf("%.0f s of %.0f s", rest, wall.Seconds()),
		"at most 150 s", rest <= longest)
	size, err := sizeOf(out)
	c.add(run+": its folder", fmt.Sprintf("%.0f MB", size/1e6), "under 25 MB", size < largest)
	return err
}

func sizeOf(dir string) (bytes float64, _ error) {
	err := filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			bytes += float64(info.Size())
		}
		return err
	})
	return bytes, err
}
