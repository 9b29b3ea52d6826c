package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/perf/benchmath"

	"puzzlebench/bench/results"
)

const knownRatios = "./bench/calibration"

// trial is one run of one method.
type trial struct {
	wall  time.Duration
	cases map[string]reading
}

// reading is a case's median time, and how it compared with its baseline.
type reading struct {
	median, ratio float64
	different     bool
}

// contest is the trials of both methods under the same conditions.
type contest struct{ paired, plain []trial }

// takeTurns spreads the plain trials evenly among the paired ones.
func (s settings) takeTurns(condition string, plainTrials int) (contest, error) {
	var c contest
	for len(c.paired) < s.trials || len(c.plain) < plainTrials {
		var t trial
		var err error
		if len(c.plain) < plainTrials && (2*len(c.plain)+1)*s.trials <= 2*len(c.paired)*plainTrials {
			fmt.Fprintf(os.Stderr, "%s: go test, %d of %d\n", condition, len(c.plain)+1, plainTrials)
			t, err = plain(knownRatios, ".", 10)
			c.plain = append(c.plain, t)
		} else {
			fmt.Fprintf(os.Stderr, "%s: puzzlebench, %d of %d\n", condition, len(c.paired)+1, s.trials)
			t, err = s.paired(knownRatios, "--rounds", "20", "--format", "svg", "--seed", fmt.Sprint(len(c.paired)+1))
			c.paired = append(c.paired, t)
		}
		if err != nil {
			return c, err
		}
	}
	return c, nil
}

// puzzleTurns measures some of the puzzles' cases both ways, since those share a process in a way that a package's do not.
func (s settings) puzzleTurns() (contest, error) {
	const turns = 7
	const pattern = "Convert/workload=hardest/variant=(bfs-index|bfs-ring|dp-map|dp-array|memo-map|memo-table)$/y=10000$"
	var c contest
	for turn := range turns {
		fmt.Fprintf(os.Stderr, "puzzles both ways, %d of %d\n", turn+1, turns)
		long, err := plain("./bench", pattern, 1)
		if err != nil {
			return c, err
		}
		short, err := s.paired("--filter", strings.ReplaceAll(pattern, "$/", "/"), "--format", "svg")
		if err != nil {
			return c, err
		}
		c.plain, c.paired = append(c.plain, long), append(c.paired, short)
	}
	return c, nil
}

func timed(program string, args ...string) (output []byte, wall time.Duration, err error) {
	began := time.Now()
	if output, err = exec.Command(program, args...).CombinedOutput(); err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, output)
	}
	return output, time.Since(began), err
}

// paired runs the command as a user would, and reads its verdicts from summary.csv.
func (s settings) paired(args ...string) (trial, error) {
	dir, err := os.MkdirTemp(s.scratch, "")
	if err != nil {
		return trial{}, err
	}
	t := trial{cases: map[string]reading{}}
	if _, t.wall, err = timed(s.command, append([]string{"run", "--out", dir}, args...)...); err != nil {
		return t, err
	}
	summary, err := os.ReadFile(filepath.Join(dir, "summary.csv"))
	if err != nil {
		return t, err
	}
	rows, err := csv.NewReader(bytes.NewReader(summary)).ReadAll()
	for _, row := range rows {
		column := func(name string) string { return row[slices.Index(rows[0], name)] }
		if column("unit") == results.TimeUnit {
			median, _ := strconv.ParseFloat(column("median"), 64)
			ratio, _ := strconv.ParseFloat(column("ratio"), 64) // empty without a baseline
			t.cases[column("name")] = reading{median, ratio, column("verdict") == "better" || column("verdict") == "worse"}
		}
	}
	return t, err
}

// plain runs go test, and judges its samples as benchstat does.
func plain(pkg, pattern string, count int) (trial, error) {
	output, wall, err := timed("go", "test", "-run", "^$", "-bench", pattern, "-count", fmt.Sprint(count), pkg)
	if err != nil {
		return trial{}, err
	}
	file, err := results.Read(bytes.NewReader(output), "go test", nil)
	if err != nil {
		return trial{}, err
	}
	samples := map[string]*benchmath.Sample{}
	for _, cell := range file.Cells {
		samples[cell.Name] = benchmath.NewSample(cell.Unit(results.TimeUnit).Values, &benchmath.DefaultThresholds)
	}
	median := func(s *benchmath.Sample) float64 { return benchmath.AssumeNothing.Summary(s, 0.95).Center }
	t := trial{wall, map[string]reading{}}
	for name, sample := range samples {
		r := reading{median: median(sample)}
		if base := samples[kindOf(name)+"/variant=base"]; base != nil {
			test := benchmath.AssumeNothing.Compare(base, sample)
			r.ratio, r.different = r.median/median(base), test.P < test.Alpha
		}
		t.cases[name] = r
	}
	return t, nil
}

// kindOf names the work that a case does, which the three variants of a calibration benchmark share.
func kindOf(name string) string {
	if function, rest, _ := strings.Cut(name, "/"); strings.HasPrefix(rest, "variant=") {
		return function
	}
	return name
}
