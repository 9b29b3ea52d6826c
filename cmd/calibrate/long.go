package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"puzzlebench/internal/measure/worker"
	"puzzlebench/internal/record"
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
	for _, p := range longRunPairs {
		short, long, err := c.bothWays(p, binaries[p.pkg])
		if err != nil {
			return err
		}
		ours, theirs := stat.GeometricMean(short, nil), stat.GeometricMean(long, nil)
		errors = append(errors, ours/theirs-1)
		variant, _ := p.cases()
		c.details = append(c.details, fmt.Sprintf("%+5.1f%%  %s over %s: %s, against the long runs' %s\n",
			100*(ours/theirs-1), variant, p.base, meanAndRange(short), meanAndRange(long)))
	}
	low, high := slices.Min(errors), slices.Max(errors)
	figure := fmt.Sprintf("%+.0f%% to %+.0f%%", 100*low, 100*high)
	c.add("ratios against long runs' ratios, idioms and puzzles", figure, "", "within 10%", max(-low, high) <= 0.1)
	return nil
}

// bothWays returns a pair's ratios from the command, and from long runs of its test binary.
// The machine drifts by more than the error sought, so the two methods take turns.
func (c *calibration) bothWays(p pair, binary string) (short, long []float64, err error) {
	variant, base := p.cases()
	bench := worker.Pattern(base) + "|" + worker.Pattern(variant)
	args := []string{"--bench", bench, "--budget", "8s", "--baseline", p.base}
	if p.pkg == knownRatios {
		args = append(args, p.pkg)
	}
	for trial := range c.trials {
		if trial%4 == 1 || c.trials == 1 {
			readings, _, err := c.summary(args...)
			if err != nil {
				return nil, nil, err
			}
			short = append(short, readings[variant].ratio)
		}
		cells, err := cellsOf("", binary, "-test.run=^$", "-test.bench="+bench, "-test.benchtime="+p.longRun().String())
		if err != nil {
			return nil, nil, err
		}
		long = append(long, cells[variant].Unit(record.TimeUnit).Values[0]/cells[base].Unit(record.TimeUnit).Values[0])
	}
	return short, long, nil
}

func meanAndRange(ratios []float64) string {
	return fmt.Sprintf("%.4g (%.4g to %.4g)", stat.GeometricMean(ratios, nil), slices.Min(ratios), slices.Max(ratios))
}
