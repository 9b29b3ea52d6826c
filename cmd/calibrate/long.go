package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/worker"
	"puzzlebench/bench/stats"
)

// pair is a variant and its baseline. Their name holds a %s for the variant.
type pair struct{ pkg, name, variant, base string }

func (p pair) cases() (variant, base string) {
	return fmt.Sprintf(p.name, p.variant), fmt.Sprintf(p.name, p.base)
}

var longRunPairs = []pair{
	{knownRatios, "IdiomSetUpInTheTimer/variant=%s", "idiom", "base"},
	{knownRatios, "IdiomOnce/variant=%s", "idiom", "base"},
	{knownRatios, "IdiomParallel/variant=%s", "idiom", "base"},
	{knownRatios, "IdiomDeepStack/variant=%s", "idiom", "base"},
	{knownRatios, "IdiomGarbage/variant=%s", "idiom", "base"},
	{knownRatios, "IdiomCachedInput/variant=%s", "idiom", "base"},
	{puzzles, "Convert/workload=hardest/variant=%s/y=10000", "bfs-index", "bfs-ring"},
	{puzzles, "Convert/workload=hardest/variant=%s/y=1000000", "dp-map", "dp-array"},
	{puzzles, "Convert/workload=hardest/variant=%s/y=1000000", "bfs-index", "memo-table"},
	{puzzles, "Password/workload=farthest/variant=%s/digits=4", "string-digits", "bfs-index"},
	{puzzles, "Elevator/workload=random/variant=%s/digits=1000000", "recursive-memo", "iterative-dp"},
	{puzzles, "Elevator/workload=random/variant=%s/digits=1000000", "avx2-runs", "read-floor"},
}

// longRun is go test's second, unless a first call would weigh in that. b.Loop times the first call too,
// and memoised recursion's takes as long as four others.
func (p pair) longRun() time.Duration {
	if p.variant == "recursive-memo" {
		return 4 * time.Second
	}
	return time.Second
}

// alignedFunctions takes layout luck out. Without it a tight loop can differ twofold
// between go test's binary and the one with the driver, whatever either method does.
const alignedFunctions = "-ldflags=-funcalign=64"

// againstLongRuns holds each ratio against that of go test's runs of a second.
func (c *calibration) againstLongRuns() error {
	pairs := slices.DeleteFunc(
		slices.Clone(longRunPairs),
		func(p pair) bool { return !strings.Contains(p.name, c.pairs) },
	)
	if len(pairs) == 0 {
		return fmt.Errorf("no pair's name has %q", c.pairs)
	}
	before := os.Getenv("GOFLAGS")
	if err := os.Setenv("GOFLAGS", before+" "+alignedFunctions); err != nil {
		return err
	}
	defer func() { _ = os.Setenv("GOFLAGS", before) }() // it was set a moment ago
	binaries := map[string]string{}
	for _, pkg := range []string{knownRatios, puzzles} {
		binaries[pkg] = filepath.Join(c.scratch, path.Base(pkg)+".test")
		if _, _, err := timed("", "go", "test", "-c", "-o", binaries[pkg], pkg); err != nil {
			return err
		}
	}
	var errors []float64
	for _, p := range pairs {
		short, long, err := c.bothWays(p, binaries[p.pkg])
		if err != nil {
			return err
		}
		ours := stat.GeometricMean(short, nil)
		off := ours/long.Value - 1
		errors = append(errors, off)
		variant, _ := p.cases()
		c.details = append(
			c.details,
			fmt.Sprintf("%+5.1f%%  %s over %s: %.4g, against %.4g (%.4g to %.4g) in %d long runs\n",
				100*off, variant, p.base, ours, long.Value, long.Low, long.High, long.N),
		)
	}
	low, high := slices.Min(errors), slices.Max(errors)
	figure := fmt.Sprintf("%+.0f%% to %+.0f%%", 100*low, 100*high)
	c.add("ratios against long runs' ratios, idioms and puzzles", figure, "", "within 10%", max(-low, high) <= 0.1)
	return nil
}

// bothWays returns a pair's ratios from the command, and its ratio in long runs of its test binary.
// The machine drifts by more than the error sought, so the two methods take turns.
// One long run can be off by a factor of two, so they go on until their own ratio is sharp.
func (c *calibration) bothWays(p pair, binary string) (short []float64, long stats.Ratio, err error) {
	const longsPerShort, sharp, mostRepeats = 4, 1.05, 5
	variant, base := p.cases()
	bench := worker.Pattern(base) + "|" + worker.Pattern(variant)
	args := []string{"--bench", bench, "--budget", "8s", "--baseline", p.base}
	if p.pkg == knownRatios {
		args = append(args, p.pkg)
	}
	times := map[string]*results.Samples{variant: {}, base: {}}
	for trial := range mostRepeats * c.trials {
		if trial >= c.trials && long.Bounded() && long.High/long.Value <= sharp {
			break
		}
		if trial%longsPerShort == 0 {
			readings, _, err := c.summary(args...)
			if err != nil {
				return nil, long, err
			}
			short = append(short, readings[variant].ratio)
		}
		cells, err := cellsOf("", binary, "-test.run=^$", "-test.bench="+bench, "-test.benchtime="+p.longRun().String())
		if err != nil {
			return nil, long, err
		}
		for name, samples := range times {
			samples.Values = append(samples.Values, cells[name].Unit(results.TimeUnit).Values[0])
			samples.Rounds = append(samples.Rounds, trial)
		}
		long = stats.Paired(times[variant], times[base])
	}
	return short, long, nil
}
